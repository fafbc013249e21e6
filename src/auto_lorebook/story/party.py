"""The party as one view has it: who is in it, where it is, and what it holds."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from auto_lorebook.lore.attributes import HOLDER, LOCATION
from auto_lorebook.lore.names import name_key
from auto_lorebook.story.places import having, places_around
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import lateness
from auto_lorebook.wiki.view.present import memberships
from auto_lorebook.wiki.view.seen import Attribute, SeenEntity


class Party(NamedTuple):
    """Each entity in it is an outline."""

    faction: SeenEntity
    members: list[SeenEntity]  # those who are with it, by name
    absent: list[SeenEntity]  # members who are dead, missing or departed
    location: Attribute | None
    within: list[SeenEntity]  # the places that its location is in, the smallest first
    elsewhere: dict[str, Attribute]  # by id: where a member was last known to be
    holdings: list[SeenEntity]  # what it or a member holds, the newest first


def party(canon: Canon, present: Collection[str]) -> Party | None:
    """`present` are the ids of those in the latest game's scenes. A member who stayed behind in an
    earlier game is taken to have caught up, unless those scenes lack them."""
    if not (faction := canon.outline(canon.party_id or "")):
        return None
    everyone = canon.outlines(held.entity_id for held in memberships(canon, faction.id))
    everyone.sort(key=lambda member: name_key(member.name))
    members = [member for member in everyone if member.state == "active"]
    own = {m.id: m.now[LOCATION] for m in members if LOCATION in m.now}
    location = faction.now.get(LOCATION) or _commonest(canon, list(own.values()))
    things = (t for holder in (faction, *members) for t in having(canon, HOLDER, holder.id))
    holdings = [thing for thing in things if thing.state == "active"]
    within = places_around(canon, location.entity_id) if location and location.entity_id else []
    return Party(
        faction,
        members,
        [member for member in everyone if member.state != "active"],
        location,
        within,
        {
            member_id: place
            for member_id, place in own.items()
            if location
            and place.text != location.text
            and place.entity_id not in [outer.id for outer in within]
            and (
                _since(canon, place)[0] >= _since(canon, location)[0]
                or (present and member_id not in present)
            )
        },
        sorted(holdings, key=lambda thing: _since(canon, thing.now[HOLDER]), reverse=True),
    )


def _since(canon: Canon, attribute: Attribute) -> tuple[int, float]:
    return lateness(canon, attribute.fact) if attribute.fact else (-1, 0)


def _commonest(canon: Canon, places: list[Attribute]) -> Attribute | None:
    counts = Counter(place.text for place in places)
    return max(places, key=lambda place: (counts[place.text], _since(canon, place)), default=None)


def party_json(found: Party | None) -> dict[str, Any]:
    absent, holdings = (found.absent, found.holdings) if found else ([], [])
    return {
        "party_name": found.faction.name if found else None,
        "party": [member.name for member in found.members] if found else [],
        "absent": [{"entity": member.name, "state": member.state} for member in absent],
        "location": found.location.text if found and found.location else None,
        "within": [place.name for place in found.within] if found else [],
        "holdings": [{"entity": t.name, "holder": t.now[HOLDER].text} for t in holdings],
    }
