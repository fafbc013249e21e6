"""Has an engine propose relations from facts and scenes, and writes those that are approved.

It only ever adds. What was looked at and decided is on record, one file a source, so that `extend`
pays for nothing twice and `build` brings back nothing that was rejected or removed.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from auto_lorebook.engines.story_protocol import RelationText, StatedRelation
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.entity import Entity, Fact, Relation
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.proposal import Decisions, Proposal, relation_draft
from auto_lorebook.lore.view import is_secret_entity, is_secret_fact
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import graphed_path
from auto_lorebook.story.graph import graph_of
from auto_lorebook.story.relations import add_step
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.pending_edits import record_relation
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


@dataclass(frozen=True)
class _Material:
    basis: Fact
    passage: RelationText
    event: str | None

    @property
    def mark(self) -> str:
        return digest(self.basis.id, self.basis.text, *sorted(self.passage.names), length=8)


def _key(source: str, target: str, relation: Relation) -> tuple[str, ...]:
    return source, target, relation.type.lower(), relation.status.lower()


class Survey:
    """What there is to graph, and how much is passed over, by reason."""

    def __init__(self, wiki: Wiki, everything: bool) -> None:
        self._wiki, self._canon = wiki, Canon(wiki)
        self._graph = graph_of(self._canon, links=False)
        self._records: dict[str, Decisions] = {}
        self._marks: dict[str, set[str]] = {}
        self.skipped: Counter[str] = Counter()
        self.unsummarised: list[str] = []  # the names of scenes
        self._material = []
        for material in (m for entity in self._graph.nodes.values() for m in self._of(entity)):
            if len(material.passage.names) < 2:
                self.skipped["naming fewer than two entities"] += 1
            elif not everything and material.mark in self._graphed(material.basis):
                self.skipped["graphed already"] += 1
            else:
                self._material.append(material)

    @property
    def passages(self) -> list[RelationText]:
        return [material.passage for material in self._material]

    def _record(self, basis: Fact) -> Decisions:
        if (path := graphed_path(basis.source_id)) not in self._records:
            self._records[path] = self._wiki.folder.record(Decisions, path)
        return self._records[path]

    def _graphed(self, basis: Fact) -> set[str]:
        if (path := graphed_path(basis.source_id)) not in self._marks:
            self._marks[path] = set(self._record(basis).drafted.split())
        return self._marks[path]

    def _of(self, entity: Entity) -> Iterator[_Material]:
        event = entity.id if entity.category == "events" else None
        for fact in entity.facts:
            if fact.relation:
                self.skipped["with a relation already"] += 1
            elif fact.status != "disproven" and not fact.drawn_from:
                yield self._read(fact, entity, None if event else entity.id, event)
        for scene in entity.scenes:
            if scene.summary:
                cited = scene.citation.model_dump()
                basis = Fact(id=scene.id, text=scene.summary, secret=scene.secret, **cited)
                yield self._read(basis, entity, None, event)
            else:
                self.unsummarised.append(scene.name)

    def _read(
        self, fact: Fact, holder: Entity, subject: str | None, event: str | None
    ) -> _Material:
        mentions = self._canon.mentions(fact.text)
        ids = [subject, *(m.target for m in mentions), *map(self._canon.target, fact.about)]
        entities = filter(None, (self._graph.nodes.get(entity_id or "") for entity_id in ids))
        names = {entity.id: Name.of(entity) for entity in entities}
        basis = fact.model_copy(update={"secret": is_secret_fact(fact) or is_secret_entity(holder)})
        return _Material(basis, RelationText(fact.text, mentions, names, subject), event)

    def propose(
        self,
        draft: Draft,
        found: Sequence[Sequence[StatedRelation] | None],
        waiting: Sequence[Proposal],
    ) -> list[Proposal]:
        """What is new in an engine's findings. It marks what was read as graphed."""
        known = {_key(p.entity_id or "", p.relation.to, p.relation) for p in waiting if p.relation}
        for edge in self._graph.edges:
            relations = filter(None, (fact.relation for fact in edge.steps))
            known |= {_key(edge.source, edge.target, relation) for relation in relations}
        new: dict[str, Proposal] = {}
        waiting_ids = {proposal.id for proposal in waiting}
        for material, ties in zip(self._material, found, strict=True):
            if ties is None:
                self.skipped["that the model failed on"] += 1
                continue
            basis, record = material.basis, self._record(material.basis)
            self._graphed(basis).add(material.mark)
            for tie in ties:
                relation = tie.relation.model_copy(update={"event": material.event})
                key = _key(tie.source, relation.to, relation)
                # Not by type, which a model words differently each time.
                id_ = f"r-{digest(basis.id, tie.source, relation.to, relation.status)}"
                is_taken = id_ in record.approved or id_ in record.rejected or id_ in waiting_ids
                if key not in known and not is_taken:
                    known.add(key)
                    id_ = f"r-{digest(id_, relation.type)}" if id_ in new else id_
                    name = self._wiki.index.name_of(tie.source) or tie.source
                    new[id_] = relation_draft(id_, tie.source, name, relation, basis)
        for path, marks in self._marks.items():
            if marks:
                draft.edit(path, Decisions)["drafted"] = " ".join(sorted(marks))
        last = max((proposal.rank for proposal in waiting), default=0)
        for rank, proposal in enumerate(new.values(), last + 1):
            proposal.rank = rank
        return list(new.values())


def approve(wiki: Wiki, draft: Draft, holder: EntityDraft, proposal: Proposal) -> None:
    target, basis, proposed = Canon(wiki).target, proposal.facts[0], proposal.relation
    assert proposed
    ends = {"to": target(proposed.to), "event": target(proposed.event or "")}
    relation = proposed.model_copy(update=ends)
    is_free = holder.has_fact(basis.id) and not holder.fact(basis.id).get("relation")
    is_more_secret = relation.is_secret or (proposal.secret and not basis.secret)
    if is_free and not is_more_secret:  # or a fact that all know would be hidden
        holder.set_on_fact(basis.id, relation=relation.data())
    else:
        fields = basis.model_dump(include={"status", "known_to", "source_id", "locator"})
        add_step(wiki, holder, relation, drawn_from=[basis.id], secret=proposal.secret, **fields)
    record_relation(draft, proposal, "approved", "graphed")
