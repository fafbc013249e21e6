"""Zoom's saved chat: `19:04:10 From Mira to Everyone:`, with the words beside it or below.

Whatever is not sent to everyone is secret. The times are times of day, so lines are cited.
"""

import re

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.lines import plain_lines
from auto_lorebook.readers.posts import Post, gather, post_turns
from auto_lorebook.readers.source_file import SourceFile

# Zoom writes these words in the language of its menus.
_TO = {
    "from": "to",
    "von": "an",
    "de": "à|a|para",
    "da": "a",
    "van": "aan|naar",
    "od": "do",
    "från": "till",
    "от": "кому|для|к",
    "開始": "終了|に",
    "从": "对|至|到",
    "来自": "对|至|到",
}
_EVERYONE = re.compile(
    r"(?:everyone|all|alle|tout le monde|tous|todos|tutti|iedereen|wszyscy|wszystkich|alla"
    r"|все[мх]?|全員|皆様|所有人)(?: in (?:the )?meeting)?"
    r"|all (?:participants|panelists and attendees)",
    re.IGNORECASE,
)
_STAMP = r"(?:\d[\d./ -]{5,12},? )?\d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[ap]\.? ?m\.?)?"
_TIMED = re.compile(rf"{_STAMP} \D", re.IGNORECASE)
_MARK = (
    r"\((?:priva|privé|en priv|dire[ck]t|mess|mensa|личн|ダイレクト|プライベート|私)[^()]{0,30}\)"
)
_PRIVATELY = re.compile(rf" ?{_MARK}$", re.IGNORECASE)
# A name may hold a colon, so a surer end of the names is tried first.
_NAMES = rf".{{1,200}}?{_MARK}|.{{1,100}}?(?= : )|.{{1,200}}?"
_HEAD = re.compile(rf"{_STAMP} ({'|'.join(_TO)}) ({_NAMES})( ?[:：]) ?(.*)", re.IGNORECASE)
# These quote the start of another message, which may have been private.
_ECHO = re.compile(r"(?:Replying to|Reacted to|Removed an? .{1,20} (?:reaction )?from) [\"“]")


def recognises(file: SourceFile) -> bool:
    timed = [line.text for line in plain_lines(file.sample) if _TIMED.match(line.text)]
    heads = [found for found in map(_HEAD.fullmatch, timed) if found]
    # A script may have a speaker called Van Dorn, but no other sign of Zoom.
    signed = any(h[1] == "From" or h[3].startswith(" ") or _parties(h)[1] for h in heads)
    return signed and len(heads) * 5 >= len(timed) * 4 and len(heads) * 20 > len(file.sample)


def read(file: SourceFile) -> list[Turn]:
    lines = list(plain_lines(file.lines))
    # Zoom indents the words, so a chat that is pasted into a private message stays inside it.
    heads = [None if file.lines[x.number - 1][:1] == "\t" else _post(x.text) for x in lines]
    posts = gather(lines, heads)
    for post in posts:
        post.body = [line for line in post.body if not _ECHO.match(line.text)]
    return post_turns(file, posts)


def _post(text: str) -> Post | None:
    if not (head := _HEAD.fullmatch(text)):
        return None
    speaker, listener = _parties(head)
    secret = bool(_PRIVATELY.search(head[2]) or (listener and not _EVERYONE.fullmatch(listener)))
    return Post(_PRIVATELY.sub("", speaker) or None, words=head[4], secret=secret)


def _parties(head: re.Match[str]) -> tuple[str, str | None]:
    found = re.fullmatch(rf"(.+) (?:{_TO.get(head[1].lower(), 'to')}):? (.+)", head[2], re.I)
    return (found[1], found[2]) if found else (head[2], None)
