"""Reads the text of a reply from the bytes that pass on their way to another program."""

import json
from typing import Any


class Overheard:
    """Of several choices, it takes the first. What it cannot read, it passes over."""

    def __init__(self, content_type: str) -> None:
        self._is_stream = "event-stream" in content_type
        self._unread = b""
        self.text = ""
        self.is_done = False  # the stream has said that it is over
        self.is_whole = False
        self.has_failed = False

    def take(self, data: bytes) -> None:
        self._unread += data
        if self._is_stream:
            *lines, self._unread = self._unread.split(b"\n")
            for line in lines:
                self._line(line)

    def end(self) -> None:
        if self._is_stream:
            self._line(self._unread)
        else:
            self._read(self._unread)
            self.is_whole = True
        self._unread = b""

    def _line(self, line: bytes) -> None:
        field, _, value = line.partition(b":")
        if field == b"data" and value.strip() == b"[DONE]":
            self.is_done = self.is_whole = True
        elif field == b"data":
            self._read(value)

    def _read(self, data: bytes) -> None:
        try:
            body = json.loads(data)
            self.has_failed |= bool(body.get("error"))
            for choice in body["choices"]:
                if not choice.get("index"):
                    self.is_whole |= bool(choice.get("finish_reason"))
                    self.text += _text((choice.get("delta") or choice["message"])["content"])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content)
    return content if isinstance(content, str) else ""
