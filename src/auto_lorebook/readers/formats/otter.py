"""Otter's exports: `Mira Vale  0:04`, then the words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from auto_lorebook.lore.transcript import Turn, parse_clock
from auto_lorebook.readers.lines import Line, plain_lines
from auto_lorebook.readers.markup import may_hide_secrets
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.speeches import CLOCK, Head, headed_turns, mostly_rising

_HEAD = re.compile(rf"(?:([^:!?\[]{{1,80}}) )?({CLOCK})")
_FOOTER = re.compile(r"Transcribed by (?:https?://)?otter\.ai/?", re.IGNORECASE)
# "We meet at 7:30" is a sentence, and "Sat, Mar 01, 2025 7:04" a date.
_NOT_A_NAME = re.compile(r"\b(?:at|by|about|around|until|till|is|was|to|\d{4})$|•", re.IGNORECASE)
_LONGEST_NAME = 6


def recognises(file: SourceFile) -> bool:
    return fits(list(plain_lines(file.sample))) and not may_hide_secrets(file.text)


def read(file: SourceFile) -> list[Turn]:
    return turns(list(plain_lines(file.lines)))


def fits(lines: Sequence[Line]) -> bool:
    found = [head(line.text) for line in lines]
    heads = [each for each in found if each]
    if heads and _FOOTER.fullmatch(lines[-1].text):
        return True
    # In a list of times, no words come between them.
    pairs = pairwise(found)
    named = [each.speaker for each, below in pairs if each and each.speaker and not below]
    if len(named) * 2 <= len(heads) or not mostly_rising([each.start or 0 for each in heads]):
        return False
    recurs = len(set(named)) < len(named)
    return len(named) * (25 if recurs else 4) >= len(lines) and (len(named) > 1 or bool(found[0]))


def turns(lines: Sequence[Line]) -> list[Turn]:
    return headed_turns((line for line in lines if not _FOOTER.fullmatch(line.text)), head)


def head(text: str) -> Head | None:
    if not (found := _HEAD.fullmatch(text)):
        return None
    name = found[1]
    if name and (len(name.split()) > _LONGEST_NAME or _NOT_A_NAME.search(name)):
        return None
    return Head(name, parse_clock(found[2]))
