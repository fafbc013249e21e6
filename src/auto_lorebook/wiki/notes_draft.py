"""Edits a person's notes inside a draft, in the encoding that they saved them in."""

from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import notes_path


def refuse_linked_notes(draft: Draft, entity_id: str) -> None:
    """To copy what a link leads to could bring in a file from outside, or another's secrets."""
    if (draft.folder.root / (path := notes_path(entity_id))).is_symlink():
        raise FileError(path, "these notes are a link to another place. Put a real file there.")


def read_notes(draft: Draft, entity_id: str) -> str:
    refuse_linked_notes(draft, entity_id)
    return decode(draft.read(path := notes_path(entity_id)) or b"", path)[0]


def write_notes(draft: Draft, entity_id: str, text: str) -> None:
    _, mark, encoding = decode(draft.read(path := notes_path(entity_id)) or b"", path)
    draft.write(path, mark + text.encode(encoding, errors="replace"))


def append_notes(draft: Draft, entity_id: str, text: str, *, secret: bool = False) -> None:
    from auto_lorebook.readers.notes.joining import joined

    notes = read_notes(draft, entity_id)
    try:
        longer = joined(notes, text, secret=secret)
    except LoreError as error:
        raise FileError(notes_path(entity_id), str(error)) from None
    if longer != notes:
        write_notes(draft, entity_id, longer)
