"""Copies the pictures that a vault's notes use into the wiki."""

import posixpath
from itertools import count
from urllib.parse import unquote

from auto_lorebook.exchange.vaults.files import Files, Finder, attachments, portable
from auto_lorebook.exchange.vaults.ledger import Copied
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import ASSETS
from auto_lorebook.wiki.pictures import MAX_BYTES, opened

_SUFFIXES = ".png .jpg .jpeg .webp .gif .svg .bmp .avif .tif .tiff .heic".split()
_KINDS = {".pdf": "a PDF", ".canvas": "a canvas", ".excalidraw": "a drawing"}


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def _fault(data: bytes, path: str) -> str | None:
    try:
        with opened(data, path):
            return None
    except FileError:
        return "not a PNG, JPEG, WebP or GIF within 20 MB and 80 megapixels"


class Pictures:
    """`earlier` are those that the last import of this vault copied."""

    def __init__(self, draft: Draft, files: Files, earlier: dict[str, Copied]) -> None:
        self._draft, self._files, self._earlier = draft, files, earlier
        self._finder = Finder(attachments(files))
        self._taken = {name.casefold(): name for name in draft.folder.names(ASSETS)}
        self._refused: dict[str, str] = {}
        self.copied: dict[str, Copied] = {}  # by path in the vault
        self.written: list[str] = []

    def copy(self, target: str, note: str) -> str | None:
        """Its path in the wiki, if `target` is a picture that can be brought."""
        if _suffix(target) not in _SUFFIXES or "://" in target:
            return None
        path = self._finder.find(target, note) or self._finder.find(unquote(target), note)
        if not path:
            self._refused.setdefault(unquote(target), "a picture that the vault lacks")
        elif path not in self.copied and path not in self._refused:
            self._bring(path)
        return self.copied[path].path if path in self.copied else None

    def _bring(self, path: str) -> None:
        try:
            with (self._files.root / path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            self._refused[path] = f"cannot be read ({error.strerror})"
            return
        old, mark = self._earlier.get(path), digest(data)
        if old and old.digest == mark:
            self.copied[path] = old
        elif fault := _fault(data, path):
            self._refused[path] = fault
        elif old and old.is_ours and digest(self._draft.read(old.path) or b"") == old.digest:
            self._write(path, old.path, data)
        else:
            self._write(path, self._free_path(path, data), data)

    def _write(self, path: str, place: str, data: bytes) -> None:
        is_new = self._draft.read(place) != data
        was_ours = any(old.path == place and old.is_ours for old in self._earlier.values())
        self.copied[path] = Copied(path=place, digest=digest(data), is_ours=is_new or was_ours)
        if is_new:
            self._draft.write(place, data)
            self.written.append(place)

    def _free_path(self, path: str, data: bytes) -> str:
        """It keeps its name, so that an embed needs no change, unless another picture has that."""
        name = portable(posixpath.basename(path)).translate(str.maketrans("[]#^", "()--"))
        stem, suffix = posixpath.splitext(name)
        numbers = count(2)
        while holder := self._taken.get(name.casefold()):
            if self._draft.read(f"{ASSETS}/{holder}") == data:
                return f"{ASSETS}/{holder}"
            name = f"{stem}-{next(numbers)}{suffix}"
        self._taken[name.casefold()] = name
        return f"{ASSETS}/{name}"

    def left_out(self) -> dict[str, str]:
        """Why each of the vault's other files stays behind, by its path."""
        unused = {
            path: "a picture that no note uses"
            if _suffix(path) in _SUFFIXES
            else _KINDS.get(_suffix(path), "neither a note nor a picture")
            for path in self._files.others
            if path not in self.copied
        }
        return unused | self._refused
