"""Compares what players see before and after a change that has not been made yet."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from auto_lorebook.index.index import Index
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import Citation, Entity, Fact, Scene
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.view import PLAYERS, View, is_secret_fact
from auto_lorebook.wiki.removed_secrets import RemovedSecrets
from auto_lorebook.wiki.view.secrecy import Presence, Secrecy

Kind = Literal["edited fact", "entity", "alias", "scene", "fact", "drawn fact"]


class Thing(NamedTuple):
    """A fact, name or scene, where it would stand after the change."""

    kind: Kind
    entity_id: str
    key: str  # its id, or the name
    words: str


@dataclass
class Difference:
    revealed: list[Thing] = field(default_factory=list)
    hidden: list[Thing] = field(default_factory=list)
    reworded: list[Thing] = field(default_factory=list)  # hidden by its new wording
    told: dict[Thing, set[str]] = field(default_factory=dict)  # to characters who did not know it
    adds_a_hidden_entity: bool = False


class _Sight:
    """The players' view of the index. Ask it only while the index is in the state that it is of."""

    def __init__(self, index: Index, removed: RemovedSecrets) -> None:
        self.secrecy = Secrecy(index, View(PLAYERS), removed)
        self.spellings = index.spellings()

    def shows(self, entity_id: str) -> bool:
        return self.secrecy.presence(entity_id) is Presence.SHOWN

    def conceals(self, entity: Entity) -> bool:
        """By a mark or by its name, and not just because nothing public is said of it."""
        presence = self.secrecy.presence(entity.id)
        by_name = presence is Presence.ABSENT and self.secrecy.gives_away(entity.name)
        return by_name or self.secrecy.is_veiled(entity.id)

    def secret_names(self, entity: Entity) -> list[str]:
        if self.secrecy.presence(entity.id) is Presence.SECRET:
            return entity.names
        return [alias.name for alias in entity.aliases if alias.secret]

    def open_names(self, entity: Entity) -> list[str]:
        marked = self.secret_names(entity)
        names = entity.names if self.shows(entity.id) else []
        return [n for n in names if n not in marked and not self.secrecy.gives_away(n)]

    def insiders(self, held: OwnedFact) -> set[str]:
        """The characters who know a fact that players do not."""
        told = set(filter(None, map(self.spellings.target, held.fact.known_to)))
        is_own = self.secrecy.is_veiled(held.entity_id) and not is_secret_fact(held.fact)
        return told | {held.entity_id} if is_own else told

    def concerned(self, facts: Iterable[OwnedFact]) -> set[str]:
        ids: set[str | None] = set()
        for _, fact in facts:
            ids.update(map(self.spellings.target, fact.references))
            ids.update(spelling.target for spelling in self.spellings.all_named(fact.text))
        return set(filter(None, ids))


def _guards(entity: Entity | None) -> object:
    """What an entity has that bears on whether its facts are seen."""
    if entity is None:
        return None
    marks = entity.secret, entity.visibility, entity.created_by_ingest
    return entity.name, entity.aliases, entity.binding, marks


def _changed_facts(
    these: Mapping[str, Entity | None], others: Mapping[str, Entity | None]
) -> Iterator[OwnedFact]:
    for entity in filter(None, these.values()):
        other = others[entity.id]
        kept = {f.id: f for f in other.facts} if other and _guards(other) == _guards(entity) else {}
        yield from (OwnedFact(entity.id, f) for f in entity.facts if kept.get(f.id) != f)


def _scenes(entities: Iterable[Entity | None]) -> dict[str, tuple[Entity, Scene]]:
    return {scene.id: (e, scene) for e in filter(None, entities) for scene in e.scenes}


class Comparison:
    """Its cost follows what the change touches, and what names that."""

    def __init__(self, index: Index, removed: RemovedSecrets, entity_ids: Iterable[str]) -> None:
        self._index, self._before = index, _Sight(index, removed)
        self._old = {entity_id: self._before.secrecy.stored(entity_id) for entity_id in entity_ids}

    def secrets_going(self, new: Mapping[str, Entity | None]) -> tuple[list[str], list[Fact]]:
        """The hidden names, and the hidden facts and scenes, that would leave their places."""
        before, staying = self._before, list(filter(None, new.values()))
        keys = {name_key(name) for entity in staying for name in entity.names}
        marked = (n for old in filter(None, self._old.values()) for n in before.secret_names(old))
        names = [n for n in marked if name_key(n) not in keys and before.secrecy.gives_away(n)]
        places = {(k, e.id) for e in staying for fact in e.facts for k in (fact.id, fact.text)}
        anywhere = {key for key, _ in places}
        facts = []
        for holder, fact in _changed_facts(self._old, new):
            keys = {fact.id, fact.text}
            stays = any((k, holder) in places for k in keys) if new[holder] else keys & anywhere
            is_secret = not fact.drawn_from and not before.secrecy.is_visible(
                OwnedFact(holder, fact)
            )
            if is_secret and not stays:
                facts.append(fact.model_copy(update={"about": [holder, *fact.about]}))
        scenes = _scenes(staying)
        for key, (event, scene) in _scenes(self._old.values()).items():
            stays = key in scenes and scenes[key][1].locator == scene.locator
            if not stays and (scene.secret or before.secrecy.is_veiled(event.id)):
                told = scene.summary or scene.name
                facts.append(Fact(id=key, text=told, **scene.citation.model_dump()))
        return names, facts

    def secrets_dropped(self, proposals: Iterable[Proposal]) -> Iterator[Fact]:
        """Those of these proposals that are secret, in the form of facts."""
        for proposal in filter(self._before.secrecy.is_secret_proposal, proposals):
            said = proposal.model_dump(
                include={"text", "text_source", "also_cited", *Citation.model_fields}
            )
            yield Fact(id=proposal.fact_id, about=[proposal.entity_id or proposal.entity], **said)

    def may_uncover(self, new: Mapping[str, Entity | None]) -> tuple[set[str], set[str]]:
        """The entities of which free text may come to light, and the words that it names them by.

        It is none for the usual change, which adds to an entity that players know.
        """
        before = self._before
        old = {entity_id: before.secrecy.stored(entity_id) for entity_id in new}
        went, came = list(_changed_facts(old, new)), list(_changed_facts(new, old))
        secrets = [held for held in went if not before.secrecy.is_visible(held)]
        ids = {e for e in new if _guards(old[e]) != _guards(new[e])}
        ids |= {held.entity_id for held in secrets} | before.concerned(secrets)
        ids |= {e for e in {*new, *before.concerned([*went, *came])} if not before.shows(e)}
        versions = (version for e in ids for version in (before.secrecy.stored(e), new.get(e)))
        entities = list(filter(None, versions))
        names = {name for entity in entities for name in (entity.slug, *entity.names)}
        ids.update(other for name in names for other in self._index.with_name_holding(name))
        tokens = {f"char {entity.binding}" for entity in entities if entity.binding is not None}
        return ids, names | tokens

    def difference(self, new: Mapping[str, Entity | None], removed: RemovedSecrets) -> Difference:
        before, found = self._before, Difference()
        old = {entity_id: before.secrecy.stored(entity_id) for entity_id in new}
        went, came = list(_changed_facts(old, new)), list(_changed_facts(new, old))
        # Whether players know of an entity can rest on other entities' facts.
        near = sorted(before.concerned([*went, *came]) - new.keys())
        others = list(filter(None, map(before.secrecy.stored, near)))
        entities = [*filter(None, [*old.values(), *new.values()]), *others]
        was_hidden = {n: before.secrecy.gives_away(n) for e in entities for n in e.names}
        with self._index.supposing(new):
            after = _Sight(self._index, removed)
            turned = [n for n, was in was_hidden.items() if was != after.secrecy.gives_away(n)]
            named = sorted(
                {e for n in turned for e in self._index.with_name_holding(n)} - {*new, *near}
            )
            others += filter(None, map(after.secrecy.stored, named))
            resting = self._resting(old, new, went, turned, named)
            done = {(holder, fact.id) for holder, fact in came}
            resting = [held for held in resting if (held.entity_id, held.fact.id) not in done]
            facts = [(h, after.secrecy.is_visible(h), after.insiders(h)) for h in (*came, *resting)]
            now = [*filter(None, new.values()), *others]
            shown = {e.id: (after.open_names(e), after.conceals(e)) for e in now}
            heirs = {
                e.id: after.spellings.target(e.name)
                for e in filter(None, old.values())
                if not new[e.id]
            }
            heard = {e.id for e in now if after.secrecy.presence(e.id) is not Presence.SECRET}
        spoken = self._compare_facts(found, went, facts, len(came), heirs)
        self._compare_names(
            found, [*filter(None, old.values()), *others], now, shown, heard, spoken
        )
        self._compare_scenes(found, old, now, shown)
        born = (e for e in filter(None, new.values()) if not old[e.id] and e.id not in heard)
        found.adds_a_hidden_entity = not heirs and any(born)
        return found

    def _resting(
        self,
        old: Mapping[str, Entity | None],
        new: Mapping[str, Entity | None],
        went: list[OwnedFact],
        turned: list[str],
        named: list[str],
    ) -> list[OwnedFact]:
        """The facts that stay as they are, but are seen or not by something that changes."""
        index = self._index
        found = [held for name in turned for held in index.saying(name)]
        bindings = [[e and e.binding for e in side.values()] for side in (old, new)]
        holders = [*named, *(index.with_tokens() if bindings[0] != bindings[1] else ())]
        for entity in filter(None, map(index.entity, holders)):
            found += [OwnedFact(entity.id, fact) for fact in entity.facts]
        if bases := {fact.id for _, fact in went} | _scenes(old.values()).keys():
            found += [h for h in index.all_drawn() if bases.intersection(h.fact.drawn_from)]
        return list({(held.entity_id, held.fact.id): held for held in found}.values())

    def _compare_facts(
        self,
        found: Difference,
        went: list[OwnedFact],
        facts: list[tuple[OwnedFact, bool, set[str]]],
        edited: int,
        heirs: Mapping[str, str | None],
    ) -> set[str]:
        """Returns the entities that new, public words speak of: those names are no secret."""
        before, spoken = self._before, set()
        earlier: dict[str, list[OwnedFact]] = {}
        for held in went:
            for key in (held.fact.id, held.fact.text):  # a fact typed without an id gets a new one
                earlier.setdefault(key, []).append(held)
        for number, (held, is_seen, insiders) in enumerate(facts):
            fact, is_edited = held.fact, number < edited
            versions = earlier.get(fact.id) or earlier.get(fact.text, []) if is_edited else [held]
            seen = [version for version in versions if before.secrecy.is_visible(version)]
            is_same = any(version.fact.text == fact.text for version in seen)
            if is_seen and not fact.drawn_from and (not versions or (seen and not is_same)):
                spoken |= before.concerned([held]) | (set() if versions else {held.entity_id})
            is_own_doing = is_edited and held not in versions
            kind: Kind = (
                "edited fact" if is_own_doing else "drawn fact" if fact.drawn_from else "fact"
            )
            thing = Thing(kind, held.entity_id, fact.id, fact.text)
            if seen and not is_seen and not fact.drawn_from:
                (found.hidden if is_same else found.reworded).append(thing)
            elif versions and not seen and is_seen:
                if not (fact.drawn_from and before.concerned([held]) & spoken):
                    found.revealed.append(thing)
            elif versions and not seen:
                knew = {heirs.get(who, who) for v in versions for who in before.insiders(v)}
                if learners := set(filter(before.secrecy.stored, insiders - knew)):
                    found.told[thing] = learners
        return spoken

    def _compare_names(
        self,
        found: Difference,
        old: list[Entity],
        now: list[Entity],
        shown: Mapping[str, tuple[list[str], bool]],
        heard: set[str],
        spoken: set[str],
    ) -> None:
        before = self._before
        was_open = {(e.id, name_key(name)) for e in old for name in before.open_names(e)}
        open_keys = {key for _, key in was_open}
        secret_keys = {name_key(name) for entity in old for name in before.secret_names(entity)}
        gone = [entity for entity in old if entity.id not in shown]
        come = [entity for entity in now if not before.secrecy.stored(entity.id)]
        renamed = gone[0] if len(gone) == len(come) == 1 else None
        for entity in now:
            names, is_concealed = shown[entity.id]
            earlier = before.secrecy.stored(entity.id) or renamed
            if entity.id in spoken and earlier and not before.conceals(earlier):
                continue
            for name in entity.names:
                key, is_main = name_key(name), name == entity.name
                thing = Thing("entity" if is_main else "alias", entity.id, name, name)
                was_secret = before.secrecy.gives_away(name) or key in secret_keys - open_keys
                was_secret |= bool(is_main and earlier and before.conceals(earlier))
                is_out = name in names or (is_main and entity.id in heard and not is_concealed)
                if is_out and was_secret and (entity.id, key) not in was_open:
                    found.revealed.append(thing)
                elif is_concealed and key in open_keys - secret_keys:
                    found.hidden.append(thing)

    def _compare_scenes(
        self,
        found: Difference,
        old: Mapping[str, Entity | None],
        now: list[Entity],
        shown: Mapping[str, tuple[list[str], bool]],
    ) -> None:
        earlier = _scenes(old.values())
        for key, (event, scene) in _scenes(now).items():
            if key in earlier:
                was_seen = self._before.shows(earlier[key][0].id) and not earlier[key][1].secret
                was_marked = self._before.conceals(earlier[key][0]) or earlier[key][1].secret
                is_marked = shown[event.id][1] or scene.secret
                if was_seen and is_marked:
                    found.hidden.append(Thing("scene", event.id, key, scene.name))
                elif was_marked and not is_marked:
                    found.revealed.append(Thing("scene", event.id, key, scene.name))
