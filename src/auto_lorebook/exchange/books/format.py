"""What all formats share: a table of slots that reads, patches or writes an entry's row."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, ClassVar

from auto_lorebook.exchange.books.book import (
    FIRST_RULES,
    RULES,
    USUAL,
    Book,
    Entry,
    Outgoing,
    Row,
    Settings,
    category_named,
    give_keys,
)
from auto_lorebook.exchange.books.decorators import DECORATED, decorated, still_true
from auto_lorebook.exchange.books.own_text import heading_of
from auto_lorebook.exchange.books.slots import Slot, at, keys, put, text
from auto_lorebook.lore.entity import DEFAULT_PRIORITY, TIERS
from auto_lorebook.lore.privacy import hides_record, holds_a_mark, is_private_aside
from auto_lorebook.lore.view import is_secret_entity
from auto_lorebook.lore.wording import counted

# Where our own exports note what a format has no field for.
OURS = "extensions.auto_lorebook"

_WORDED = {
    "secondary": "secondary keys",
    "logic": "secondary keys that must all be there, or that rule an entry out",
    "case_sensitive": "case-sensitive keys",
    "whole_words": "keys that match inside words",
    "pinned": "being always on",
    "rank": "priority",
    "level": "priority",
    "placement": "where it is placed in the prompt",
}


class Format:
    name: ClassVar[str]
    label: ClassVar[str]
    slots: ClassVar[Mapping[str, Slot]]
    blank: ClassVar[Row]  # a new row, with every setting at the program's default
    ids: ClassVar[tuple[str, ...]] = ("id",)
    assumed: ClassVar[Settings] = {}  # what holds where a row does not say
    bookkeeping: ClassVar[tuple[str, ...]] = ()  # fields that no other program would miss
    usual_order: ClassVar[int] = 100
    usual_rank: ClassVar[int] = 0
    takes_metadata: ClassVar[bool] = False

    def __init__(self) -> None:
        self.losses: Counter[str] = Counter()  # what was not carried, and for how many entries
        self.written = 0
        self.description: str | None = None  # for a book that has none of its own
        self.rules = RULES  # for reading

    def read(self, shell: Row, rows: Sequence[Row], label: str | None = None) -> Book:
        """Raises ValueError, naming the entry, at a value that cannot mean anything."""
        entries = []
        for place, row in enumerate(rows, 1):
            try:
                entries.append(self.entry(row))
            except ValueError as fault:
                raise ValueError(f"entry {place}: {fault}") from None
        give_keys(entries)
        name = shell.get("name")
        book = Book(self.name, label or self.label, entries, shell=shell, rules=self.rules)
        book.name = text(name) if isinstance(name, str) else ""
        new = (e for e in entries if not at(e.row or {}, OURS))
        if hidden := sum(e.head["secret"] or holds_a_mark(e.get("content")) for e in new):
            book.notes.append(f"Kept from players, as marked private: {counted(hidden, 'entry')}.")
        if empty := sum(not entry.get("content") for entry in entries):
            book.notes.append(f"No text in {counted(empty, 'entry')}.")
        if mute := sum(not (e.get("keywords") or e.get("pinned")) for e in entries):
            book.notes.append(f"No keys in {counted(mute, 'entry')}: each answers to its name.")
        return book

    def entry(self, row: Row) -> Entry:
        found = ((name, slot.get(row)) for name, slot in self.slots.items())
        settings = self.assumed | {name: value for name, value in found if value is not None}
        settings |= decorated(settings, by_first_rules=self.rules == FIRST_RULES)
        if (rank := settings.get("rank")) is not None:
            settings["priority"] = _priority(rank - self.usual_rank)
        elif (order := settings.get("order")) is not None:
            settings["priority"] = _priority(order - self.usual_order)
        labels = (at(row, path) for path in (f"{OURS}.category", "category", "type"))
        head: dict[str, Any] = {"category": next(filter(None, map(category_named, labels)), None)}
        head["aliases"] = keys(at(row, f"{OURS}.aliases") or [])
        head["secret"] = _is_secret(row, settings.get("title", ""))
        own_id = next((row[key] for key in self.ids if row.get(key) is not None), "")
        entry = Entry(settings, row, text(str(own_id))[:80], head)
        heading = heading_of(entry.get("title"), entry.get("content"))
        if heading and self.rules != FIRST_RULES:
            entry.is_ours = True
            head |= {key: value for key, value in heading.fields.items() if not head.get(key)}
        return entry

    def is_own(self, item: Outgoing) -> bool:
        return bool(item.book and item.book.format == self.name and item.entry and item.entry.row)

    def row(self, item: Outgoing) -> Row:
        """The row that was imported, with only what has changed since; or else a new one."""
        if self.is_own(item) and item.entry and item.entry.row:
            row, changes = deepcopy(item.entry.row), dict(item.changed)
            self.losses.update(self.unsupported({**USUAL, **changes}))
        else:
            row, changes = deepcopy(self.blank), dict(item.settings)
            self.losses.update(self.unsupported(changes))
            if self.takes_metadata:
                aliases = [alias.name for alias in item.entity.aliases if not alias.secret]
                ours = {"category": item.entity.category, "aliases": aliases}
                put(row, OURS, {key: value for key, value in ours.items() if value})
        self._mark_secrecy(row, item)
        self.written += 1
        self._derive(item, changes)
        self.write(row, changes)
        return row

    def _mark_secrecy(self, row: Row, item: Outgoing) -> None:
        """No other program has secrets. The mark is for when the book comes back here."""
        was = item.imported if self.is_own(item) else None
        secret = is_secret_entity(item.entity)
        if secret == (was is not None and is_secret_entity(was)):
            return
        if self.takes_metadata:
            put(row, f"{OURS}.secret", secret)
        elif secret:
            self.losses["that an entity is secret"] += 1

    def _derive(self, item: Outgoing, changes: Settings) -> None:
        """Adds the settings that follow from those in `changes`."""
        shift = 2 * (item.settings["priority"] - DEFAULT_PRIORITY)
        is_new = "priority" in item.changed
        if "rank" in self.slots and is_new and (shift or item.entry):
            changes["rank"] = self.usual_rank + shift
        no_order = "order" in changes and changes["order"] is None
        if no_order or (is_new and "rank" not in self.slots and "order" not in item.changed):
            changes["order"] = self.usual_order + shift
        if item.changed.get("secondary"):
            changes["selective"] = True
        if "decorators" in self.assumed and changes.keys() & {"content", *DECORATED}:
            lines = self.decorators(item, changes)
            if lines != item.settings.get("decorators", []) or "content" in changes:
                changes["content"] = "\n".join([*lines, item.settings["content"]])
        would_invert = "logic" not in self.slots and item.settings["logic"].startswith("not")
        if would_invert and changes.get("secondary"):
            changes["secondary"] = []

    def decorators(self, item: Outgoing, changes: Settings) -> list[str]:
        """The lines that are to open its text. A condition that leaves them goes to `changes`."""
        now, was = item.entity.activation, item.imported.activation if item.imported else None
        if item.changed.keys() & {"secondary", "logic"} and now.secondary:
            changes |= {"secondary": now.secondary, "logic": now.logic, "selective": True}
        return still_true(item.settings.get("decorators") or [], now, was)

    def write(self, row: Row, changes: Settings) -> None:
        for name, value in changes.items():
            if name in self.slots:
                self.slots[name].set(row, value)

    def unsupported(self, settings: Settings) -> Iterator[str]:
        for name, value in settings.items():
            idle = name in ("logic", "selective") and not settings["secondary"]
            spoken_for = name in self.slots or name in ("title", "priority", "order", "selective")
            kept = self.assumed.get(name, USUAL.get(name)) == value
            kept |= name == "decorators" and name in self.assumed
            if not (idle or spoken_for or kept or is_default(name, value)):
                yield _WORDED.get(name, name.replace("_", " "))

    def strays(self, row: Row) -> Iterator[str]:
        """The fields of one of its rows that say something, and that no slot holds."""
        known = {path for slot in self.slots.values() for path in slot.paths}
        known |= {*self.ids, *self.bookkeeping, OURS}

        def walk(fields: Row, above: str) -> Iterator[str]:
            for key, value in fields.items():
                path = f"{above}{key}"
                if path in known or value == at(self.blank, path):
                    continue
                if isinstance(value, dict) and not above:
                    yield from walk(value, f"{key}.")
                elif value or at(self.blank, path):
                    yield path

        return walk(row, "")

    def document(self, items: Sequence[Outgoing], books: Sequence[Book], name: str) -> Any:
        """`books` are those of this format that the items came from."""
        raise NotImplementedError


# Carried settings at the values that a program gives them unasked.
_DEFAULTS = {"depth": 4, "probability": 100, "useProbability": True, "groupWeight": 100}


def is_default(name: str, value: Any) -> bool:
    if name in USUAL:
        return False
    return not value or value == _DEFAULTS.get(name) or (name, value) == ("level", 1)


def _priority(above_usual: int) -> int:
    """In the same order, but short of the priority that pins an entry, as theirs never does."""
    room = TIERS["core"] - 1 - DEFAULT_PRIORITY
    return DEFAULT_PRIORITY + round(room * above_usual / (abs(above_usual) + 50))


def numbered(rows: Sequence[Row], key: str, twin: str | None = None) -> None:
    """Gives a free number to each row whose `key` is None, or repeats an earlier row's."""
    taken: set[str] = set()
    free = 1 + max((row[key] for row in rows if type(row.get(key)) is int), default=-1)
    for row in (row for row in rows if key in row):
        if row[key] is None or str(row[key]) in taken:
            row[key], free = free, free + 1
            if twin and twin in row:
                row[twin] = row[key]
        taken.add(str(row[key]))


def shell_of(books: Sequence[Book], blank: Row, description: str | None = None) -> Row:
    """An imported book keeps its own name and description."""
    if books:
        return deepcopy({**books[0].shell, "entries": None})
    return blank | ({"description": description} if description else {})


def _is_secret(row: Row, title: str) -> bool:
    """Our own mark decides, where the entry has been here before."""
    if at(row, OURS):
        return at(row, f"{OURS}.secret") is True
    return is_private_aside(title) or any(hides_record(key, value) for key, value in row.items())
