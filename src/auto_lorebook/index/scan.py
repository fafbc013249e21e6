"""Finds changed entity files and notes by `stat`, so that hand edits and git need no command."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from auto_lorebook.index import strays
from auto_lorebook.index.database import UNSETTLED, note, set_note
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.names import digest
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import NOTES, is_entity_path, notes_owner

# Wraps a long list of work, to show how far it has got.
Progress = Callable[[list[str], str], Iterable[str]]

# File times can be this coarse, so a file this new may change again without its stamp changing.
SETTLE_NS = 2_000_000_000
_ELSEWHERE = "elsewhere"  # stands for all of the wiki outside the categories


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
            prefix + name: UNSETTLED
            if abs(saved - now) < SETTLE_NS
            else f"{saved} {changed} {size}"
            for name, saved, changed, size in zip(
                names, figures[::3], figures[1::3], figures[2::3], strict=True
            )
        }
        known = _known(db, place)
        due += [p for p, stamp in found.items() if stamp == UNSETTLED or stamp != known.get(p)]
        due += known.keys() - found.keys()
        stamps |= found
        digests[place] = "" if UNSETTLED in found.values() else mark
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
    from auto_lorebook.index.reread import reread

    paths = progress(sorted(due), "Indexing") if progress else sorted(due)
    db.execute("BEGIN IMMEDIATE")
    with db:
        reread(db, folder, paths, stamps, is_all=only is None)
        for category, mark in digests.items():
            set_note(db, category, mark)
