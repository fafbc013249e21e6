"""Any other JSON or JSON Lines: a turn for each object, its values labelled with their keys."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.fields import is_secret_field
from auto_lorebook.readers.json_text import STRING, clean, looks_like_json, values
from auto_lorebook.readers.lines import collapse
from auto_lorebook.readers.source_file import SourceFile

_TOKEN = re.compile(rf"({STRING})(\s*+:)?|[{{}}\[\]]|[\w.+-]++", re.DOTALL)
_KEYS_SHOWN = 3
_LONGEST_KEY = 80
_LONGEST_TURN = 1000


@dataclass(slots=True)
class _Field:
    owner: int  # which object or list holds it
    keys: tuple[str, ...]
    text: str
    line: int
    secret: bool


def recognises(file: SourceFile) -> bool:
    return looks_like_json(file)


def read(file: SourceFile) -> list[Turn]:
    values(file)  # refuses what is damaged, which the scan below takes on trust
    turns = [_turn(group) for group in _records(_fields(file.text))]
    if len(turns) < 2 or turns[0].line < turns[-1].line:
        return turns
    # All on one line, where a line number would point at everything.
    return [replace(turn, place=("paragraph", n)) for n, turn in enumerate(turns, 1)]


def _fields(text: str) -> Iterator[_Field]:
    opened: list[_Field] = [_Field(0, (), "", 0, False)]
    key, line, at = "", 1, 0
    for token in _TOKEN.finditer(text):
        line, at = line + text.count("\n", at, token.start()), token.start()
        words = collapse(clean(json.loads(token[1], strict=False))) if token[1] else token[0]
        if token[2]:
            key = words[:_LONGEST_KEY]
            continue
        above = opened[-1]
        keys = (*above.keys, key)[-_KEYS_SHOWN:] if key else above.keys
        secret, key = above.secret or is_secret_field(key), ""
        if token[0] in "{[":
            opened.append(_Field(at, keys, "", line, secret))
        elif token[0] in "}]":
            opened.pop()
        elif words and token[0] != "null":
            yield _Field(above.owner, keys, words, line, secret)


def _records(fields: Iterator[_Field]) -> Iterator[list[_Field]]:
    """An object's values stay together, so that its name goes with what is said of it."""
    group: list[_Field] = []
    size = 0
    for field in fields:
        apart = group and (field.owner, field.secret) != (group[0].owner, group[0].secret)
        if apart or size > _LONGEST_TURN:
            yield group
            group, size = [], 0
        group.append(field)
        size += len(field.text)
    if group:
        yield group


def _turn(group: list[_Field]) -> Turn:
    parts, above = [], None
    for field in group:
        shown = field.keys if above is None else () if field.keys == above else field.keys[-1:]
        parts.append(f"{' > '.join(shown)}: {field.text}" if shown else field.text)
        above = field.keys
    first, last = group[0], group[-1]
    return Turn("; ".join(parts), line=first.line, last_line=last.line, secret=first.secret)
