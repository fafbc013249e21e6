"""A game as it is told next time: by its approved recap, its scenes, or what was learned."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from auto_lorebook.lore.attributes import STATE
from auto_lorebook.lore.claim import RECAP
from auto_lorebook.lore.entity import SECRET_LABEL
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.markdown import unescape
from auto_lorebook.lore.names import words
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.transcript import locators_meet
from auto_lorebook.lore.wording import key_words, sentences, shortened
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.story.recap import Recap, recap
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import labelled
from auto_lorebook.wiki.view.seen import FactInView, SeenFact, SeenScene

USUAL_WORDS = 180
_SHORTEST_LIST = 3
_GAP = "…"
_RECAP_HEADING = re.compile(rf"^## +\[([^\]\n]+)\] *{RECAP}(?::|\s*$)", re.MULTILINE)


class Telling(NamedTuple):
    paragraphs: list[str]
    basis: Literal["recap", "scenes", "facts"]
    is_list: bool = False  # its paragraphs stand alone, the most important first

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    def within(self, most: int) -> "Telling":
        """At most so many words."""
        return self.cut_until(lambda told: len(told.text.split()) <= most)

    def cut_until(self, fits: Callable[["Telling"], bool]) -> "Telling":
        """A list loses its end. A story loses its middle, since where it stopped matters most."""
        if fits(self):
            return self
        split = (lambda text: [text]) if self.is_list else sentences
        parts = [(n, s.strip()) for n, text in enumerate(self.paragraphs) for s in split(text)]

        def keeping(count: int) -> Telling:
            first = count if self.is_list else (count + 1) // 3
            kept = parts[:first]
            if first < count:
                (n, resumed), *rest = parts[first - count :]
                kept += [(n, f"{_GAP} {resumed}"), *rest]
            paragraphs: dict[int, list[str]] = {}
            for n, said in kept:
                paragraphs.setdefault(n, []).append(said)
            return self._replace(paragraphs=list(map(" ".join, paragraphs.values())))

        if count := _most(len(parts) - 1, lambda count: fits(keeping(count))):
            return keeping(count)
        only = keeping(1).text

        def clipped(size: int) -> Telling:
            return self._replace(paragraphs=[shortened(only, size)])

        return clipped(_most(len(only), lambda size: fits(clipped(size))))


def _most(highest: int, fits: Callable[[int], bool]) -> int:
    """The greatest number from 1 that fits, or 0."""
    return bisect_left(range(1, highest + 1), True, key=lambda number: not fits(number))


def latest_games(canon: Canon) -> Iterator[Recap]:
    """Those that the view has anything from, the latest first."""
    for source in filter(None, map(canon.source, reversed(canon.games))):
        game = recap(canon, source)
        if game.account or _summaries(game) or game.learned:
            yield game


def telling(canon: Canon, game: Recap, *, for_a_model: bool = False) -> Telling | None:
    """A model can make a story of fragments, but a person is better served by a list."""
    if game.account:
        lines = [line.strip() for _, fact in game.account for line in labelled(fact).splitlines()]
        is_list = all(line.startswith("- ") for line in lines if line)
        paragraphs = [line.removeprefix("- ") if is_list else line for line in lines if line]
        return Telling(paragraphs, "recap", is_list)
    learned, summaries = _learned(canon, game), _summaries(game)
    if summaries and (
        for_a_model or len(learned) < _SHORTEST_LIST or not _are_fragments(canon, game)
    ):
        return Telling(summaries, "scenes")
    return Telling(learned, "facts", is_list=True) if learned else None


def _is_opening(scene: SeenScene) -> bool:
    """Whether it is the game's own recap of earlier ones."""
    return scene.name.partition(":")[0] == RECAP


def _summaries(game: Recap) -> list[str]:
    told = (scene for _, scene in game.scenes if not _is_opening(scene))
    return [(SECRET_LABEL if s.secret else "") + one_line(s.summary) for s in told if s.summary]


def _are_fragments(canon: Canon, game: Recap) -> bool:
    """Whether its summaries are sentences lifted from the source, as the offline engine's are."""

    def triples(text: str) -> set[tuple[str, ...]]:
        said = words(text)
        return set(zip(said, said[1:], said[2:], strict=False))

    sources, told = canon.wiki.sources, triples(" ".join(_summaries(game)))
    with suppress(LoreError):
        turns = sources.turns(sources.info(game.source.source_id))
        return len(told & triples(" ".join(turn.text for turn in turns))) > 0.6 * len(told)
    return False


def _learned(canon: Canon, game: Recap) -> list[str]:
    """The most important first. Among equals, each entity gets one before any gets a second."""
    from auto_lorebook.engines.llm.grounding import hedged

    facts = [held for held in news(canon, game) if not held.fact.former]
    counts, turns = Counter(held.entity_id for held in facts), Counter[str]()

    def rank(held: FactInView) -> tuple[int, bool, int, int]:
        turns[held.entity_id] += 1
        fact = held.fact
        is_change = bool(fact.ends) or STATE in fact.sets or held.entity_id.startswith("threads/")
        return -fact.importance, not is_change, turns[held.entity_id], -counts[held.entity_id]

    said = []
    for held in sorted(facts, key=rank):
        plain = held.fact.model_copy(update={"status": "authoritative"})
        text = one_line(labelled(plain))
        name = canon.name_of(held.entity_id) or ""
        if held.entity_id != canon.party_id and not key_words(name) & key_words(text):
            text = f"{name}: {text}"
        said.append(hedged(text, [held.fact.status]))
    return list(dict.fromkeys(said))


def news(canon: Canon, game: Recap) -> list[FactInView]:
    """What was learned, less what its opening recap told of earlier games, and bare relations."""
    retold = [s.locator for _, s in game.scenes if _is_opening(s)]
    with suppress(LoreError):
        reading = canon.wiki.folder.read(SourcePaths(game.source.source_id).reading) or b""
        retold += map(unescape, _RECAP_HEADING.findall(reading.decode(errors="replace")))
    return [
        held
        for held in game.learned
        if not canon.is_recap(held.entity_id)
        and not any(locators_meet(held.fact.locator, where) for where in retold)
        and not _is_a_bare_tie(canon, held.fact)
    ]


def _is_a_bare_tie(canon: Canon, fact: SeenFact) -> bool:
    """One that was added with no words of its own, or that only lists a member of the party."""
    if not (tie := fact.relation):
        return False
    is_listing = not fact.locator and canon.target(tie.to) == canon.party_id
    return bool(tie.names_in(fact.text)) or (is_listing and tie.status == "active")
