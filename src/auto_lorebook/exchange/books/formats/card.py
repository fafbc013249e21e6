"""The book of a Character Card V2 or V3, alone or in its card, and its camelCase dialect."""

from collections.abc import Sequence
from typing import Any, ClassVar

from auto_lorebook.exchange.books.book import Book, Outgoing, Row, Settings
from auto_lorebook.exchange.books.decorators import OFF
from auto_lorebook.exchange.books.format import Format, numbered, shell_of
from auto_lorebook.exchange.books.formats.sillytavern import CARRIED, placement
from auto_lorebook.exchange.books.slots import Slot, keys, logic_slot, number, text, truth
from auto_lorebook.lore.names import REGEX_KEY

DIALECT = "character book, camelCase"


class CardBook(Format):
    """`use_regex` is not read: SillyTavern sets it on every entry. A pattern has its slashes."""

    name, label = "card-book", "character book"
    ids = ("id", "uid")
    bookkeeping = ("use_regex", "worldInfoId", "extensions.display_index", "extensions.addMemo")
    assumed: ClassVar[Settings] = {"decorators": []}
    usual_rank, takes_metadata = 10, True
    slots: ClassVar[dict[str, Slot]] = {
        "title": Slot("name comment ~title", text),
        "content": Slot("content", text),
        "keywords": Slot("keys ~key", keys),
        "secondary": Slot("secondary_keys ~secondaryKeys", keys),
        "selective": Slot("selective", truth),
        "logic": logic_slot("extensions.selectiveLogic ~selectiveLogic"),
        "case_sensitive": Slot("extensions.case_sensitive case_sensitive ~caseSensitive", truth),
        "whole_words": Slot("extensions.match_whole_words ~matchWholeWords", truth),
        "pinned": Slot("constant", truth),
        "enabled": Slot("enabled ~!disable ~!disabled", truth),
        "order": Slot("insertion_order ~insertionOrder ~order", number),
        "rank": Slot("priority", number),
        "placement": Slot("extensions.position ~position", placement),
        **{name: Slot(f"extensions.{own} ~{name}") for name, own in CARRIED.items()},
    }
    blank: ClassVar[Row] = {
        "id": None,
        "keys": [],
        "secondary_keys": [],
        "name": "",
        "comment": "",
        "content": "",
        "enabled": True,
        "constant": False,
        "selective": False,
        "insertion_order": 100,
        "position": "before_char",
        "extensions": {},
    }

    def __init__(self, version: int = 2) -> None:
        super().__init__()
        self.version = version

    def write(self, row: Row, changes: Settings) -> None:
        super().write(row, changes)
        if "placement" in changes:
            row["position"] = "after_char" if changes["placement"] else "before_char"

    def decorators(self, item: Outgoing, changes: Settings) -> list[str]:
        """RisuAI does not read `enabled`. Only V3 has a line that it obeys."""
        lines = super().decorators(item, changes)
        needs_one = self.version == 3 and changes.get("enabled") is False and OFF not in lines
        return [*(line for line in lines if line != "@@activate"), OFF] if needs_one else lines

    def row(self, item: Outgoing) -> Row:
        row = super().row(item)
        if not item.settings["enabled"] and OFF not in str(row.get("content")):
            self.losses["being disabled, in RisuAI only, which would switch it on"] += 1
        if item.book and item.book.label == DIALECT:  # which other programs would misread
            for name in ("order", "secondary", "enabled"):
                if item.settings[name] is not None:
                    row.setdefault(self.slots[name].paths[0], item.settings[name])
            row.setdefault("extensions", {})
        if self.version == 3 and not (self.is_own(item) and item.book and is_v3(item.book)):
            said = item.settings["keywords"]
            row.setdefault("use_regex", bool(said) and all(map(REGEX_KEY.fullmatch, said)))
        return row

    def document(self, items: Sequence[Outgoing], books: Sequence[Book], name: str) -> Any:
        rows = list(map(self.row, items))
        numbered(rows, "id")
        book = shell_of(books, {"name": name, "extensions": {}}, self.description) | {
            "entries": rows
        }
        return {"spec": "lorebook_v3", "data": book} if self.version == 3 else book


def is_v3(book: Book) -> bool:
    return "V3" in book.label
