"""A lorebook as it was read: each entry in our words, beside the row that it came from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from auto_lorebook.lore.entity import CATEGORIES, Entity, Fact, FactActivation
from auto_lorebook.lore.names import digest, words
from auto_lorebook.lore.privacy import is_private
from auto_lorebook.lore.record import one_line

Row = dict[str, Any]
# By names of our own: those in USUAL, and settings that are only carried between formats.
Settings = dict[str, Any]

# A stored book is read again to tell what a person has changed, so it keeps the rules that it came
# in by. A change to what an entry becomes needs a new number.
FIRST_RULES, RULES = 1, 2

USUAL: Mapping[str, Any] = {
    "title": "",
    "content": "",
    "keywords": [],
    "secondary": [],
    "logic": "and_any",
    "case_sensitive": False,
    "whole_words": True,
    "pinned": False,
    "enabled": True,
    "order": None,
    "priority": 50,
}

_KINDS = {
    "characters": "character npc person people persona pc player cast deity deities god",
    "locations": "location place region city cities town settlement geography landmark",
    "factions": "faction organization organisation group guild",
    "events": "event history timeline",
    "items": "item object artifact artefact weapon equipment",
    "concepts": "concept",
    "threads": "thread",
}


@dataclass
class Entry:
    """Wherever it points at another entry, it does so by key."""

    settings: Settings
    row: Row | None = None  # None for a note, or for a character known only from a graph
    key: str = ""  # tells it from the others in its book
    head: dict[str, Any] = field(default_factory=dict)  # fields of an entity, such as its category
    about: list[str] = field(default_factory=list)  # who else its content concerns
    facts: list[Fact] = field(default_factory=list)  # besides its content
    parts: dict[str, Row] = field(default_factory=dict)  # rows elsewhere in the book, by our ids
    is_ours: bool = False  # some wiki exported it, so its text is a heading and a line a fact
    is_private: bool = False  # all its text is secret
    is_known: bool = False  # players may know of it, though all its text be secret
    knowers: dict[str, list[str]] = field(default_factory=dict)  # of a secret line; "" for any
    character: str = ""  # whose card it came in
    # Parts of its text, less any mark of secrecy, that had an entry of their own.
    alone: dict[str, FactActivation] = field(default_factory=dict)

    def get(self, name: str) -> Any:
        return self.settings.get(name, USUAL.get(name))


@dataclass
class Book:
    format: str  # the export format that keeps all its fields
    label: str  # what to call its format
    entries: list[Entry]
    name: str = ""
    shell: Row = field(default_factory=dict)  # the whole book, as JSON
    notes: list[str] = field(default_factory=list)
    rules: int = RULES

    @property
    def size(self) -> int:
        """As its own program would count: without the characters that only a graph has."""
        return sum(entry.row is not None for entry in self.entries) or len(self.entries)


@dataclass
class Outgoing:
    """An entity on its way into a book."""

    entity: Entity
    settings: Settings  # all of them, as they now stand
    changed: Settings  # those that differ from what was imported
    entry: Entry | None = None  # what was imported, if the view may have it
    book: Book | None = None
    imported: Entity | None = None  # the entity as the entry alone would make it
    fact_id: str | None = None  # where the entry is for this one fact of the entity's


def category_named(label: object) -> str | None:
    """The category that a folder's or a type's name stands for, such as "02 NPCs"."""
    said = {word.removesuffix("s") for word in words(label)} if isinstance(label, str) else set()
    found = [c for c in CATEGORIES if said & {k.removesuffix("s") for k in _KINDS[c].split()}]
    return found[0] if len(found) == 1 else None


def filed_under(label: object) -> dict[str, Any]:
    """What the name of an entry's folder says of its entity."""
    category = category_named(label)
    tags = [one_line(label)] if isinstance(label, str) and label.strip() and not category else []
    return {"category": category, "tags": tags, "secret": is_private(label)}


def give_keys(entries: Sequence[Entry]) -> None:
    """An entry with no id, or with another's, is known by its words."""
    ids, seen = Counter(entry.key for entry in entries), Counter[str]()
    for entry in entries:
        if not entry.key or ids[entry.key] > 1:
            said = entry.get("title") or repr(entry.get("keywords") or entry.get("content"))
            seen[key := digest(said.encode(errors="replace"), length=8)] += 1
            entry.key = key if seen[key] == 1 else f"{key}-{seen[key]}"
