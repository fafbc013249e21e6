"""Decides which entity each name in a reading stands for: exact names in code, then the engine."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from auto_lorebook.engines.protocol import Candidate, UnmatchedName
from auto_lorebook.lore.claim import PARTY, Claim, Name
from auto_lorebook.lore.names import NameFinder, name_key
from auto_lorebook.lore.sounds import nicknames
from auto_lorebook.lore.wording import key_words, overlap
from auto_lorebook.wiki.wiki import Wiki

MAX_CANDIDATES = 4
# A word in more names than this ("Lord", "Inn") says nothing about which of them is meant.
_COMMON_WORD = 12


class Route(Name):
    """An entity that claims go to. `aliases` are the ones that it does not have yet."""

    entity_id: str | None = None  # None while it is new


@dataclass
class Router:
    wiki: Wiki
    routes: dict[str, Route] = field(default_factory=dict)  # by the key of any of its names
    _asked: list[tuple[Route, list[Route]]] = field(default_factory=list)

    def add(self, name: Name) -> None:
        key = name_key(name.name)
        if key in self.routes:
            self._absorb(self.routes[key], name)
        elif ids := self._party(key) or self.wiki.index.named(name.name):
            fitting = [e for e in ids if e.startswith(f"{name.category}/")] or ids
            self.routes[key] = self._existing(fitting[0])
            self._absorb(self.routes[key], name)
            if len(fitting) > 1:
                self.routes[key].flags = [f'"{name.name}" could be {" or ".join(fitting)}.']
        else:
            self.routes[key] = Route(**name.model_dump())

    def _party(self, key: str) -> list[str]:
        """Engines say "the party", whatever its name."""
        reference = self.wiki.context().party if key == name_key(PARTY) else None
        target = self.wiki.index.spellings().target(reference) if reference else None
        return [target] if target and self.wiki.index.name_of(target) else []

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
            is_party = name_key(name) == name_key(PARTY)
            self.add(Name(name=PARTY, category="factions") if is_party else Name(name=name))
        return self.routes[name_key(name)]

    def may_be(self, name: str) -> list[str]:
        """The ids of the entities that a name stands for, or may turn out to."""
        route = self.route(name)
        options = (o for asked, some in self._asked if asked is route for o in some[:2])
        return [option.entity_id for option in (route, *options) if option.entity_id]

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
        route.is_minor = name.is_minor and (route.is_minor or not route.weight)
        route.weight = max(route.weight, name.weight)
        route.summary = route.summary or name.summary
        route.played_by = route.played_by or name.played_by
        for alias in (name.name, *name.aliases):
            had = map(name_key, (route.name, *route.aliases))
            if name_key(alias) not in (*had, name_key(PARTY)) and not self.wiki.index.named(alias):
                route.aliases.append(alias)

    def _merge(self, route: Route, survivor: Route) -> None:
        if route is not survivor and not route.entity_id:
            aliases = list(survivor.aliases)
            self._absorb(survivor, route)
            if route.category == "threads":  # a second title is no name that anyone says
                survivor.aliases = aliases
            self.routes = {k: survivor if r is route else r for k, r in self.routes.items()}
            self.routes.setdefault(name_key(survivor.name), survivor)

    def unmatched(self, claims: Sequence[Claim]) -> list[UnmatchedName]:
        """Each new name that resembles another, to ask an engine about."""
        said: dict[int, list[str]] = {}
        for claim in claims:
            said.setdefault(id(self.route(claim.subject)), []).append(claim.text)
        new = [route for route in self.distinct() if not route.entity_id]
        # Of two new names only the shorter is asked about, so that the fuller name survives.
        new.sort(key=lambda route: (_is_described(route), -len(route.name), route.name))
        pool, self._asked = _Pool(), []
        for listed in self.wiki.index.listing() if new else ():
            if listed.category != "threads":
                pool.add([listed.name, *listed.aliases], listed.id)
        for route in (route for route in new if route.category != "threads"):
            near = pool.near([route.name, *route.aliases])
            options = [self._existing(o) if isinstance(o, str) else o for o in near]
            if _is_described(route):
                options += self._named_nearby(route, claims, options)
            self._asked += [(route, options)] if options else []
            pool.add([route.name, *route.aliases], route)
        self._asked += self._like_threads([r for r in new if r.category == "threads"], said)
        return [
            UnmatchedName(self._candidate(route, said), [self._candidate(o, said) for o in options])
            for route, options in self._asked
        ]

    def _named_nearby(self, route: Route, claims: Sequence[Claim], had: list[Route]) -> list[Route]:
        """Someone who is only described in one window may be named in the next, or the last."""
        subjects = [self.route(claim.subject) for claim in claims]
        places = [at for at, subject in enumerate(subjects) if subject is route]
        near = sorted(
            range(len(subjects)), key=lambda at: min((abs(at - p) for p in places), default=0)
        )
        alike = {
            id(other): other
            for other in (subjects[at] for at in near)
            if other.category == route.category
            and not other.played_by
            and other not in (route, *had)
        }
        return list(alike.values())[:MAX_CANDIDATES] if places else []

    def _like_threads(
        self, new: list[Route], said: dict[int, list[str]]
    ) -> list[tuple[Route, list[Route]]]:
        """Titles are made up, so threads are matched by what is said of them."""
        index, asked = self.wiki.index, []
        known: list[tuple[Route, set[str]]] = []
        for thread in filter(None, map(index.entity, index.in_category("threads") if new else ())):
            told = " ".join([thread.name, *(fact.text for fact in thread.facts[-3:])])
            known.append((self._existing(thread.id), key_words(told)))
        for route in sorted(new, key=lambda route: [*said, id(route)].index(id(route))):
            own = key_words(" ".join([route.name, *said.get(id(route), [])]))
            ranked = sorted(known, key=lambda pair: -overlap(own, pair[1]))[:MAX_CANDIDATES]
            if options := [other for other, theirs in ranked if len(own & theirs) > 1]:
                asked.append((route, options))
            known.append((route, own))
        return asked

    def identify(self, same_as: Mapping[int, int]) -> None:
        """Takes an engine's answers about the unmatched names."""
        for at, (route, options) in enumerate(self._asked):
            if at in same_as:
                same = options[same_as[at]]
                survivor = (
                    self._existing(same.entity_id) if same.entity_id else self.route(same.name)
                )
                self._merge(self.route(route.name), survivor)
        self._asked = []

    def _candidate(self, route: Route, said: dict[int, list[str]]) -> Candidate:
        entity = self.wiki.index.entity(route.entity_id) if route.entity_id else None
        if not entity:
            return Candidate(route, said.get(id(route), [])[:2])
        return Candidate(Name.of(entity), [fact.text for fact in entity.facts[:2]])


def _is_described(route: Route) -> bool:
    """Whether it may be a description, such as "The Grey Ferryman", and not a name."""
    is_described = route.name.startswith("The ") or route.name.endswith("'s character")
    return is_described and route.category == "characters"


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
