"""YouTube's transcript panel, pasted: a time, then its words on that line or the next."""

import re
from collections.abc import Sequence
from dataclasses import replace

from auto_lorebook.lore.transcript import Turn, parse_clock
from auto_lorebook.readers.cues import Cue, cue_turns
from auto_lorebook.readers.labels import SpeakerLabels
from auto_lorebook.readers.lines import Line, plain_lines
from auto_lorebook.readers.markup import may_hide_secrets
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.speeches import CLOCK, mostly_rising, with_ends

_ENTRY = re.compile(
    rf"[\[(]?({CLOCK})(?![.,:]\d)[\])]? ?(?:[-–] )?(?! ?[ap]m\b)(.*)", re.IGNORECASE
)
_SPOKEN_TIME = re.compile(
    r"(?:(\d{1,3}) hours?(?:, | (?=\d))?)?(?:(\d\d?) minutes?(?:, | (?=\d))?)?"
    r"(?:(\d\d?) seconds?)?",
    re.IGNORECASE,
)


def recognises(file: SourceFile) -> bool:
    lines = list(plain_lines(file.sample))
    opens_timed = bool(lines and re.fullmatch(CLOCK, lines[0].text))
    cues = _entries(lines)[1]
    if len(cues) * 4 < len(lines) or not mostly_rising([cue.start for cue in cues]):
        return False
    rows = [cue.rows[0] for cue in cues if cue.rows]
    cast = SpeakerLabels(rows)
    # With a name on most entries, it is a script.
    unnamed = sum(bool(cast.split(row)) for row in rows) * 2 < len(rows)
    return unnamed and (opens_timed or len(rows) > 1) and not may_hide_secrets(file.text)


def read(file: SourceFile) -> list[Turn]:
    titles, cues = _entries(list(plain_lines(file.lines)))
    # An entry is one line, so what follows it is a chapter's title, unless the paste was wrapped.
    if sum(len(cue.rows) > 1 for cue in cues) * 2 <= len(cues):
        for cue in cues[:-1]:
            if len(cue.rows) == 2:
                titles.append(Line(cue.last_line, cue.rows.pop()))
                cue.last_line = cue.line
    headings = [Turn(t.text, line=t.number, last_line=t.number, heading=True) for t in titles]
    return with_ends(_timed(sorted([*headings, *cue_turns(cues)], key=lambda turn: turn.line)))


def _entries(lines: Sequence[Line]) -> tuple[list[Line], list[Cue]]:
    """The lines above the first time, and the entries."""
    above: list[Line] = []
    cues: list[Cue] = []
    for line in lines:
        if found := _ENTRY.match(line.text):
            start, line.text = parse_clock(found[1]), found[2]
            cues.append(Cue(start, start, line.number, line.number))
        if not cues:
            above.append(line)
            continue
        if not cues[-1].rows:
            line.text = _unlabelled(line.text, cues[-1].start)
        if line.text:
            cues[-1].add(line)
    return above, cues


def _unlabelled(text: str, start: float) -> str:
    """Without the screen reader's `1 minute, 4 seconds`, unless somebody said another time."""
    found = _SPOKEN_TIME.match(text)
    if not found or not found[0]:
        return text
    hours, minutes, seconds = (int(part or 0) for part in found.groups())
    return text[found.end() :].strip() if hours * 3600 + minutes * 60 + seconds == start else text


def _timed(turns: Sequence[Turn]) -> list[Turn]:
    """A title takes the time of the entry below it."""
    timed, start = [], None
    for turn in reversed(turns):
        start = start if turn.start is None else turn.start
        timed.append(replace(turn, start=start))
    return timed[::-1]
