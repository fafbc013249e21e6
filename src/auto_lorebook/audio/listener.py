"""What turns a stretch of speech into words: Whisper on this machine, or a server."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from auto_lorebook.audio.sound import Samples


class Vocabulary(NamedTuple):
    """What a wiki can teach."""

    names: Sequence[str] = ()
    in_play: Sequence[str] = ()  # the party's first, then the latest
    corrections: Sequence[tuple[str, str]] = ()  # as it was once heard, and as it is spelt
    public: Sequence[str] | None = None  # if only these may be given as hints


class Word(NamedTuple):
    text: str  # with its punctuation, and with a space before it where the language has them
    start: float
    end: float


class Listener(Protocol):
    seconds: float  # the longest stretch that it takes
    language: str | None  # as given, or as heard so far

    def skim(self, sound: "Samples") -> str | None:
        """A quick hearing with no hints. None if hearing it twice would cost too much."""

    def hear(self, sound: "Samples", names: Sequence[str]) -> list[Word]:
        """It takes as many of `names`, from the first, as it has room for."""
