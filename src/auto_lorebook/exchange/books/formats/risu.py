"""RisuAI lorebooks. Folder rows are no lore, and nothing can be disabled."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from auto_lorebook.exchange.books.book import Book, Entry, Outgoing, Row, Settings, filed_under
from auto_lorebook.exchange.books.decorators import condition, condition_lines
from auto_lorebook.exchange.books.format import Format
from auto_lorebook.exchange.books.slots import Slot, keys, number, rows_at, text, truth
from auto_lorebook.lore.names import REGEX_KEY


def _is_folder(row: Row) -> bool:
    return row.get("mode") == "folder" or str(row.get("key")).startswith("\uf000folder:")


class Risu(Format):
    name, label = "risu", "RisuAI lorebook"
    bookkeeping = ("bookVersion", "loreCache", "useRegex", "mode")
    assumed: ClassVar[Settings] = {"whole_words": False, "decorators": []}
    slots: ClassVar[dict[str, Slot]] = {
        "title": Slot("comment", text),
        "content": Slot("content", text),
        "keywords": Slot("key", keys, ", ".join),
        "secondary": Slot("secondkey", keys, ", ".join),
        "selective": Slot("selective", truth),
        "case_sensitive": Slot("extentions.risu_case_sensitive", truth),  # so spelt
        "pinned": Slot("alwaysActive", truth),
        "order": Slot("insertorder", number),
        "probability": Slot("activationPercent"),
    }
    blank: ClassVar[Row] = {
        "key": "",
        "secondkey": "",
        "comment": "",
        "content": "",
        "insertorder": 100,
        "mode": "normal",
        "alwaysActive": False,
        "selective": False,
        "useRegex": False,
    }

    def read(self, shell: Row, rows: Sequence[Row], label: str | None = None) -> Book:
        folders = {str(row.get("key")): row.get("comment") for row in rows if _is_folder(row)}
        book = super().read(shell, [row for row in rows if not _is_folder(row)], label)
        for entry in book.entries:
            if folder := folders.get(str((entry.row or {}).get("folder"))):
                entry.head |= filed_under(folder)
        return book

    def entry(self, row: Row) -> Entry:
        entry = super().entry(row)
        if row.get("mode") == "constant":
            entry.settings["pinned"] = True
        return entry

    def decorators(self, item: Outgoing, changes: Settings) -> list[str]:
        """Its field of secondary keys can only ask for any of them. A line can say the rest."""
        lines, now = super().decorators(item, changes), item.entity.activation
        if now.secondary and now.logic != "and_any" and "secondary" in changes:
            changes["secondary"], said = [], condition(lines)
            if said.get("logic") != now.logic or not {*now.secondary} <= {*said["secondary"]}:
                lines = [*condition_lines(now.secondary, now.logic), *lines]
        return lines

    def write(self, row: Row, changes: Settings) -> None:
        super().write(row, changes)
        if "secondary" in changes:
            row["selective"] = bool(changes["secondary"] and changes.get("selective"))
        if said := changes.get("keywords"):
            row["useRegex"] = all(map(REGEX_KEY.fullmatch, said))
        if changes.get("pinned") is False and row.get("mode") == "constant":
            row["mode"] = "normal"

    def unsupported(self, settings: Settings) -> Iterator[str]:
        yield from super().unsupported(settings | {"whole_words": False, "logic": "and_any"})
        said = [*settings["keywords"], *settings["secondary"]]
        if any("," in key for key in said):
            yield "keys with a comma, at which RisuAI will split them"
        if len({bool(REGEX_KEY.fullmatch(key)) for key in settings["keywords"]}) > 1:
            yield "regular expressions among plain keys"

    def document(self, items: Sequence[Outgoing], books: Sequence[Book], name: str) -> Any:
        live = [item for item in items if item.settings["enabled"]]
        if left_out := len(items) - len(live):
            self.losses["disabled entries, left out since RisuAI would switch them on"] = left_out
        own = {id(item.entry.row): item for item in live if item.entry and self.is_own(item)}
        rows = [
            row if _is_folder(row) else self.row(own[id(row)])
            for book in books
            for row in rows_at(book.shell, "data")
            if _is_folder(row) or id(row) in own
        ]
        fresh = [item for item in live if not self.is_own(item)]
        # Its full words end only at a space, so we ask for none: "Oda," would no longer match.
        asked = [i for i in fresh if "@@match_full_word" not in i.settings.get("decorators", ())]
        if whole := sum(item.settings["whole_words"] for item in asked):
            self.losses["matching whole words only"] = whole
        rows += map(self.row, fresh)
        return {"type": "risu", "ver": 1} | (books[0].shell if books else {}) | {"data": rows}
