"""The JSON of Whisper, WhisperX and whisper-timestamped: a turn for each segment."""

from collections import Counter

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.cues import without_sounds
from auto_lorebook.readers.json_text import JsonNode, looks_like_json, nodes, root, values
from auto_lorebook.readers.lines import collapse
from auto_lorebook.readers.loops import LOOP, drop_loops
from auto_lorebook.readers.source_file import SourceFile

_SILENCE = "the transcriber heard little but silence here, so these words may never have been said"
# Speech stays under about 2.4, a little more in scripts of several bytes a letter.
_LOOPING_RATIO = 3.0


def recognises(file: SourceFile) -> bool:
    found = root(file)
    if found.get("segments") == []:
        return not found.keys().isdisjoint(("text", "language", "word_segments"))
    return any("text" in part and part.number("start") is not None for part in segments(file)[:20])


def read(file: SourceFile) -> list[Turn]:
    turns: list[Turn] = []
    for segment in segments(file):
        if not (text := without_sounds(segment.raw("text") or _joined_words(segment))):
            continue
        if (start := segment.number("start")) is None:
            file.warn("this segment has no time; placed after the one above.", segment.line)
            start = (turns[-1].end or 0.0) if turns else 0.0
        end = max(start, segment.number("end") or 0.0)
        lines = segment.line, segment.last_line
        turns.append(Turn(text, _speaker(segment), start, end, *lines, doubt=_doubt(segment)))
    return drop_loops(file, turns)


def segments(file: SourceFile) -> list[JsonNode]:
    """Scripts around faster-whisper often write the bare list, or one segment a line."""
    found = values(file) if looks_like_json(file) else []
    listed = root(file).children("segments") or nodes(found[0] if len(found) == 1 else found)
    return listed if any("end" in segment for segment in listed[:20]) or root(file) else []


def _joined_words(segment: JsonNode) -> str:
    words = (word.raw("word") or word.raw("text") for word in segment.children("words"))
    return collapse(" ".join(words))


def _speaker(segment: JsonNode) -> str | None:
    if isinstance(number := segment.get("speaker"), int):
        return f"speaker {number}"
    if named := segment.words("speaker"):
        return named
    heard = Counter(filter(None, (word.words("speaker") for word in segment.children("words"))))
    return heard.most_common(1)[0][0] if heard else None


def _doubt(segment: JsonNode) -> str | None:
    if (segment.number("compression_ratio") or 0) > _LOOPING_RATIO:
        return LOOP
    likelihood = segment.get("avg_logprob")
    unsure = isinstance(likelihood, float | int) and likelihood < -1
    # Whisper's own test for a silent window.
    return _SILENCE if unsure and (segment.number("no_speech_prob") or 0) > 0.6 else None
