"""WebVTT captions, as YouTube, Zoom, Teams and Whisper write them: a turn for each cue."""

import re
from collections.abc import Sequence

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.cues import Cue, cue_turns
from auto_lorebook.readers.lines import Line, plain_lines
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.timings import cue_times, is_timing

# A comment that opens like this casts doubt on the next cue. Merged tracks carry theirs so.
DOUBT_NOTE = "NOTE Doubt: "
_HEADER = re.compile(r"\s*+WEBVTT(?:\s|$)", re.IGNORECASE)
_ASIDE = re.compile(r"NOTE(?: |$)|(?i:note|style|region)$|WEBVTT")
_IDENTIFIER = re.compile(r"\d{1,9}|[\da-f-]{36}(?:/\d+)?-\d+", re.IGNORECASE)


def recognises(file: SourceFile) -> bool:
    return bool(_HEADER.match(file.text))


def read(file: SourceFile) -> list[Turn]:
    lines = list(plain_lines(file.lines))
    cues: list[Cue] = []
    aside, named, doubt = True, False, None
    for at, line in enumerate(lines):
        if is_timing(line):
            cues.append(_cue(file, line, cues, doubt))
            aside, doubt = False, None
            continue
        begins = _begins_block(file, line, cues)
        if begins and _ASIDE.match(line.text):
            aside = True
            doubt = line.text.partition(DOUBT_NOTE)[2] or None
        elif _is_identifier(lines, at, begins=begins, named=named):
            named = True
        elif begins and not (aside and not cues):
            file.warn("this block has no readable time; placed after the cue above.", line.number)
            cues.append(_untimed(line, cues))
            aside = False
            if not _IDENTIFIER.fullmatch(line.text):
                cues[-1].add(line)
        elif not aside:
            cues[-1].add(line)
    return cue_turns(cues)


def _begins_block(file: SourceFile, line: Line, cues: Sequence[Cue]) -> bool:
    """Whether a blank line has ended the cue above. Under a bare timing, one is only padding."""
    if line.number > 1 and file.lines[line.number - 2].strip():
        return False
    if not cues or cues[-1].rows:
        return True
    return file.lines[line.number - 2] == "" and bool(_ASIDE.match(line.text))


def _is_identifier(lines: Sequence[Line], at: int, *, begins: bool, named: bool) -> bool:
    line = lines[at]
    if at + 1 == len(lines) or not is_timing(lines[at + 1]):
        return False
    adjoins = lines[at + 1].number == line.number + 1
    if _IDENTIFIER.fullmatch(line.text):
        is_only_text = at > 0 and is_timing(lines[at - 1]) and not line.opens
        return begins or (adjoins and (named or line.opens) and not is_only_text)
    return adjoins and (begins or (named and line.opens))


def _cue(file: SourceFile, line: Line, cues: Sequence[Cue], doubt: str | None) -> Cue:
    if times := cue_times(line.text):
        return Cue(*times, line.number, line.number, doubt=doubt)
    file.warn("this block has no readable time; placed after the cue above.", line.number)
    return _untimed(line, cues)


def _untimed(line: Line, cues: Sequence[Cue]) -> Cue:
    moment = cues[-1].end if cues else 0.0
    return Cue(moment, moment, line.number, line.number)
