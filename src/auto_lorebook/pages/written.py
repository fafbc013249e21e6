"""Remembers which lines each page had when it was last written on this machine."""

import sqlite3
from array import array
from collections.abc import Iterator, Mapping
from contextlib import suppress
from zlib import crc32

from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import HISTORY


def line_mark(line: str) -> int:
    return crc32(line.encode(errors="replace").rstrip())


def line_marks(page: bytes) -> Iterator[int]:
    return map(crc32, map(bytes.rstrip, page.splitlines()))


class WrittenLines:
    """It is kept with the history, since the cache may be deleted. Without it, less is known."""

    def __init__(self, folder: Folder) -> None:
        place = folder.inside(f"{HISTORY}/pages.sqlite")
        try:
            self._db = _open(str(place))
        except sqlite3.DatabaseError:
            self._db = _open(":memory:")
            with suppress(OSError):
                place.unlink()

    def close(self) -> None:
        self._db.close()

    def of(self, page: str) -> set[int] | None:
        with suppress(sqlite3.DatabaseError, ValueError):
            for (marks,) in self._db.execute("SELECT marks FROM pages WHERE page = ?", (page,)):
                return set(array("I", marks))
        return None

    def remember(self, pages: Mapping[str, bytes]) -> None:
        rows = ((page, array("I", line_marks(text)).tobytes()) for page, text in pages.items())
        with suppress(sqlite3.DatabaseError), self._db:
            self._db.executemany("REPLACE INTO pages VALUES (?, ?)", rows)


def _open(place: str) -> sqlite3.Connection:
    db = sqlite3.connect(place)
    try:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("CREATE TABLE IF NOT EXISTS pages (page TEXT PRIMARY KEY, marks BLOB)")
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db
