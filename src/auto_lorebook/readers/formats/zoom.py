"""Zoom's saved captions: `[Mira Vale] 19:04:10`, then the words.

The time is the time of day, which says nothing of where a recording stands, so lines are cited.
"""

import re
from collections.abc import Sequence

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.lines import Line, plain_lines
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.speeches import Head, headed_turns

_HEAD = re.compile(r"\[(.{1,100})\] \d\d?:\d\d:\d\d(?: ?[ap]m)?", re.IGNORECASE)


def recognises(file: SourceFile) -> bool:
    return fits(list(plain_lines(file.sample)))


def read(file: SourceFile) -> list[Turn]:
    return turns(list(plain_lines(file.lines)))


def fits(lines: Sequence[Line]) -> bool:
    return sum(bool(_head(line.text)) for line in lines) * 6 > len(lines)


def turns(lines: Sequence[Line]) -> list[Turn]:
    return headed_turns(lines, _head)


def _head(text: str) -> Head | None:
    found = _HEAD.fullmatch(text)
    return Head(found[1].strip() or None) if found else None
