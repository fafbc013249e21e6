"""Adds to a person's notes, without reformatting them and without uncovering anything."""

from collections import Counter
from collections.abc import Collection

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import words
from auto_lorebook.readers.markup import front_matter_length
from auto_lorebook.readers.notes.text import NotesText

SECRET_START, SECRET_END = "<!-- secret -->", "<!-- /secret -->"


def open_words(text: str) -> Counter[str]:
    """Those that no mark hides."""
    return Counter(words(NotesText(text).public.markdown))


def joined(notes: str, more: str, *, secret: bool = False) -> str:
    """`more` at the end of `notes`. Whatever either of them hid stays hidden."""
    if not more.strip():
        return notes
    end = "\r\n" if "\r\n" in notes else "\n"
    if not notes.strip() and not secret:
        return more if more.endswith("\n") else more + end
    lines = more.replace("\r\n", "\n").strip("\n").split("\n")
    start = ""
    if notes.strip():
        start = notes if notes.endswith("\n") else notes + end
        start += "" if start.endswith(end * 2) else end
    allowed = open_words(notes) + (Counter() if secret else open_words(more))
    # Front matter is only that at the top of a file. Anywhere else it would be shown.
    for hidden in (range(front_matter_length(lines)), range(len(lines)))[int(secret) :]:
        result = start + end.join(_marked(lines, hidden)) + end
        if open_words(result) <= allowed:
            return result
    raise LoreError("A comment or a code fence in the notes is never closed. Close it first.")


def hidden(notes: str, numbers: Collection[int]) -> str:
    """With marks round these lines, which are counted from 0."""
    end = "\r\n" if "\r\n" in notes else "\n"
    return end.join(_marked(lines_of(notes), numbers))


def lines_of(notes: str) -> list[str]:
    return notes.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _marked(lines: list[str], numbers: Collection[int]) -> list[str]:
    result: list[str] = []
    closed_at = None  # where the last run ended, if only blank lines have come since
    for number, line in enumerate(lines):
        if not line.strip():
            result.append(line)
        elif number in numbers:
            if closed_at is None:
                result.append(SECRET_START)
            else:
                del result[closed_at]
            result += line, SECRET_END
            closed_at = len(result) - 1
        else:
            result.append(line)
            closed_at = None
    return result
