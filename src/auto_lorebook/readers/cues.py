"""Caption cues become turns: no markup, no rolling repeats, and a speaker where one is named."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.inline import unescape
from auto_lorebook.readers.labels import Labelled, SpeakerLabels, split_label
from auto_lorebook.readers.limits import SAMPLE_LINES
from auto_lorebook.readers.lines import Line, collapse
from auto_lorebook.readers.loops import flag_loops

_WORD_TIME = re.compile(r"<\d{1,3}(?::\d\d){1,2}[.,]\d{1,3}>")
# Known tags only: `2<3` is speech.
_TAG = re.compile(
    r"</?(?:[biusc]|font|span|ruby|rt)(?:\.[\w.-]{1,80})?(?: \w+ ?=[^<>]{0,200})?>|</v>"
    rf"|</?lang(?:[ .][\w .-]{{1,40}})?>|\{{\\[^{{}}]{{1,200}}\}}|{_WORD_TIME.pattern}",
    re.IGNORECASE,
)
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?(?: ([^<>]{0,200}))?>", re.IGNORECASE)
# Stands on each side of a voice's name once the tags are gone. Decoding leaves none in a file.
_VOICE_MARK = "\x01"
_BREAK = re.compile(r"<br ?/?>|\\N(?=\w)")
_ANY_MARKUP = re.compile(r"[<{\\&]")
_SOUND = re.compile(r"\[ ?(?:music|applause|laughter|silence|blank_audio) ?\]", re.IGNORECASE)
_CHANGE = re.compile(r"(?:^| )>{2,3}(?!>)|\[SPEAKER_TURN\]")
_FLASH_SECONDS = 0.011

_Speeches = list[tuple[str | None, str]]


@dataclass(slots=True)
class Cue:
    start: float
    end: float
    line: int
    last_line: int
    rows: list[str] = field(default_factory=list)
    doubt: str | None = None
    timed_words: bool = False
    underlined: bool = False

    def add(self, line: Line) -> None:
        self.line = self.line if self.rows else line.number
        self.last_line = line.number
        self.rows.append(line.text)


def cue_turns(cues: Sequence[Cue], *, flag: bool = True) -> list[Turn]:
    """Uses the cues up. With `flag`, a transcriber's loops are doubted."""
    for cue in cues:
        _strip_markup(cue)
    _unroll(cues)
    cues = _without_highlights(cues)
    for cue in cues:
        cue.rows = [text for row in cue.rows if (text := without_sounds(row))]
    cues = [cue for cue in cues if cue.rows]
    voiced = any(_VOICE_MARK in row for cue in cues for row in cue.rows)
    said = map(_by_voice, cues) if voiced else _by_label(cues)
    turns = [
        Turn(text, who, cue.start, cue.end, cue.line, cue.last_line, doubt=cue.doubt)
        for cue, speeches in zip(cues, said, strict=True)
        for who, words in speeches
        if (text := collapse(words))
    ]
    return flag_loops(turns) if flag else turns


def without_sounds(text: str) -> str:
    return collapse(_SOUND.sub("", text) if "[" in text else text)


def _strip_markup(cue: Cue) -> None:
    if any(map(_ANY_MARKUP.search, cue.rows)):
        cue.timed_words = any(map(_WORD_TIME.search, cue.rows))
        cue.underlined = any("<u>" in row for row in cue.rows)
        # Tags go before entities are decoded, so that `&lt;i&gt;` stays text.
        voiced = (_VOICE.sub(rf"{_VOICE_MARK}\1{_VOICE_MARK}", row) for row in cue.rows)
        bare = (unescape(_TAG.sub("", _BREAK.sub(" ", row))) for row in voiced)
        cue.rows = [text for row in bare if (text := collapse(row))]


def _unroll(cues: Sequence[Cue]) -> None:
    """Undo YouTube's scrolling, only where it shows: people really do repeat themselves."""
    carried = [(above, cue) for above, cue in pairwise(cues) if _carries(above, cue)]
    flashes = sum(_is_flash(cue) for _, cue in carried)
    scrolls = sum(len(set(cue.rows)) > 1 for _, cue in carried)
    shows = flashes * 5 >= len(cues) or (scrolls > 2 and scrolls * 2 >= len(cues))
    if shows or any(cue.timed_words for cue in cues):
        for above, cue in carried:
            if _is_flash(cue) or len(cue.rows) > 1 or (above.timed_words and not cue.timed_words):
                cue.rows = cue.rows[1:]


def _is_flash(cue: Cue) -> bool:
    return cue.end - cue.start < _FLASH_SECONDS


def _carries(above: Cue, cue: Cue) -> bool:
    return bool(cue.rows and above.rows) and cue.rows[0] == above.rows[-1]


def _without_highlights(cues: Sequence[Cue]) -> Sequence[Cue]:
    """Whisper's `--highlight_words` writes a cue again for each word that it underlines."""
    if sum(cue.underlined for cue in cues) * 3 <= len(cues):
        return cues
    kept = [cues[0]]
    for cue in cues[1:]:
        if cue.rows == kept[-1].rows and cue.start - kept[-1].end < _FLASH_SECONDS:
            kept[-1].end = max(cue.end, kept[-1].end)
        else:
            kept.append(cue)
    return kept


def _by_voice(cue: Cue) -> _Speeches:
    """A voice lasts to the end of its cue, closed or not. whisper.cpp's `Speaker?` is nobody."""
    parts = ["", *" ".join(cue.rows).split(_VOICE_MARK)]
    return [
        (None if name.endswith("?") else name.strip() or None, _CHANGE.sub(" ", words))
        for name, words in zip(parts[::2], parts[1::2], strict=False)
    ]


def _by_label(cues: Sequence[Cue]) -> Iterator[_Speeches]:
    """A name holds until the next change of speaker."""
    cast, speaker = _cast(cues), None
    for cue in cues:
        speeches: list[tuple[str | None, list[str]]] = [(speaker, [])]
        for changes, label, words in _pieces(cue, cast):
            if changes:
                speaker = label or None
                speeches.append((speaker, []))
            speeches[-1][1].append(words)
        yield [(who, " ".join(parts)) for who, parts in speeches if parts]


def _parts(row: str) -> list[str]:
    return _CHANGE.split(row) if ">>" in row or "[" in row else [row]


def _cast(cues: Sequence[Cue]) -> SpeakerLabels | None:
    """The speakers, unless the few labels look like accidents of wording."""
    rows = [part.strip() for cue in cues for row in cue.rows for part in _parts(row)]
    # Zoom names the speaker of every cue, in whatever style each person chose.
    always = len(cues) > 2 and all(split_label(cue.rows[0]) for cue in cues[:SAMPLE_LINES])
    cast = SpeakerLabels(rows, always_named=always)
    if len(cast.regulars) > 1 or any(cast.split(row) for row in rows[:2]):
        return cast
    labels = [found.label for found in map(cast.split, rows) if found]
    return cast if any(map(str.isupper, labels)) or len(labels) * 3 > len(cues) else None


def _pieces(cue: Cue, cast: SpeakerLabels | None) -> Iterator[tuple[bool, str | None, str]]:
    """Each run of words, with whether the speaker changes before it and to whom."""
    for position, row in enumerate(cue.rows):
        for marks, part in enumerate(_parts(row)):
            found = _label(part.strip(), cast, wrapped=position > 0 and not marks)
            yield (True, *found) if found else (marks > 0, None, part)


def _label(text: str, cast: SpeakerLabels | None, *, wrapped: bool) -> Labelled | None:
    if cast is None or not (found := cast.split(text)):
        return None
    # Wrapping can leave any word and its colon at the start of a row.
    sure = not wrapped or cast.is_regular(found.label) or found.label.isupper() or text[0] == "-"
    return found if sure else None
