"""Caption cues become turns: no markup, no rolling repeats, and a speaker where one is named."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.labels import Cast, Labelled
from auto_lorebook.readers.lines import collapse

# Known tags only: `2<3` is speech.
_TAG = re.compile(
    r"</?(?:[bius]|font|span)(?: \w+ ?=[^<>]{0,200})?>|\{\\[^{}]{1,200}\}", re.IGNORECASE
)
_BREAK = re.compile(r"<br ?/?>|\\N(?=\w)")
_ENTITY = re.compile(r"&#?\w{1,10};")
_SOUND = re.compile(r"\[(?:music|applause|laughter|silence|blank_audio)\]", re.IGNORECASE)
_CHANGE = re.compile(r"(?:^| )>{2,3}(?!>)")
_FLASH_SECONDS = 0.011


@dataclass(slots=True)
class Cue:
    start: float
    end: float
    line: int
    last_line: int
    rows: list[str] = field(default_factory=list)


def cue_turns(cues: Sequence[Cue]) -> list[Turn]:
    cues = _unroll([replace(cue, rows=_clean(cue.rows)) for cue in cues])
    cues = [cue for cue in cues if cue.rows]
    cast = _cast(cues)
    turns: list[Turn] = []
    speaker = None
    for cue in cues:
        speeches: list[tuple[str | None, list[str]]] = [(speaker, [])]
        for changes, label, words in _pieces(cue, cast):
            if changes:
                speaker = label
                speeches.append((speaker, []))
            speeches[-1][1].append(words)
        for who, parts in speeches:
            if text := collapse(" ".join(parts)):
                turns.append(Turn(text, who, cue.start, cue.end, cue.line, cue.last_line))
    return turns


def _clean(rows: Sequence[str]) -> list[str]:
    # Tags go before entities are decoded, so that `&lt;i&gt;` stays text.
    bare = (_TAG.sub("", _BREAK.sub(" ", row)) for row in rows)
    decoded = (_ENTITY.sub(lambda found: html.unescape(found[0]), row) for row in bare)
    return [text for row in decoded if (text := collapse(_SOUND.sub("", row)))]


def _unroll(cues: list[Cue]) -> list[Cue]:
    """Undo YouTube's scrolling, only where it shows: people really do repeat themselves."""
    echoes = sum(_is_flash(cue) and _carries(above, cue) for above, cue in pairwise(cues))
    if echoes * 5 < len(cues):
        return cues
    kept = cues[:1]
    for above, cue in pairwise(cues):
        carried = _carries(above, cue) and (_is_flash(cue) or len(cue.rows) > 1)
        kept.append(replace(cue, rows=cue.rows[1:]) if carried else cue)
    return kept


def _is_flash(cue: Cue) -> bool:
    return cue.end - cue.start < _FLASH_SECONDS


def _carries(above: Cue, cue: Cue) -> bool:
    return bool(cue.rows) and cue.rows[:1] == above.rows[-1:]


def _cast(cues: Sequence[Cue]) -> Cast | None:
    """The speakers, unless the few labels look like accidents of wording."""
    rows = [part.strip() for cue in cues for row in cue.rows for part in _CHANGE.split(row)]
    cast = Cast(rows)
    labels = [found.label for found in map(cast.split, rows) if found]
    opens_named = any(cast.split(row) for row in rows[:2])
    named = opens_named or len(cast.regulars) > 1 or any(map(str.isupper, labels))
    return cast if named or len(labels) * 3 > len(cues) else None


def _pieces(cue: Cue, cast: Cast | None) -> Iterator[tuple[bool, str | None, str]]:
    """Each run of words, with whether the speaker changes before it and to whom."""
    for position, row in enumerate(cue.rows):
        for marks, part in enumerate(_CHANGE.split(row)):
            found = _label(part.strip(), cast, wrapped=position > 0 and not marks)
            yield (True, *found) if found else (marks > 0, None, part)


def _label(text: str, cast: Cast | None, *, wrapped: bool) -> Labelled | None:
    if cast is None or not (found := cast.split(text)):
        return None
    # Wrapping can leave any word and its colon at the start of a row.
    sure = not wrapped or cast.is_regular(found.label) or found.label.isupper() or text[0] == "-"
    return found if sure else None
