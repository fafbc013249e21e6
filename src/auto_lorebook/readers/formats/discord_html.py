"""DiscordChatExporter's HTML, old and new: a turn for each message, cited by its id."""

import re
from collections.abc import Iterator

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.chat_words import element_words
from auto_lorebook.readers.elements import Element, parse_html
from auto_lorebook.readers.messages import message_words
from auto_lorebook.readers.posts import warn_of_direct_messages
from auto_lorebook.readers.source_file import SourceFile

_MESSAGE = re.compile(r"""class=["']?(?:chatlog__(?:content|message)|msg-user)\b""")
_AUTHOR = frozenset(("chatlog__author", "chatlog__author-name", "msg-user"))
_WORDS = frozenset(("chatlog__content", "chatlog__embed", "msg-content"))
_PLACE = frozenset(("preamble__entry", "info__guild-name", "info__channel-name", "guild-name"))
# A reply shows the start of the message that it answers, under that one's author.
_UNSAID = re.compile(
    r"chatlog__(?:repl|reference|reaction|system-notification|edited|embed-footer)|msg-edited"
)


def recognises(file: SourceFile) -> bool:
    return file.text.lstrip().startswith("<") and bool(_MESSAGE.search(file.text))


def read(file: SourceFile) -> list[Turn]:
    page = _said(parse_html(file.text, file.name))
    place = [element_words(part)[0] for part in page.walk() if _PLACE.intersection(part.classes)]
    file.title = " #".join(place[:2]) or None
    if is_direct := place[:1] == ["Direct Messages"]:
        warn_of_direct_messages(file)
    turns = []
    for n, (speaker, number, body) in enumerate(_messages(page), 1):
        text, hidden = element_words(body)
        # An export made without formatting leaves a spoiler between its bars.
        text, spoiled = message_words(text) if "||" in text else (text, False)
        if text:
            where, secret = ("message", number or n), is_direct or hidden or spoiled
            turns.append(Turn(text, speaker, line=n, last_line=n, place=where, secret=secret))
    return turns


def _said(element: Element) -> Element:
    parts = [
        part if isinstance(part, str) else _said(part)
        for part in element.children
        if isinstance(part, str) or not any(map(_UNSAID.match, part.classes))
    ]
    return Element(element.tag, element.attributes, parts)


def _messages(page: Element) -> Iterator[tuple[str | None, int | None, Element]]:
    """Only the first message of a run names its author."""
    speaker = number = None
    waiting = [page]
    while waiting:
        element = waiting.pop()
        given = element.attributes.get("data-message-id", "")
        number = int(given) if given.isdecimal() and len(given) < 25 else number
        if _AUTHOR.intersection(element.classes):
            speaker = element_words(element)[0] or None
        elif _WORDS.intersection(element.classes):
            yield speaker, number, element
        else:
            waiting += [part for part in element.children[::-1] if isinstance(part, Element)]
