"""Decides which entity each note is: one that the wiki knows, or a new one."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from auto_lorebook.exchange.vaults.ledger import Placed
from auto_lorebook.exchange.vaults.note import Note
from auto_lorebook.lore.entity import entity_path
from auto_lorebook.lore.names import name_key, slugify
from auto_lorebook.wiki.wiki import Wiki


class Place(NamedTuple):
    id: str
    name: str
    is_joined: bool = False  # the entity is not this note's own

    @property
    def category(self) -> str:
        return self.id.partition("/")[0]


def paired(old: Mapping[str, Placed], notes: Sequence[Note]) -> dict[str, str]:
    """Each note's earlier path. One that was moved or renamed is known by its text or title."""
    pairs = {note.key: note.key for note in notes if note.key in old}
    for field in ("digest", "title"):
        taken = set(pairs.values())
        waiting = {getattr(was, field): key for key, was in old.items() if key not in taken}
        for note in notes:
            mark = note.name if field == "title" else note.text and note.digest
            if note.key not in pairs and mark in waiting:
                pairs[note.key] = waiting.pop(mark)
    return pairs


class Placer:
    """`apart` are entities that no note may join, and `category` is for notes that give none."""

    def __init__(self, wiki: Wiki, category: str | None, apart: Collection[str] = ()) -> None:
        self._wiki, self._index, self._category, self._apart = wiki, wiki.index, category, apart
        self.places: dict[str, Place] = {}  # by note
        self._made: dict[str, Place] = {}  # those that are a note's own, by the key of their name
        self._claimed: set[str] = set()

    def keep(self, note: Note, was: Placed, entity_id: str) -> None:
        """A new title renames a note's own entity, unless a person has named that since."""
        name = self._index.name_of(entity_id) or note.name
        is_free = set(self._index.named(note.name)) <= {entity_id}
        if not was.is_joined and name == was.title and is_free:
            name = note.name
        self._give(note, Place(entity_id, name, was.is_joined))

    def place(self, notes: Sequence[Note], hidden: Collection[str]) -> None:
        """Of two notes with one name, the one that fits best has it."""

        def claim(note: Note) -> tuple[object, ...]:
            fits = any(e.startswith(f"{note.category}/") for e in self._known(note))
            is_aside = note.is_marked_secret or note.is_prep
            return (
                not fits,
                note.key in hidden,
                is_aside,
                not note.text,
                note.is_index,
                len(note.folders),
            )

        for note in sorted(notes, key=claim):
            self._give(note, self._joined(note, note.key in hidden) or self._new(note))

    def _give(self, note: Note, place: Place) -> None:
        self.places[note.key] = place
        self._claimed.add(place.id)
        if not place.is_joined:
            self._made[name_key(place.name)] = place

    def _known(self, note: Note) -> list[str]:
        """By its name; or by an alias that is the very name of an entity."""
        index = self._index
        self._wiki.refuse_if_broken(note.name)
        found = index.named(note.name) or [
            entity_id
            for alias in note.aliases
            for entity_id in index.named(alias)
            if name_key(index.name_of(entity_id) or "") == name_key(alias)
            and entity_id.startswith(f"{note.category}/" if note.category else "")
        ]
        return [entity_id for entity_id in found if entity_id not in self._apart]

    def _joined(self, note: Note, is_hidden: bool) -> Place | None:
        def fits(entity_id: str) -> bool:
            return note.category in (None, entity_id.partition("/")[0])

        # `Secrets/Kiri` is about the Kiri of `People/Kiri`, but two towns each have their Guard.
        if namesake := self._made.get(name_key(note.name)):
            is_aside = (is_hidden and (note.is_marked_secret or note.is_prep)) or not note.text
            return namesake._replace(is_joined=True) if is_aside and fits(namesake.id) else None
        known = self._known(note)
        options = [*filter(fits, known), *(e for e in known if e not in self._claimed)]
        return Place(options[0], self._index.name_of(options[0]) or "", True) if options else None

    def _new(self, note: Note) -> Place:
        category = note.category or self._category or "concepts"
        folders = (f for f in note.folders if name_key(f) != name_key(note.name))
        # A folder's name may itself be a secret.
        labels = [] if note.is_marked_secret else list(folders)[:1]
        names = [note.name, *(f"{note.name} ({label})" for label in labels)]
        numbered = (f"{note.name} ({number})" for number in count(2))
        name = next(filter(self.is_free, names), None) or next(filter(self.is_free, numbered))
        entity_id = stem = f"{category}/{slugify(name)}"
        numbers = count(2)
        while entity_id in self._claimed or self._wiki.folder.exists(entity_path(entity_id)):
            entity_id = f"{stem}-{next(numbers)}"
        return Place(entity_id, name)

    def is_free(self, name: str) -> bool:
        return not self.owners(name)

    def owners(self, name: str) -> list[str]:
        """The entities that will answer to a name, apart from aliases that are yet to come."""
        made = self._made.get(name_key(name))
        return list(dict.fromkeys([*([made.id] if made else []), *self._index.named(name)]))
