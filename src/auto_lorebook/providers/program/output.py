"""Finds the model's words among what a program prints round them."""

import codecs
import json
import re
from typing import Any

from auto_lorebook.lore.record import one_line, printable

# `ollama run` wraps a line by stepping back over the unfinished word and printing it again below.
_WRAP = re.compile(r"(?:\x1b\[(\d{1,4})D)?\x1b\[K\n")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_THOUGHTS = re.compile(r"\A(?:<think>.*?</think>|Thinking\.\.\.\n.*?\.\.\.done thinking\.)", re.S)


class ReportedError(Exception):
    """The program says, in place of a reply, that it failed."""


def reply_in(output: bytes, prompt: str) -> str:
    """Raises UnicodeDecodeError rather than guess, which would misspell names in the wiki."""
    is_wide = output.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = _as_shown(output.decode("utf-16" if is_wide else "utf-8-sig"))
    text = text.removeprefix(prompt.strip())  # some print the prompt first
    return _THOUGHTS.sub("", _unwrapped(text).strip()).strip()


def last_words(printed: bytes) -> str:
    """The end of it, which is where programs say what went wrong."""
    lines = [line for line in _as_shown(printed.decode(errors="replace")).splitlines() if line]
    return printable(one_line(" ".join(lines[-3:]))[-300:])


def _as_shown(text: str) -> str:
    first, *rest = _WRAP.split(text.replace("\r\n", "\n"))
    pieces = [first]
    for back, piece in zip(rest[::2], rest[1::2], strict=True):
        pieces[-1] = pieces[-1][: -int(back or 0) or None]
        pieces.append(piece)
    return _ESCAPE.sub("", "".join(pieces)).strip()


def _unwrapped(text: str) -> str:
    """The reply inside the JSON output of Claude Code, Gemini CLI or Codex; or else all of it."""
    whole = _parsed(text)
    for record in [whole] if whole else map(_parsed, reversed(text.split("\n")[-20:])):
        match record:
            case {"type": "result", "is_error": True}:
                raise ReportedError(record.get("result") or record.get("subtype"))
            case {"type": "turn.failed", "error": {"message": said}}:
                raise ReportedError(said)
            case {"type": "result", "structured_output": dict(reply)}:
                return json.dumps(reply)
            case (
                {"type": "result", "result": str(words)}
                | {"response": str(words), "stats": _}
                | {"item": {"type": "agent_message", "text": str(words)}}
            ):
                return words
    return text


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
