"""Transcripts that put a heading, with a name or a time, above each speech."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.lines import Line, paragraphs

CLOCK = r"[0-9]{1,3}(?::[0-5][0-9]){1,2}"


class Head(NamedTuple):
    speaker: str | None
    start: float | None = None


def headed_turns(lines: Iterable[Line], head_of: Callable[[str], Head | None]) -> list[Turn]:
    """A turn for each paragraph under a heading. What comes before the first has no speaker."""
    spoken: list[Line] = []
    head, fresh = None, True
    for line in lines:
        if found := head_of(line.text):
            head, fresh = found, True
            continue
        speaker, start = head or (None, None)
        opens = line.opens or fresh or head is None
        spoken.append(replace(line, speaker=speaker, start=start, opens=opens))
        fresh = False
    return with_ends(paragraphs(spoken))


def with_ends(turns: Sequence[Turn]) -> list[Turn]:
    """Each turn lasts until the next later one, so that a citation spans all that it quotes."""
    ended: list[Turn] = []
    end = following = None
    for turn in reversed(turns):
        if turn.start is not None:
            if following is not None and following != turn.start:
                end = following if following > turn.start else None
            following = turn.start
            turn = replace(turn, end=end)
        ended.append(turn)
    return ended[::-1]


def mostly_rising(times: Sequence[float]) -> bool:
    falls = sum(later < earlier for earlier, later in pairwise(times))
    return falls * 5 <= len(times)
