"""Vectors by model and text, so that a text is embedded once however the wiki changes round it."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import CACHE

KEY_LENGTH = 20

_FILE = f"{CACHE}/vectors.sqlite"
_TABLE = (
    "CREATE TABLE IF NOT EXISTS vectors (model TEXT, text TEXT, vector BLOB, UNIQUE (model, text))"
)


def text_key(text: str) -> str:
    return digest(text, length=KEY_LENGTH)


def stored_vectors(folder: Folder) -> dict[str, dict[str, bytes]]:
    """Every model's vectors, by their texts' keys. It writes nothing; a damaged file has none."""
    found: dict[str, dict[str, bytes]] = {}
    with suppress(FileError, sqlite3.DatabaseError):
        address = f"{folder.inside(_FILE).as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, timeout=120, uri=True)) as db:
            for model, key, vector in db.execute("SELECT model, text, vector FROM vectors"):
                found.setdefault(model, {})[key] = vector
    return found


def add_vectors(folder: Folder, model: str, vectors: Mapping[str, bytes]) -> None:
    """Vectors made elsewhere. They never replace those that were made here."""
    with suppress(OSError, FileError):
        folder.private(CACHE)
    with closing(VectorStore(folder, model)) as store:
        new = [key for key in vectors if key not in store.known]
        store.put(new, [vectors[key] for key in new])


class VectorStore:
    """A file of its own, since vectors cost far more to rebuild than the index."""

    def __init__(self, folder: Folder, model: str) -> None:
        self._model = model
        self._db = sqlite3.connect(":memory:")
        for _ in range(2):
            with suppress(OSError, FileError):
                path = folder.inside(_FILE)
                try:
                    self.known = self._open(str(path))
                    return
                except sqlite3.DatabaseError:
                    self._db.close()  # Windows cannot delete an open file
                    path.unlink(missing_ok=True)
        self.known = self._open(":memory:")

    def _open(self, place: str) -> dict[str, bytes]:
        self._db = sqlite3.connect(place, timeout=120)
        self._db.execute(_TABLE)
        return dict(
            self._db.execute("SELECT text, vector FROM vectors WHERE model = ?", (self._model,))
        )

    def close(self) -> None:
        self._db.close()

    def put(self, keys: Sequence[str], vectors: Sequence[bytes]) -> None:
        self.known.update(zip(keys, vectors, strict=True))
        rows = ((self._model, key, vector) for key, vector in zip(keys, vectors, strict=True))
        with suppress(sqlite3.DatabaseError), self._db:  # they still serve this run
            self._db.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)
