"""A change to a wiki, worked out in full before any file is touched."""

from dataclasses import dataclass
from typing import NamedTuple


class Edit(NamedTuple):
    """One file's bytes before and after. None means that the file does not exist."""

    path: str  # from the wiki's root, with forward slashes
    before: bytes | None
    after: bytes | None


class Comment(NamedTuple):
    """A YAML comment on its way from one file to another."""

    text: str  # from its "#"
    place: tuple[str, ...]  # the keys and list entries that lead to the value it is beside
    inline: bool  # at the end of that value's line, rather than above it


@dataclass(frozen=True)
class Change:
    label: str
    edits: tuple[Edit, ...] = ()
    # Pages can be made again from the canon, so they are kept out of the history.
    derived: bool = False
    undoes: str | None = None

    def __bool__(self) -> bool:
        return bool(self.edits)
