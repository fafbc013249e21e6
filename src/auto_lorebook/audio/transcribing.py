"""Takes one recording to timed sentences, saving after each stretch so that it can be resumed."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from auto_lorebook.audio.listener import Listener, Word
from auto_lorebook.audio.media import Media
from auto_lorebook.audio.names import Names
from auto_lorebook.audio.sound import RATE, Samples, blocks
from auto_lorebook.audio.stretches import Stretch, stretches
from auto_lorebook.files.atomic import read_if_there, replace_private
from auto_lorebook.lore.transcript import Turn

_SENTENCE_END = re.compile(r"(?<!\b[DM]r)(?<!\bMrs)(?<!\bSt)[.?!。？！][\"'”’]?$")
_NOT_SPEECH = re.compile(r"[♪♫🎵]+[^♪♫🎵]*[♪♫🎵]*|^\W*[\[(*][^\])*]*[\])*]\W*$")
_BREATH = 1.5  # seconds of silence after which a sentence is cut, as someone else may have spoken
_LONGEST_CUE = 20.0


@dataclass
class Hearing:
    """How far a recording has been transcribed. Its file has a line for each stretch."""

    path: Path
    reached: int = 0  # a sample
    is_done: bool = False
    turns: list[Turn] = field(default_factory=list)
    damaged_at: float | None = None

    @classmethod
    def load(cls, path: Path) -> "Hearing":
        hearing, whole = cls(path), b""
        data = read_if_there(path) or b""
        with suppress(ValueError, TypeError):  # a crash may have torn the last line
            for line in data.split(b"\n")[:-1]:
                hearing._take(*json.loads(line))
                whole += line + b"\n"
        if whole != data:
            replace_private(path, whole)
        return hearing

    def _take(
        self, reached: int, is_done: bool, damaged_at: float | None, cues: Sequence[Sequence[str]]
    ) -> None:
        self.turns += [Turn(text, None, float(start), float(end)) for text, start, end in cues]
        self.reached, self.is_done, self.damaged_at = reached, is_done, damaged_at

    def save(self, reached: int, turns: Sequence[Turn], *, is_done: bool = False) -> None:
        cues = [[turn.text, turn.start, turn.end] for turn in turns]
        line = json.dumps([reached, is_done, self.damaged_at, cues])
        if not self.path.exists():
            replace_private(self.path, b"")
        with self.path.open("ab") as file:
            file.write(f"{line}\n".encode())
        self._take(*json.loads(line))

    @property
    def seconds(self) -> float:
        return self.reached / RATE

    def note_damage(self, at: float) -> None:
        self.damaged_at = at if self.damaged_at is None else self.damaged_at


def transcribe(
    media: Media,
    hearing: Hearing,
    listener: Listener,
    names: Names,
    advance: Callable[[float], None],
) -> None:
    """Carries `hearing` on to the end. `advance` is told how many seconds are done."""
    advance(hearing.seconds)
    sound = blocks(media, hearing.reached, hearing.note_damage)
    for stretch in stretches(
        sound, hearing.reached, listener.seconds, lambda at: advance(at / RATE)
    ):
        words = names.mended(_heard(stretch.samples(), listener, names))
        hearing.save(stretch.end, list(_sentences(stretch, words)))
        advance(stretch.end / RATE)
    hearing.save(hearing.reached, [], is_done=True)


def _heard(sound: Samples, listener: Listener, names: Names) -> list[Word]:
    skimmed = listener.skim(sound)
    names.expect(listener.language)
    if skimmed is None:
        return listener.hear(sound, names.in_play())
    if not skimmed.strip():
        return []
    hints = names.hints(skimmed)
    words = listener.hear(sound, hints)
    # Hints can make Whisper drop a sentence without a sign.
    if hints and sum(len(word.text) for word in words) < 0.85 * len(skimmed) - 10:
        return listener.hear(sound, [])
    return names.borne_out(words, skimmed) if hints else words


def _sentences(stretch: Stretch, words: Sequence[Word]) -> Iterator[Turn]:
    sentences: list[Word] = []
    is_open = False
    for word in words:
        start, end = stretch.place(word.start, word.end)
        last = sentences[-1] if is_open else None
        if last and start - last.end < _BREATH and end - last.start < _LONGEST_CUE:
            sentences[-1] = Word(last.text + word.text, last.start, max(end, last.end))
        else:
            text = (
                word.text if is_open else re.sub(r"\w", lambda c: c[0].upper(), word.text, count=1)
            )
            sentences.append(Word(text, start, end))
        is_open = not _SENTENCE_END.search(word.text)
    for text, start, end in sentences:
        if re.search(r"\w", text := " ".join(_NOT_SPEECH.sub("", text).split())):
            yield Turn(text, None, round(start, 2), round(max(end, start + 0.1), 2))
