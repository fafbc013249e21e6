"""The file that a reader is handed: its bytes, its lines on demand, and a place for warnings."""

from functools import cached_property
from pathlib import PurePath
from typing import Any

from auto_lorebook.lore.errors import FileError
from auto_lorebook.readers.decoding import decode
from auto_lorebook.readers.document import Mark
from auto_lorebook.readers.limits import MAX_WARNINGS, SAMPLE_LINES


class NoTextError(FileError):
    """A file that is sound, but says nothing."""


class SourceFile:
    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        self.data, self.name, self.encoding = data, name, encoding
        self.suffix = PurePath(name).suffix.lower().removeprefix(".").replace("markdown", "md")
        self.title: str | None = None
        self.outline: list[Mark] = []
        self.parsed: list[Any] | None = None  # its JSON, which several formats look at
        self.same_as: str | None = None  # a plainer format, if it gives the same turns
        self._warnings: list[str] = []
        self._unshown = 0

    @cached_property
    def text(self) -> str:
        """Decoded on first use, so that a binary format can claim `data` before this refuses it."""
        decoded = decode(self.data, self.name, self.encoding)
        self.encoding = decoded.encoding
        if decoded.warning:
            self.warn(decoded.warning, decoded.line)
        if not decoded.text.strip():
            raise NoTextError(self.name, "the file is blank. Check that the export finished.")
        return decoded.text

    @cached_property
    def lines(self) -> list[str]:
        # Not splitlines(): editors do not count a form feed or U+2028 as a new line.
        return self.text.split("\n")

    @cached_property
    def sample(self) -> list[str]:
        """Enough of the file to tell its format by."""
        return self.lines[:SAMPLE_LINES]

    def warn(self, problem: str, line: int | None = None) -> None:
        if len(self._warnings) < MAX_WARNINGS:
            self._warnings.append(str(FileError(self.name, problem, line)))
        else:
            self._unshown += 1

    def warnings(self) -> list[str]:
        rest = [f"{self.name}: and {self._unshown} more warnings."] if self._unshown else []
        return self._warnings + rest
