"""NovelAI lorebooks, also inside a scenario, a story or an image."""

import uuid
from collections.abc import Sequence
from typing import Any, ClassVar

from auto_lorebook.exchange.books.book import Book, Outgoing, Row, filed_under
from auto_lorebook.exchange.books.format import Format, shell_of
from auto_lorebook.exchange.books.slots import Slot, keys, number, rows_at, text, truth


def stable_uuid(*parts: str) -> str:
    """The same on every export, so that a program can tell an update from a new entry."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, "/".join(("auto-lorebook", *parts))))


class NovelAI(Format):
    name, label = "novelai", "NovelAI lorebook"
    bookkeeping = ("lastUpdatedAt",)
    usual_order = 400
    slots: ClassVar[dict[str, Slot]] = {
        "title": Slot("displayName", text),
        "content": Slot("text", text),
        "keywords": Slot("keys", keys),
        "pinned": Slot("forceActivation", truth),
        "enabled": Slot("enabled", truth),
        "order": Slot("contextConfig.budgetPriority", number),
    }
    blank: ClassVar[Row] = {
        "text": "",
        "contextConfig": {
            "prefix": "",
            "suffix": "\n",
            "tokenBudget": 2048,
            "reservedTokens": 0,
            "budgetPriority": 400,
            "trimDirection": "trimBottom",
            "insertionType": "newline",
            "maximumTrimType": "sentence",
            "insertionPosition": -1,
        },
        "lastUpdatedAt": 0,
        "displayName": "",
        "id": None,
        "keys": [],
        "searchRange": 1000,
        "enabled": True,
        "forceActivation": False,
        "keyRelative": False,
        "nonStoryActivatable": False,
        "category": "",
        "loreBiasGroups": [],
    }

    def read(self, shell: Row, rows: Sequence[Row], label: str | None = None) -> Book:
        book = super().read(shell, rows, label)
        groups = {str(group.get("id")): group for group in rows_at(shell, "categories")}
        for entry, row in zip(book.entries, rows, strict=True):
            if group := groups.get(str(row.get("category"))):
                entry.head |= filed_under(group.get("name"))
                if group.get("enabled") is False:
                    entry.settings["enabled"] = False
        return book

    def strays(self, row: Row) -> Any:
        idle = not any(group.get("phrases") for group in rows_at(row, "loreBiasGroups"))
        return super().strays(row | {"loreBiasGroups": []} if idle else row)

    def document(self, items: Sequence[Outgoing], books: Sequence[Book], name: str) -> Any:
        groups = {str(g.get("id")): g for book in books for g in rows_at(book.shell, "categories")}
        rows, taken = [], set[str]()
        for item in items:
            row = self.row(item)
            is_off = groups.get(str(row.get("category")), {}).get("enabled") is False
            was = item.entry.head.get("category") if item.entry else None
            has_moved = was not in (None, item.entity.category)
            if not self.is_own(item) or has_moved or (is_off and item.changed.get("enabled")):
                row["category"] = key = stable_uuid(item.entity.category)
                title = item.entity.category.capitalize()
                groups.setdefault(key, {"name": title, "id": key, "enabled": True})
            if "id" in row and (row["id"] is None or str(row["id"]) in taken):
                row["id"] = stable_uuid(name, item.entity.id, *filter(None, [item.fact_id]))
            taken.add(str(row.get("id")))
            rows.append(row)
        blank = {"lorebookVersion": 4, "entries": [], "settings": {"orderByKeyLocations": False}}
        book = {"lorebookVersion": 4} | shell_of(books, blank) | {"entries": rows}
        return book | ({"categories": list(groups.values())} if groups or not books else {})
