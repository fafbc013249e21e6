"""Reads changed files into the index. It is loaded only when some file has changed."""

import sqlite3
from collections.abc import Iterable, Mapping

from auto_lorebook.index import strays
from auto_lorebook.index.database import UNSETTLED
from auto_lorebook.index.entity_file import parse_entity
from auto_lorebook.index.staleness import CONTENTS, ROW
from auto_lorebook.index.update import Update
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import is_entity_file, is_entity_path, notes_owner


def reread(
    db: sqlite3.Connection,
    folder: Folder,
    paths: Iterable[str],
    stamps: Mapping[str, str],
    *,
    is_all: bool,
) -> None:
    """`is_all` says that the whole wiki was searched for these changes."""
    update = Update(db)
    for path in paths:
        if is_entity_path(path) or notes_owner(path) or path in stamps:
            _reread(db, update, folder, path, stamps.get(path, UNSETTLED))
        else:
            db.execute("DELETE FROM files WHERE path = ?", (path,))
    update.finish()
    stale = update.stale
    if is_all and update.from_nothing:
        # With no earlier state to compare, trust the pages that are there.
        stale = {p for p in stale if not p.startswith(ROW) and not folder.exists(f"{p}.md")}
        if stale:
            stale.add(CONTENTS)
    db.executemany("INSERT OR IGNORE INTO stale VALUES (?)", ((page,) for page in stale))


def _reread(db: sqlite3.Connection, update: Update, folder: Folder, path: str, stamp: str) -> None:
    entity, problem, line, mark, data = None, None, None, None, None
    owner = notes_owner(path)
    try:
        if owner:
            folder.inside(path)
        data = folder.read(path)
        if data is not None:
            mark = digest(data, length=20)
            unchanged = "UPDATE files SET stamp = ? WHERE path = ? AND digest = ?"
            if db.execute(unchanged, (stamp, path, mark)).rowcount:
                return
            if is_entity_path(path):
                entity = parse_entity(data, path)
            elif not owner:
                strays.refuse_if_entity(data, path)
    except FileError as error:
        if not owner:  # notes that cannot be read show nothing, so they need close no view
            problem, line = error.problem, error.line
    was_there = db.execute("DELETE FROM files WHERE path = ?", (path,)).rowcount
    if mark or problem:
        db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", (path, stamp, mark, problem, line))
    if owner and (mark or was_there):
        update.put_notes(owner, data)
    if is_entity_file(path) and (entity or was_there):
        update.put(path.removesuffix(".yaml"), entity)
