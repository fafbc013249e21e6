"""Whisper on this machine, through faster-whisper."""

import os
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel

from auto_lorebook.audio.listener import Word
from auto_lorebook.audio.sound import RATE, Samples
from auto_lorebook.lore.errors import LoreError

_HINT_TOKENS = 120  # past 223 the library cuts them silently, and long before that they help less
_UNHEARD = 2.5  # seconds at the end with no words, past which they are listened to again
_SURE_OF_LANGUAGE = 0.8
_NOISE, _UNLIKELY = 0.6, -0.8
_TEMPERATURES = (0.0, 0.4, 0.8)


class Whisper:
    seconds = 29.0

    def __init__(self, folder: Path, language: str | None, warn: Callable[[str], None]) -> None:
        self._model = _loaded(folder, warn)
        self._is_sure = language is not None
        self.language = language
        if language and language not in self._model.supported_languages:
            known = ", ".join(sorted(self._model.supported_languages))
            raise LoreError(f'This model knows no language "{language}". Use one of: {known}.')
        self._last: tuple[Any, Any] = None, None
        self._encode, self._model.encode = self._model.encode, self._encoded_once

    def _encoded_once(self, features: Any) -> Any:
        """Half the work of a hearing is the same whatever the hints."""
        if not np.array_equal(features, self._last[0]):
            self._last = features, self._encode(features)
        return self._last[1]

    def _segments(self, sound: Samples, language: str | None, **how: Any) -> tuple[Any, Any]:
        plain = {"without_timestamps": True, "condition_on_previous_text": False}
        segments, info = self._model.transcribe(sound, language, **plain, **how)
        return segments, info

    def skim(self, sound: Samples) -> str:
        known = self.language if self._is_sure else None
        segments, info = self._segments(sound, known, beam_size=1, temperature=0.0)
        self.language = info.language
        self._is_sure |= info.language_probability > _SURE_OF_LANGUAGE and len(sound) > 10 * RATE
        return "".join(segment.text for segment in segments if not _is_noise(segment))

    def hear(self, sound: Samples, names: Sequence[str]) -> list[Word]:
        sizes = accumulate(len(self._model.hf_tokenizer.encode(f" {n}").ids) - 3 for n in names)
        fitting = [name for name, size in zip(names, sizes, strict=True) if size <= _HINT_TOKENS]
        # With commas between them, it writes "Maren, Vale".
        hints = f"{' '.join(fitting)}." if fitting else None
        segments, _ = self._segments(
            sound, self.language, hotwords=hints, word_timestamps=True, temperature=_TEMPERATURES
        )
        words: list[Word] = []
        for segment in segments:
            if not _is_noise(segment):
                words += [Word(w.word, float(w.start), float(w.end)) for w in segment.words]
            # Left alone, it would go on to the last scrap of silence and invent words for it.
            if len(sound) / RATE - segment.end < _UNHEARD:
                break
        return words


def _is_noise(segment: Any) -> bool:
    return bool(segment.no_speech_prob > _NOISE and segment.avg_logprob < _UNLIKELY)


def _loaded(folder: Path, warn: Callable[[str], None]) -> Any:
    if ctranslate2.get_cuda_device_count():
        try:
            model = WhisperModel(str(folder), "cuda", compute_type="auto")
            # The GPU's libraries are looked for only when they are first used.
            list(model.transcribe(np.zeros(RATE, np.float32), "en", temperature=0.0)[0])
        except (RuntimeError, ValueError) as error:
            warn(f"The GPU could not be used, so this will be slower: {error}")
        else:
            return model
    try:
        threads = 0 if "OMP_NUM_THREADS" in os.environ else min(_cores(), 8)
        return WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=threads)
    except Exception as error:  # the tokenizer raises nothing more exact
        raise LoreError(
            f"The speech model in {folder} cannot be loaded ({error}). Delete that folder to "
            "fetch it again, or set speech.model to another."
        ) from None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 4
