"""Which place is in which, and who can be found near one."""

from collections.abc import Iterator
from itertools import islice

from auto_lorebook.lore.attributes import LOCATION
from auto_lorebook.lore.entity import Fact
from auto_lorebook.lore.relation_types import LOCATED, usual_type
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import is_former, present_first
from auto_lorebook.wiki.view.seen import SeenEntity

# The relations that say where something is, for an entity that has no `location`.
_PLACING = (LOCATED, "part", "resident", "owner", "ruler", "serves")
_MOST_PLACES = 20
_DEEPEST = 4


def _placed_by(canon: Canon, fact: Fact) -> str | None:
    tie = fact.relation
    if not tie or tie.status != "active" or not fact.is_believed or is_former(fact):
        return None
    place_id = canon.target(tie.to) if usual_type(tie.type) in _PLACING else None
    return place_id if place_id and place_id.startswith("locations/") else None


def place_of(canon: Canon, entity: SeenEntity) -> str | None:
    """The id of the place where it is, as far as anyone knows."""
    if any(LOCATION in fact.sets for fact in entity.facts if fact.is_believed):
        return entity.now[LOCATION].entity_id if LOCATION in entity.now else None
    ties = present_first(canon, (fact for fact in entity.facts if fact.relation))
    return next(filter(None, (_placed_by(canon, fact) for fact in ties)), None)


def places_around(canon: Canon, place_id: str) -> list[SeenEntity]:
    """The smallest first."""
    chain = {place.id: place for place in canon.outlines([place_id])}
    while 0 < len(chain) <= _DEEPEST:
        outer = canon.outline(place_of(canon, [*chain.values()][-1]) or "")
        if not outer or outer.id in chain:
            break
        chain[outer.id] = outer
    return [*chain.values()][1:]


def having(canon: Canon, attribute: str, value_id: str) -> list[SeenEntity]:
    """The outlines of those whose attribute is this entity now."""
    found = canon.outlines(canon.wiki.index.setting_attributes(canon.stored_id(value_id)))
    return [e for e in found if attribute in e.now and e.now[attribute].entity_id == value_id]


def _found_at(canon: Canon, place_id: str) -> list[SeenEntity]:
    there = {entity.id: entity for entity in having(canon, LOCATION, place_id)}
    tied = (e for e, fact in canon.tied_to(place_id) if _placed_by(canon, fact) == place_id)
    others = canon.outlines(
        entity_id for entity_id in dict.fromkeys(tied) if entity_id not in there
    )
    return [*there.values(), *(e for e in others if place_of(canon, e) == place_id)]


def _places(found: list[SeenEntity]) -> list[SeenEntity]:
    return [entity for entity in found if entity.category == "locations"]


def _near(canon: Canon, here: SeenEntity) -> Iterator[tuple[SeenEntity, list[SeenEntity]]]:
    """The place, those within it, the one around it, and its neighbours there."""
    waiting, seen = [here], {here.id}
    for place in waiting:
        found = _found_at(canon, place.id)
        yield place, found
        waiting += [inner for inner in _places(found) if inner.id not in seen]
        seen.update(inner.id for inner in waiting)
    outer = canon.outline(place_of(canon, here) or "")
    if not outer or outer.id in seen:
        return
    beside = _found_at(canon, outer.id)
    yield outer, beside
    # A place with several others in it is a town or more, and the next town is not at hand.
    for place in _places(beside) if len(waiting) < 3 else ():
        if place.id not in seen and len(_places(found := _found_at(canon, place.id))) < 2:
            yield place, found


def people_near(canon: Canon, place_id: str) -> list[tuple[SeenEntity, list[SeenEntity]]]:
    """Each place with the living characters and the factions that are there, the nearest first."""
    here = canon.outline(place_id)
    return [
        (
            place,
            [e for e in found if e.category in ("characters", "factions") and e.state == "active"],
        )
        for place, found in (islice(_near(canon, here), _MOST_PLACES) if here else ())
    ]
