"""A source as numbered turns, and the locators that point into it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_CLOCK = r"\d+(?::\d\d?){1,2}(?:[.,]\d+)?"
_TIMES = re.compile(rf"({_CLOCK})(?:\s*[-–]\s*({_CLOCK}))?")
_UNIT = "line|page|paragraph|sentence|message"
_PLACES = re.compile(rf"({_UNIT})s? (\d+)(?:\s*[-–]\s*(\d+))?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Turn:
    """One speech, cue, message or paragraph. `text` is one line of the source's own words."""

    text: str
    speaker: str | None = None
    start: float | None = None  # seconds into the recording
    end: float | None = None
    line: int = 0  # first and last line in the file, counted from 1
    last_line: int = 0
    # What to cite where a line number means nothing to a reader: ("page", 3). The unit is
    # "page", "paragraph", "sentence" or "message".
    place: tuple[str, int] | None = None
    heading: bool = False
    secret: bool = False  # a whisper, spoiler or hidden comment
    doubt: str | None = None  # why these words may never have been said


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"


def parse_clock(text: str) -> float:
    """Seconds from `M:SS` or `H:MM:SS`, with an optional fraction."""
    seconds = 0.0
    for part in text.replace(",", ".").split(":"):
        seconds = seconds * 60 + float(part)
    return seconds


def locator_seconds(locator: str | None) -> float | None:
    """The moment at which a timed locator starts."""
    found = _TIMES.fullmatch((locator or "").strip())
    return parse_clock(found[1]) if found else None


def locator_start(locator: str | None) -> float:
    """Puts the locators of one source in order."""
    found = _PLACES.fullmatch((locator or "").strip())
    return int(found[2]) if found else locator_seconds(locator) or 0


def locators_meet(one: str | None, other: str | None) -> bool | None:
    """Whether two locators cover a place in common. None if only the source could tell."""
    spans = [_span(where) for where in (one, other)]
    if spans[0] is None or spans[1] is None or spans[0][0] != spans[1][0]:
        return None
    return spans[0][1] < spans[1][2] and spans[1][1] < spans[0][2]


def _span(where: str | None) -> tuple[str, float, float] | None:
    """Its unit, its start, and the first place past its end."""
    if times := _TIMES.fullmatch((where or "").strip()):
        start = parse_clock(times[1])
        return "time", start, max(parse_clock(times[2] or times[1]), start + 1)
    places = _PLACES.fullmatch((where or "").strip())
    return places and (places[1].lower(), int(places[2]), int(places[3] or places[2]) + 1)


def is_locator(text: str) -> bool:
    return bool(_TIMES.fullmatch(text) or _PLACES.fullmatch(text))


def locator(turns: Sequence[Turn]) -> str:
    """How a run of turns is cited: "0:00:30-0:00:40", "lines 47-48" or "page 3"."""
    first, last = turns[0], turns[-1]
    if first.start is not None:
        begin = clock(first.start)
        finish = clock(max(first.start, last.end or last.start or 0))
        return begin if begin == finish else f"{begin}-{finish}"
    if first.place and last.place:
        unit, low, high = first.place[0], first.place[1], last.place[1]
    else:
        unit, low, high = "line", first.line, max(last.line, last.last_line)
    return f"{unit} {low}" if high <= low else f"{unit}s {low}-{high}"


def turns_at(turns: Sequence[Turn], where: str | None) -> range:
    """The numbers of the turns that a locator covers; empty if it points at none."""
    where = (where or "").strip()
    if times := _TIMES.fullmatch(where):
        hits = _turns_between(turns, parse_clock(times[1]), parse_clock(times[2] or times[1]))
    elif places := _PLACES.fullmatch(where):
        unit, low, high = places[1].lower(), int(places[2]), int(places[3] or places[2])
        hits = [n for n, turn in enumerate(turns) if _stands_in(turn, unit, low, high)]
    else:
        hits = []
    return range(hits[0], hits[-1] + 1) if hits else range(0)


def _turns_between(turns: Sequence[Turn], low: float, high: float) -> list[int]:
    timed = [(n, turn.start) for n, turn in enumerate(turns) if turn.start is not None]
    # Locators hold whole seconds, and their end is where the next turn begins.
    inside = [n for n, start in timed if int(low) <= start < max(high, int(low) + 1)]
    return inside or [n for n, start in timed if start <= low][-1:]


def _stands_in(turn: Turn, unit: str, low: int, high: int) -> bool:
    if unit == "line":
        return turn.line <= high and low <= max(turn.line, turn.last_line)
    return turn.place is not None and turn.place[0] == unit and low <= turn.place[1] <= high
