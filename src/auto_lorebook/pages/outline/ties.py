"""The lists on a page that name other entities: relations, who is here, members and threads."""

from collections.abc import Iterable, Iterator, Sequence

from auto_lorebook.lore.attributes import HOLDER, KIND, LOCATION, STATE
from auto_lorebook.lore.entity import CATEGORIES, RELATION_STATUSES, RELATIONSHIPS
from auto_lorebook.lore.names import name_key, words
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.relation_types import LOCATED, MEMBER, phrase, usual_type
from auto_lorebook.pages.outline.model import (
    DISPROVEN,
    FORMERLY,
    Block,
    Line,
    Span,
    capitalised,
    heading,
    joined,
)
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.story.graph import Edge, edges_in
from auto_lorebook.wiki.view.dossier import HISTORY, section_of
from auto_lorebook.wiki.view.present import is_open
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity

# A sentence made of these, two names and a relation's type says no more than the relation.
_FILLERS = frozenset("a an the is are s of in at to with and one".split())
_WORTH_HEADINGS = 6  # entries

Key = tuple[str, str, str]


def key(held: FactInView) -> Key:
    return held.entity_id, held.fact.id, held.fact.text


class Ties:
    """Each list takes the facts that it tells out of `untold`, so that none is shown twice."""

    def __init__(
        self,
        teller: Teller,
        entity: SeenEntity,
        related: Sequence[FactInView],
        untold: dict[Key, FactInView],
    ) -> None:
        self._teller, self._entity, self._untold = teller, entity, untold
        self._canon, self._here = teller.canon, entity.id
        self._edges = [
            e for e in edges_in(self._canon, related) if entity.id in (e.source, e.target)
        ]
        self._pointing = self._canon.setting_attributes(entity.id)
        self.listed: set[str] = set()  # the entities that have an entry

    def _incoming(self, kind: str) -> dict[str, Edge]:
        """It takes them, so that `relations` has only what no other list wanted."""
        edges = (e for e in self._edges if e.target == self._here and usual_type(e.type) == kind)
        taken = {edge.source: edge for edge in edges}
        gone = set(map(id, taken.values()))
        self._edges = [edge for edge in self._edges if id(edge) not in gone]
        return taken

    def _with(self, attribute: str) -> dict[str, list[FactInView]]:
        """Those whose `attribute` is this entity, each with the fact that says so."""
        values = ((other.id, other.now.get(attribute)) for other in self._pointing)
        return {
            other: [FactInView(other, value.fact)]
            for other, value in values
            if value and value.fact and value.entity_id == self._here and other != self._here
        }

    def here(self) -> list[Block]:
        placed, edges = self._with(LOCATION), self._incoming(LOCATED)
        entries = {}
        for other in self._by_name({*placed, *edges}):
            edge, where = edges.get(other.id), other.now.get(LOCATION)
            if other.id in placed:
                entries[other.id] = self._member(other, None, [*_steps(edge), *placed[other.id]])
            else:
                moved = [Span("now at "), self._teller.value(where)] if where else []
                entries[other.id] = self._member(other, edge, _steps(edge), moved)
        kinds = {c: [b for e, b in entries.items() if e.startswith(f"{c}/")] for c in CATEGORIES}
        kinds = {category: blocks for category, blocks in kinds.items() if blocks}
        blocks = []
        for category, listed in kinds.items():
            if len(kinds) > 1 and len(entries) >= _WORTH_HEADINGS:
                blocks.append(heading(Span(category.capitalize())))
            blocks += _present_first(listed)
        return blocks

    def holds(self) -> list[Block]:
        held = self._with(HOLDER)
        return [self._member(item, None, held[item.id]) for item in self._by_name(held)]

    def members(self) -> list[Block]:
        edges = self._incoming(MEMBER)
        members = sorted(self._by_name(edges), key=lambda member: member.state != "active")
        return _present_first(self._member(m, edges[m.id], _steps(edges[m.id])) for m in members)

    def _by_name(self, ids: Iterable[str]) -> list[SeenEntity]:
        return sorted(self._teller.entities(ids), key=lambda e: (name_key(e.name), e.id))

    def _member(
        self,
        other: SeenEntity,
        edge: Edge | None,
        facts: list[FactInView],
        note: Sequence[Span] = (),
    ) -> Block:
        state = other.now.get(STATE) if other.state != "active" else None
        fate = [self._teller.value(state)] if state else []
        if state and state.fact and self._teller.is_secret(FactInView(other.id, state.fact)):
            fate.append(Span(", secret"))
        notes = [fate, note]
        return _glossed(
            self._entry([self._teller.link(other.id)], other.id, edge, facts, notes), other
        )

    def relations(self) -> list[Block]:
        """One that both ends have declared, as allies may, is one entry."""
        alike: dict[tuple[str, str], list[Edge]] = {}
        for edge in self._edges:
            said = phrase(edge.type, outgoing=edge.source == self._here)
            alike.setdefault((said, edge.other(self._here)), []).append(edge)
        entries = []
        for (said, other_id), edges in alike.items():
            edge = max(edges, key=lambda e: (not e.is_rumoured, _is_over(e), not e.is_secret))
            steps = [held for e in edges if e is not edge for held in _steps(e)] + _steps(edge)
            block = self._entry(self._phrase(said, edge), other_id, edge, steps, [])
            if block.lines[1:] or not self._is_in_infobox(edge):
                entries.append(((edge.is_rumoured, said, self._teller.link(other_id)), block))
        return _present_first(block for _, block in sorted(entries, key=lambda entry: entry[0]))

    def _phrase(self, said: str, edge: Edge) -> list[Span]:
        other = self._teller.link(edge.other(self._here))
        if edge.target == self._here and said.endswith(" them"):
            verb = Span(said.removesuffix(" them"), is_strong=True)
            return [other, Span(" "), verb, Span(f" {one_line(self._entity.name)}")]
        if edge.target == self._here and said == usual_type(edge.type):
            said += ":"  # a bare noun, as in "Daughter: Wren"
        elif usual_type(edge.type) == LOCATED:
            said = LOCATED
        return [Span(capitalised(said), is_strong=True), Span(" "), other]

    def _is_in_infobox(self, edge: Edge) -> bool:
        where = self._entity.now.get(LOCATION)
        is_location = usual_type(edge.type) == LOCATED and not _is_over(edge)
        return is_location and where is not None and where.entity_id == edge.target

    def _entry(
        self,
        spans: list[Span],
        other_id: str,
        edge: Edge | None,
        facts: list[FactInView],
        notes: list[Sequence[Span]],
    ) -> Block:
        teller = self._teller
        self.listed.add(other_id)
        head = teller.resting_on(spans, facts)
        told, cited = [], [held for held in head.cites if key(held) == key(facts[-1])][:1]
        for held in facts:
            if key(held) not in self._untold:
                continue
            is_own, section = held.entity_id == self._here, section_of(held.fact)
            is_own_history = is_own and section == HISTORY
            if is_arrow(held) or (not is_own_history and self._is_bare(held, other_id)):
                del self._untold[key(held)]
                if is_own and not is_arrow(held) and held not in cited:
                    cited.append(held)
            elif not is_own or section == RELATIONSHIPS:
                told.append(self._untold.pop(key(held)))
        head.cites = [h for h in cited if h not in told and (h.entity_id == self._here or not told)]
        if edge:
            notes = [*notes, *self._notes(edge)]
            if _is_over(edge):
                head.labels = [*head.labels, FORMERLY]
        head.aside = joined(notes, "; ")
        return teller.entry(head, told)

    def _notes(self, edge: Edge) -> Iterator[list[Span]]:
        if edge.is_rumoured:
            yield [Span("rumoured")]
        if edge.status != "active":
            yield [Span(one_line(edge.status))]
        last = edge.steps[-1]
        is_said = set(words(edge.reason or "")) <= set(words(last.text))
        if edge.reason and (not is_said or is_arrow(FactInView(edge.source, last))):
            yield [Span(one_line(edge.reason).rstrip("."))]
        if edge.event:
            yield self._teller.links([edge.event])

    def _is_bare(self, held: FactInView, other_id: str) -> bool:
        """Whether the entry says all that the fact does. Its footnote then stands for it."""
        fact = held.fact
        if fact.is_believed and fact.is_a_label:
            return True
        if not (fact.relation and fact.is_believed):
            return False
        spans = self._teller.text(fact.text, set())
        rest = " ".join(span.text for span in spans if span.entity not in (self._here, other_id))
        kind = f"{fact.relation.type} {phrase(fact.relation.type, outgoing=True)}"
        names = f"{self._entity.name} {self._teller.link(other_id).text}"
        return _FILLERS.union(words(f"{kind} {names}")).issuperset(words(rest))

    def threads(self, mentioning: Iterable[str]) -> Iterator[Block]:
        """The open ones that name this entity, or that its own facts are about."""
        about = (e for fact in self._entity.facts for e in self._canon.targets(fact.about))
        ids = {e for e in (*mentioning, *about) if e.startswith("threads/") and e != self._here}
        for thread in filter(is_open, self._by_name(ids)):
            self.listed.add(thread.id)
            facts = [FactInView(thread.id, f) for f in thread.facts if f.status != DISPROVEN]
            told = [self._untold.pop(key(held)) for held in facts if key(held) in self._untold]
            if not (told or thread.summary):
                told = self._teller.in_order(facts)[:1]  # what it is about
            kind = [self._teller.value(thread.now[KIND])] if KIND in thread.now else []
            head = self._teller.resting_on([self._teller.link(thread.id)])
            head.aside = kind
            yield _glossed(self._teller.entry(head, self._teller.in_order(told)), thread)


def _glossed(entry: Block, entity: SeenEntity) -> Block:
    """Where there is nothing else to tell, its summary says who or what it is."""
    if entity.summary and entry.kind == "entry" and not entry.lines[1:]:
        entry.lines.append(Line([Span(one_line(entity.summary))]))
    return entry


def _steps(edge: Edge | None) -> list[FactInView]:
    return [FactInView(edge.source, fact) for fact in edge.steps] if edge else []


def _is_over(edge: Edge) -> bool:
    return edge.is_former or edge.status in RELATION_STATUSES[1:]


def is_arrow(held: FactInView) -> bool:
    relation = held.fact.relation
    return relation is not None and relation.names_in(held.fact.text) is not None


def _present_first(blocks: Iterable[Block]) -> list[Block]:
    return sorted(blocks, key=lambda block: FORMERLY in block.lines[0].labels)
