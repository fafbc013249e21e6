"""One short call in which a model picks lore that the conversation circles but does not name."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.index.rows import EntityRow
from auto_lorebook.lore.names import words
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import is_common, shortened
from auto_lorebook.providers.model import Model, Question
from auto_lorebook.providers.schemas import Answer
from auto_lorebook.recall.choosing import Chooser, is_enabled, is_pinned, is_usable, keywords_of
from auto_lorebook.recall.search import search
from auto_lorebook.wiki.view.canon import Canon

MAX_CATALOGUE = 120
MAX_PICKS = 8
_KEYWORDS_SHOWN = 3
_ROW_TOKENS = 40
_GIST = 90  # characters about each name


class Picks(Answer):
    entries: list[int]


def direct(model: Model, choosers: Mapping[str, Chooser], messages: Sequence[str]) -> None:
    """Adds the model's picks. With nothing left to choose, no call is made."""
    room = min(MAX_CATALOGUE, model.prompt_budget // (3 * _ROW_TOKENS)) // len(choosers)
    talk = "\n".join(map(one_line, messages))[-min(model.prompt_budget * 2, 6000) :]
    offered: list[tuple[Chooser, EntityRow]] = []
    lines = []
    for nickname, chooser in choosers.items():
        for number, listed in enumerate(_catalogue(chooser, talk, room)):
            offered.append((chooser, listed))
            keys = [key for key in keywords_of(listed) if key != listed.name][:_KEYWORDS_SHOWN]
            if number == 0:
                lines.append(f"# {nickname}")
            row = f"{len(offered)}. {listed.name} ({', '.join([listed.category, *keys])})"
            gist = _gist(chooser.canon, listed.id)
            lines.append(one_line(f"{row}: {gist}" if gist else row))
    if not offered or not talk:
        return
    user = fenced("catalogue", lines) + fenced("conversation", talk.split("\n"))
    picks = model.ask(Question(prompt("director"), user, Picks, 40)).entries
    for number in [n for n in dict.fromkeys(picks) if 1 <= n <= len(offered)][:MAX_PICKS]:
        chooser, listed = offered[number - 1]
        chooser.add(listed.id, "director")


def _gist(canon: Canon, entity_id: str) -> str:
    """Its summary, or else the first of its weightiest facts that still hold."""
    entity = canon.entity(entity_id)
    if not entity:
        return ""
    holding = (f for f in entity.facts if f.is_believed and is_usable(f) and not f.former)
    weightiest = max(holding, key=lambda fact: fact.importance, default=None)
    return shortened(entity.summary or (weightiest.text if weightiest else ""), _GIST)


def _catalogue(chooser: Chooser, talk: str, room: int) -> list[EntityRow]:
    """When there are too many: those that a search finds, in turn with the most important."""
    canon = chooser.canon
    open_to_choice = {
        listed.id: listed
        for listed in canon.listing()
        if is_enabled(listed) and not is_pinned(listed) and listed.id not in chooser.chosen
    }
    if len(open_to_choice) <= room:
        return list(open_to_choice.values())
    recent = " ".join([word for word in words(talk) if not is_common(word)][-40:])
    found = [hit.entity_id for hit in search(canon, recent, ("entity", "fact"), 2 * room).hits]
    weighty = sorted(open_to_choice.values(), key=lambda e: (-e.priority, -e.fact_count))
    turns = zip_longest(dict.fromkeys(found), (listed.id for listed in weighty))
    ids = dict.fromkeys(e for pair in turns for e in pair if e and e in open_to_choice)
    return [open_to_choice[entity_id] for entity_id in list(ids)[:room]]
