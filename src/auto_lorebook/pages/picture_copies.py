"""The pictures of an export: scaled, re-encoded, and named only by their bytes."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from auto_lorebook.files.atomic import read_if_there, replace_private
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest
from auto_lorebook.store.layout import CACHE
from auto_lorebook.wiki.pictures import opened
from auto_lorebook.wiki.view.canon import Canon

# The most pixels that a side may have.
PORTRAIT, IN_TEXT, FULL = 720, 1400, 8000

COPY_NAME = re.compile(r"[0-9a-f]{16}\.webp")


class PictureCopy(NamedTuple):
    name: str
    width: int
    height: int


def _name(data: bytes) -> str:
    return f"{digest(data, length=16)}.webp"


def is_copy(place: Path) -> bool:
    """A picture has no room for a mark, but its name is proof enough."""
    is_file = place.is_file() and not place.is_symlink()
    return (
        is_file
        and bool(COPY_NAME.fullmatch(place.name))
        and _name(place.read_bytes()) == place.name
    )


class PictureCopies:
    """It holds only those that were asked for, so one that no page shows is never written."""

    def __init__(self, canon: Canon) -> None:
        self._canon = canon
        self._made: dict[tuple[str, int], PictureCopy | None] = {}
        self.files: dict[str, bytes] = {}  # by name

    def of(self, path: str, side: int) -> PictureCopy | None:
        if (path, side) not in self._made:
            self._made[path, side] = self._copy(path, side)
        return self._made[path, side]

    def _copy(self, path: str, side: int) -> PictureCopy | None:
        """Encoding is slow, so each copy is kept in the cache."""
        pictures, folder = self._canon.pictures, self._canon.wiki.folder
        cached = f"{CACHE}/pictures/{pictures.content_name(path)}-{side}"
        with suppress(FileError, OSError):
            if data := read_if_there(folder.inside(cached)):
                with opened(data, cached) as image:
                    return self._keep(data, *image.size)
        if not (copy := pictures.copy(path, side, "WEBP")):
            return None
        with suppress(FileError, OSError):  # a wiki may be read-only
            folder.private(f"{CACHE}/pictures")
            replace_private(folder.inside(cached), copy.data)
        return self._keep(*copy)

    def _keep(self, data: bytes, width: int, height: int) -> PictureCopy:
        self.files[name := _name(data)] = data
        return PictureCopy(name, width, height)

    def write(self, folder: Path) -> None:
        """Copies from an earlier export go, since one may have become secret."""
        self._canon.wiki.folder.refuse_own(folder)
        if folder.is_symlink() or folder.is_file():
            if not self.files:
                return
            raise FileError(
                str(folder), "the pictures need a folder here. Choose another --output."
            )
        for old in folder.glob("*.webp"):
            if old.name not in self.files and is_copy(old):
                old.unlink()
        for name, data in self.files.items():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).unlink(missing_ok=True)
            (folder / name).write_bytes(data)
        with suppress(OSError):
            folder.rmdir()
