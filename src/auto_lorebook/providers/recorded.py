"""Replies that a model gave once, played back."""

from collections.abc import Mapping

from auto_lorebook.providers.faults import StopError
from auto_lorebook.providers.transport import Call, Transport


class Recorded(Transport):
    def __init__(self, replies: Mapping[str, str]) -> None:
        """`replies` are by the name of their shape."""
        super().__init__("a recording", "a recorded model", 200_000, 0.8)
        self._replies = replies

    def send(self, call: Call) -> str:
        if call.shape is None or call.shape.name not in self._replies:
            raise StopError("No reply to this was recorded.")
        return self._replies[call.shape.name]
