"""Any other JSON or JSON Lines: a turn for each object, its values labelled with their keys."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from auto_lorebook.lore.privacy import answer, hides_record, is_private_field, may_hide_record
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.fields import IsApart, is_secret_field, keys_in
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
    secret: bool  # and so in a turn of its own
    private: bool = False  # and so it hides the turn that it is in


def recognises(file: SourceFile) -> bool:
    return looks_like_json(file)


def private_keys(file: SourceFile) -> set[str]:
    """Those that hold private words rather than a flag."""
    values(file)
    if not any(map(is_private_field, keys_in(file.text))):
        return set()
    fields = (field for field in _fields(file.text, is_secret_field) if field.private)
    return {key for field in fields for key in field.keys if is_private_field(key)}


def read(file: SourceFile, is_apart: IsApart = is_secret_field) -> list[Turn]:
    values(file)  # refuses what is damaged, which the scan below takes on trust
    flagged: set[int] = set()
    groups = list(_records(_fields(file.text, is_apart, flagged)))
    turns = [_turn(group, group[0].owner in flagged) for group in groups]
    if len(turns) < 2 or turns[0].line < turns[-1].line:
        return turns
    # All on one line, where a line number would point at everything.
    return [replace(turn, place=("paragraph", n)) for n, turn in enumerate(turns, 1)]


def _fields(text: str, is_apart: IsApart, flagged: set[int] | None = None) -> Iterator[_Field]:
    """Adds to `flagged` each object that a flag of its own hides, and all that is within it."""
    opened: list[_Field] = [_Field(-1, (), "", 0, False)]
    owners: list[int] = []
    flagged = set() if flagged is None else flagged
    is_named, is_flag = cache(is_private_field), cache(may_hide_record)
    key, line, at = "", 1, 0
    for token in _TOKEN.finditer(text):
        line, at = line + text.count("\n", at, token.start()), token.start()
        words = collapse(clean(json.loads(token[1], strict=False))) if token[1] else token[0]
        if token[2]:
            key = words[:_LONGEST_KEY]
            continue
        above = opened[-1]
        keys = (*above.keys, key)[-_KEYS_SHOWN:] if key else above.keys
        secret, private = above.secret or is_apart(key), above.private or is_named(key)
        is_listed, key = not key, ""
        if token[0] in "{[":
            opened.append(_Field(at, keys, "", line, secret, private))
            owners.append(at)
        elif token[0] in "}]":
            if (closed := opened.pop().owner) in flagged:
                flagged.update(owners[bisect_left(owners, closed) :])
        elif words and token[0] != "null":
            if keys and is_flag(keys[-1]) and hides_record(keys[-1], words):
                flagged.add(opened[-2 if is_listed else -1].owner)
            yield _Field(above.owner, keys, words, line, secret, private and answer(words) is None)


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


def _turn(group: list[_Field], is_flagged: bool) -> Turn:
    parts, above = [], None
    for field in group:
        shown = field.keys if above is None else () if field.keys == above else field.keys[-1:]
        parts.append(f"{' > '.join(shown)}: {field.text}" if shown else field.text)
        above = field.keys
    first, last = group[0], group[-1]
    secret = is_flagged or first.secret or any(field.private for field in group)
    return Turn("; ".join(parts), line=first.line, last_line=last.line, secret=secret)
