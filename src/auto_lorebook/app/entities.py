"""Adds, changes and removes whole entities."""

from collections.abc import Sequence

from auto_lorebook.app.changes import apply
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.curation.attributes import Setter
from auto_lorebook.curation.duplicates import dismiss
from auto_lorebook.curation.entities import delete_entities, new_entity, recategorise, rename_entity
from auto_lorebook.curation.fields import ATTRIBUTES, FieldEdit, assign
from auto_lorebook.curation.merge import merge_entities
from auto_lorebook.curation.selection import Filter, select
from auto_lorebook.lore.attributes import STATE
from auto_lorebook.lore.entity import Category, Entity
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.story.timeline import timeline
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

_NOTES_TOLD = 5
_LISTED = 10


def _chosen(wiki: Wiki, names: Sequence[str], wanted: Filter) -> list[str]:
    """The ids of the named entities; or with no names, of all that are `wanted`."""
    ids = [wiki.find(name).id for name in names] or [e.id for e in select(Canon(wiki), wanted)]
    if not ids:
        raise LoreError("No entity fits those flags. See `auto-lorebook entities list`.")
    return list(dict.fromkeys(ids))


def _whom(entities: Sequence[Entity]) -> str:
    return counted(len(entities), "entity") if entities[1:] else entities[0].name


def _list(work: Workspace, lines: Sequence[str]) -> None:
    for line in lines[:_LISTED]:
        work.user.say(f"  • {line}")
    if lines[_LISTED:]:
        work.user.say(f"  … and {len(lines) - _LISTED:,} more.")


def new(
    work: Workspace, name: str, category: Category, aliases: Sequence[str] = ()
) -> Entity | None:
    wiki = work.wiki
    draft = wiki.draft(f"Add {name}")
    entity = new_entity(wiki, draft, name, category, aliases)
    return entity.entity if apply(work, draft.change()) else None


def set_fields(
    work: Workspace,
    names: Sequence[str],
    wanted: Filter,
    assignments: Sequence[FieldEdit],
    source: str | None = None,
) -> None:
    """On the named entities; or with no names, on all that are `wanted`.

    An attribute is set by a fact, which belongs to `source`.
    """
    wiki = work.wiki
    ids = _chosen(wiki, names, wanted)
    unique = [a for a in assignments if a.field in ("aliases", "binding") and a.operator != "-"]
    if ids[1:] and (field := next((a.field for a in unique if a.value), None)):
        raise LoreError(f"No two entities can share {field}. Set that on one at a time.")
    whom = counted(len(ids), "entity") if ids[1:] else wiki.index.name_of(ids[0])
    draft = wiki.draft(f"Set {', '.join(a.field for a in assignments)} on {whom}")
    if source and not any(a.field in (STATE, *ATTRIBUTES) for a in assignments):
        raise LoreError(f"--source dates only {', '.join(ATTRIBUTES)} and state. Leave it out.")
    canon = Canon(wiki)
    setter = Setter(canon, draft, source and wiki.sources.find(source).source_id)
    for entity in canon.entities(ids):
        # The `state` key is only where an entity starts, so it cannot overrule a fact.
        by_fact = source or any(STATE in fact.sets for fact in entity.facts)
        attributes = (*ATTRIBUTES, STATE) if by_fact else ATTRIBUTES
        stored = EntityDraft(draft, entity.id)
        for assignment in (a for a in assignments if a.field not in attributes):
            assign(wiki, stored, assignment)
        for name, value in {a.field: a.value for a in assignments if a.field in attributes}.items():
            setter.set(entity, name, value or ("active" if name == STATE else ""))
    question = None if names else f"Change {whom}?"
    if dates := [a.value for a in assignments if a.field == "date" and a.value]:
        line = timeline(Canon(wiki))
        question = line.reordering(dict.fromkeys(ids, line.calendar.parse(dates[-1]))) or question
    apply_setter(work, setter, question)


def apply_setter(work: Workspace, setter: Setter, question: str | None = None) -> bool:
    """Returns whether anything was written."""
    is_written = apply(work, setter.draft.change(), question)
    for note in list(setter.notes)[:_NOTES_TOLD] if is_written or work.dry_run else ():
        work.user.warn(note)
    return is_written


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
    work.catch_up()  # its page is about to go
    entity = wiki.find(name)
    draft = wiki.draft("")
    moved = rename_entity(wiki, draft, entity, new_name, slug, category, keep_alias=keep_alias)
    draft.label = f"Rename {entity.name} to {new_name or moved}"
    apply(work, draft.change())


def merge(work: Workspace, duplicate: str, survivor: str) -> None:
    wiki = work.wiki
    work.catch_up()  # its page is about to go
    old, kept = wiki.find(duplicate), wiki.find(survivor)
    draft = wiki.draft(f"Merge {old.name} into {kept.name}")
    merge_entities(wiki, draft, old, kept)
    apply(work, draft.change(), f"{draft.label}?")


def keep_apart(work: Workspace, first: str, second: str) -> None:
    one, other = work.wiki.find(first), work.wiki.find(second)
    draft = work.wiki.draft(f"Keep {one.name} and {other.name} apart")
    dismiss(draft, one.id, other.id)
    apply(work, draft.change())


def move(work: Workspace, names: Sequence[str], wanted: Filter, category: str) -> None:
    """Those that are in the category already stay as they are."""
    wiki = work.wiki
    work.catch_up()  # their pages are about to go
    chosen = filter(None, map(wiki.index.entity, _chosen(wiki, names, wanted)))
    if not (moving := [entity for entity in chosen if entity.category != category]):
        work.user.say("Nothing would change.")
        return
    draft = wiki.draft(f"Move {_whom(moving)} to {category}")
    recategorise(wiki, draft, moving, category)
    apply(work, draft.change(), None if names else f"{draft.label}?")


def delete(work: Workspace, names: Sequence[str], wanted: Filter) -> None:
    wiki = work.wiki
    work.catch_up()  # their pages are about to go
    going = list(filter(None, map(wiki.index.entity, _chosen(wiki, names, wanted))))
    draft = wiki.draft(f"Delete {_whom(going)}")
    lost = ", ".join(counted(n, noun) for noun, n in delete_entities(wiki, draft, going).items())
    work.user.say(f"Deleting {_whom(going)} removes {f'{lost} too' if lost else 'nothing else'}.")
    if going[1:]:
        _list(work, [f"{e.name} ({e.kind}, {counted(len(e.facts), 'fact')})" for e in going])
        if found := sum(bool(e.created_by_ingest and not e.origin) for e in going):
            work.user.say(
                f"{found:,} of them came from a source, and a later source may propose them again."
            )
    else:
        _list(work, [fact.text for fact in going[0].facts])
    apply(work, draft.change(), f"{draft.label}?")
