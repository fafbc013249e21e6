"""Keeps a number's spelling, since `007` and `1.10` are as likely to be names as amounts."""

import re
from collections.abc import Callable
from typing import Any, Self

_MARK = "\ue000"  # after a number, it makes YAML read it as text
# A whole value or key that may be a number, unless it is a whole number in its usual spelling.
_UNUSUAL = re.compile(
    r"[-:,\[{\r\n][ \t]*+(?=[-+.\d&])(?<![-:])(?:&\S+[ \t]+)?"
    r"(?:(?=[-+.\d])(?!(?:0|-?[1-9]\d*+)(?![\w.]))[-+]?"
    r"(?:0[xXoObB]\w+|[_.]*+\d[\d_.]*+(?:[eE][-+]?\d+)?|\.(?i:inf|nan)))"
    r"(?=[ \t]*(?:[\r\n,\]}#]|:\s|\Z))"
)


class Spelt:
    """A number that a text field, a comparison and the writer all take as it was typed."""

    spelling: str

    def typed_as(self, spelling: str) -> Self:
        self.spelling = spelling
        return self

    def __repr__(self) -> str:
        return self.spelling

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spelt) and other.spelling == self.spelling

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.spelling)


class SpeltInt(Spelt, int):
    pass


class SpeltFloat(Spelt, float):
    pass


def with_spellings(data: Any, text: str, parse: Callable[[str], Any]) -> Any:
    """Parsers forget a spelling, so `text` is parsed again with such numbers marked as text."""
    marked, found = _UNUSUAL.subn(rf"\g<0>{_MARK}", f"\n{text}")
    return _spelt(data, parse(marked[1:])) if found else data


def _spelt(value: Any, marked: Any) -> Any:
    if value == marked:
        return value
    if isinstance(value, dict) and isinstance(marked, dict) and len(value) == len(marked):
        keys, values = map(_spelt, value, marked), map(_spelt, value.values(), marked.values())
        return dict(zip(keys, values, strict=True))
    if isinstance(value, list) and isinstance(marked, list):
        return list(map(_spelt, value, marked))
    if isinstance(value, int | float) and isinstance(marked, str):
        spelling = marked.removesuffix(_MARK)
        if spelling != str(value):
            number = SpeltInt(value) if isinstance(value, int) else SpeltFloat(value)
            return number.typed_as(spelling)
    return value
