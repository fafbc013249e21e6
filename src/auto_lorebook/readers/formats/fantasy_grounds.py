"""The `chatlog.html` of Fantasy Grounds: a turn for each message, without the combat tracker's."""

import re

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.elements import parse_html, seen_lines
from auto_lorebook.readers.labels import split_label
from auto_lorebook.readers.messages import message_words
from auto_lorebook.readers.source_file import SourceFile

_SESSION = re.compile(r"(?:Session|Chat log) started at [^<]{0,20}\d")
_ROW = re.compile(r"""<font color=["']?#{1,2}\w{6,8}["']?>.*</font>.*<br""", re.IGNORECASE)
_WHISPER = re.compile(
    r"(\[w\] ?|<whisper> ?)?(?:([^:\[\]]{0,60}?) ?(?:->|→) ?[^:\[\]]{1,60}|([^:]{1,60}?)"
    r" \(?whispers?\b[^:]{0,60}): ?(.*)",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"\[(?:w|gm|secret|hidden|tower)\] ?|<whisper> ?", re.IGNORECASE)
_NOTICE = re.compile(r"'.{1,60}' (?:dis)?connected|Campaign saved|/\w|\[TURN\]|\[ROUND|[^:]*\] ?->")
_LONGEST_ROW = 2000


def recognises(file: SourceFile) -> bool:
    rows = [row.strip() for row in file.sample if "<font" in row.lower()]
    coloured = [row for row in rows if _ROW.match(row[:200] + row[200:][-200:])]
    if not coloured or not file.text.lstrip().startswith("<"):
        return False
    if any(_SESSION.search(row[:_LONGEST_ROW]) for row in file.sample if "<b>" in row):
        return True
    # A part cut from a log has lost its heading, but it is still nothing but such rows.
    is_bare = len(coloured) * 10 >= sum(len(row) > 10 for row in file.sample) * 9
    return is_bare and sum(": " in row for row in coloured) > 1


def read(file: SourceFile) -> list[Turn]:
    file.warn("Fantasy Grounds does not mark all that only the GM saw. Mark secrets as you review.")
    turns = []
    for n, line in enumerate(seen_lines(parse_html(file.text, file.name)), 1):
        speaker, said, whispered = _message(line.text)
        text, spoiled = message_words(said)
        if text and (speaker or not _NOTICE.match(text)):
            secret, heading = whispered or spoiled or line.secret, bool(_SESSION.match(line.text))
            turns.append(Turn(text, speaker, None, None, n, n, ("message", n), heading, secret))
    return turns


def _message(row: str) -> tuple[str | None, str, bool]:
    if whisper := _WHISPER.fullmatch(row):
        return whisper[2] or whisper[3] or None, whisper[4], True
    mark = _HIDDEN.match(row)
    found = None if _SESSION.match(row) else split_label(row[mark.end() :] if mark else row)
    speaker, words = found or (None, row)
    return speaker, words, bool(_HIDDEN.search(row))
