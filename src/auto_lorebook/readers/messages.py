"""A chat message's words on one line, and whether any of them were hidden."""

import re

from auto_lorebook.readers.inline import plain_words

_BLOCK_MARK = re.compile(r"^ {0,3}(?:>{1,3} |#{1,3} |-# |```(?:\w{1,20}$)?)|```", re.MULTILINE)
_EMOJI = re.compile(r"<a?(:\w{1,40}:)\d{1,25}>")
_HIDDEN = re.compile(r"\|\|([^|]++)\|\||<!--|-->")


def message_words(text: str) -> tuple[str, bool]:
    """A spoiler or comment makes the whole message secret: its sentence would give it away."""
    secret = any(found[0] != "-->" for found in _HIDDEN.finditer(text))
    if secret:
        text = _HIDDEN.sub(lambda found: found[1] or " ", text)
    return plain_words(_EMOJI.sub(r"\1", _BLOCK_MARK.sub("", text))), secret
