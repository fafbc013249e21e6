"""Serene Pub: a V3 book whose extensions hold bindings, history, scenes and a graph."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from auto_lorebook.exchange.books.book import Book, Entry, Outgoing, Row, Settings
from auto_lorebook.exchange.books.format import Format, numbered, shell_of
from auto_lorebook.exchange.books.formats.novelai import stable_uuid
from auto_lorebook.exchange.books.formats.serene.reading import META, StoryReader
from auto_lorebook.exchange.books.formats.serene.writing import StoryWriter
from auto_lorebook.exchange.books.slots import Slot, keys, number, put, text, truth
from auto_lorebook.lore.names import REGEX_KEY

_PRIORITIES = {1: 50, 2: 65, 3: 79}


class SerenePub(Format):
    name, label = "serene-pub", "Serene Pub lorebook"
    bookkeeping = ("insertion_order", "use_regex", "extensions.serenepub")
    assumed: ClassVar[Settings] = {"whole_words": False}
    takes_metadata = True
    slots: ClassVar[dict[str, Slot]] = {
        "title": Slot("name comment", text),
        "content": Slot("content", text),
        "keywords": Slot("keys", keys),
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
            found = list(map(REGEX_KEY.fullmatch, said))
            row["use_regex"] = any(found)
            patterns = [f[1] if f else re.escape(k) for f, k in zip(found, said, strict=True)]
            changes["keywords"] = patterns if any(found) else said
        super().write(row, changes)

    def unsupported(self, settings: Settings) -> Iterator[str]:
        yield from super().unsupported(settings | {"whole_words": False})
        if any("," in key for key in settings["keywords"]):
            yield "keys with a comma, at which Serene Pub will split them"

    def document(self, items: Sequence[Outgoing], books: Sequence[Book], name: str) -> Any:
        book = shell_of(books, {"name": name, "description": "", "entries": [], "extensions": {}})
        if not books:
            put(book, META, {"version": 1, "uuid": stable_uuid(name)})
        story = StoryWriter(book, items, books[0] if books else None, self._bindings, self._graph)
        rows = [story.marked(self.row(item), item) for item in items if story.needs_a_row(item)]
        numbered(rows, "id")
        for place, row in enumerate(rows):
            if row.get("insertion_order", 0) is None:
                row["insertion_order"] = place
        story.finish()
        return book | {"entries": rows}
