"""The words of people's notes. They only find candidates, which a view must then read."""

import sqlite3
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import unquote

from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.wording import stems
from auto_lorebook.readers.notes.tree import MAX_BYTES


def store_notes(db: sqlite3.Connection, entity_id: str, data: bytes | None) -> None:
    """None forgets them."""
    gone = db.execute("DELETE FROM note_files WHERE entity = ? RETURNING n", (entity_id,))
    db.executemany("DELETE FROM note_words WHERE rowid = ?", gone.fetchall())
    if data is None:
        return
    try:
        text = decode(data, entity_id)[0] if len(data) <= MAX_BYTES else ""
    except FileError:  # `check` reports it
        text = ""
    n = db.execute("INSERT INTO note_files (entity) VALUES (?)", (entity_id,)).lastrowid
    # A link may spell a name with %20, and a comment's %% may pass for such a code.
    said = text if (plain := unquote(text)) == text else f"{text} {plain}"
    db.execute("INSERT INTO note_words (rowid, words) VALUES (?, ?)", (n, " ".join(stems(said))))


def notes_saying(
    query: Callable[[str, tuple[str]], Iterable[Any]], names: Iterable[str]
) -> set[str]:
    saying = "SELECT entity FROM note_files WHERE n IN (SELECT rowid FROM note_words(?))"
    phrases = filter(None, {" ".join(stems(name)) for name in names})
    return {entity_id for phrase in phrases for (entity_id,) in query(saying, (f'"{phrase}"',))}
