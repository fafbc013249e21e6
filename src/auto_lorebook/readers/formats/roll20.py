"""Roll20's chat archive, saved as a page: a turn for each message. Whispers are secret."""

import base64
import re
from collections.abc import Iterator
from typing import NamedTuple

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.elements import Element, parse_html, seen_lines
from auto_lorebook.readers.json_text import JsonNode, nodes, parse
from auto_lorebook.readers.messages import message_words
from auto_lorebook.readers.source_file import SourceFile

_MESSAGE = re.compile(r"""class=["']message (?:general|emote|desc|rollresult)\b""", re.IGNORECASE)
_PACKED = re.compile(r"""\bmsgdata ?= ?["']([\w+/=\\\s]{8,}+)""")
_WHISPER = re.compile(r"\((To|From) (.+)\)", re.IGNORECASE)
_INLINE_ROLL = re.compile(r"\$\[\[(\d{1,4})\]\]")
_SECRET = frozenset(("whisper", "private", "gmrollresult", "secretrollresult", "hidden"))
_UNSIGNED = frozenset(("desc", "emote"))
_NOTICES = frozenset(("system", "error", "api", "news"))
_FURNITURE = frozenset(("by", "tstamp", "avatar", "spacer", "flyout"))


class _Message(NamedTuple):
    speaker: str | None
    text: str
    secret: bool


def recognises(file: SourceFile) -> bool:
    text = file.text
    return text.lstrip().startswith("<") and bool(_MESSAGE.search(text) or _PACKED.search(text))


def read(file: SourceFile) -> list[Turn]:
    # A page that has both shows only one screenful of what it has packed.
    packed = _PACKED.search(file.text)
    messages = (list(_unpacked(file, packed[1])) if packed else []) or _shown(file)
    return [
        Turn(text, speaker, line=n, last_line=n, place=("message", n), secret=secret)
        for n, (speaker, text, secret) in enumerate(messages, 1)
        if text
    ]


def _shown(file: SourceFile) -> Iterator[_Message]:
    speaker, whispering = None, False
    for element in parse_html(file.text, file.name).walk():
        kinds = set(element.classes)
        if "message" not in kinds or kinds & _NOTICES:
            continue
        if by := next((part for part in element.walk() if "by" in part.classes), None):
            speaker, whispering = _signature(" ".join(by.text.split()).removesuffix(":"))
        elif kinds & {"general", *_UNSIGNED}:
            whispering = False
        lines = seen_lines(_body(element))
        secret = whispering or bool(kinds & _SECRET) or any(line.secret for line in lines)
        text = " ".join(line.text for line in lines)
        yield _Message(None if kinds & _UNSIGNED and not by else speaker, text, secret)


def _signature(by: str) -> tuple[str | None, bool]:
    """The speaker, and whether they whisper. `(To Nettle)` names only the listener."""
    if whisper := _WHISPER.fullmatch(by):
        return (whisper[2] if whisper[1].lower() == "from" else None), True
    return by or None, False


def _body(message: Element) -> Element:
    parts = [
        part if isinstance(part, str) else _body(part)
        for part in message.children
        if isinstance(part, str) or not (_FURNITURE & {*part.classes} or "message" in part.classes)
    ]
    return Element(message.tag, message.attributes, parts)


def _unpacked(file: SourceFile, packed: str) -> Iterator[_Message]:
    try:
        data = base64.b64decode(packed)
    except ValueError:
        raise FileError(file.name, "the archive's data is cut short. Save it again.") from None
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = data.decode("latin-1")  # what a browser's own base64 holds
    found = parse(text, f"{file.name} (the archive inside it)")
    pages = [page for value in found for page in nodes(value) or nodes([value])]
    records = [r for page in pages for r in ([page] if "type" in page else nodes([*page.values()]))]
    for record in sorted(records, key=_priority):
        if (kind := record.words("type")) not in _NOTICES:
            words, hidden = message_words(_content(record))
            speaker = None if kind == "desc" else record.words("who") or None
            yield _Message(speaker, words, hidden or kind in _SECRET)


def _priority(record: JsonNode) -> float:
    priority = record.get(".priority")
    return priority if isinstance(priority, int | float) else 0


def _content(record: JsonNode) -> str:
    content = record.raw("content")
    if record.words("type").endswith("rollresult"):
        return f"rolling {record.words('origRoll')} = {_total(content)}".removesuffix(" = ")
    totals = [
        str(roll.child("results").get("total", "")) for roll in record.children("inlinerolls")
    ]
    return _INLINE_ROLL.sub(lambda found: "".join(totals[int(found[1]) :][:1]), content)


def _total(roll: str) -> str:
    try:
        return "".join(str(result.get("total", "")) for result in nodes(parse(roll, "")))
    except FileError:
        return ""
