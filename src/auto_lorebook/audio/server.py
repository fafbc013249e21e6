"""Transcribes through an OpenAI-compatible server."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

from auto_lorebook.audio.listener import Word
from auto_lorebook.audio.sound import RATE, Samples, as_wav
from auto_lorebook.providers.faults import CallError
from auto_lorebook.providers.meter import Meter
from auto_lorebook.providers.server.connection import Connection
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.providers.server.statuses import RefusedError, retrying

_LONGEST, _SHORTEST = 180.0, 29.0  # seconds; a short stretch gets hints that fit it better
_HINT_CHARACTERS = 400  # a server keeps only the last 224 tokens of a prompt
_TIMED = {"response_format": "verbose_json", "timestamp_granularities": ["word", "segment"]}
# Some models give no times, and some servers none for words.
_FORMS = (_TIMED, {"response_format": "verbose_json"}, {"response_format": "json"})


class SpeechServer:
    def __init__(
        self,
        server: Server,
        language: str | None,
        most_bytes: int,
        meter: Meter,
        price: float | None,
    ) -> None:
        """`price` is in dollars a minute."""
        self._connection, self._meter, self._price = Connection(server), meter, price
        self._is_free = server.is_local and not price
        self._forms: Sequence[dict[str, Any]] = _FORMS
        self.language = language
        self.seconds = min(_SHORTEST if self._is_free else _LONGEST, most_bytes / RATE / 2 - 1)

    def skim(self, sound: Samples) -> str | None:
        return "".join(word.text for word in self.hear(sound, [])) if self._is_free else None

    def hear(self, sound: Samples, names: Sequence[str]) -> list[Word]:
        request: dict[str, Any] = {"file": ("speech.wav", as_wav(sound), "audio/wav")}
        if prompt := " ".join([*names, ""])[:_HINT_CHARACTERS].rpartition(" ")[0]:
            request["prompt"] = f"{prompt}."
        if self.language:
            request["language"] = self.language
        seconds = len(sound) / RATE
        cost = None if self._price is None else self._price * seconds / 60
        with self._meter.allowance(cost):
            body = self._sent(request)
            self._meter.count(0, 0, cost)
        try:
            return list(_words(body, seconds))
        except (LookupError, TypeError, ValueError, AttributeError):
            raise CallError(f"{self._connection.server.host} did not send a transcript.") from None

    def _sent(self, request: dict[str, Any]) -> dict[str, Any]:
        send = self._connection.transcription
        while True:
            try:
                return retrying(lambda: send(request | self._forms[0]), threading.Event())
            except RefusedError:
                if not (simpler := self._forms[1:]):
                    raise
                self._forms = simpler


def _words(body: dict[str, Any], seconds: float) -> Iterator[Word]:
    """Only segments have punctuation. Where words have no times, they share their segment's."""
    segments = body.get("segments") or [{"text": body["text"], "start": 0, "end": seconds}]
    for segment in segments:
        if (segment.get("no_speech_prob") or 0) > 0.6 and (segment.get("avg_logprob") or 0) < -0.8:
            continue
        said, start, end = segment["text"].split(), float(segment["start"]), float(segment["end"])
        timed = segment.get("words") or [
            word for word in body.get("words") or () if start <= word["start"] < end
        ]
        step = (end - start) / max(len(said), 1)
        for at, text in enumerate(said):
            if timed:
                word = timed[at * len(timed) // len(said)]
                yield Word(f" {text}", float(word["start"]), float(word["end"]))
            else:
                yield Word(f" {text}", start + at * step, start + at * step + min(step, 0.4))
