"""JSON, parsed once for each file. Objects know their lines, and a fault names its cause."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from auto_lorebook.lore.errors import FileError
from auto_lorebook.readers.decoding import tidy
from auto_lorebook.readers.limits import MAX_DEPTH, TOO_DEEP
from auto_lorebook.readers.lines import collapse
from auto_lorebook.readers.source_file import SourceFile

STRING = r'"(?>(?:[^"\\]++|\\.?)*)"?'
_TO_BRACKET = re.compile(rf'(?>(?:[^"{{}}\[\]]++|{STRING})*)([{{}}\[\]]|\Z)', re.DOTALL)
_OPENS = re.compile(r'\s*+(?>(?:\[\s*+)*)\{\s*+"[^"\n]*+"\s*+:|\s*+\[{20}')
_MAY_OPEN = re.compile(r'\s*+(?:\{(?!\{)|\[\s*+(?:["\[\]{]|[\d.-]++\s*+[,\]]|\Z))')
_ARRAY = re.compile(r'\s*+\[\s*+"[^"\n]*+"\s*+,\s*+"')
_SPACE = re.compile(r"\s*")
_BROKEN_CHARACTER = re.compile("[\ud800-\udfff\ufffd]")
_LONGEST_TIME = 1e9


class JsonNode(dict[str, Any]):
    """A JSON object, whose getters answer a missing or mistyped field with nothing."""

    __slots__ = ("last_line", "line")
    line: int
    last_line: int

    def raw(self, key: str) -> str:
        value = self.get(key)
        return clean(value) if isinstance(value, str) else ""

    def words(self, key: str) -> str:
        return collapse(self.raw(key))

    def number(self, key: str) -> float | None:
        try:
            value = float(self[key])
        except (KeyError, TypeError, ValueError, OverflowError):
            return None
        return max(0.0, value) if math.isfinite(value) and value < _LONGEST_TIME else None

    def child(self, key: str) -> "JsonNode":
        value = self.get(key)
        return value if isinstance(value, JsonNode) else JsonNode()

    def children(self, key: str) -> list["JsonNode"]:
        return nodes(self.get(key))


def nodes(value: object) -> list[JsonNode]:
    return [item for item in value if isinstance(item, JsonNode)] if isinstance(value, list) else []


def clean(text: str) -> str:
    """A string's escapes can hold what decoding would have dropped."""
    return tidy(text if text.isascii() else _BROKEN_CHARACTER.sub("", text))


def looks_like_json(file: SourceFile) -> bool:
    """By its opening alone, so that a damaged file is refused rather than read as prose."""
    if file.suffix in ("jsonc", "json5"):
        return False
    named = file.suffix in ("json", "json3", "jsonl", "ndjson")
    text = file.text
    return bool(_OPENS.match(text) or _ARRAY.match(text) or (named and _MAY_OPEN.match(text)))


def root(file: SourceFile) -> JsonNode:
    """The file's one object; an empty one if it is not JSON of that shape."""
    found = values(file) if looks_like_json(file) else []
    return found[0] if len(found) == 1 and isinstance(found[0], JsonNode) else JsonNode()


def values(file: SourceFile) -> list[Any]:
    """One value, or several for JSON Lines."""
    if file.parsed is None:
        file.parsed = parse(file.text, file.name)
    return file.parsed


def parse(text: str, name: str) -> list[Any]:
    spans = iter(list(_object_spans(text, name)))

    def located(fields: dict[str, Any]) -> JsonNode:
        node = JsonNode(fields)
        node.line, node.last_line = next(spans)
        return node

    # Not strict, which lets a raw tab or line break stand inside a string.
    decoder = json.JSONDecoder(object_hook=located, parse_int=_integer, strict=False)
    found, at = [], 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = decoder.raw_decode(text, space.end())
            found.append(value)
    except json.JSONDecodeError as error:
        raise FileError(name, f"invalid JSON: {_cause(error)}", error.lineno) from None
    return found


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) < 100 else float(digits)


def _object_spans(text: str, name: str) -> Iterator[tuple[int, int]]:
    """Each object's first and last line, in the order in which the objects close."""
    opened: list[int] = []
    line = 1
    for found in _TO_BRACKET.finditer(text):
        line += text.count("\n", *found.span())
        if found[1] in ("{", "["):
            opened.append(line)
            if len(opened) > MAX_DEPTH:
                raise FileError(name, TOO_DEEP, line)
        elif opened:
            first = opened.pop()
            if found[1] == "}":
                yield first, line


def _cause(error: json.JSONDecodeError) -> str:
    if "escape" in error.msg:
        return (
            f"a backslash at column {error.colno} is not escaped. Some versions of whisper.cpp "
            "write Windows paths like that: double each backslash on this line."
        )
    if error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip():
        return "it ends too soon. Check that the export or download finished."
    return (
        f"{error.msg[0].lower()}{error.msg[1:]} at column {error.colno}. "
        "Mend it, or read it line by line with --format code."
    )
