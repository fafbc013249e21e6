"""A wiki's sources: what is known of each, its turns, and the corrections that apply to it."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from auto_lorebook.lore.corrections import Corrections, CorrectionsFile
from auto_lorebook.lore.errors import FileError, LoreError, NotFoundError, did_you_mean
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.store import layout
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.frontmatter import split_page
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.turn_cache import cached_turns

# A book is stored once, beside the folders of its chapters.
BOOKS = "_books"

_MADE_UP_ID = re.compile(r".*-[0-9a-f]{6,}")
_TITLE_TO_TYPE = re.compile(r"\w[\w ,:-]{0,39}")  # and that cannot be taken for a file or a flag


class Sidecar(Record):
    """What a person may set beside a draft reading, or at the top of an approved one."""

    schema_version: ClassVar[int] = 2

    default_speaker: str | None = None
    name_corrections: dict[str, str] = Field(default={})


def content_digest(data: bytes | None) -> str:
    """Blind to line ends, which git may change on checkout."""
    return digest((data or b"").replace(b"\r\n", b"\n"))


class Sources:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._turns: dict[tuple[str, str, str | None], list[Turn]] = {}
        self._paths: dict[str, str] = {}
        self._digests: dict[str, str] = {}

    def ids(self) -> list[str]:
        return [name for name in self._folder.names(layout.SOURCES) if self.has(name)]

    def has(self, source_id: str) -> bool:
        plain = layout.is_folder_name(source_id)
        return plain and self._folder.exists(SourcePaths(source_id).info)

    def info(self, source_id: str) -> SourceInfo:
        if not self.has(source_id):
            raise NotFoundError(f'The source "{source_id}" is not in {layout.SOURCES}/.')
        return self._info(source_id)

    def _info(self, source_id: str) -> SourceInfo:
        info = self._folder.record(SourceInfo, SourcePaths(source_id).info)
        return info.model_copy(update={"source_id": source_id, "title": info.title or source_id})

    def all(self) -> tuple[list[SourceInfo], list[FileError]]:
        """The sources in the order of the story, and the faults of those that cannot be read."""
        found, problems = [], []
        for source_id in self.ids():
            try:
                found.append(self._info(source_id))
            except FileError as problem:
                problems.append(problem)
        return sorted(found, key=lambda info: info.story_order), problems

    def find(self, name: str) -> SourceInfo:
        """By id, by title, or by the start of either."""
        if self.has(name):
            return self.info(name)
        infos, wanted = self.all()[0], name.casefold()
        matches = [i for i in infos if wanted in (i.title.casefold(), i.source_id.casefold())]
        matches = matches or [i for i in infos if wanted and i.source_id.startswith(wanted)]
        matches = matches or [i for i in infos if wanted and i.title.casefold().startswith(wanted)]
        if len(matches) > 1:
            ids = " or ".join(info.source_id for info in matches)
            raise LoreError(f'"{name}" could be {ids}. Give one of those ids.')
        if not matches:
            hint = did_you_mean(name, (n for i in infos for n in (i.source_id, i.title)))
            raise NotFoundError(
                f'No source is called "{name}".{hint} See `auto-lorebook sources list`.'
            )
        return matches[0]

    def plain_name(self, info: SourceInfo) -> str:
        """For a suggested command: its title in place of a made-up id, if that finds it too."""
        if _MADE_UP_ID.fullmatch(info.source_id) and _TITLE_TO_TYPE.fullmatch(info.title):
            with suppress(LoreError):
                if self.find(info.title).source_id == info.source_id:
                    return info.title
        return info.source_id

    def find_readable(self, name: str) -> SourceInfo:
        if (info := self.find(name)).is_imported:
            raise LoreError(
                f"{info.title} was imported, so its entries are canon already and it has nothing "
                "to read. To update it, `auto-lorebook import` its new file."
            )
        return info

    def latest(self) -> str | None:
        """The id of the last game or chapter."""
        return next((i.source_id for i in reversed(self.all()[0]) if i.is_game), None)

    def path(self, info: SourceInfo) -> str:
        folder = SourcePaths(info.source_id).folder
        return posixpath.normpath(f"{folder}/{info.transcript_filename}")

    def holding(self, data: bytes) -> Iterator[SourceInfo]:
        """The sources whose file this is. Each is read once, however many files are taken in."""
        wanted = content_digest(data)
        for source_id in self._folder.names(layout.SOURCES):
            with suppress(FileError, NotFoundError):
                if source_id not in self._paths:
                    self._paths[source_id] = self.path(self.info(source_id))
                if (path := self._paths[source_id]) not in self._digests:
                    self._digests[path] = content_digest(self._folder.read(path))
                if self._digests[path] == wanted:
                    yield self.info(source_id)

    def unshared_book(self, info: SourceInfo) -> str | None:
        """The path of a chapter's book, if removing the chapter would leave it unused."""
        path = self.path(info)
        if posixpath.dirname(path) != f"{layout.SOURCES}/{BOOKS}":
            return None
        infos, problems = self.all()
        users = [other for other in infos if self.path(other) == path]
        return None if problems or users[1:] else path

    def content(self, info: SourceInfo) -> bytes:
        path = self.path(info)
        self._folder.inside(path)  # a shared wiki must not be able to quote the reader's own files
        data = self._folder.read(path)
        if data is None:
            raise FileError(path, "the source's file is missing. Restore it, from git if you can.")
        return data

    def turns(self, info: SourceInfo) -> list[Turn]:
        """The source in its own words, with no correction applied."""
        if info.is_imported:
            return []
        key = self.path(info), info.source_type, info.encoding
        if key not in self._turns:
            self._turns = {key: self._read(info)}
        turns = info.chapter.cut(self._turns[key]) if info.chapter else self._turns[key]
        return [replace(turn, secret=True) for turn in turns] if info.secret else turns

    def _read(self, info: SourceInfo) -> list[Turn]:
        from auto_lorebook.readers.detect import known_format, read_document

        try:
            known_format(info.source_type)
        except LoreError as error:
            raise FileError(SourcePaths(info.source_id).info, f"source_type: {error}") from None
        data, path = self.content(info), self.path(info)

        def read() -> list[Turn]:
            return read_document(data, path, format=info.source_type, encoding=info.encoding).turns

        # A long PDF takes many seconds, and every stage of every chapter asks for it.
        if info.source_type in ("pdf", "pdf-mended"):
            return cached_turns(self._folder, data, info.source_type, read)
        return read()

    def sidecar(self, source_id: str) -> Sidecar:
        paths = SourcePaths(source_id)
        drafted = self._folder.record(Sidecar, paths.sidecar)
        approved = split_page(Sidecar, self._folder.read(paths.reading) or b"", paths.reading)[0]
        return Sidecar(
            default_speaker=approved.default_speaker or drafted.default_speaker,
            name_corrections=drafted.name_corrections | approved.name_corrections,
        )

    def corrections(self, info: SourceInfo) -> Corrections:
        """The wiki's corrections, overruled by the source's own."""
        shared = self._folder.record(CorrectionsFile, layout.CORRECTIONS).corrections
        own = info.name_corrections | self.sidecar(info.source_id).name_corrections
        return Corrections([*((c.wrong, c.right) for c in shared), *own.items()])
