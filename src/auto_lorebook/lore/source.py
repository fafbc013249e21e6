"""What is known about a source and the setting that it belongs to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Annotated, ClassVar

from pydantic import AliasChoices, BeforeValidator, Field

from auto_lorebook.lore.calendar import Calendar
from auto_lorebook.lore.record import Many, Record, new_list
from auto_lorebook.lore.transcript import Turn, locator_seconds

# The types of source that `import` makes. Their entries are canon as they stand, and have no turns.
BOOK, NOTES = "lorebook", "notes"
FROM_A_CLIENT = "mcp-"  # starts the id of a source that is one claim, which an MCP client proposed


class Speaker(Record):
    """Who is behind a label in a source, and whom they play."""

    shorthand: ClassVar[str] = "name"

    label: str | None = None
    name: str | None = None
    role: str | None = None
    character: str | None = Field(
        default=None, validation_alias=AliasChoices("character", "usual_character")
    )

    def answers_to(self, label: str) -> bool:
        return label.casefold() in {(self.label or "").casefold(), (self.name or "").casefold()}


def person_behind(label: str | None, speakers: Sequence[Speaker]) -> str | None:
    """The name that a label has been given, or else the label."""
    named = (s.name for s in speakers if label and s.name and s.answers_to(label))
    return next(named, label)


def people_heard(turns: Sequence[Turn], speakers: Sequence[Speaker]) -> str:
    """Everyone who speaks in them, as a citation lists them."""
    people = (person_behind(turn.speaker, speakers) for turn in turns)
    return ", ".join(dict.fromkeys(filter(None, people)))


class SourceContext(Record):
    perspective: str | None = None
    source_nature: str | None = None
    speakers: Many[Speaker] = Field(default_factory=new_list)
    notes: str | None = None


class Track(Record):
    """One speaker's file, of those that were merged into a source."""

    file: str = ""
    speaker: str = ""
    offset: float = 0.0  # seconds added to its times
    encoding: str | None = None


class Recording(Record):
    """An audio or video file that a source was transcribed from. It stays where it was."""

    name: str = ""  # in a zip, its path there
    sha256: str = ""
    place: str = ""  # the file, the zip that holds it, or a link
    speaker: str | None = None
    offset: float = 0.0  # when it starts, in seconds on the source's clock
    length: float = 0.0


class Chapter(Record):
    """The part of a book that a source is. In a PDF, the lines are pages."""

    number: int
    first_line: int
    last_line: int
    # How many turns on those two lines belong to the chapters beside it.
    turns_before: int = 0
    turns_after: int = 0

    @classmethod
    def covering(cls, number: int, turns: Sequence[Turn], start: int, stop: int) -> "Chapter":
        first, last = turns[start].line, turns[stop - 1].line
        return cls(
            number=number,
            first_line=first,
            last_line=last,
            turns_before=start - bisect_left(turns, first, key=_line),
            turns_after=bisect_right(turns, last, key=_line) - stop,
        )

    def cut(self, turns: list[Turn]) -> list[Turn]:
        start = bisect_left(turns, self.first_line, key=_line) + self.turns_before
        return turns[start : bisect_right(turns, self.last_line, key=_line) - self.turns_after]


def _line(turn: Turn) -> int:
    return turn.line


class SourceInfo(Record):
    """`sources/<id>/info.yaml`."""

    source_id: str = ""
    source_type: str = "text"  # the format that the file is read as
    title: str = ""
    source_url: str | None = None
    session_date: str | None = None
    duration_seconds: float | None = None
    caption_type: str | None = None
    fetched_at: str | None = None
    position: int = 0  # among those ingested together, which may share a `fetched_at`
    transcript_filename: str = "transcript.en.srt"
    encoding: str | None = None  # kept where it was guessed or given, so that quotes stay put
    chapter: Chapter | None = None
    tracks: Many[Track] = Field(default_factory=new_list)
    recordings: Many[Recording] = Field(default_factory=new_list)
    renumbered: dict[int, int] = Field(default_factory=dict)  # a book's bindings, to ours
    book_rules: int = 1  # the rules that a book was read by, and so must be read by again
    shared: bool = False  # players may read its own words
    secret: bool = False  # every turn is, since its file or folder was named as private
    context: SourceContext = Field(default_factory=SourceContext)
    name_corrections: dict[str, str] = Field(default_factory=dict)

    @property
    def is_imported(self) -> bool:
        return self.source_type in (BOOK, NOTES)

    @property
    def is_game(self) -> bool:
        """Or a chapter: a part of the story."""
        return not (self.is_imported or self.source_id.startswith(FROM_A_CLIENT))

    @property
    def story_order(self) -> tuple[str, str, str]:
        """By the day of play, then by when it was ingested. A book's chapters share both."""
        ingested = self.fetched_at or ""
        name = f"{self.transcript_filename} {self.chapter.number}" if self.chapter else self.title
        numbered = re.sub(r"\d+", lambda digits: digits[0].zfill(9), f"{self.position} {name}")
        return self.session_date or ingested[:10], ingested, numbered


def moment_url(info: SourceInfo, locator: str | None) -> str | None:
    """The source's web address, opening at the cited moment where it can."""
    url = info.source_url or ""
    if not re.fullmatch(r"https?://\S+", url, re.IGNORECASE):
        return None
    if (seconds := locator_seconds(locator)) is None:
        return url
    url = url.partition("#")[0]
    if not re.match(r"https?://(\w+\.)?(youtube\.com|youtu\.be|twitch\.tv)/", url):
        return f"{url}#t={int(seconds)}"
    address, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if pair and not pair.startswith("t=")]
    return f"{address}?{'&'.join([*kept, f't={int(seconds)}s'])}"


class Setting(Record):
    shorthand: ClassVar[str] = "name"

    name: str | None = None
    description: str | None = None
    tags: Many[str] = Field(default_factory=new_list)


def _name(value: object) -> object:
    """A wiki may have listed its characters under `party`, before that had a meaning."""
    return None if isinstance(value, list | dict | bool) else value


class WikiContext(Record):
    """`.wiki-context.yaml`: what a game master tells the engines about the world."""

    setting: Setting = Field(default_factory=Setting)
    calendar: Calendar = Field(default_factory=Calendar)
    party: Annotated[str | None, BeforeValidator(_name)] = None  # a faction's id or name
    current_chapter: str | None = None  # the source that views stop at, unless told otherwise
    naming_conventions: Many[str] = Field(default_factory=new_list)
    interpretation_defaults: Many[str] = Field(default_factory=new_list)
    recurring_speakers: Many[Speaker] = Field(default_factory=new_list)
    private_words: Many[str] = Field(default_factory=new_list)  # more labels that hide things
    # Additions to the offline engine's word lists, by list name.
    word_lists: dict[str, Many[str]] = Field(default_factory=dict)
