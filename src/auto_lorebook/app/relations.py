"""Adds, changes and removes relations by hand."""

from collections.abc import Mapping
from typing import Any

from auto_lorebook.app.changes import apply
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.lore.entity import Relation
from auto_lorebook.lore.record import one_line
from auto_lorebook.story import relations
from auto_lorebook.story.events import find_event
from auto_lorebook.wiki.wiki import Wiki


def _given(wiki: Wiki, fields: Mapping[str, str | None]) -> dict[str, Any]:
    """An empty value unsets its field."""
    if event := fields.get("event"):
        fields = {**fields, "event": find_event(wiki, event).id}
    return {key: one_line(value) or None for key, value in fields.items() if value is not None}


def add(
    work: Workspace,
    start: str,
    end: str,
    fields: Mapping[str, str | None],
    text: str | None,
    source: str | None,
) -> None:
    wiki = work.wiki
    one, other = wiki.find(start), wiki.find(end)
    relation = Relation.model_validate({"to": other.id} | _given(wiki, fields))
    draft = wiki.draft(f"Relate {one.name} to {other.name}")
    source_id = source and wiki.sources.find(source).source_id
    told = {"text": (text or "").strip(), "source_id": source_id}
    relations.add_relation(wiki, draft, one, other, relation, **told)
    apply(work, draft.change())


def edit(
    work: Workspace,
    start: str,
    end: str,
    kind: str | None,
    fields: Mapping[str, str | None],
    source: str | None,
) -> None:
    wiki = work.wiki
    one, other = wiki.find(start), wiki.find(end)
    edge = relations.find_edge(wiki, one, other, kind)
    draft = wiki.draft(f"Change how {one.name} stands to {other.name}")
    source_id = source and wiki.sources.find(source).source_id
    relations.edit_relation(wiki, draft, edge, _given(wiki, fields), source_id)
    apply(work, draft.change())


def remove(work: Workspace, start: str, end: str, kind: str | None) -> None:
    wiki = work.wiki
    one, other = wiki.find(start), wiki.find(end)
    draft = wiki.draft(f"Remove a relation from {one.name} to {other.name}")
    relations.remove_relation(draft, relations.find_edge(wiki, one, other, kind))
    apply(work, draft.change())
