"""Numbered lines of text, and how wrapped ones join into turns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.document import Mark
from auto_lorebook.readers.headings import chapter_name

# Past this many characters the next line starts a turn, so that a citation stays narrow.
_LONGEST_TURN = 1000
_WRAP_WIDTHS = range(45, 131)
_SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’)\]]{0,3}$")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) ")


@dataclass(slots=True)
class Line:
    """A line with words on it, already collapsed."""

    number: int
    text: str
    opens: bool = False  # begins a paragraph or list item
    heading: bool = False
    secret: bool = False
    speaker: str | None = None
    start: float | None = None
    level: int = 0  # of a heading


def collapse(text: str) -> str:
    return " ".join(text.split())


def plain_lines(lines: Iterable[str]) -> Iterator[Line]:
    previous = -1
    for number, raw in enumerate(lines, 1):
        if text := collapse(raw):
            yield Line(number, text, opens=number > previous + 1 or bool(_ITEM.match(text)))
            previous = number


def unwrap(lines: Iterable[Line]) -> Iterator[Line]:
    """Open a paragraph at every line that is not the rest of a wrapped sentence."""
    above = ""
    for line in lines:
        wrapped = len(above) in _WRAP_WIDTHS or line.text[:1].islower()
        ended = not wrapped or len(above) >= _WRAP_WIDTHS.stop or _SENTENCE_END.search(above)
        if ended or chapter_name(above) or (line.text[:1].isupper() and chapter_name(line.text)):
            line.opens = True
        above = line.text
        yield line


def outline(lines: Iterable[Line]) -> list[Mark]:
    return [Mark(line.number, line.level, line.text) for line in lines if line.level]


def paragraphs(lines: Iterable[Line]) -> list[Turn]:
    """One turn for each paragraph. A heading stands alone, and a secret never joins open text."""
    groups: list[list[Line]] = []
    size = 0
    for line in lines:
        if not groups or size > _LONGEST_TURN or _breaks(groups[-1][-1], line):
            groups.append([])
            size = 0
        groups[-1].append(line)
        size += len(line.text)
    return [turn for turn in map(_turn, groups) if turn.text]


def _breaks(above: Line, line: Line) -> bool:
    return line.opens or line.heading or above.heading or line.secret != above.secret


def _turn(group: Sequence[Line]) -> Turn:
    first = group[0]
    return Turn(
        " ".join(line.text for line in group if line.text),
        first.speaker,
        first.start,
        line=first.number,
        last_line=group[-1].number,
        heading=first.heading,
        secret=first.secret,
    )
