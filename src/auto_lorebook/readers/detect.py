"""Any supported file becomes a `Document`. Content picks the format; the name only breaks ties.

To add a format, write `formats/<name>.py` with the two functions of `Reader` and give it a row
in `FORMATS`, above the more general ones. `file.text` is decoded on first use, so a binary format
reads `file.data` and goes first. Write the game in `tests/readers/games/` in the new form, and the
tests resave and damage it.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Protocol, cast

from auto_lorebook.lore.errors import FileError, LoreError, did_you_mean
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.document import Document
from auto_lorebook.readers.limits import MAX_SOURCE_BYTES, TOO_LARGE
from auto_lorebook.readers.missed_speakers import missed_speakers
from auto_lorebook.readers.secrecy import with_secrets
from auto_lorebook.readers.source_file import NoTextError, SourceFile

_CODE = (
    "bat c cc cfg conf cpp cs css gd go h hpp ini ink java js json5 jsonc jsx kt lua php pl "
    "properties ps1 py r rb rpy rs sh sql swift tex toml ts tsx xml yaml yml"
)
# Each format with its suffixes, the usual one first. The first row to recognise a file reads it,
# so the most particular come first.
FORMATS: dict[str, tuple[str, ...]] = {
    "pdf-mended": ("pdf",),
    "pdf": ("pdf",),
    "docx": ("docx",),
    "foundry-journal": ("json", "db", "jsonl"),
    "sillytavern": ("jsonl", "json"),
    "json3": ("json3",),
    "whisper-cpp": ("json",),
    "speech-json": ("json", "jsonl", "ndjson"),
    "whisper": ("json", "jsonl"),
    "discord": ("json",),
    "json-secrets": ("json", "jsonl", "ndjson"),
    "json": ("json", "jsonl", "ndjson"),
    "vtt": ("vtt",),
    "roll20": ("html",),
    "discord-html": ("html", "htm"),
    "fantasy-grounds": ("html", "htm"),
    "html": ("html", "htm", "xhtml"),
    "code": ("txt", *_CODE.split()),
    "zoom-chat": ("txt",),
    "headed": ("txt", "md", "log"),
    "teams": ("txt",),
    "srt": ("srt",),
    "whisper-log": ("txt", "log"),
    "foundry": ("txt",),
    "zoom": ("txt",),
    "tasmas": ("txt",),
    "csv-secrets": ("csv", "tsv"),
    "csv": ("csv", "tsv"),
    "braced": ("txt", "md"),
    "meet": ("txt", "md"),
    "otter": ("txt",),
    "panel": ("txt",),
    "script": ("txt", "md"),
    "named": ("txt", "md"),
    "markdown": ("md",),
    "unbroken": ("txt",),
    "text": ("txt",),
}
# A file so named that turns out to be mere prose is damaged, or is not what its owner thinks.
_PROMISES = {
    "srt": "it has no timed cues",
    "vtt": "it has no WEBVTT header and no timed cues",
    "pdf": "it is not a PDF",
    "docx": "it is not a Word document",
    **dict.fromkeys(("json", "json3", "jsonl"), "it is invalid JSON"),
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
    is_detected = not format
    with _collector_paused():
        format = known_format(format) if format else _detect(file)
        turns = with_secrets(file, format, _reader(format).read(file))
    if not turns:
        raise NoTextError(
            name, f"no text found when read as {format}. Export it again, or try another --format."
        )
    if is_detected and (doubt := missed_speakers(format, turns)):
        file.warn(doubt)
    format = file.same_as or format
    suffixes = FORMATS[format]
    suffix = file.suffix if file.suffix in suffixes else suffixes[0]
    return Document(turns, format, suffix, file.encoding, file.title, file.warnings(), file.outline)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Readers make many small objects and no cycles, so searching for cycles only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _check_size(data: bytes, name: str) -> None:
    if not data:
        raise NoTextError(name, "the file is empty. Check that the export or download finished.")
    if len(data) > MAX_SOURCE_BYTES:
        raise FileError(name, TOO_LARGE)


def known_format(format: str) -> str:
    wanted = _FORMER_NAMES.get(format.lower(), format.lower())
    if wanted not in FORMATS:
        hint = did_you_mean(wanted, FORMATS)
        raise LoreError(f'Unknown format "{format}".{hint} The formats are: {", ".join(FORMATS)}.')
    return wanted


def _detect(file: SourceFile) -> str:
    format = next(format for format in FORMATS if _reader(format).recognises(file))
    if format in ("markdown", "unbroken", "text") and (fault := _PROMISES.get(file.suffix)):
        remedy = f"Export it again, or give --format {format} to read it as it is."
        raise FileError(file.name, f"it is named .{file.suffix}, but {fault}. {remedy}")
    return format


def _reader(format: str) -> Reader:
    module = format.replace("-", "_")
    return cast(Reader, import_module(f"auto_lorebook.readers.formats.{module}"))
