"""Finds changed entity files and notes by `stat`, so that hand edits and git need no command."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from auto_lorebook.index import strays
from auto_lorebook.index.database import note, set_note
from auto_lorebook.index.entity_file import parse_entity
from auto_lorebook.index.staleness import CONTENTS, ROW
from auto_lorebook.index.update import Update
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import NOTES, is_entity_file, notes_owner

# Wraps a long list of work, to show how far it has got.
Progress = Callable[[list[str], str], Iterable[str]]

# File times can be this coarse, so a file this new may change again without its stamp changing.
SETTLE_NS = 2_000_000_000
_UNSETTLED = "?"
_ELSEWHERE = "elsewhere"  # stands for all of the wiki outside the categories


def is_entity_path(path: str) -> bool:
    category, _, name = path.partition("/")
    return category in CATEGORIES and "/" not in name and _is_yaml(name)


def _is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml")) and not name.startswith(".")


@contextmanager
def entries(folder: Path) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Through a descriptor where there is one, so that each stat need not walk the whole path."""
    with ExitStack() as stack:
        handle = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
        if handle is not None:
            stack.callback(os.close, handle)
        yield stack.enter_context(os.scandir(folder) if handle is None else os.scandir(handle))


def _stats(folder: Path) -> tuple[list[str], list[int]]:
    """Notes and what may be entities, with three figures for each. Every command runs this loop."""
    names = []
    figures: list[int] = []
    others: list[str] = []
    with suppress(FileNotFoundError, NotADirectoryError), entries(folder) as found:
        for entry in found:
            name = entry.name
            if name.endswith((".yaml", NOTES)) and name[0] != ".":
                names.append(name)
                try:
                    stat = entry.stat()
                    figures += stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size
                except OSError:
                    figures += time.time_ns(), 0, 0
            elif name[-3:] != ".md" and name[0] != ".":
                others += strays.in_category(folder, entry)
    return names + others, figures + _figures(folder, others)


def _figures(folder: Path, names: list[str]) -> list[int]:
    figures: list[int] = []
    for name in names:
        try:
            stat = (folder / name).stat()
            figures += stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size
        except OSError:
            figures += time.time_ns(), 0, 0
    return figures


def _survey(db: sqlite3.Connection, root: Path) -> tuple[dict[str, str], list[str], dict[str, str]]:
    """The stamps in each folder that has changed, the files due a reading, and folders' digests."""
    stamps: dict[str, str] = {}
    due: list[str] = []
    digests: dict[str, str] = {}
    now = time.time_ns()
    for place in (*CATEGORIES, _ELSEWHERE):
        if place == _ELSEWHERE:
            prefix, names = "", [*strays.outside_categories(root)]
            figures = _figures(root, names)
        else:
            prefix, (names, figures) = f"{place}/", _stats(root / place)
        mark = digest(json.dumps(names), str(hash(tuple(figures))))
        if mark == note(db, place):
            continue
        found = {
            prefix + name: _UNSETTLED
            if abs(saved - now) < SETTLE_NS
            else f"{saved} {changed} {size}"
            for name, saved, changed, size in zip(
                names, figures[::3], figures[1::3], figures[2::3], strict=True
            )
        }
        known = _known(db, place)
        due += [p for p, stamp in found.items() if stamp == _UNSETTLED or stamp != known.get(p)]
        due += known.keys() - found.keys()
        stamps |= found
        digests[place] = "" if _UNSETTLED in found.values() else mark
    return stamps, due, digests


def _known(db: sqlite3.Connection, place: str) -> dict[str, str]:
    if place == _ELSEWHERE:
        rows = db.execute("SELECT path, stamp FROM files")
        return {path: stamp for path, stamp in rows if path.partition("/")[0] not in CATEGORIES}
    within = "SELECT path, stamp FROM files WHERE path > ? AND path < ?"
    return dict(db.execute(within, (f"{place}/", f"{place}0")))


def refresh(
    db: sqlite3.Connection, folder: Folder, only: Iterable[str] | None, progress: Progress | None
) -> None:
    """Reads again the files that have changed, or just those in `only`."""
    if only is None:
        stamps, due, digests = _survey(db, folder.root)
    else:
        stamps, due = {}, [path for path in only if is_entity_path(path) or notes_owner(path)]
        digests = {path.partition("/")[0]: "" for path in due}
    if not due and not digests:
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        update = Update(db)
        for path in progress(sorted(due), "Indexing") if progress else sorted(due):
            if is_entity_path(path) or notes_owner(path) or path in stamps:
                _reread(db, update, folder, path, stamps.get(path, _UNSETTLED))
            else:
                db.execute("DELETE FROM files WHERE path = ?", (path,))
        update.finish()
        for category, mark in digests.items():
            set_note(db, category, mark)
        stale = update.stale
        if only is None and update.from_nothing:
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
