"""`{{char}}` and `{{user}}` in a key, which stand for the two sides of a chat."""

import re

from auto_lorebook.lore.names import REGEX_KEY

CHARACTER = re.compile(r"\{\{char\}\}|(?<![?P])(?<!\\k)<(?:bot|char)>", re.IGNORECASE)
USER = re.compile(r"\{\{user\}\}|(?<![?P])(?<!\\k)<user>", re.IGNORECASE)
_SPECIAL = re.compile(r"[\\^$.*+?()[\]{}|/]")


def filled(key: str, macro: re.Pattern[str], name: str) -> str:
    """With no name, the key stays as it is."""
    if not name or not macro.search(key):
        return key
    written = _SPECIAL.sub(r"\\\g<0>", name) if REGEX_KEY.fullmatch(key) else name
    return macro.sub(lambda _: written, key)
