"""The recordings of one game, found but not yet listened to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from auto_lorebook.audio.media import Media
from auto_lorebook.readers.document import Document

MAX_RECORDING_BYTES = 20 * 10**9  # of a zip once unpacked, or of a download


@dataclass(frozen=True)
class Tape:
    media: Media
    speaker: str | None = None
    offset: float = 0.0  # seconds from the start of its part


@dataclass(frozen=True)
class Part:
    """One run of the recorder: a file with every voice in it, or a file for each speaker."""

    tapes: Sequence[Tape]
    started: datetime | None = None
    transcript: Document | None = None  # the recorder's own


@dataclass(frozen=True)
class Link:
    """A recording that has yet to be downloaded."""

    url: str
    download: Callable[[Path], Path]  # into the given folder
    own_id: str | None = None


@dataclass(frozen=True)
class Evening:
    name: str
    title: str
    parts: Sequence[Part] = ()
    link: Link | None = None
    language: str | None = None
    position: int = 0  # among those given together
    in_bulk: bool = False  # one of too many to ask about

    @property
    def date(self) -> str | None:
        """By this machine's clock, since an evening game may be on the next day in UTC."""
        started = self.parts[0].started if self.parts else None
        return started.astimezone().date().isoformat() if started else None
