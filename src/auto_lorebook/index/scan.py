"""Finds changed entity files by `stat`, so that hand edits and git need no command."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from auto_lorebook.index.entity_file import parse_entity
from auto_lorebook.index.update import CONTENTS, Update
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest
from auto_lorebook.store.folder import Folder

# Wraps a long list of work, to show how far it has got.
Progress = Callable[[list[str], str], Iterable[str]]

# File times can be this coarse, so a file this new may change again without its stamp changing.
_SETTLE_NS = 2_000_000_000
_UNSETTLED = "?"


def is_entity_path(path: str) -> bool:
    category, _, name = path.partition("/")
    return category in CATEGORIES and "/" not in name and _is_yaml(name)


def _is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml")) and not name.startswith(".")


def _stamp(stat: os.stat_result, settled: int) -> str:
    if abs(stat.st_mtime_ns - settled) < _SETTLE_NS:
        return _UNSETTLED
    return f"{stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_size}"


def _all_stamps(root: Path) -> dict[str, str]:
    stamps, now = {}, time.time_ns()
    for category in CATEGORIES:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(root / category) as found:
            for entry in found:
                name = entry.name
                if not name.endswith(".md") and _is_yaml(name):
                    try:
                        stamps[f"{category}/{name}"] = _stamp(entry.stat(), now)
                    except OSError:
                        stamps[f"{category}/{name}"] = _UNSETTLED
    return stamps


def refresh(
    db: sqlite3.Connection, folder: Folder, only: Iterable[str] | None, progress: Progress | None
) -> None:
    """Reads again the files that have changed, or just those in `only`."""
    if only is None:
        stamps = _all_stamps(folder.root)
        known = dict(db.execute("SELECT path, stamp FROM files"))
        due = [p for p, stamp in stamps.items() if stamp == _UNSETTLED or stamp != known.get(p)]
        due += known.keys() - stamps.keys()
    else:
        stamps, due = {}, [path for path in only if is_entity_path(path)]
    if not due:
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        update = Update(db)
        for path in progress(sorted(due), "Indexing") if progress else sorted(due):
            _reread(db, update, folder, path, stamps.get(path, _UNSETTLED))
        update.finish()
        stale = update.stale
        if only is None and not known:
            # With no earlier state to compare, trust the pages that are there.
            stale = {page for page in stale if not folder.exists(f"{page}.md")}
            stale |= {CONTENTS} if stale else set()
        db.executemany("INSERT OR IGNORE INTO stale VALUES (?)", ((page,) for page in stale))


def _reread(db: sqlite3.Connection, update: Update, folder: Folder, path: str, stamp: str) -> None:
    entity, problem, line, mark = None, None, None, None
    try:
        data = folder.read(path)
        if data is not None:
            mark = digest(data, length=20)
            unchanged = "UPDATE files SET stamp = ? WHERE path = ? AND digest = ?"
            if db.execute(unchanged, (stamp, path, mark)).rowcount:
                return
            entity = parse_entity(data, path)
    except FileError as error:
        problem, line = error.problem, error.line
    was_there = db.execute("DELETE FROM files WHERE path = ?", (path,)).rowcount
    if entity or problem:
        db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", (path, stamp, mark, problem, line))
    if path.endswith(".yaml") and (entity or was_there):
        update.put(path.removesuffix(".yaml"), entity)
