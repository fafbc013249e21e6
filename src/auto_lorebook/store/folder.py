"""Reads a wiki's files by their path from its root, and keeps every write inside it."""

import os
from pathlib import Path
from typing import TypeVar

from auto_lorebook.files.atomic import read_if_there
from auto_lorebook.files.yaml_read import parse
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.record import Record
from auto_lorebook.store.layout import is_managed

R = TypeVar("R", bound=Record)


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def inside(self, path: str) -> Path:
        """The real place of `path`, which no `..` or symbolic link may take out of the wiki."""
        real = Path(os.path.realpath(self.root / path))
        if not real.is_relative_to(self.root):
            raise FileError(
                path, f"this leads out of the wiki, to {real}. Put a real file or folder there."
            )
        return real

    def refuse_own(self, output: Path) -> None:
        """An export must never land on the wiki's own files."""
        real = output.resolve()
        if ".git" in real.parts:
            raise FileError(str(output), "this place is git's own. Choose another --output.")
        if real.is_relative_to(self.root) and is_managed(real.relative_to(self.root).as_posix()):
            raise FileError(str(output), "this place is the wiki's own. Choose another --output.")

    def exists(self, path: str) -> bool:
        return (self.root / path).exists()

    def read(self, path: str) -> bytes | None:
        try:
            return read_if_there(self.root / path)
        except OSError as error:
            raise FileError(path, f"cannot be read ({error.strerror}).") from None

    def record(self, model: type[R], path: str) -> R:
        """The file as a record. A missing file reads as an empty one."""
        return parse(model, self.read(path) or b"", path)

    def names(self, folder: str) -> list[str]:
        """What `folder` holds, in order and without hidden files; nothing if it is missing."""
        try:
            with os.scandir(self.root / folder) as entries:
                return sorted(entry.name for entry in entries if not entry.name.startswith("."))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def tree(self, folder: str) -> list[str]:
        found = (path for path in (self.root / folder).rglob("*") if not path.is_dir())
        return sorted(path.relative_to(self.root).as_posix() for path in found)

    def private(self, folder: str) -> Path:
        """Makes a folder that git ignores, whatever the wiki's own ignore file says."""
        place = self.inside(folder)
        marker = self.inside(f"{folder}/.gitignore")
        if not marker.exists():
            place.mkdir(parents=True, exist_ok=True)
            marker.write_bytes(b"*\n")
        return place
