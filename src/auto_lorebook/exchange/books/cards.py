"""Puts a book into a character card, leaving the rest of the card as it is."""

from pathlib import Path
from typing import Any

from auto_lorebook.exchange.books.containers import repacked, unpack
from auto_lorebook.exchange.books.detect import is_card
from auto_lorebook.exchange.books.slots import at, rows_at
from auto_lorebook.exchange.books.stored_books import read_file
from auto_lorebook.lore.errors import FileError


class CharacterCard:
    def __init__(self, path: Path) -> None:
        self._name, self._data = str(path), read_file(path)
        self._found = unpack(self._data, self._name)
        self._card = self._found.value
        if not is_card(self._card):
            raise FileError(
                self._name, "this is not a character card. Give its JSON, PNG or CHARX."
            )
        if not isinstance(self._card.get("data"), dict):  # V1, which has no place for a book
            # SillyTavern's import breaks off at a V2 card with no tags.
            fields = {"tags": [], "alternate_greetings": [], "extensions": {}} | self._card
            self._card |= {"spec": "chara_card_v2", "spec_version": "2.0", "data": fields}
        self.version = 3 if self._card.get("spec") == "chara_card_v3" else 2
        self.entries = len(rows_at(self._card, "data.character_book.entries"))
        self.has_module = bool(self._found.notes) and self._found.container == "charx"
        # SillyTavern prefers the installed book of this name, and saves it over the card's own.
        self.linked_book = at(self._card, "data.extensions.world")
        if self.linked_book:
            data = self._card["data"]
            data["extensions"] = {k: v for k, v in data["extensions"].items() if k != "world"}

    def with_book(self, document: dict[str, Any]) -> bytes:
        book = document["data"] if at(document, "spec") == "lorebook_v3" else document
        card = self._card | {"data": self._card["data"] | {"character_book": book}}
        return repacked(self._data, self._name, self._found.container, card)


def holds_a_card(path: Path) -> bool:
    try:
        return path.is_file() and bool(CharacterCard(path))
    except FileError:
        return False
