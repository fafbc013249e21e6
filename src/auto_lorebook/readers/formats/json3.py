"""YouTube's json3 captions: a turn for each event that holds words."""

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.cues import Cue, cue_turns
from auto_lorebook.readers.json_text import root
from auto_lorebook.readers.source_file import SourceFile


def recognises(file: SourceFile) -> bool:
    found = root(file)
    return "wireMagic" in found or any("tStartMs" in event for event in found.children("events"))


def read(file: SourceFile) -> list[Turn]:
    cues: list[Cue] = []
    for event in root(file).children("events"):
        text = "".join(piece.raw("utf8") for piece in event.children("segs"))
        if text.strip():
            start = event.number("tStartMs") or 0.0
            end = start + (event.number("dDurationMs") or 0.0)
            cues.append(
                Cue(start / 1000, end / 1000, event.line, event.last_line, text.split("\n"))
            )
    return cue_turns(cues)
