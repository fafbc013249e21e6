"""Decides which entity each name in a reading stands for: exact names in code, then the engine."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pydantic import Field
from rapidfuzz import fuzz, process

from auto_lorebook.engines.protocol import Candidate, Engine, UnmatchedName
from auto_lorebook.lore.claim import Claim, Name
from auto_lorebook.lore.names import NameFinder, name_key
from auto_lorebook.lore.sounds import nicknames
from auto_lorebook.lore.wording import key_words
from auto_lorebook.wiki.wiki import Wiki

MAX_CANDIDATES = 4
# A word in more names than this ("Lord", "Inn") says nothing about which of them is meant.
_COMMON_WORD = 12


class Route(Name):
    """An entity that claims go to. `aliases` are the ones that it does not have yet."""

    entity_id: str | None = None  # None while it is new
    flags: list[str] = Field(default_factory=list)


@dataclass
class Router:
    wiki: Wiki
    routes: dict[str, Route] = field(default_factory=dict)  # by the key of any of its names

    def add(self, name: Name) -> None:
        key = name_key(name.name)
        if key in self.routes:
            self._absorb(self.routes[key], name)
        elif ids := self.wiki.index.named(name.name):
            fitting = [e for e in ids if e.startswith(f"{name.category}/")] or ids
            self.routes[key] = self._existing(fitting[0])
            self._absorb(self.routes[key], name)
            if len(fitting) > 1:
                self.routes[key].flags = [f'"{name.name}" could be {" or ".join(fitting)}.']
        else:
            self.routes[key] = Route(**name.model_dump())

    def add_all(self, names: Sequence[Name]) -> None:
        """A new name that is exactly one other name's alias, in its category, is that one."""
        owners: dict[str, list[Name]] = {}
        for name in names:
            for key in set(map(name_key, name.aliases)):
                owners.setdefault(key, []).append(name)
        for name in names:
            self.add(name)
        for key, claimants in owners.items():
            route, owner = self.routes.get(key), self.route(claimants[0].name)
            if len(claimants) == 1 and not route and not self.wiki.index.named(key):
                self.routes[key] = owner
            elif len(claimants) == 1 and route and route.category == owner.category:
                self._merge(route, owner)

    def route(self, name: str) -> Route:
        if name_key(name) not in self.routes:
            self.add(Name(name=name))
        return self.routes[name_key(name)]

    def distinct(self) -> list[Route]:
        return list({id(route): route for route in self.routes.values()}.values())

    def mentioned(self, text: str) -> list[str]:
        """The names in `text` that the reading or the wiki knows, in order."""
        finder = NameFinder()
        for route in self.distinct():
            for spelling in (route.name, *route.aliases):
                finder.add(spelling, route.name)
        known = self.wiki.index.spellings().mentions(text)
        found = [(m.start, self.wiki.index.name_of(m.target) or "") for m in known]
        found += [(mention.start, mention.target) for mention in finder.find(text)]
        return list(dict.fromkeys(name for _, name in sorted(found)))

    def _existing(self, entity_id: str) -> Route:
        for route in self.routes.values():
            if route.entity_id == entity_id:
                return route
        name, category = self.wiki.index.name_of(entity_id), entity_id.partition("/")[0]
        return Route.model_validate({"name": name, "category": category, "entity_id": entity_id})

    def _absorb(self, route: Route, name: Name) -> None:
        route.weight = max(route.weight, name.weight)
        for alias in (name.name, *name.aliases):
            had = map(name_key, (route.name, *route.aliases))
            if name_key(alias) not in had and not self.wiki.index.named(alias):
                route.aliases.append(alias)

    def _merge(self, route: Route, survivor: Route) -> None:
        if route is not survivor and not route.entity_id:
            self._absorb(survivor, route)
            self.routes = {k: survivor if r is route else r for k, r in self.routes.items()}
            self.routes.setdefault(name_key(survivor.name), survivor)

    def identify(self, engine: Engine, claims: Sequence[Claim]) -> None:
        """Asks the engine about each new name that resembles another."""
        said: dict[int, list[str]] = {}
        for claim in claims:
            said.setdefault(id(self.route(claim.subject)), []).append(claim.text)
        new = [route for route in self.distinct() if not route.entity_id]
        if not new:
            return
        # Of two new names only the shorter is asked about, so that the fuller name survives.
        new.sort(key=lambda route: (-len(route.name), route.name))
        pool = _Pool()
        for listed in self.wiki.index.listing():
            pool.add([listed.name, *listed.aliases], listed.id)
        asked: list[tuple[Route, list[Route]]] = []
        for route in new:
            near = pool.near([route.name, *route.aliases])
            if options := [self._existing(o) if isinstance(o, str) else o for o in near]:
                asked.append((route, options))
            pool.add([route.name, *route.aliases], route)
        unmatched_names = [
            UnmatchedName(self._candidate(route, said), [self._candidate(o, said) for o in options])
            for route, options in asked
        ]
        answers = engine.identify(unmatched_names) if unmatched_names else []
        for (route, options), answer in zip(asked, answers, strict=True):
            if answer is not None:
                same = options[answer]
                survivor = (
                    self._existing(same.entity_id) if same.entity_id else self.route(same.name)
                )
                self._merge(route, survivor)

    def _candidate(self, route: Route, said: dict[int, list[str]]) -> Candidate:
        entity = self.wiki.index.entity(route.entity_id) if route.entity_id else None
        if not entity:
            return Candidate(route, said.get(id(route), [])[:2])
        return Candidate(Name.of(entity), [fact.text for fact in entity.facts[:2]])


class _Pool:
    """Spellings that a new name may resemble, each with an entity's id or a new `Route`."""

    def __init__(self) -> None:
        self._keys: list[str] = []
        self._owners: list[str | Route] = []
        self._by_word: dict[str, list[int]] = {}
        self._nicknamed: dict[str, list[int]] = {}

    def add(self, spellings: Iterable[str], owner: str | Route) -> None:
        for key in map(name_key, spellings):
            for word in key.split():
                self._by_word.setdefault(word, []).append(len(self._keys))
            for short in nicknames(key.partition(" ")[0]):
                self._nicknamed.setdefault(short, []).append(len(self._keys))
            self._keys.append(key)
            self._owners.append(owner)

    def near(self, spellings: Iterable[str]) -> list[str | Route]:
        scores: dict[int, float] = {}
        for key in map(name_key, spellings):
            alike = process.extract(key, self._keys, scorer=fuzz.ratio, score_cutoff=75)
            sharing = (self._by_word.get(word, []) for word in key.split() if key_words(word))
            found = [at for group in sharing if len(group) <= _COMMON_WORD for at in group]
            found += self._nicknamed.get(key, [])[:_COMMON_WORD]
            found += (at for short in nicknames(key) for at in self._by_word.get(short, [])[:3])
            for at in [*found, *(at for _, _, at in alike)]:
                scores[at] = max(scores.get(at, 0), fuzz.WRatio(key, self._keys[at]))
        owners = (self._owners[at] for at in sorted(scores, key=lambda at: (-scores[at], at)))
        unique = {owner if isinstance(owner, str) else id(owner): owner for owner in owners}
        return list(unique.values())[:MAX_CANDIDATES]
