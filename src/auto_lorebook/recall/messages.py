"""Takes plain text or a chat log as a list of messages."""

import json
import re
from typing import Any

from auto_lorebook.lore.errors import LoreError

MAX_LOG_BYTES = 50 * 1024 * 1024

_LABELLED = re.compile(r"^(?=[*\[<]{0,2}[^\W\d][\w .'-]{0,30}[*\]>]{0,2}:[* ])", re.MULTILINE)


def split_messages(text: str) -> list[str]:
    """JSON or JSON Lines in OpenAI's or SillyTavern's shape, `Name:` lines, or else one message."""
    if len(text) > MAX_LOG_BYTES:
        raise LoreError("That is over the limit of 50 MB. Give only the end of the chat.")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").strip()
    rows = _json_rows(text)
    if rows is not None:
        return list(filter(None, map(_said, rows)))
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


def _said(row: Any) -> str:
    """A system prompt is not part of the story."""
    if isinstance(row, list):
        return " ".join(map(_said, row))
    if not isinstance(row, dict):
        return row if isinstance(row, str) else ""
    if row.get("role") in ("system", "developer"):
        return ""
    return _said(row.get("mes") or row.get("content") or row.get("text"))
