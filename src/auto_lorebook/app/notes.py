"""Lets a person write about an entity, and give it a portrait."""

from collections.abc import Callable
from pathlib import Path

from auto_lorebook.app.changes import apply
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.curation.check_notes import notes_faults
from auto_lorebook.curation.portraits import take_picture
from auto_lorebook.lore.change import Asked, Change, Edit
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.store.layout import notes_path
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.notes_draft import append_notes, refuse_linked_notes
from auto_lorebook.wiki.view.canon import Canon


def write_by_hand(work: Workspace, name: str, editor: Callable[[Path], None]) -> None:
    """The editor gets the real file, so that its pictures show and a crash loses nothing."""
    wiki = work.wiki
    entity = wiki.find(name)
    refuse_linked_notes(wiki.draft(""), entity.id)
    path = notes_path(entity.id)
    before = wiki.folder.read(path)
    editor(wiki.folder.inside(path))
    after = wiki.folder.read(path)
    if after == before:
        work.user.say(f"{path} is as it was." if before else f"Nothing was saved in {path}.")
        return
    wiki.adopt(Change(f"Edit the notes on {entity.name}", (Edit(path, before, after),)))
    work.user.say(f"Saved {path}. `auto-lorebook undo` takes it back.", "done")
    _report(work, entity)


def add(
    work: Workspace,
    name: str,
    text: str | None,
    picture: Path | None,
    *,
    secret: bool = False,
    no_picture: bool = False,
) -> None:
    wiki = work.wiki
    entity = wiki.find(name)
    what = "Add to the notes on" if text else "Set the picture of" if picture else ""
    draft = wiki.draft(f"{what or 'Clear the picture of'} {entity.name}")
    if text:
        append_notes(draft, entity.id, text, secret=secret)
        draft.asked = Asked.to_mark(secret)
    if picture or no_picture:
        path = take_picture(draft, picture, entity.slug) if picture else None
        EntityDraft(draft, entity.id).set("image", path)
    if apply(work, draft.change()) and text:
        _report(work, entity)


def _report(work: Workspace, entity: Entity) -> None:
    wiki = work.wiki
    for fault in notes_faults(wiki, [entity.id]):
        work.user.warn(fault)
    if wiki.index.problems() or not (whole := Canon(wiki).notes(entity.id)):
        return
    seen = Canon(wiki, View(PLAYERS)).notes(entity.id)
    shown, written = len(seen.paragraphs) if seen else 0, len(whole.paragraphs)
    part = {0: "none", written: "all"}.get(shown, f"{shown} of the {written} paragraphs")
    work.user.say(f"Players see {part} of these notes.", "aside")
