"""Hides parts of a note without reformatting them, and tells what players would read of it."""

import re

from auto_lorebook.lore.privacy import is_private_field
from auto_lorebook.readers.notes.text import NotesText
from auto_lorebook.readers.notes.tree import TooMuchError

_TABLE = re.compile(
    r"^(?P<head>[^|\n]*+\|.*+)\n[> \t]*+[|:-][ \t|:-]{2,}+$(?:\n[^|\n]*+\|.*+)*", re.MULTILINE
)
_FOLDED_CALLOUT = re.compile(r"^> ?\[![^\]\n]+\]-.*(?:\n.*\S.*)*", re.MULTILINE)


def enclosed(text: str) -> str:
    return f"<!-- secret -->\n{text}\n<!-- /secret -->"


def appended(notes: str, text: str) -> str:
    if not notes.strip():
        # A rule on the first line would be taken for the start of properties.
        return re.sub(r"\A---", "***", f"{text}\n")
    gap = "\n" if notes.endswith("\n") else "\n\n"
    return f"{notes}{gap}{text}\n"


def guarded(text: str, *, is_unasked: bool) -> str:
    """Hides a table with a private column; and a folded callout, if nobody has said to show it."""

    def table(found: re.Match[str]) -> str:
        is_hidden = any(map(is_private_field, found["head"].split("|")))
        return enclosed(found[0]) if is_hidden else found[0]

    text = _TABLE.sub(table, text) if "|" in text else text
    return _FOLDED_CALLOUT.sub(lambda found: enclosed(found[0]), text) if is_unasked else text


def open_lines(text: str) -> set[str]:
    """Those that no mark hides."""
    try:
        return {line for line in NotesText(text).public.lines.values() if line.strip()}
    except TooMuchError:
        return set()


def has_secrets(text: str) -> bool:
    return open_lines(text) != {line for line in text.split("\n") if line.strip()}


def fault(text: str) -> str | None:
    """Why notes could not be shown, if they could not."""
    try:
        NotesText(text)
    except TooMuchError as error:
        return str(error)
    return None
