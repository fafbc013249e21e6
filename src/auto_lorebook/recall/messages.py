"""Takes plain text or a chat log as a list of messages."""

import json
import re
from collections.abc import Sequence
from typing import Any

from auto_lorebook.lore.errors import LoreError

MAX_LOG_BYTES = 50 * 1024 * 1024

_LABELLED = re.compile(r"^(?=[*\[<]{0,2}[^\W\d][\w .'-]{0,30}[*\]>]{0,2}:[* ])", re.MULTILINE)


class Message(str):
    """The text of a message whose log says who wrote it."""

    speaker: str = ""
    is_user: bool = False


def labelled(message: str, unnamed: str = "") -> str:
    """As `Name: text`, if a name is known or `unnamed` gives one."""
    if isinstance(message, Message):
        speaker = message.speaker or (unnamed if message.is_user else "")
    else:
        speaker = "" if _LABELLED.match(message) else unnamed
    return f"{speaker}: {message}" if speaker else message


def sides(messages: Sequence[str]) -> tuple[str, str]:
    """The names under which the user and the character last spoke."""
    names = {m.is_user: m.speaker for m in messages if isinstance(m, Message) and m.speaker}
    return names.get(True, "User"), names.get(False, "")


def split_messages(text: str) -> list[str]:
    """JSON or JSON Lines in OpenAI's or SillyTavern's shape, `Name:` lines, or else one message."""
    if len(text) > MAX_LOG_BYTES:
        raise LoreError("That is over the limit of 50 MB. Give only the end of the chat.")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").strip()
    rows = _json_rows(text)
    if rows is not None:
        return [message for row in rows if (message := _message(row))]
    return [message.strip() for message in _LABELLED.split(text) if message.strip()]


def _json_rows(text: str) -> list[Any] | None:
    if not text.startswith(("[", "{")):
        return None
    for read in (
        json.loads,
        lambda lines: [json.loads(row) for row in lines.split("\n") if row.strip()],
    ):
        try:
            data = read(text)
        except (ValueError, RecursionError):
            continue
        rows = data.get("messages", [data]) if isinstance(data, dict) else data
        return rows if isinstance(rows, list) and any(map(_said, rows)) else None
    return None


def _message(row: Any) -> str:
    if not isinstance(row, dict):
        return _said(row)
    if row.get("is_system"):  # which is how SillyTavern hides a message from the model
        return ""
    message = Message(_said(row))
    if isinstance(name := row.get("name"), str) and row.get("role") not in ("tool", "function"):
        message.speaker = name.strip()
    message.is_user = bool(row.get("is_user")) or row.get("role") == "user"
    return message


def _said(row: Any) -> str:
    """A system prompt is not part of the story."""
    if isinstance(row, list):
        return " ".join(map(_said, row))
    if not isinstance(row, dict):
        return row if isinstance(row, str) else ""
    if row.get("role") in ("system", "developer"):
        return ""
    return _said(row.get("mes") or row.get("content") or row.get("text"))
