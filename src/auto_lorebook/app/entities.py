"""Adds, changes and removes whole entities."""

from collections.abc import Sequence

from auto_lorebook.app.changes import apply
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.curation.duplicates import dismiss
from auto_lorebook.curation.entities import delete_entity, new_entity, rename_entity
from auto_lorebook.curation.fields import FieldEdit, assign
from auto_lorebook.curation.merge import merge_entities
from auto_lorebook.curation.selection import Filter, select
from auto_lorebook.lore.entity import Category, Entity
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.story.timeline import timeline
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon


def new(
    work: Workspace, name: str, category: Category, aliases: Sequence[str] = ()
) -> Entity | None:
    wiki = work.wiki
    draft = wiki.draft(f"Add {name}")
    entity = new_entity(wiki, draft, name, category, aliases)
    return entity.entity if apply(work, draft.change()) else None


def set_fields(
    work: Workspace, names: Sequence[str], wanted: Filter, assignments: Sequence[FieldEdit]
) -> None:
    """On the named entities; or with no names, on all that are `wanted`."""
    wiki = work.wiki
    ids = [wiki.find(name).id for name in names] or [e.id for e in select(Canon(wiki), wanted)]
    if not ids:
        raise LoreError("No entity fits those flags. See `auto-lorebook entities list`.")
    unique = [a for a in assignments if a.field in ("aliases", "binding") and a.operator != "-"]
    if len(set(ids)) > 1 and (field := next((a.field for a in unique if a.value), None)):
        raise LoreError(f"No two entities can share {field}. Set that on one at a time.")
    whom = counted(len(ids), "entity") if ids[1:] else wiki.index.name_of(ids[0])
    draft = wiki.draft(f"Set {', '.join(a.field for a in assignments)} on {whom}")
    for entity in (EntityDraft(draft, entity_id) for entity_id in dict.fromkeys(ids)):
        for assignment in assignments:
            assign(wiki, entity, assignment)
    question = None if names else f"Change {whom}?"
    if dates := [a.value for a in assignments if a.field == "date" and a.value]:
        line = timeline(Canon(wiki))
        question = line.reordering(dict.fromkeys(ids, line.calendar.parse(dates[-1]))) or question
    apply(work, draft.change(), question)


def rename(
    work: Workspace,
    name: str,
    new_name: str | None,
    slug: str | None,
    category: str | None,
    *,
    keep_alias: bool = True,
) -> None:
    wiki = work.wiki
    entity = wiki.find(name)
    draft = wiki.draft("")
    moved = rename_entity(wiki, draft, entity, new_name, slug, category, keep_alias=keep_alias)
    draft.label = f"Rename {entity.name} to {new_name or moved}"
    apply(work, draft.change())


def merge(work: Workspace, duplicate: str, survivor: str) -> None:
    wiki = work.wiki
    old, kept = wiki.find(duplicate), wiki.find(survivor)
    draft = wiki.draft(f"Merge {old.name} into {kept.name}")
    merge_entities(wiki, draft, old, kept)
    apply(work, draft.change(), f"{draft.label}?")


def keep_apart(work: Workspace, first: str, second: str) -> None:
    one, other = work.wiki.find(first), work.wiki.find(second)
    draft = work.wiki.draft(f"Keep {one.name} and {other.name} apart")
    dismiss(draft, one.id, other.id)
    apply(work, draft.change())


def delete(work: Workspace, name: str) -> None:
    wiki = work.wiki
    entity = wiki.find(name)
    draft = wiki.draft(f"Delete {entity.name}")
    going = ", ".join(counted(n, noun) for noun, n in delete_entity(wiki, draft, entity).items())
    work.user.say(f"With {entity.name} goes: {going or 'nothing else'}.")
    for fact in entity.facts[:10]:
        work.user.say(f"  • {fact.text}")
    apply(work, draft.change(), f"{draft.label}?")
