"""The Word transcripts of Teams, or text copied from them. Its VTT is read as `vtt`.

Newer ones head each speech `Mira Vale   0:04`. Older ones give a time range, a name and the words.
"""

import re
from collections.abc import Sequence

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.formats import otter
from auto_lorebook.readers.lines import Line, plain_lines
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.timings import TIMING, cue_times

_NOTICE = re.compile(r".{1,80} (?:started|stopped) transcription", re.IGNORECASE)
_UNPADDED = re.compile(r"\d:\d[:.]")
_NAME = re.compile(r"[^\W\d_][^:!?]{0,60}(?<![.,])")


def recognises(file: SourceFile) -> bool:
    return fits(list(plain_lines(file.sample)))


def read(file: SourceFile) -> list[Turn]:
    return turns(list(plain_lines(file.lines)))


def fits(lines: Sequence[Line]) -> bool:
    if blocks := _blocks(lines):
        names = [block[1].text for block in blocks if _is_named(block)]
        unpadded = any(_UNPADDED.search(block[0].text) for block in blocks)
        # Captions can have a short first row too, but not the same few again and again.
        recur = len(names) > 3 and len(set(names)) * 2 <= len(names)
        numbered = any(line.text.isdigit() for line in lines[:2])
        return not numbered and len(names) * 5 >= len(blocks) * 4 and (unpadded or recur)
    noticed = any(_NOTICE.fullmatch(line.text) for line in lines)
    return noticed and any(otter.head(line.text) for line in lines)


def turns(lines: Sequence[Line]) -> list[Turn]:
    lines = [line for line in lines if not _NOTICE.fullmatch(line.text)]
    if blocks := _blocks(lines):
        return [_turn(block) for block in blocks if len(block) > 1]
    return otter.turns(lines)


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    for line in lines:
        if TIMING.match(line.text):
            blocks.append([line])
        elif blocks:
            blocks[-1].append(line)
    return blocks


def _is_named(block: Sequence[Line]) -> bool:
    return len(block) > 2 and bool(_NAME.fullmatch(block[1].text))


def _turn(block: Sequence[Line]) -> Turn:
    start, end = cue_times(block[0].text) or (None, None)
    speaker, rows = (block[1].text, block[2:]) if _is_named(block) else (None, block[1:])
    text = " ".join(row.text for row in rows)
    return Turn(text, speaker, start, end, rows[0].number, rows[-1].number)
