"""Serene Pub: a V3 book whose extensions hold bindings, history, scenes and a graph."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from auto_lorebook.exchange.books.book import FIRST_RULES, Book, Entry, Outgoing, Row, Settings
from auto_lorebook.exchange.books.format import Format, numbered, shell_of
from auto_lorebook.exchange.books.formats.novelai import stable_uuid
from auto_lorebook.exchange.books.formats.serene.reading import META, StoryReader
from auto_lorebook.exchange.books.formats.serene.writing import StoryWriter
from auto_lorebook.exchange.books.slots import Slot, keys, logic_slot, number, put, text, truth
from auto_lorebook.lore.names import REGEX_KEY

_PRIORITIES = {1: 50, 2: 65, 3: 79}
_CONDITION = ("secondary", "selective", "logic")


def _escaped(key: str) -> str:
    return re.escape(key).replace("/", r"\/")


class SerenePub(Format):
    name, label = "serene-pub", "Serene Pub lorebook"
    bookkeeping = ("insertion_order", "use_regex", "extensions.serenepub")
    assumed: ClassVar[Settings] = {"whole_words": False}
    takes_metadata = True
    slots: ClassVar[dict[str, Slot]] = {
        "title": Slot("name comment", text),
        "content": Slot("content", text),
        "keywords": Slot("keys", keys),
        "secondary": Slot("secondary_keys", keys),
        "selective": Slot("selective", truth),
        "logic": logic_slot("extensions.selectiveLogic"),
        "whole_words": Slot("extensions.match_whole_words", truth),
        "case_sensitive": Slot("case_sensitive", truth),
        "pinned": Slot("constant", truth),
        "enabled": Slot("enabled", truth),
        "level": Slot("priority", number),
    }
    blank: ClassVar[Row] = {
        "id": None,
        "keys": [],
        "content": "",
        "enabled": True,
        "insertion_order": None,
        "use_regex": False,
        "extensions": {},
    }

    def __init__(self, *, bindings: bool = True, graph: bool = True) -> None:
        super().__init__()
        self._bindings, self._graph = bindings, graph

    def read(self, shell: Row, rows: Sequence[Row], label: str | None = None) -> Book:
        book = super().read(shell, rows, label)
        StoryReader(book).read()
        return book

    def entry(self, row: Row) -> Entry:
        entry = super().entry(row)
        entry.settings["priority"] = _PRIORITIES[min(max(entry.get("level") or 1, 1), 3)]
        if self.rules == FIRST_RULES:
            read = super().entry({"content": row.get("content")}).settings
            later = (*_CONDITION, "whole_words")
            entry.settings = {k: v for k, v in entry.settings.items() if k not in later}
            entry.settings |= {k: v for k, v in read.items() if k in later}
        if row.get("use_regex") is True:
            flags = "" if entry.get("case_sensitive") else "i"
            entry.settings["keywords"] = [
                key if REGEX_KEY.fullmatch(key) else f"/{key}/{flags}"
                for key in entry.get("keywords")
            ]
        return entry

    def write(self, row: Row, changes: Settings) -> None:
        if (priority := changes.get("priority")) is not None:
            changes["level"] = min(_PRIORITIES, key=lambda n: abs(_PRIORITIES[n] - priority))
        if (said := changes.get("keywords")) is not None:
            row["use_regex"] = any(map(REGEX_KEY.fullmatch, said))
        if not (changes.get("secondary") or row.get("secondary_keys")):
            changes = {name: value for name, value in changes.items() if name not in _CONDITION}
        elif changes.get("secondary") and self.slots["logic"].get(row) is None:
            changes.setdefault("logic", "and_any")  # keys with no mode are not read there
        # It knows patterns by their slashes, and an entry's keys are all patterns or none.
        flags = "" if changes.get("case_sensitive", row.get("case_sensitive")) else "i"
        for name in changes.keys() & {"keywords", "secondary"} if row.get("use_regex") else ():
            changes[name] = [
                key if REGEX_KEY.fullmatch(key) else f"/{_escaped(key)}/{flags}"
                for key in changes[name]
            ]
        super().write(row, changes)

    def document(self, items: Sequence[Outgoing], books: Sequence[Book], name: str) -> Any:
        blank = {"name": name, "description": "", "entries": [], "extensions": {}}
        book = shell_of(books, blank, self.description)
        if not books:
            put(book, META, {"version": 1, "formatVersion": 2, "uuid": stable_uuid(name)})
        story = StoryWriter(book, items, books[0] if books else None, self._bindings, self._graph)
        wanted = filter(story.needs_a_row, items)
        rows = [row for item in wanted for row in story.rows(self.row(item), item)]
        numbered(rows, "id")
        for place, row in enumerate(rows):
            if row.get("insertion_order", 0) is None:
                row["insertion_order"] = place
        story.finish()
        self.losses.update(story.losses)
        self.written = len(rows)
        return book | {"entries": rows}
