"""The JSON of whisper.cpp: a turn for each segment."""

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.cues import Cue, cue_turns
from auto_lorebook.readers.json_text import JsonNode, root
from auto_lorebook.readers.loops import drop_loops
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.timings import cue_times


def recognises(file: SourceFile) -> bool:
    found = root(file)
    segments = found.children("transcription")
    timed = any("offsets" in segment or "timestamps" in segment for segment in segments)
    return timed or found.get("transcription") == []


def read(file: SourceFile) -> list[Turn]:
    cues: list[Cue] = []
    for segment in root(file).children("transcription"):
        if not (times := _times(segment)):
            file.warn("this segment has no time; placed after the one above.", segment.line)
            times = (cues[-1].end, cues[-1].end) if cues else (0.0, 0.0)
        text, speaker = segment.words("text"), segment.words("speaker")
        row = f"(speaker {speaker}) {text}" if speaker.isdigit() or speaker == "?" else text
        cues.append(Cue(*times, segment.line, segment.last_line, [row]))
    return drop_loops(file, cue_turns(cues, flag=False))


def _times(segment: JsonNode) -> tuple[float, float] | None:
    offsets, stamps = segment.child("offsets"), segment.child("timestamps")
    if (start := offsets.number("from")) is not None:
        return start / 1000, max(start, offsets.number("to") or 0.0) / 1000
    return cue_times(f"{stamps.words('from')} --> {stamps.words('to')}")
