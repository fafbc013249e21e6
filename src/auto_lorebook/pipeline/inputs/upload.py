"""What has been read but not yet stored, and how it was asked to be read."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from auto_lorebook.lore.names import digest
from auto_lorebook.lore.source import Chapter, Recording, Track
from auto_lorebook.readers.detect import read_document
from auto_lorebook.readers.document import Document

Notify = Callable[[str], None]

_NUMBERED = re.compile(
    r"(?<![a-z])(session|game|episode|ep|chapter)[ ._#-]*([0-9]{1,3}|[0-9]{4}-[0-9]{2}-[0-9]{2})"
    r"(?![0-9])",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Offset:
    """When a track, or a folder of tracks, starts."""

    name: str
    seconds: float


@dataclass(frozen=True)
class ReadOptions:
    """How to read what is given."""

    format: str | None = None
    encoding: str | None = None
    tracks: bool = False
    offsets: Sequence[Offset] | None = None
    chapters: bool = False
    language: str | None = None
    allow_private: bool = False
    parts: bool = False  # the recordings are one evening's, in order
    transcribe: bool = False  # even where a recording comes with captions or a transcript

    def read(self, data: bytes, name: str) -> Document:
        return read_document(data, name, format=self.format, encoding=self.encoding)


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    document: Document
    own_id: str | None = None  # where it has one that does not come from its bytes
    url: str | None = None
    caption_type: str | None = None
    chapter: Chapter | None = None
    tracks: Sequence[Track] = ()
    recordings: Sequence[Recording] = ()
    originals: Mapping[str, bytes] = field(default_factory=dict)  # by path in the source's folder
    position: int = 0  # among those given together
    secret: bool = False  # by the name of its file or folder
    in_bulk: bool = False  # one of too many to ask about

    @cached_property
    def content_id(self) -> str:
        return f"{self.document.suffix}-{digest(self.data)}"

    def source_id(self, chosen: str | None, title: str = "") -> str:
        base = chosen or self._numbered_id(title) or self.own_id or self.content_id
        return f"{base}-{self.chapter.number:02}" if self.chapter else base

    def _numbered_id(self, title: str) -> str | None:
        """Such as `session-4-3fa9c1`.

        An id outlasts its title and is seen by players, so it takes no word that could be a
        spoiler. The digest keeps apart two games of one number that meet in a merge.
        """
        found = _NUMBERED.search(title) or _NUMBERED.search(self.default_title)
        if not found or self.chapter or self.url:
            return None
        mark = (self.own_id or self.content_id).rpartition("-")[2][:6]
        return f"{found[1].lower()}-{found[2]}-{mark}"

    @property
    def default_title(self) -> str:
        return self.document.title or re.sub(r"(?<=.)(\.[a-z]{2})?\.\w+$", "", self.name)
