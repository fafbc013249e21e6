"""Where a setting stands in an entry's row, and how its value is read and written there."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from auto_lorebook.exchange.books.book import Row
from auto_lorebook.lore.entity import LOGICS
from auto_lorebook.lore.names import split_list
from auto_lorebook.readers.json_text import clean

# As SillyTavern numbers them.
_LOGICS = ("and_any", "not_all", "not_any", "and_all")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def same(value: Any) -> Any:
    return value


def text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise ValueError("text")
    return clean(str(value)).strip()


def keys(value: Any) -> list[str]:
    """A typed list is split at its commas, and an item of a JSON list never is."""
    if isinstance(value, dict):
        raise ValueError("a list of keys")
    items = value if isinstance(value, list) else split_list(text(value))
    return list(dict.fromkeys(filter(None, (text(item) for item in items if item is not None))))


def truth(value: Any) -> bool:
    found = _TRUTHS.get(str(value).strip().lower().removesuffix(".0"))
    if found is None:
        raise ValueError("true or false")
    return found


def number(value: Any) -> int:
    try:
        found = float(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError("a number") from None
    if not math.isfinite(found):
        raise ValueError("a number")
    return round(found)


def logic(value: Any) -> str:
    named = str(value).strip().lower().replace(" ", "_")
    if named in LOGICS:
        return named
    if number(value) not in range(len(_LOGICS)):
        raise ValueError("a number from 0 to 3")
    return _LOGICS[number(value)]


def at(row: Any, path: str) -> Any:
    """None wherever a dotted path leads nowhere."""
    for key in path.split("."):
        row = row.get(key) if isinstance(row, dict) else None
    return row


def rows_at(row: Any, path: str) -> list[Row]:
    found = at(row, path)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def put(row: Row, path: str, value: Any) -> None:
    *above, last = path.split(".")
    for key in above:
        if not isinstance(row.get(key), dict):
            row[key] = {}
        row = row[key]
    row[last] = value


@dataclass(frozen=True)
class Slot:
    """`places` are dotted paths in order of preference. One after "~" is another dialect's: it is
    read, and kept in step where it is found, but never added. One after "!" holds the opposite."""

    places: str
    read: Callable[[Any], Any] = same
    write: Callable[[Any], Any] = same

    @property
    def paths(self) -> list[str]:
        return [place.lstrip("~!") for place in self.places.split()]

    def get(self, row: Row) -> Any:
        """None if the row does not say."""
        found = None
        for place, path in zip(self.places.split(), self.paths, strict=True):
            if (value := at(row, path)) is not None and (value != "" or self.read in (text, same)):
                try:
                    found = self.read(value)
                except ValueError as wanted:
                    raise ValueError(f'its "{path}" should be {wanted}') from None
                if found not in ("", []):
                    return not found if "!" in place else found
        return found

    def set(self, row: Row, value: Any) -> None:
        for place, path in zip(self.places.split(), self.paths, strict=True):
            if "~" not in place or at(row, path) is not None:
                put(row, path, self.write(not value if "!" in place else value))


def logic_slot(places: str) -> Slot:
    return Slot(places, logic, _LOGICS.index)
