"""Which of a vault's notes the players may see."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field

from auto_lorebook.exchange.vaults.note import Note
from auto_lorebook.lore.errors import LoreError, did_you_mean
from auto_lorebook.lore.record import Record

ALL, NONE = "all", "none"
BUT_PREP = "all but prep"  # a person's "yes"
UNASKED = "unasked"  # the same, with more caution


class Audience(Record):
    usual: str = UNASKED
    places: dict[str, bool] = Field(default_factory=dict)  # exceptions, by folder or note

    def shows(self, note: Note) -> bool:
        """A note's own mark of secrecy always holds. Otherwise the nearest exception does."""
        if note.is_marked_secret:
            return False
        if (place := self._place(note)) is None:
            return self.usual == ALL or (self.usual != NONE and not note.is_prep)
        return self.places[place] and (place == note.key or not note.is_prep)

    def is_unasked(self, note: Note) -> bool:
        return self.usual == UNASKED and self._place(note) is None

    def _place(self, note: Note) -> str | None:
        return next((place for place in _places(note) if place in self.places), None)

    def then(self, later: Self | None) -> Self:
        """A later choice by folder adds to this one, and any other replaces it."""
        if later is None or later.usual != UNASKED:
            return later or self
        below = tuple(f"{place}/" for place in later.places)
        kept = {
            place: is_shown
            for place, is_shown in self.places.items()
            if not place.startswith(below)
        }
        return self.model_copy(update={"places": kept | later.places})


def _places(note: Note) -> list[str]:
    """The note, and then each folder that it is in, nearest first."""
    parts = note.key.split("/")
    return ["/".join(parts[:length]) for length in range(len(parts), 0, -1)]


def chosen(
    notes: Sequence[Note], usual: str | None, show: Sequence[str], hide: Sequence[str]
) -> Audience | None:
    """From a command's flags. A misspelt folder is refused, or its notes would not be hidden."""
    if not (usual or show or hide):
        return None
    known = {place for note in notes for place in _places(note)}
    places: dict[str, bool] = {}
    for typed, is_shown in (*((s, True) for s in show), *((h, False) for h in hide)):
        wanted = typed.replace("\\", "/").removeprefix("./").strip("/").removesuffix(".md")
        found = [p for p in known if p.casefold() == wanted.casefold()]
        found = found or [p for p in known if p.casefold().endswith(f"/{wanted.casefold()}")]
        if not found:
            hint = did_you_mean(wanted, sorted(known)) or " Give its path within the vault."
            raise LoreError(f'The vault has no folder or note "{typed}".{hint}')
        places |= dict.fromkeys(sorted(found), is_shown)
    return Audience(usual=usual or UNASKED, places=places)
