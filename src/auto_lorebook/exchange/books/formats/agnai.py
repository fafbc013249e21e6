"""Agnai memory books. Their keys take wildcards, which become patterns here."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from auto_lorebook.exchange.books.book import Book, Outgoing, Row, Settings
from auto_lorebook.exchange.books.format import Format, shell_of
from auto_lorebook.exchange.books.slots import Slot, keys, number, text, truth
from auto_lorebook.lore.names import REGEX_KEY
from auto_lorebook.lore.record import one_line

_WILDCARDS = {"*": r"\w*", "?": r"\w"}
_PATTERN = re.compile(r"/\\b((?:\\w\*?|\\\W|[^\\.^$*+?{}\[\]|()])+)\\b/i")

# Agnai drops these signs from a key, and finds a word's ends only beside A to Z and digits.
_DROPPED = re.compile(r"[\\^$+.()|\[\]{}_]")
_END = re.compile(r"[A-Za-z0-9?]")
_KEYS_NAMED = 5


def _can_fire(key: str) -> bool:
    said = key.strip().strip("*")
    if not said:
        return True
    # "Dr." still finds the "Dr" in it, but "Dr. Vale" becomes "Dr Vale".
    said = re.sub(rf"\A(?:{_DROPPED.pattern})+|(?:{_DROPPED.pattern})+\Z", "", said)
    return bool(_END.match(said) and _END.match(said[-1])) and not _DROPPED.search(said)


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
        book = {"kind": "memory"} | shell_of(books, {"name": name}, self.description)
        rows = list(map(self.row, items))
        self._warn_of_dead_keys(rows)
        return book | {"entries": rows}

    def _warn_of_dead_keys(self, rows: Sequence[Row]) -> None:
        dead = [
            [k for k in keys(row.get("keywords") or []) if not (_can_fire(k) or REGEX_KEY.match(k))]
            for row in rows
        ]
        if found := list(dict.fromkeys(key for some in dead for key in some)):
            named = ", ".join(f'"{one_line(key)}"' for key in found[:_KEYS_NAMED])
            more = f" and {len(found) - _KEYS_NAMED} more" if len(found) > _KEYS_NAMED else ""
            loss = (
                f"keys that never fire in Agnai: {named}{more}. Add a key that starts and ends "
                "with A to Z or a digit, and has no full stop or bracket"
            )
            self.losses[loss] = sum(map(bool, dead))
