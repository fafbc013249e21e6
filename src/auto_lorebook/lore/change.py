"""A change to a wiki, worked out in full before any file is touched."""

from dataclasses import dataclass
from enum import Flag, auto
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


class Asked(Flag):
    """What a person has asked a change to do to secrecy. The commit stops it doing any more."""

    NOTHING = 0
    TO_HIDE = auto()
    TO_TELL_CHARACTERS = auto()
    TO_SHOW_A_NAME = auto()
    TO_REVEAL = auto()
    TO_FORGET = auto()  # to keep no record of the secrets that go
    TO_SET_SECRECY = TO_HIDE | TO_TELL_CHARACTERS | TO_SHOW_A_NAME | TO_REVEAL
    TO_PUT_BACK = TO_SET_SECRECY | TO_FORGET

    @classmethod
    def to_mark(cls, secret: bool | None) -> "Asked":
        """What setting a mark of secrecy asks for. None leaves the mark alone."""
        return cls.NOTHING if secret is None else cls.TO_HIDE if secret else cls.TO_REVEAL


@dataclass(frozen=True)
class Change:
    label: str
    edits: tuple[Edit, ...] = ()
    # Pages can be made again from the canon, so they are kept out of the history.
    derived: bool = False
    undoes: str | None = None
    asked: Asked = Asked.NOTHING
    notes: tuple[str, ...] = ()  # what it does beyond that, for the person to be told

    def __bool__(self) -> bool:
        return bool(self.edits)
