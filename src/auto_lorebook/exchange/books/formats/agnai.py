"""Agnai memory books. Their keys take wildcards, which become patterns here."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from auto_lorebook.exchange.books.book import Book, Outgoing, Row, Settings
from auto_lorebook.exchange.books.format import Format, shell_of
from auto_lorebook.exchange.books.slots import Slot, keys, number, text, truth
from auto_lorebook.lore.names import REGEX_KEY

_WILDCARDS = {"*": r"\w*", "?": r"\w"}
_PATTERN = re.compile(r"/\\b((?:\\w\*?|\\\W|[^\\.^$*+?{}\[\]|()])+)\\b/i")


def _as_pattern(key: str) -> str:
    if _WILDCARDS.keys().isdisjoint(key):
        return key
    return rf"/\b{''.join(_WILDCARDS.get(letter) or re.escape(letter) for letter in key)}\b/i"


def _as_wildcards(key: str) -> str:
    if not (found := _PATTERN.fullmatch(key)):
        return key
    signs = {pattern: sign for sign, pattern in _WILDCARDS.items()}
    return re.sub(r"\\w\*?|\\(.)", lambda part: part[1] or signs[part[0]], found[1])


class Agnai(Format):
    name, label = "agnai", "Agnai memory book"
    usual_order = 0
    slots: ClassVar[dict[str, Slot]] = {
        "title": Slot("name ~comment", text),
        "content": Slot("entry", text),
        "keywords": Slot(
            "keywords",
            lambda said: list(map(_as_pattern, keys(said))),
            lambda said: list(map(_as_wildcards, said)),
        ),
        "enabled": Slot("enabled", truth),
        "order": Slot("weight", number),
        "rank": Slot("priority", number),
        # Agnai stores these for other programs, and does not act on them.
        "secondary": Slot("secondaryKeys", keys),
        "selective": Slot("selective", truth),
        "pinned": Slot("constant", truth),
    }
    blank: ClassVar[Row] = {
        "name": "",
        "entry": "",
        "keywords": [],
        "enabled": True,
        "priority": 0,
        "weight": 0,
    }

    def unsupported(self, settings: Settings) -> Iterator[str]:
        yield from super().unsupported(settings)
        if any(REGEX_KEY.fullmatch(_as_wildcards(key)) for key in settings["keywords"]):
            yield "keys that are regular expressions"
        if any(_as_pattern(key) != key for key in settings["keywords"] if key[:1] != "/"):
            yield "keys with * or ?, which Agnai will take for wildcards"
        if settings["secondary"] or settings["pinned"]:
            yield "secondary keys and being always on, which Agnai stores but ignores"

    def document(self, items: Sequence[Outgoing], books: Sequence[Book], name: str) -> Any:
        book = {"kind": "memory"} | shell_of(books, {"name": name})
        return book | {"entries": list(map(self.row, items))}
