"""What Whisper and whisper.cpp print as they work: `[00:01.000 --> 00:03.000] Varn fell.`"""

import re

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.cues import Cue, cue_turns
from auto_lorebook.readers.lines import Line, plain_lines
from auto_lorebook.readers.loops import drop_loops
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.timings import cue_times

_ENTRY = re.compile(r"\[([^\[\]]{9,40})\] ?(.*)")
_CHATTER = re.compile(r"(?:whisper|ggml|output)_\w+:|main:|system_info:|Detect(?:ing|ed) language")


def recognises(file: SourceFile) -> bool:
    lines = [line for line in plain_lines(file.sample) if not _CHATTER.match(line.text)]
    return sum(bool(_cue(line)) for line in lines) * 2 > len(lines)


def read(file: SourceFile) -> list[Turn]:
    cues: list[Cue] = []
    for line in plain_lines(file.lines):
        if cue := _cue(line):
            cues.append(cue)
        elif cues and not _CHATTER.match(line.text):
            file.warn("this line has no time of its own; read with the one above.", line.number)
            cues[-1].add(line)
    return drop_loops(file, cue_turns(cues, flag=False))


def _cue(line: Line) -> Cue | None:
    found = _ENTRY.match(line.text)
    times = cue_times(found[1]) if found else None
    return Cue(*times, line.number, line.number, [found[2]]) if found and times else None
