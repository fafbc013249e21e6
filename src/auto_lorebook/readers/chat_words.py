"""A chat message's words, whether it is written in Markdown or in HTML."""

import re

from auto_lorebook.readers.elements import Element, parse_html, seen_lines
from auto_lorebook.readers.messages import message_words

_HTML = re.compile(
    r"</(?:[abipsu]|blockquote|div|em|font|h\d|li|section|span|strong|table)>|<(?:br|hr|img|p)\b",
    re.IGNORECASE,
)
FOUNDRY_LINK = re.compile(r"@\w{1,20}\[[^\[\]]*+\]\{([^{}]*+)\}")


def chat_words(text: str, name: str) -> tuple[str, bool]:
    """The words on one line, and whether any of them were hidden."""
    text = FOUNDRY_LINK.sub(r"\1", text)
    if not _HTML.search(text):
        return message_words(text)
    shown, hidden = element_words(parse_html(text, name))
    words, spoiled = message_words(shown)
    return words, hidden or spoiled


def element_words(element: Element) -> tuple[str, bool]:
    lines = seen_lines(element)
    spoiled = any("spoiler" in kind for part in element.walk() for kind in part.classes)
    return " ".join(line.text for line in lines), spoiled or any(line.secret for line in lines)
