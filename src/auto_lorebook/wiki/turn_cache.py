"""Keeps the turns of files that are slow to read. Losing or damaging the cache loses nothing."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict

from auto_lorebook.files.atomic import replace_private
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.privacy import added_words
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.store import layout
from auto_lorebook.store.folder import Folder

_KEPT = 50


def cached_turns(
    folder: Folder, data: bytes, format: str, read: Callable[[], list[Turn]]
) -> list[Turn]:
    from importlib.metadata import version

    marks = repr(added_words())  # they decide which turns are secret
    key = digest(data, format, version("auto-lorebook"), version("pypdf"), marks, length=32)
    path = f"{layout.CACHE}/turns/{key}.json"
    with suppress(FileError, ValueError, TypeError, KeyError):
        rows = json.loads(folder.read(path) or b"")
        return [Turn(**row | {"place": tuple(row["place"])}) for row in rows]
    turns = read()
    with suppress(FileError, OSError):
        folder.private(layout.CACHE)
        place = folder.inside(path)
        replace_private(place, json.dumps([asdict(turn) for turn in turns]).encode())
        for old in sorted(place.parent.iterdir(), key=lambda file: -file.stat().st_mtime)[_KEPT:]:
            old.unlink()
    return turns
