"""Keeps a person's notes with their entity, and the links in them true, when it moves."""

import posixpath
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import name_key
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import notes_path
from auto_lorebook.wiki.notes_draft import (
    append_notes,
    read_notes,
    refuse_linked_notes,
    write_notes,
)
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.readers.notes.links import Link

_ENDING = re.compile(r"(?i)(?:\.notes)?(?:\.md)?$")
_UNLINKABLE = re.compile(r"[\[\]|#/\\]")


def carry_notes(draft: Draft, old_id: str, new_id: str, *, hide: bool = False) -> None:
    """Moves them whole, or to the end of any that are there already."""
    old, new = notes_path(old_id), notes_path(new_id)
    if old == new or not draft.exists(old):
        return
    refuse_linked_notes(draft, old_id)
    if posixpath.dirname(old) != posixpath.dirname(new):
        _keep_paths_true(draft, old_id, new_id)
    if hide or draft.exists(new):
        append_notes(draft, new_id, read_notes(draft, old_id), secret=hide)
    else:
        draft.write(new, draft.read(old))
    draft.delete(old)


def _keep_paths_true(draft: Draft, old_id: str, new_id: str) -> None:
    """A path to a file in the same folder must now go by way of that folder."""
    from auto_lorebook.readers.notes.links import retarget

    def from_new_folder(link: "Link") -> str | None:
        if link.target.startswith(("../", "/")) or (link.is_wikilink and not link.is_picture):
            return None
        path = posixpath.normpath(posixpath.join(posixpath.dirname(old_id), link.target))
        if not draft.folder.exists(path):
            return None
        return path if link.is_wikilink else posixpath.relpath(path, posixpath.dirname(new_id))

    write_notes(draft, old_id, retarget(read_notes(draft, old_id), from_new_folder))


def relink_notes(
    wiki: Wiki, draft: Draft, holders: set[str], old: Entity, new_id: str, new_name: str
) -> None:
    """Changes each link in these notes to an entity's file or name. One by an alias still works."""
    holders = {holder for holder in holders if draft.exists(notes_path(holder))}
    if not holders:
        return
    from auto_lorebook.readers.notes.links import entity_reference, retarget

    slug = new_id.partition("/")[2]
    masks = {name_key(alias.name) for alias in old.aliases if alias.secret}

    def unless_shared(word: str) -> str:
        is_shared = set(wiki.candidates(word)) - {old.id, new_id}
        return new_id if is_shared or _UNLINKABLE.search(word) else word

    def moved(link: "Link") -> str | None:
        reference = entity_reference(link.target, link.is_wikilink, holder)
        if link.is_picture or not reference or wiki.candidates(reference)[:1] != [old.id]:
            return None
        if name_key(reference.rpartition("/")[2]) in masks:
            return None  # a secret alias must not give way to a public name
        ending = _ENDING.search(link.target)
        tail = ending[0] if ending else ""
        if "/" in reference and old.id == new_id:
            return None
        if not link.is_wikilink or link.target.startswith("."):
            return posixpath.relpath(new_id, posixpath.dirname(holder)) + tail
        if "/" in reference:
            return new_id + tail
        is_name = name_key(reference) == name_key(old.name) and reference != old.slug
        if is_name and not (tail or link.label):
            return None if new_name == old.name else unless_shared(new_name)
        # Obsidian finds a file by its name alone, so that is best where the words are given.
        if is_name or reference.lower() == old.slug:
            return None if (old.id, old.name) == (new_id, new_name) else unless_shared(slug) + tail
        return None

    for holder in sorted(holders):
        with suppress(FileError):  # `check` reports notes that cannot be read
            write_notes(draft, holder, retarget(read_notes(draft, holder), moved))
