"""Adds and edits relations by hand. Each is a fact, so a change of status is one more fact."""

from typing import Any

from auto_lorebook.lore.change import Asked
from auto_lorebook.lore.entity import RELATIONSHIPS, Entity, Fact, Relation, fact_id
from auto_lorebook.lore.errors import LoreError, NotFoundError
from auto_lorebook.lore.relation_types import usual_type
from auto_lorebook.lore.stray_marks import is_for_everyone
from auto_lorebook.store.draft import Draft
from auto_lorebook.story.graph import Edge, edges_of
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


def add_step(wiki: Wiki, holder: EntityDraft, relation: Relation, **fields: Any) -> Fact:
    """Writes a fact for a relation between two ids. `fields` are the fact's own."""
    source = holder.id
    if source == relation.to:
        raise LoreError("A relation needs two different entities.")
    names = [wiki.index.name_of(entity_id) or entity_id for entity_id in (source, relation.to)]
    fields = {"text": relation.worded(*names)} | {k: v for k, v in fields.items() if v}
    fact = Fact(relation=relation, section=RELATIONSHIPS, approved_at=wiki.now(), **fields)
    fact.id = fact_id(source, fact.text)
    while holder.has_fact(fact.id) or wiki.index.fact(fact.id):  # it has stood so once before
        fact.id = fact_id(fact.id, fact.text)
    holder.add_fact(fact.data())
    return fact


def _between(wiki: Wiki, source: Entity, target: Entity) -> list[Edge]:
    canon = Canon(wiki, tokens=True)
    return [e for e in edges_of(canon, canon.entities([source.id])) if e.target == target.id]


def add_relation(
    wiki: Wiki, draft: Draft, source: Entity, target: Entity, relation: Relation, **fields: Any
) -> Fact:
    for edge in _between(wiki, source, target):
        if (usual_type(edge.type), edge.status) == (
            usual_type(relation.type),
            relation.status,
        ) and not (edge.is_former or edge.is_rumoured):
            raise LoreError(
                f"{source.name} has that relation to {target.name} already. Change it with "
                f"`auto-lorebook graph edit {source.slug} {target.slug} --status STATUS`."
            )
    return add_step(wiki, EntityDraft(draft, source.id), relation, **fields)


def find_edge(wiki: Wiki, source: Entity, target: Entity, kind: str | None) -> Edge:
    edges = _between(wiki, source, target)
    found = [edge for edge in edges if kind is None or usual_type(edge.type) == usual_type(kind)]
    if len(found) == 1:
        return found[0]
    if edges:
        kinds = " or ".join(f'"{edge.type}"' for edge in edges)
        raise LoreError(f"Say which relation to {target.name} you mean: --type {kinds}.")
    is_reversed = _between(wiki, target, source)
    remedy = f"Add one with `auto-lorebook graph add {source.slug} {target.slug}`."
    remedy = "Swap the two names." if is_reversed else remedy
    raise NotFoundError(f"{source.name} has no relation to {target.name}. {remedy}")


def edit_relation(
    wiki: Wiki, draft: Draft, edge: Edge, changes: dict[str, Any], source_id: str | None = None
) -> None:
    """A new status is a new step, as is any change with a source. The rest are corrections."""
    last = edge.steps[-1]
    if visibility := changes.get("visibility"):
        draft.asked |= Asked.to_mark(not is_for_everyone(visibility))
    if source_id or changes.get("status", edge.status) != edge.status:
        was = {"to": edge.target, "type": edge.type, "visibility": edge.visibility}
        steps = [was | {"status": edge.status} | changes]
        if steps[0]["type"] != edge.type:
            steps.insert(0, steps[0] | {"type": edge.type, "status": "evolved"})
        # Dated, so that `--until` an earlier game shows the relation as it then stood.
        fields = {"source_id": source_id or wiki.sources.latest(), "secret": last.secret}
        for step in map(Relation.model_validate, steps):
            add_step(wiki, EntityDraft(draft, edge.source), step, known_to=last.known_to, **fields)
        return
    holder = EntityDraft(draft, edge.source)
    for fact in edge.steps:
        own = {k: v for k, v in changes.items() if fact is last or k in ("type", "visibility")}
        if own:
            _amend(holder, fact, own)


def _amend(holder: EntityDraft, fact: Fact, changes: dict[str, Any]) -> None:
    stored = holder.fact(fact.id)["relation"]
    was, now = Relation.model_validate(stored), Relation.model_validate(stored | changes)
    written = now.data()  # without what is now at its default
    kept = {key: value for key, value in stored.items() if key not in changes or key in written}
    changed = {key: written[key] for key in changes if key in written}
    holder.set_on_fact(fact.id, relation=kept | changed)
    if names := was.names_in(fact.text):
        holder.set_on_fact(fact.id, text=now.worded(*names))


def remove_relation(draft: Draft, edge: Edge) -> None:
    """A fact that says more than the relation stays, without it."""
    holder = EntityDraft(draft, edge.source)
    for fact in edge.steps:
        if fact.relation and fact.relation.names_in(fact.text):
            holder.remove_fact(fact.id)
        else:
            holder.set_on_fact(fact.id, relation=None)
