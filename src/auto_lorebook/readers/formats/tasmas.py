"""TASMAS's merged tracks: `[1.0-3.2] Mira: "Varn fell."`, with or without the seconds."""

import re

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.lines import plain_lines
from auto_lorebook.readers.loops import flag_loops
from auto_lorebook.readers.source_file import SourceFile

_SECONDS = r" ?([0-9]{1,6}(?:[.,][0-9]{1,20})?) ?"
_SPEECH = re.compile(rf'(?:\[{_SECONDS}[-–]{_SECONDS}\] ?)?([^:"\[\]]{{1,80}}): ["“](.*)["”]')


def recognises(file: SourceFile) -> bool:
    found = [_SPEECH.fullmatch(line.text) for line in plain_lines(file.sample)]
    speeches = [speech for speech in found if speech]
    if any(speech[1] for speech in speeches):
        return len(speeches) * 2 >= len(found)
    return len(speeches) > 1 and len(speeches) * 10 >= len(found) * 9


def read(file: SourceFile) -> list[Turn]:
    turns: list[Turn] = []
    for line in plain_lines(file.lines):
        if found := _SPEECH.fullmatch(line.text):
            start, end = (float(t.replace(",", ".")) if t else None for t in found.group(1, 2))
            text, speaker = found[4].strip(), found[3].strip()
        else:
            file.warn("this line is not a quoted speech; kept with no speaker.", line.number)
            start = end = turns[-1].end if turns else None
            text, speaker = line.text, ""
        if text:
            turns.append(Turn(text, speaker or None, start, end, line.number, line.number))
    return flag_loops(turns)
