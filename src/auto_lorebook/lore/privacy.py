"""The words by which a person's own writing says that a part of it is not for players."""

import re

from auto_lorebook.lore.names import words

_PRIVATE = frozenset("secret secrets spoiler spoilers private hidden gm dm gmonly dmonly".split())
_BESIDE = frozenset("s the for and only eyes note notes info information stuff lore".split())
_SECRET_KIND = re.compile(r"spoiler|secret|hidden|private|\b[gd]m", re.IGNORECASE)


def is_private(label: object) -> bool:
    """Whether a folder, heading or tag says that it is not for players, as "DM's Notes" does."""
    said = set(words(label)) if isinstance(label, str) else set()
    return bool(said & _PRIVATE) and all(w in _PRIVATE | _BESIDE or w.isdecimal() for w in said)


def is_secret_callout(kind: str) -> bool:
    """`kind` is the word in `> [!kind]`."""
    return bool(_SECRET_KIND.search(kind))
