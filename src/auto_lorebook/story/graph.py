"""Entities and their relations. An edge is a run of facts, of which the last says how it stands."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from auto_lorebook.lore.entity import Relation
from auto_lorebook.lore.relation_types import usual_type
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.story.mentions import Pair, own_links, scene_links
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity, SeenFact

# The type of an edge that stands for a weak link.
LINKED = "named with"


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    type: str
    status: str = "active"
    visibility: str = "acknowledged"
    reason: str | None = None
    event: str | None = None
    steps: list[SeenFact] = field(default_factory=list)  # oldest first

    def other(self, end: str) -> str:
        return self.target if end == self.source else self.source

    @property
    def marks(self) -> list[str]:
        """How it stands, unless it is simply so."""
        flags = {"former": self.is_former, "rumoured": self.is_rumoured}
        status = [] if self.status == "active" else [self.status]
        return [*status, *(word for word, applies in flags.items() if applies)]

    @property
    def label(self) -> str:
        marks = [*self.marks, "secret"] if self.is_secret else self.marks
        return f"{self.type} ({', '.join(marks)})" if marks else self.type

    @property
    def is_former(self) -> bool:
        """Whether a later fact has ended it. A status such as "broken" is told by `status`."""
        return any(fact.former for fact in self.steps[-1:])

    @property
    def is_rumoured(self) -> bool:
        """Whether only hearsay or speculation says that it stands as it does."""
        return bool(self.steps) and not any(
            fact.is_believed
            and fact.former == self.is_former
            and fact.relation
            and fact.relation.status.lower() == self.status
            for fact in self.steps
        )

    @property
    def is_secret(self) -> bool:
        return any(map(is_secret_fact, self.steps[-1:]))


@dataclass(frozen=True)
class Graph:
    nodes: dict[str, SeenEntity]
    edges: list[Edge]
    # Pairs with no edge, and how many facts, scenes and notes name both.
    links: dict[tuple[str, str], int] = field(default_factory=dict)

    def with_links(self) -> "Graph":
        """The same graph, with each link as an edge."""
        by_weight = sorted(self.links, key=lambda pair: -self.links[pair])
        return Graph(self.nodes, [*self.edges, *(Edge(*pair, LINKED) for pair in by_weight)])

    @cached_property
    def _touching(self) -> dict[str, list[Edge]]:
        found: dict[str, list[Edge]] = {}
        for edge in self.edges:
            for end in (edge.source, edge.target):
                found.setdefault(end, []).append(edge)
        return found

    def touching(self, entity_id: str) -> list[Edge]:
        return self._touching.get(entity_id, [])

    def reach(self, start: str) -> dict[str, Edge | None]:
        """Each entity that edges lead to, either way, with the edge that first leads to it."""
        found: dict[str, Edge | None] = {start: None}
        queue = deque([start])
        while queue:
            here = queue.popleft()
            for edge in self.touching(here):
                if edge.other(here) not in found:
                    found[edge.other(here)] = edge
                    queue.append(edge.other(here))
        return found

    def path(self, start: str, end: str) -> list[Edge] | None:
        """A shortest one, following edges either way."""
        found, path = self.reach(start), []
        if end not in found:
            return None
        while edge := found[end]:
            path.append(edge)
            end = edge.other(end)
        return path[::-1]

    def without_games(self) -> "Graph":
        """A game's own event touches all who were there. It stays only if it has a relation."""
        nodes = {e: node for e, node in self.nodes.items() if not node.recap_of or self.touching(e)}
        return Graph(nodes, self.edges, self.links)

    def only(self, ids: Iterable[str]) -> "Graph":
        nodes = {entity_id: self.nodes[entity_id] for entity_id in ids}
        return Graph(nodes, [e for e in self.edges if e.source in nodes and e.target in nodes])


@dataclass(frozen=True)
class Step:
    """One fact's word on a relation."""

    source: str
    target: str
    relation: Relation
    fact: SeenFact


def _facts_of(entities: Iterable[SeenEntity]) -> Iterator[FactInView]:
    return (FactInView(entity.id, fact) for entity in entities for fact in entity.facts)


def steps_of(canon: Canon, entities: Iterable[SeenEntity]) -> list[Step]:
    """Each pair's steps together, as the sources tell them, then by their events' dates."""
    return _steps_in(canon, _facts_of(entities))


def _steps_in(canon: Canon, facts: Iterable[FactInView]) -> list[Step]:
    pairs: dict[frozenset[str], list[tuple[int, Step]]] = {}
    for holder, group in groupby(facts, lambda held: held.entity_id):
        own, latest = [held.fact for held in group], -1
        for fact in own if any(fact.relation for fact in own) else ():
            # A fact with no source comes after those above it in its file.
            place = canon.places.get(fact.source_id, latest) if fact.source_id else latest
            latest = max(latest, place)
            target = fact.relation and canon.target(fact.relation.to)
            if fact.relation and target and target != holder:
                step = Step(holder, target, fact.relation, fact)
                pairs.setdefault(frozenset((holder, target)), []).append((place, step))
    return [step for entries in pairs.values() for step in _in_order(canon, entries)]


def _in_order(canon: Canon, entries: list[tuple[int, Step]]) -> list[Step]:
    """Steps with a dated event swap places among themselves, and the others stay put."""
    told = [step for _, step in sorted(entries, key=lambda entry: entry[0])]
    dates = {}
    for at, step in enumerate(told):
        event = step.relation.event and canon.entity(canon.target(step.relation.event) or "")
        if event and event.date:
            dates[at] = event.date.order
    moved = dict(zip(dates, sorted(dates, key=dates.__getitem__), strict=True))
    return [told[moved.get(at, at)] for at in range(len(told))]


def edges_of(canon: Canon, entities: Iterable[SeenEntity]) -> list[Edge]:
    return edges_in(canon, _facts_of(entities))


def edges_in(canon: Canon, facts: Iterable[FactInView]) -> list[Edge]:
    """A disproven fact never held, so it makes no edge."""
    runs: dict[tuple[str, str, str], list[Step]] = {}
    for step in _steps_in(canon, facts):
        if step.fact.status != "disproven":
            key = step.source, step.target, usual_type(step.relation.type)
            runs.setdefault(key, []).append(step)
    return [_edge(canon, run) for run in runs.values()]


def _edge(canon: Canon, run: list[Step]) -> Edge:
    last, now = run[-1], run[-1].relation
    event = canon.target(now.event) if now.event else None
    standing = now.type, now.status.lower(), now.visibility.lower(), now.reason
    return Edge(last.source, last.target, *standing, event, [step.fact for step in run])


def graph_of(canon: Canon, *, links: bool = True) -> Graph:
    nodes = {entity.id: entity for entity in canon.all_entities()}
    return _among(canon, nodes, scene_links(canon) if links else None).without_games()


def related(canon: Canon) -> Graph:
    """Only the entities that have a relation, at a cost that follows their number."""
    edges = edges_of(canon, canon.with_relations())
    ends = canon.entities(dict.fromkeys(end for e in edges for end in (e.source, e.target)))
    return Graph({entity.id: entity for entity in ends}, edges)


def _among(canon: Canon, nodes: dict[str, SeenEntity], in_scenes: Counter[Pair] | None) -> Graph:
    """It has links only if it is given those of the scenes."""
    edges = edges_of(canon, nodes.values())
    if in_scenes is None:
        return Graph(nodes, edges)
    weak = Counter(pair for e in nodes.values() for pair in own_links(canon, e)) + in_scenes
    for edge in edges:
        del weak[edge.source, edge.target], weak[edge.target, edge.source]
    return Graph(nodes, edges, dict(weak))


def around(
    canon: Canon, start: str, depth: int | None = None, *, links: bool, goal: str | None = None
) -> Graph:
    """A neighbourhood, centre first, at a cost that follows its size. It stops at `goal`.

    With `links`, it also reads every scene.
    """
    in_scenes = scene_links(canon) if links else None
    nodes: dict[str, SeenEntity] = {}
    frontier, steps = [start], 0
    while frontier:
        fresh = canon.entities(frontier)
        nodes |= {entity.id: entity for entity in fresh}
        if goal in nodes or steps == depth:
            break
        near = [other for entity in fresh for other in _neighbours(canon, entity, links)]
        near += [end for pair in in_scenes or () if nodes.keys() & pair for end in pair]
        frontier, steps = list(dict.fromkeys(e for e in near if e not in nodes)), steps + 1
    return _among(canon, nodes, in_scenes).with_links().only(nodes)


def _neighbours(canon: Canon, entity: SeenEntity, links: bool) -> Iterator[str]:
    yield from (edge.target for edge in edges_of(canon, [entity]))
    for holder, fact in canon.about(entity.id):
        target = canon.target(fact.relation.to) if fact.relation else None
        if target == entity.id and fact.status != "disproven":
            yield holder
    if links:
        others = canon.entities(other_id for other_id, _ in canon.backlinks(entity.id))
        for teller in (entity, *others):
            pairs = (pair for pair in own_links(canon, teller) if entity.id in pair)
            yield from (end for pair in pairs for end in pair)
