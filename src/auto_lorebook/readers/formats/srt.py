"""SubRip captions: a turn for each cue. A damaged block is reported, and its words are kept.

Blocks are found here, because `srt.parse` gives no line
numbers, glues a damaged block to the cue above, and takes quadratic time on blank runs.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.cues import Cue, cue_turns
from auto_lorebook.readers.lines import Line, plain_lines
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.timings import TIMING, cue_times, is_timing

_NUMBER = re.compile(r"[0-9]{1,9}")


def recognises(file: SourceFile) -> bool:
    lines = list(plain_lines(file.sample))
    timings = [n for n, line in enumerate(lines) if TIMING.match(line.text)]
    # Notes that merely quote a cue are not captions.
    return bool(timings) and (timings[0] < 2 or len(timings) * 8 >= len(lines))


def read(file: SourceFile) -> list[Turn]:
    cues: list[Cue] = []
    for block in _blocks(list(plain_lines(file.lines))):
        if cue := _cue(file, block, cues[-1] if cues else None):
            cues.append(cue)
    return cue_turns(cues)


def _blocks(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Each cue's lines, from its number if it has one. Blank lines alone cannot be trusted."""
    block: list[Line] = []
    for at, line in enumerate(lines):
        if line.text.isdigit():
            opens = _is_cue_number(lines, at)
        else:
            follows_number = len(block) == 1 and bool(_NUMBER.fullmatch(block[0].text))
            opens = not follows_number and is_timing(line)
        if block and opens:
            yield block
            block = []
        block.append(line)
    yield block


def _is_cue_number(lines: Sequence[Line], at: int) -> bool:
    """Tell a cue's number from a number that somebody said."""
    line = lines[at]
    if not _NUMBER.fullmatch(line.text):
        return False
    is_only_text = at > 0 and is_timing(lines[at - 1])
    if at + 1 == len(lines):
        return line.opens and not is_only_text
    below = lines[at + 1]
    adjoins = below.number == line.number + 1
    if not is_timing(below):
        return line.opens and adjoins
    is_numbered = bool(_NUMBER.fullmatch(lines[0].text))
    return (adjoins and (line.opens or is_numbered)) or (line.opens and is_numbered)


def _cue(file: SourceFile, block: Sequence[Line], above: Cue | None) -> Cue | None:
    numbered = bool(_NUMBER.fullmatch(block[0].text))
    head, *rows = block[numbered:] or block
    if times := cue_times(head.text):
        start, end = times
        if len(rows) > 1:
            _report_gap(file, rows)
    elif numbered or is_timing(head):
        file.warn("this block has no readable time; placed after the cue above.", block[0].number)
        start = end = above.end if above else 0.0
        rows = rows if is_timing(head) or len(block) == 1 else [head, *rows]
    else:
        file.warn("left out text that comes before the first cue.", head.number)
        return None
    first, last = (rows[0], rows[-1]) if rows else (head, head)
    return Cue(start, end, first.number, last.number, [row.text for row in rows])


def _report_gap(file: SourceFile, rows: Sequence[Line]) -> None:
    # Where the first row is set apart too, the whole file is double-spaced.
    for above, row in pairwise(rows if rows and not rows[0].opens else ()):
        if row.number > above.number + 1:
            file.warn("this text has no time of its own; read with the cue above.", row.number)
