"""How things stand before the next game, in one view. It needs no model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from auto_lorebook.lore.attributes import HOLDER, LOCATION, STATE, usual_word
from auto_lorebook.lore.relation_types import MEMBER, usual_type
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.story.party import Party, party, party_json
from auto_lorebook.story.places import people_near
from auto_lorebook.story.recap import GameChange, Recap, changes
from auto_lorebook.story.telling import USUAL_WORDS, Telling, latest_games, news, telling
from auto_lorebook.story.threads import Thread, threads
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import labelled
from auto_lorebook.wiki.view.seen import SeenEntity

_GAMES_MOURNED = 3  # how far back a death is recent
_MOST_UNDATED = 12


@dataclass(frozen=True)
class Change:
    entity: str
    word: str  # what it came to, such as "deceased" or "done"; empty where the text says it all
    text: str
    source: SourceInfo | None


@dataclass(frozen=True)
class Brief:
    setting: str | None
    game: SourceInfo | None  # the latest that the view has anything from
    last_time: Telling | None
    party: Party | None
    threads: list[Thread]
    at_hand: list[
        tuple[SeenEntity, list[SeenEntity]]
    ]  # places, the nearest first, and who is there
    met: list[str]  # the names of the others who figured last time, the most prominent first
    changes: list[Change]

    def as_json(self) -> dict[str, Any]:
        return {
            "source_id": self.game.source_id if self.game else None,
            "recap": self.last_time.text if self.last_time else None,
            **party_json(self.party),
            "threads": [thread.as_json() for thread in self.threads],
            "at_hand": [
                {"id": who.id, "entity": who.name, "location": place.name}
                for place, people in self.at_hand
                for who in people
            ],
            "met": self.met,
            "changes": [
                {"entity": c.entity, "now": c.word or None, "text": c.text}
                | {"source_id": c.source.source_id if c.source else None}
                for c in self.changes
            ],
        }


def brief(canon: Canon) -> Brief:
    games, group = list(islice(latest_games(canon), _GAMES_MOURNED)), party(canon)
    told = telling(canon, games[0]) if games else None
    ours = {e.id for e in (group.faction, *group.members, *group.absent)} if group else set()
    place_id = group.location.entity_id if group and group.location else None
    near = people_near(canon, place_id) if place_id else []
    at_hand = [(place, [who for who in people if who.id not in ours]) for place, people in near]
    listed = ours | {who.id for _, people in at_hand for who in people}
    changed = _changes(canon, games)
    gone = {change.entity for change in changed if change.word}
    return Brief(
        canon.setting.name,
        games[0].source if games else None,
        told.within(USUAL_WORDS) if told and told.is_list else told,
        group,
        threads(canon),
        [pair for pair in at_hand if pair[1]],
        [name for name in _met(canon, games[0], listed) if name not in gone] if games else [],
        changed,
    )


def _met(canon: Canon, game: Recap, listed: set[str]) -> list[str]:
    """Those who were in its scenes; or with no scenes, those whom it told of."""
    present = [who for _, scene in game.scenes for who in canon.targets(scene.present)]
    counts = Counter(present or (held.entity_id for held in news(canon, game)))
    ids = (e for e, _ in counts.most_common() if e.startswith("characters/") and e not in listed)
    return list(filter(None, map(canon.name_of, ids)))


def _changes(canon: Canon, games: list[Recap]) -> list[Change]:
    """Deaths and the like in the last few games, and then whatever else the last one changed."""
    found = [(game, change) for game in games for change in changes(canon, game)]
    states: dict[str, Change] = {}
    for game, change in found:
        if change.attribute == STATE and change.entity_id not in states:
            entity = canon.entity(change.entity_id)
            word = usual_word(STATE, change.value.text) if change.value else ""
            if entity and _gives(entity, change) and (word != "active" or _had_one(entity, change)):
                text = labelled(change.by.fact)
                word = "" if word == "active" else word
                states[entity.id] = Change(entity.name, word, text, game.source)
    for entity in _with_undated_state(canon, games):
        fact = entity.now[STATE].fact
        text = labelled(fact) if fact else ""
        states.setdefault(entity.id, Change(entity.name, entity.state, text, None))
    others = (
        list(_other_changes(canon, games[0], [c for g, c in found if g is games[0]]))
        if games
        else []
    )
    said = {change.text for change in states.values()}
    by_text = {change.text: change for change in reversed(others) if change.text not in said}
    return [*states.values(), *reversed(by_text.values())]


def _gives(entity: SeenEntity, change: GameChange) -> bool:
    """Whether the attribute still has its value from this change."""
    now = entity.now.get(change.attribute)
    return bool(now and now.fact and now.fact.id == change.by.fact.id)


def _had_one(entity: SeenEntity, change: GameChange) -> bool:
    """The first that is heard of an attribute is no change."""
    value = change.by.fact.sets[change.attribute]
    return any(fact.sets.get(change.attribute, value) != value for fact in entity.facts)


def _with_undated_state(canon: Canon, games: list[Recap]) -> list[SeenEntity]:
    """A state that was set by hand has no date. It is news if its entity is, or if nothing is."""
    recent = {canon.stored_id(held.entity_id) for game in games for held in game.learned}
    ids = (e for e in canon.wiki.index.with_undated_state() if e in recent or not games)
    seen = (e for e in map(canon.entity, ids) if e and e.state != "active")
    undated = (e for e in seen if not ((fact := e.now[STATE].fact) and fact.source_id))
    return list(islice(undated, _MOST_UNDATED))


def _other_changes(canon: Canon, game: Recap, found: list[GameChange]) -> Iterator[Change]:
    party_id = canon.party.id if canon.party else None
    for change in found:
        name, text = canon.name_of(change.by.entity_id) or "", labelled(change.by.fact)
        if change.kind == "closed" and change.value:
            word = usual_word(change.attribute, change.value.text)
            yield Change(name, word, text, game.source)
        elif change.entity_id == party_id and LOCATION in change.by.fact.sets:
            continue  # the brief says where the party is
        elif change.kind == "ended" and not change.by.fact.former:
            if not change.by.entity_id.startswith("threads/"):
                yield Change(name, "", text, game.source)
        elif change.attribute in (LOCATION, HOLDER):
            entity = canon.entity(change.entity_id)
            if entity and _gives(entity, change) and _had_one(entity, change):
                yield Change(name, "", text, game.source)
    joined = [
        held
        for held in game.learned
        if (tie := held.fact.relation)
        and usual_type(tie.type) == MEMBER
        and canon.target(tie.to) == party_id is not None
        and held.fact.is_believed
        and not held.fact.former
    ]
    for entity_id, fact in joined if len(joined) < 3 else ():  # more are the party's first roll
        yield Change(canon.name_of(entity_id) or "", "", labelled(fact), game.source)
