"""Finds a wiki's pictures, and makes copies of them that tell nothing but what they show."""

import hashlib
import io
import os
import posixpath
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auto_lorebook.lore.errors import FileError
from auto_lorebook.store import layout
from auto_lorebook.store.folder import Folder

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_BYTES = 20_000_000
MAX_PIXELS = 80_000_000
_MOST_WARNINGS = 10
_SUFFIXES = {"PNG": "png", "JPEG": "jpg", "MPO": "jpg", "WEBP": "webp", "GIF": "gif"}
_LIMITS = "Use a PNG, JPEG, WebP or GIF of at most 20 MB and 80 megapixels."


class Copy(NamedTuple):
    data: bytes
    width: int
    height: int


def own_file(folder: Folder, path: str) -> Path | None:
    """The file's real place, unless that is outside the wiki, hidden, or among its sources."""
    try:
        real = folder.inside(path)
        parts = real.relative_to(folder.root).parts
        is_closed = any(part.startswith(".") for part in parts) or not real.is_file()
    except (FileError, OSError, ValueError):
        return None
    return None if is_closed or parts[0].lower() == layout.SOURCES else real


@contextmanager
def opened(data: bytes, path: str) -> Iterator["Image"]:
    """Raises `FileError` for a picture that is broken, or past a limit."""
    from PIL import Image

    if len(data) > MAX_BYTES:
        raise FileError(path, f"this picture is too large. {_LIMITS}")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF")) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                yield image
    except Image.DecompressionBombError:
        raise FileError(path, f"this picture is too large. {_LIMITS}") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise FileError(path, f"this cannot be read as a picture. {_LIMITS}") from None


class Pictures:
    """Paths are from the root. What cannot be shown is told to `notices`, once."""

    def __init__(self, folder: Folder, notices: list[str], *, anonymous: bool) -> None:
        self._folder, self._notices, self._anonymous = folder, notices, anonymous
        self._names: dict[str, str | None] = {}
        self._warned: set[str] = set()

    def find(self, target: str, is_wikilink: bool, holder: str) -> str | None:
        """The file that a link in the notes of the entity `holder` means."""
        beside = posixpath.join(posixpath.dirname(holder), target)
        places = [target, beside] if is_wikilink and target[:1] != "." else [beside, target]
        for place in places:
            path = posixpath.normpath(place).lstrip("/")
            if own_file(self._folder, path):
                return path
        if not is_wikilink:
            return None
        ending = f"/{target.lower()}"
        alike = self._by_name.get(ending.rpartition("/")[2], [])
        fitting = (path for path in alike if f"/{path.lower()}".endswith(ending))
        return next((path for path in fitting if own_file(self._folder, path)), None)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """Of files with one name, the one nearest the root comes first."""
        found: dict[str, list[str]] = {}
        for place, folders, files in os.walk(self._folder.root):
            within = Path(place).relative_to(self._folder.root)
            closed = () if within.parts else (layout.SOURCES,)
            folders[:] = [name for name in folders if name[0] != "." and name not in closed]
            for name in files:
                if not name.endswith((".yaml", ".md")):
                    found.setdefault(name.lower(), []).append((within / name).as_posix())
        return {k: sorted(paths, key=lambda p: (p.count("/"), p)) for k, paths in found.items()}

    def usable(self, target: str, is_wikilink: bool, holder: str, named_in: str) -> str | None:
        """As `find`, if the picture can be shown."""
        path = self.find(target, is_wikilink, holder)
        if path is None:
            remedy = f"Put it in {layout.ASSETS}/, or correct the path."
            self._warn(f'{named_in}: the picture "{target}" is not in the wiki. {remedy}')
        return path if path and self.content_name(path) else None

    def portrait(self, written: str, entity_id: str) -> str | None:
        target = written.removeprefix("!").strip("[]").partition("|")[0]
        return self.usable(target, True, entity_id, f"{entity_id}.yaml")

    def shown_path(self, path: str) -> str:
        """What to call a usable picture in an output. Its own name is for the game master."""
        return f"{layout.ASSETS}/{self.content_name(path)}" if self._anonymous else path

    def content_name(self, path: str) -> str | None:
        if path not in self._names:
            self._names[path] = None
            try:
                data = self._read(path)
                with opened(data, path) as image:
                    suffix = _SUFFIXES[image.format or ""]
                self._names[path] = f"{hashlib.sha256(data).hexdigest()[:16]}.{suffix}"
            except FileError as error:
                self._warn(str(error))
        return self._names[path]

    def copy(self, path: str, side: int | None = None, kind: str | None = None) -> Copy | None:
        """Its pixels alone, in the format `kind` or its own, and at most `side` wide and high."""
        from PIL import Image, ImageOps

        try:
            with opened(self._read(path), path) as image:
                kind = kind or str(image.format).replace("MPO", "JPEG")
                has_alpha = image.has_transparency_data and kind != "JPEG"
                if side:
                    image.draft(None, (side, side))
                ImageOps.exif_transpose(image, in_place=True)
                if image.mode.startswith("I"):
                    image = image.point(lambda value: value / 256)
                pixels = image.convert("RGBA" if has_alpha else "RGB")
                if side:
                    pixels.thumbnail((side, side), Image.Resampling.LANCZOS)
                pixels.info = {}
                pixels.save(out := io.BytesIO(), kind, quality=85, method=2)
                return Copy(out.getvalue(), *pixels.size)
        except FileError as error:
            self._warn(str(error))
            return None

    def _read(self, path: str) -> bytes:
        if not (real := own_file(self._folder, path)):
            raise FileError(path, "this is not a picture in the wiki.")
        try:
            with real.open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError as error:
            raise FileError(path, f"cannot be read ({error.strerror}).") from None

    def _warn(self, message: str) -> None:
        self._warned.add(message)
        if len(self._warned) > _MOST_WARNINGS:
            message = "More pictures cannot be shown. Mend these first."
        if message not in self._notices:
            self._notices.append(message)
