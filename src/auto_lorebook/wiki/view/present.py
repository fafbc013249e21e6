"""How things stand in one view: each attribute's value, who is where, and who is in the party.

All of it is worked out from facts as they are read. Nothing is ever written on an older fact.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.attributes import KIND, KNOWN, OPEN, PROGRESS, PROGRESSES, STATE, usual_word
from auto_lorebook.lore.entity import Entity, Fact, is_id
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.relation_types import MEMBER, usual_type
from auto_lorebook.lore.transcript import locator_start
from auto_lorebook.wiki.view.seen import Attribute, FactInView, SeenEntity, SeenFact

if TYPE_CHECKING:
    from auto_lorebook.wiki.view.canon import Canon

T = TypeVar("T")

_FEW = 8  # facts, which cost less to read than to sift


def story_order(canon: "Canon", facts: Sequence[Fact]) -> list[tuple[int, float]]:
    """A key for each of one file's facts. One with no source comes after those above it."""
    needs_places = len({fact.source_id for fact in facts}) > 1
    places = canon.places if needs_places else {}
    keys, latest = [], -1
    for fact in facts:
        place = places.get(fact.source_id or "", latest)
        latest = max(latest, place)
        keys.append((place, locator_start(fact.locator) if fact.locator else math.inf))
    return keys


def moment(canon: "Canon", source_id: str | None, locator: str | None) -> tuple[int, float]:
    """When in the story something was said. What has no locator comes last in its source."""
    return canon.places.get(source_id or "", -1), locator_start(locator) if locator else math.inf


def in_story_order(canon: "Canon", things: Iterable[T], fact_of: Callable[[T], Fact]) -> list[T]:
    listed = list(things)
    keys = story_order(canon, list(map(fact_of, listed)))
    return [listed[at] for at in sorted(range(len(listed)), key=keys.__getitem__)]


def attributes(canon: "Canon", entity: SeenEntity) -> dict[str, Attribute]:
    """Each has the value that the last believed fact gave it, unless that is no longer true."""
    start = {STATE: Attribute(entity.state)} if entity.state != "active" else {}
    now = dict(start)
    setting = any(fact.sets for fact in entity.facts)
    for fact in in_story_order(canon, entity.facts, lambda fact: fact) if setting else ():
        for name, value in fact.sets.items() if fact.is_believed else ():
            if value and (not fact.former or name == KIND):  # a paid debt is a debt still
                now[name] = set_by(canon, fact, name)
            elif value and name in start:
                now[name] = start[name]
            else:
                now.pop(name, None)
    if entity.category == "threads":
        now.setdefault(PROGRESS, Attribute(OPEN))
    return {name: now[name] for name in (*KNOWN, *now) if name in now}


def without_outdated(canon: "Canon", stored: Entity) -> list[Fact]:
    """Its facts, less each whose attributes this view has since seen take two other values.

    That leaves how it stands, and whether that is a change. A party may have moved in every game.
    """
    setting = [fact for fact in stored.facts if fact.sets and not fact.relation]
    # A fact with no source takes its place in the story from all those above it.
    if len(setting) <= _FEW or not all(fact.source_id in canon.places for fact in stored.facts):
        return stored.facts
    later: defaultdict[str, set[str]] = defaultdict(set)
    outdated = set()
    for fact in reversed(in_story_order(canon, setting, lambda fact: fact)):
        if all(len(later[name]) > 1 for name in fact.sets):
            outdated.add(id(fact))
        elif (seen := canon.fact(OwnedFact(stored.id, fact))) and seen.fact.is_believed:
            for name, value in seen.fact.sets.items():
                later[name].add(value)
    return [fact for fact in stored.facts if id(fact) not in outdated]


def set_by(canon: "Canon", fact: SeenFact, name: str) -> Attribute:
    """The value that one fact gives an attribute, whether or not it still has it."""
    value = fact.sets[name]
    target = canon.target(value) if value and name not in (STATE, KIND, PROGRESS) else None
    return Attribute(_shown(canon, value, target), target, fact)


def _shown(canon: "Canon", value: str, target: str | None) -> str:
    if target:
        return canon.name_of(target) or value
    # An id whose entity has gone still says which it was.
    return value.partition("/")[2].replace("-", " ") if is_id(value) else value


def value_of(entity: SeenEntity, attribute: str) -> str | None:
    """In its usual word, for comparing: "deceased" for "dead"."""
    found = entity.now.get(attribute)
    return usual_word(attribute, found.text) if found else None


def has_value(canon: "Canon", entity: SeenEntity, attribute: str, wanted: str) -> bool:
    """`wanted` may be any of an entity's names. Empty, it means any value."""
    found = entity.now.get(attribute) or (Attribute("active") if attribute == STATE else None)
    if not found or not wanted:
        return found is not None
    if found.entity_id and canon.target(wanted) == found.entity_id:
        return True
    return name_key(usual_word(attribute, found.text)) == name_key(usual_word(attribute, wanted))


def memberships(canon: "Canon", group_id: str) -> list[FactInView]:
    """The fact by which each present member belongs, whether or not they are still alive."""
    ties = (
        held
        for held in canon.tied_to(group_id)
        if held.fact.is_believed
        and held.fact.relation
        and usual_type(held.fact.relation.type) == MEMBER
    )
    by_member: dict[str, list[FactInView]] = {}
    for held in ties:
        by_member.setdefault(held.entity_id, []).append(held)
    latest = (in_story_order(canon, own, lambda held: held.fact)[-1] for own in by_member.values())
    return [
        held
        for held in latest
        if not held.fact.former and held.fact.relation and held.fact.relation.status == "active"
    ]


def party_members(canon: "Canon") -> list[SeenEntity]:
    """Those who are with the party now, by name."""
    party = canon.party
    members = canon.entities(h.entity_id for h in memberships(canon, party.id)) if party else []
    return sorted((m for m in members if m.state == "active"), key=lambda m: name_key(m.name))


def open_threads(canon: "Canon") -> list[SeenEntity]:
    closed = _plainly_closed(canon)
    ids = (thread for thread in canon.wiki.index.in_category("threads") if thread not in closed)
    return list(filter(is_open, canon.entities(ids)))


def _plainly_closed(canon: "Canon") -> set[str]:
    """Most of a long campaign's threads are closed, and the index can tell without reading them."""
    index, closed = canon.wiki.index, set()
    ended = index.ended_ids()
    for thread, own in groupby(index.progress_steps(), key=lambda step: step.thread):
        steps = list(own)
        if any(step.source_id not in canon.places for step in steps):
            continue
        last = max(reversed(steps), key=lambda step: moment(canon, step.source_id, step.locator))
        if usual_word(PROGRESS, last.progress or "") not in PROGRESSES[1:] or last.fact_id in ended:
            continue
        is_seen = last.plain_text and canon.view.has_happened(last.source_id)
        if (is_seen and not canon.gives_away(last.plain_text)) or canon.believes(last.fact_id):
            closed.add(thread)
    return closed


def is_open(thread: SeenEntity) -> bool:
    """A word that we do not know, such as "stalled", does not close it."""
    return value_of(thread, PROGRESS) not in PROGRESSES[1:]
