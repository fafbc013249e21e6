"""Keeps users' text as text in Markdown, on GitHub and in Obsidian."""

import re

from auto_lorebook.lore.record import one_line, printable

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~$#]|&(?=#?\w+;)|%(?=%)|(?<=%)%|=(?==)|(?<==)=|[!^]\Z")
_MAY_BE_SPECIAL = re.compile(r"[\\`*_\[\]<>|~$#&%=!^]")  # far quicker to search for
_OPENS_BLOCK = re.compile(r"\A(\d*)([-+]|(?<=\d)[.)](?= |\Z))")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


def escape_piece(text: str) -> str:
    """Part of a line, with its spaces kept."""
    text = text if text.isprintable() else printable(text)
    return _SPECIAL.sub(r"\\\g<0>", text) if _MAY_BE_SPECIAL.search(text) else text


def escape_start(markdown: str) -> str:
    """Stops a line's first characters from opening a list."""
    return markdown if markdown[:1].isalpha() else _OPENS_BLOCK.sub(r"\1\\\2", markdown)


def escape(text: str) -> str:
    return escape_start(escape_piece(one_line(text)))


def unescape(markdown: str) -> str:
    return _ESCAPED.sub(r"\1", markdown)
