"""Has an engine propose relations from facts and scenes, and settles what a person decides.

It only ever adds. What was looked at and decided is on record, one file a source, so that `extend`
pays for nothing twice and `build` brings back nothing that was rejected or removed.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import Field

from auto_lorebook.engines.story_protocol import RelationText, StatedRelation
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.entity import Entity, Fact, Relation
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.proposal import Decisions
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.view import is_secret_entity, is_secret_fact
from auto_lorebook.store.draft import Data, Draft
from auto_lorebook.store.layout import GRAPHED, RELATION_DRAFTS, is_folder_name
from auto_lorebook.story.graph import graph_of
from auto_lorebook.story.relations import add_step
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


class Suggestion(Record):
    """A relation that awaits review."""

    id: str
    source: str
    relation: Relation
    basis: Fact  # the fact that states it, or the scene's summary in the form of one


class _Queue(Record):
    relations: list[Suggestion] = Field(default_factory=list)


@dataclass(frozen=True)
class _Material:
    basis: Fact
    passage: RelationText
    event: str | None

    @property
    def mark(self) -> str:
        return digest(self.basis.id, self.basis.text, *sorted(self.passage.names), length=8)


def _record_path(basis: Fact) -> str:
    source_id = basis.source_id or ""
    return f"{GRAPHED}/{source_id if is_folder_name(source_id) else '(by hand)'}.yaml"


def _key(source: str, target: str, relation: Relation) -> tuple[str, ...]:
    return source, target, relation.type.lower(), relation.status.lower()


def waiting(wiki: Wiki) -> list[Suggestion]:
    return wiki.folder.record(_Queue, RELATION_DRAFTS).relations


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
        if (path := _record_path(basis)) not in self._records:
            self._records[path] = self._wiki.folder.record(Decisions, path)
        return self._records[path]

    def _graphed(self, basis: Fact) -> set[str]:
        if (path := _record_path(basis)) not in self._marks:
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

    def propose(self, draft: Draft, found: Sequence[Sequence[StatedRelation] | None]) -> None:
        """Queues what is new in an engine's findings, and marks what it read as graphed."""
        queue = waiting(self._wiki)
        known = {_key(queued.source, queued.relation.to, queued.relation) for queued in queue}
        for edge in self._graph.edges:
            relations = filter(None, (fact.relation for fact in edge.steps))
            known |= {_key(edge.source, edge.target, relation) for relation in relations}
        for material, ties in zip(self._material, found, strict=True):
            if ties is None:
                self.skipped["that the model failed on"] += 1
                continue
            self._graphed(material.basis).add(material.mark)
            record = self._record(material.basis)
            for tie in ties:
                relation = tie.relation.model_copy(update={"event": material.event})
                key = _key(tie.source, relation.to, relation)
                # Not by type, which a model words differently each time.
                id_ = f"r-{digest(material.basis.id, tie.source, relation.to, relation.status)}"
                if key not in known and id_ not in record.approved and id_ not in record.rejected:
                    known.add(key)
                    queue.append(
                        Suggestion(
                            id=id_, source=tie.source, relation=relation, basis=material.basis
                        )
                    )
        for path, marks in self._marks.items():
            if marks:
                draft.edit(path, Decisions)["drafted"] = " ".join(sorted(marks))
        _save(draft, queue)


def _save(draft: Draft, queue: list[Suggestion]) -> None:
    if queue:
        draft.put(RELATION_DRAFTS, _Queue(relations=queue))
    else:
        draft.delete(RELATION_DRAFTS)


def settle(
    wiki: Wiki, draft: Draft, approved: Sequence[Suggestion], rejected: Sequence[Suggestion] = ()
) -> int:
    """Counts those written. One is dropped if its fact, scene or either end has gone since."""
    scenes = {scene.id for event in wiki.index.with_scenes() for scene in event.scenes}
    canon, written = Canon(wiki), 0
    for suggestion in approved:
        if suggestion.basis.id in scenes or wiki.index.fact(suggestion.basis.id):
            written += _write(canon, draft, suggestion)
        _decided(draft, suggestion, "approved")[suggestion.id] = "graphed"
    for suggestion in rejected:
        text = suggestion.relation.worded(suggestion.source, suggestion.relation.to)
        _decided(draft, suggestion, "rejected")[suggestion.id] = {"text": text}
    done = {suggestion.id for suggestion in (*approved, *rejected)}
    _save(draft, [suggestion for suggestion in waiting(wiki) if suggestion.id not in done])
    return written


def _decided(draft: Draft, suggestion: Suggestion, how: str) -> Data:
    record = draft.edit(_record_path(suggestion.basis), Decisions)
    record[how] = entries = dict(record.get(how) or {})
    return entries


def _write(canon: Canon, draft: Draft, suggestion: Suggestion) -> bool:
    target, basis = canon.target, suggestion.basis
    source, to = target(suggestion.source), target(suggestion.relation.to)
    if not source or not to or source == to:
        return False
    event = target(suggestion.relation.event or "")
    relation = suggestion.relation.model_copy(update={"to": to, "event": event})
    holder = EntityDraft(draft, source)
    is_free = holder.has_fact(basis.id) and not holder.fact(basis.id).get("relation")
    if is_free and not relation.is_secret:  # or a fact that all know would be hidden
        holder.set_on_fact(basis.id, relation=relation.data())
    else:
        carried = {"status", "secret", "known_to", "source_id", "locator"}
        fields = basis.model_dump(include=carried)
        add_step(canon.wiki, draft, source, relation, drawn_from=[basis.id], **fields)
    return True
