"""What an engine is told of how things stand: the players' view, so that it repeats no secret."""

from collections.abc import Sequence

from auto_lorebook.engines.protocol import Standing
from auto_lorebook.lore.attributes import HOLDER, LOCATION, STATE
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.lore.wording import shortened
from auto_lorebook.wiki.view.canon import Canon, make_view
from auto_lorebook.wiki.view.present import in_story_order, open_threads, party_members
from auto_lorebook.wiki.view.seen import SeenEntity
from auto_lorebook.wiki.wiki import Wiki

MOST_THREADS = 20


def _now(entity: SeenEntity) -> str:
    known = (name for name in (STATE, LOCATION, HOLDER) if name in entity.now)
    return "; ".join(f"{name}: {shortened(entity.now[name].text, 50)}" for name in known)


def standing(wiki: Wiki, info: SourceInfo, turns: Sequence[Turn]) -> Standing:
    """As things stood before this source, so that reading it again asks the same question."""
    try:
        past = make_view(wiki, PLAYERS, info.source_id).past - {info.source_id}
        canon = Canon(wiki, View(PLAYERS, info.source_id, past))
    except LoreError:  # a file is broken, and `check` says which
        return Standing()
    said = wiki.index.spellings().all_named(" ".join(turn.text for turn in turns))
    changed = set(wiki.index.setting_attributes()) | set(wiki.index.with_state())
    named = canon.entities(sorted({spelling.target for spelling in said} & changed))
    found = Standing(now={entity.name: now for entity in named if (now := _now(entity))})
    if party := canon.party:
        members = ", ".join(member.name for member in party_members(canon))
        found.party = [text for text in (party.name, members, _now(party)) if text]
    steps = [
        (in_story_order(canon, thread.facts, lambda fact: fact)[-1:], thread.name)
        for thread in open_threads(canon)
    ]
    steps.sort(key=lambda step: [-canon.places.get(f.source_id or "", -1) for f in step[0]])
    found.threads = [
        ": ".join([name, *(shortened(fact.text, 120) for fact in last)])
        for last, name in steps[:MOST_THREADS]
    ]
    return found
