"""Any supported file becomes a `Document`. Content picks the format; the name only breaks ties.

To add a format, write `formats/<name>.py` with the two functions of `Reader` and give it a row
in `FORMATS`.
"""

from importlib import import_module
from typing import Protocol, cast

from auto_lorebook.lore.errors import FileError, LoreError, did_you_mean
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.document import Document
from auto_lorebook.readers.limits import MAX_SOURCE_BYTES
from auto_lorebook.readers.source_file import SourceFile

# Each format with its suffixes, the usual one first. The first row to recognise a file reads it,
# so the most particular come first.
FORMATS: dict[str, tuple[str, ...]] = {
    "srt": ("srt",),
    "script": ("txt", "md"),
    "markdown": ("md",),
    "text": ("txt",),
}
# Older wikis record where the captions came from instead of their format.
_FORMER_NAMES = {"youtube": "srt"}


class Reader(Protocol):
    def recognises(self, file: SourceFile) -> bool: ...

    def read(self, file: SourceFile) -> list[Turn]:
        """The turns. They must not depend on the file's name, which changes when it is stored."""


def read_document(
    data: bytes, name: str, *, format: str | None = None, encoding: str | None = None
) -> Document:
    """Read a file. Handing back the result's `format` and `encoding` gives the same turns."""
    _check_size(data, name)
    file = SourceFile(data, name, encoding)
    format = _known(format) if format else _detect(file)
    turns = _reader(format).read(file)
    if not turns:
        raise FileError(
            name, f"no text found when read as {format}. Export it again, or try another --format."
        )
    suffixes = FORMATS[format]
    suffix = file.suffix if file.suffix in suffixes else suffixes[0]
    return Document(turns, format, suffix, file.encoding, file.title, file.warnings())


def _check_size(data: bytes, name: str) -> None:
    if not data:
        raise FileError(name, "the file is empty. Check that the export or download finished.")
    if len(data) > MAX_SOURCE_BYTES:
        limit = MAX_SOURCE_BYTES // 2**20
        raise FileError(name, f"the file is over the limit of {limit} MB. Split it into parts.")


def _known(format: str) -> str:
    wanted = _FORMER_NAMES.get(format.lower(), format.lower())
    if wanted not in FORMATS:
        hint = did_you_mean(wanted, FORMATS)
        raise LoreError(f'Unknown format "{format}".{hint} The formats are: {", ".join(FORMATS)}.')
    return wanted


def _detect(file: SourceFile) -> str:
    return next(format for format in FORMATS if _reader(format).recognises(file))


def _reader(format: str) -> Reader:
    return cast(Reader, import_module(f"auto_lorebook.readers.formats.{format}"))
