"""How things stand before the next game, in one view. It needs no model."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from auto_lorebook.lore.attributes import HOLDER, LOCATION, STATE, usual_word
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.story.party import Party, party, party_json
from auto_lorebook.story.places import people_near
from auto_lorebook.story.recap import Recap, changes
from auto_lorebook.story.telling import USUAL_WORDS, Telling, latest_games, news, telling
from auto_lorebook.story.threads import Thread, threads
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import labelled
from auto_lorebook.wiki.view.present import memberships, value_of
from auto_lorebook.wiki.view.seen import Attribute, FactInView, SeenEntity, SeenFact

_GAMES_MOURNED = 2  # how far back a death is recent
_MOST_UNDATED = 12


class RecentChange(NamedTuple):
    entity_id: str
    entity: str
    word: str  # what it came to, such as "deceased" or "done"; empty where the text says it all
    text: str
    source: SourceInfo | None
    basis: tuple[str, Attribute] | None = None  # its id, and what it came to


class Brief(NamedTuple):
    setting: str | None
    game: SourceInfo | None  # the latest that the view has anything from
    last_time: Telling | None
    party: Party | None
    threads: list[Thread]
    at_hand: list[tuple[SeenEntity, list[SeenEntity]]]  # who is at each place, the nearest first
    met: dict[str, str]  # by id, the others who figured last time, the most prominent first
    changes: list[RecentChange]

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
            "met": list(self.met.values()),
            "changes": [
                {"entity": c.entity, "now": c.word or None, "text": c.text}
                | {"source_id": c.source.source_id if c.source else None}
                for c in self.changes
            ],
        }


def brief(canon: Canon) -> Brief:
    game = next(latest_games(canon), None)
    scenes = game.scenes if game else []
    present = [who for _, scene in scenes for who in canon.targets(scene.present)]
    group = party(canon, set(present))
    told = telling(canon, game) if game else None
    ours = {e.id for e in (group.faction, *group.members, *group.absent)} if group else set()
    place_id = group.location.entity_id if group and group.location else None
    near = people_near(canon, place_id) if place_id else []
    at_hand = [(place, [who for who in people if who.id not in ours]) for place, people in near]
    listed = ours | {who.id for _, people in at_hand for who in people}
    changed = _changes(canon, game)
    gone = {change.entity_id for change in changed if change.word}
    met = _met(canon, game, present, listed) if game else {}
    return Brief(
        canon.setting.name,
        game.source if game else None,
        told.within(USUAL_WORDS) if told and told.is_list else told,
        group,
        threads(canon),
        [pair for pair in at_hand if pair[1]],
        {entity_id: name for entity_id, name in met.items() if entity_id not in gone},
        changed,
    )


def advice(canon: Canon, found: Brief) -> Iterator[str]:
    """How its owner can fill what a brief lacks, and what they should know before posting it."""
    if not found.game:
        yield "For last time, take a game in with `auto-lorebook run FILE`."
    if not found.party or not (found.party.members or found.party.absent):
        yield "Say who is in the party with `auto-lorebook party add NAME`."
    if not found.party or not found.party.location:
        yield "Say where they are with `auto-lorebook party at PLACE`."
    if not found.threads:
        yield "Note a quest, promise, debt or mystery with `auto-lorebook threads add NAME`."
    if canon.view.audience:
        return
    latest = canon.games[-1] if canon.games else None
    is_ahead = found.game is not None and found.game.source_id != latest
    if latest and (is_ahead or canon.wiki.pending.ids(latest)):
        yield "The latest game is not all in the wiki. See `auto-lorebook status`."
    if canon.wiki.index.has_secrets():
        yield "This is the game master's view. To post it, add `--as players`."


def _met(canon: Canon, game: Recap, present: list[str], listed: set[str]) -> dict[str, str]:
    """Those who were in its scenes; or with no scenes, those whom it told of."""
    counts = Counter(present or (held.entity_id for held in news(canon, game)))
    ids = (e for e, _ in counts.most_common() if e.startswith("characters/") and e not in listed)
    return {entity_id: name for entity_id in ids if (name := canon.name_of(entity_id))}


def _changes(canon: Canon, game: Recap | None) -> list[RecentChange]:
    """Deaths and the like in the last two games, and then whatever else the last one changed."""
    found = [*_fates(canon, game), *_undated_fates(canon, game)]
    found += [*_other_changes(canon, game), *_newcomers(canon, game)] if game else []
    once: dict[str, RecentChange] = {}
    for change in found:
        once.setdefault(change.text + change.entity if change.word else change.text, change)
    told = {change.text for change in found if change.word}
    return [change for change in once.values() if change.word or change.text not in told]


def _fates(canon: Canon, game: Recap | None) -> Iterator[RecentChange]:
    """Each state that a recent game gave, and that still holds."""
    played = canon.games[: canon.games.index(game.source.source_id) + 1] if game else []
    for source_id in reversed(played[-_GAMES_MOURNED:]):
        for held in filter(None, map(canon.fact, canon.wiki.index.setting_state(source_id))):
            entity = canon.outline(held.entity_id)
            if entity and held.fact.source_id == source_id and _gives(entity, STATE, held.fact):
                word = value_of(entity, STATE) or "active"
                if word != "active" or _had_another(entity, STATE, held.fact):
                    word = "" if word == "active" else word
                    yield _change(canon, FactInView(entity.id, held.fact), word)


def _undated_fates(canon: Canon, game: Recap | None) -> Iterator[RecentChange]:
    """A state that was set by hand has no date. It is news if its entity is, or if nothing is."""
    recent = {canon.stored_id(held.entity_id) for held in game.learned} if game else set()
    ids = (e for e in canon.wiki.index.with_undated_state() if e in recent or not game)
    seen = (e for e in map(canon.outline, ids) if e and e.state != "active")
    for entity in islice(seen, _MOST_UNDATED):
        if not (fact := entity.now[STATE].fact) or not fact.source_id:
            text, basis = labelled(fact) if fact else "", (entity.id, entity.now[STATE])
            yield RecentChange(entity.id, entity.name, entity.state, text, None, basis)


def _change(canon: Canon, by: FactInView, word: str = "") -> RecentChange:
    entity_id, fact = by
    name, source = canon.name_of(entity_id) or "", canon.source(fact.source_id)
    basis = entity_id, Attribute(word, fact=fact)
    return RecentChange(entity_id, name, word, labelled(fact), source, basis)


def _gives(entity: SeenEntity, attribute: str, fact: SeenFact) -> bool:
    """Whether the attribute still has its value from this fact."""
    now = entity.now.get(attribute)
    return bool(now and now.fact and now.fact.id == fact.id)


def _had_another(entity: SeenEntity, attribute: str, fact: SeenFact) -> bool:
    """The first that is heard of an attribute is no change."""
    value = fact.sets[attribute]
    return any(other.sets.get(attribute, value) != value for other in entity.facts)


def _other_changes(canon: Canon, game: Recap) -> Iterator[RecentChange]:
    for change in changes(canon, game):
        (entity_id, fact), name, word = change.by, change.attribute, ""
        if change.kind == "closed" and change.value:
            is_news, word = True, usual_word(name, change.value.text)
        elif entity_id == canon.party_id and LOCATION in fact.sets:
            is_news = False  # the brief says where the party is
        elif change.kind == "ended":
            is_news = not fact.former and not entity_id.startswith("threads/")
        elif name in (LOCATION, HOLDER) and (entity := canon.outline(entity_id)):
            is_news = _gives(entity, name, fact) and _had_another(entity, name, fact)
        else:
            is_news = False
        if is_news:
            yield _change(canon, change.by, word)


def _newcomers(canon: Canon, game: Recap) -> list[RecentChange]:
    """The game in which all the members were first listed changed nothing."""
    ties = memberships(canon, canon.party_id) if canon.party_id else []
    new = [held for held in ties if held.fact.source_id == game.source.source_id]
    return [_change(canon, held) for held in new] if 2 * len(new) < len(ties) else []
