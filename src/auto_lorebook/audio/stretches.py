"""Finds the speech in a recording, and packs it into stretches that a transcriber takes whole."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from auto_lorebook.audio.sound import RATE, Samples

_PIECE = 120 * RATE  # how much is held and searched for voices at once
_LONGEST_UTTERANCE = 26
_PAUSE = RATE * 3 // 10  # put between utterances, however far apart they were
_VOICES = VadOptions(
    min_speech_duration_ms=100,
    max_speech_duration_s=_LONGEST_UTTERANCE,
    min_silence_duration_ms=500,
    speech_pad_ms=200,
)


@dataclass
class Stretch:
    """Utterances in a row, without the silence between them."""

    utterances: list[tuple[int, Samples]] = field(default_factory=list)  # each from its sample

    def __len__(self) -> int:
        return sum(len(sound) + _PAUSE for _, sound in self.utterances)

    @property
    def end(self) -> int:
        start, sound = self.utterances[-1]
        return start + len(sound)

    def samples(self) -> Samples:
        pause = np.zeros(_PAUSE, np.float32)
        return np.concatenate([part for _, sound in self.utterances for part in (sound, pause)])

    def place(self, start: float, end: float) -> tuple[float, float]:
        """A word's times in the recording, from its times in the stretch."""
        # A word's start is often stretched back over the pause before it, and its end is not.
        moment, before = max((start + end) / 2, end - 0.25) * RATE, 0
        for number, (first, sound) in enumerate(self.utterances):
            if moment < before + len(sound) + _PAUSE / 2 or number + 1 == len(self.utterances):
                low, high = (min(max(t * RATE - before, 0), len(sound)) for t in (start, end))
                return (first + low) / RATE, (first + high) / RATE
            before += len(sound) + _PAUSE
        raise AssertionError("a stretch is never empty")


def stretches(
    sound: Iterable[Samples], start: int, seconds: float, passed: Callable[[int], None]
) -> Iterator[Stretch]:
    """Each lasts at most `seconds`. `passed` hears how far a search through silence has got."""
    stretch = Stretch()
    for first, utterance in _utterances(sound, start, passed):
        if stretch.utterances and len(stretch) + len(utterance) + _PAUSE > seconds * RATE:
            yield stretch
            stretch = Stretch()
        stretch.utterances.append((first, utterance))
    if stretch.utterances:
        yield stretch


def _utterances(
    sound: Iterable[Samples], start: int, passed: Callable[[int], None]
) -> Iterator[tuple[int, Samples]]:
    held: list[Samples] = []
    size, source = 0, iter(sound)
    while True:
        if (block := next(source, None)) is not None:
            held.append(block)
            size += len(block)
            if size < _PIECE:
                continue
        piece = np.concatenate(held) if held else np.zeros(0, np.float32)
        spans = get_speech_timestamps(piece, _VOICES) if piece.any() else []
        done = len(piece)
        if block is not None:  # whatever is being said at the end waits for the next piece
            is_going_on = spans and spans[-1]["end"] > len(piece) - RATE
            done = spans.pop()["start"] if is_going_on else len(piece) - RATE
        for span in spans:
            yield start + span["start"], piece[span["start"] : span["end"]].copy()
        if block is None:
            return
        start, held, size = start + done, [piece[done:].copy()], len(piece) - done
        passed(start)
