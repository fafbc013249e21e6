"""What the first release answered, and how today's answers are held against it.

A recording changes only when a test here asks something new. To make it, copy this folder and
`tests/data/release-1` into a checkout of commit 3195a45, and run there:

    RECORD_RELEASE=1 PYTHONPATH=src pytest tests/release
"""

import hashlib
import json
import os
from collections import defaultdict
from pathlib import Path

import auto_lorebook

DATA = Path(__file__).parent.parent / "data" / "release-1"
_RELEASED_SOURCE = "f1434f6488cab143"
_TYPES = {dict: "object", list: "list", str: "string", bool: "boolean", type(None): "null"}
_NOTHING = {"null", "absent"}


def recorded(name, now):
    """What the release gave under `name`. While recording, that is `now`."""
    path = DATA / "recorded" / f"{name}.json"
    if os.environ.get("RECORD_RELEASE"):
        assert _source_digest() == _RELEASED_SOURCE, "Only the release itself may be recorded."
        path.parent.mkdir(exist_ok=True)
        path.write_text(_laid_out(now) + "\n", "utf-8", newline="\n")
    return json.loads(path.read_text("utf-8"))


def _source_digest():
    package = Path(auto_lorebook.__file__).parent
    digests = sorted(hashlib.sha256(path.read_bytes()).digest() for path in package.rglob("*.py"))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def _laid_out(value, indent=""):
    """JSON in which whatever is short stands on one line."""
    line, inner = json.dumps(value, ensure_ascii=False), indent + " "
    if len(line) <= 100 or not isinstance(value, dict | list):
        return line
    if isinstance(value, list):
        rows = [_laid_out(item, inner) for item in value]
    else:
        rows = [f"{_laid_out(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(rows) + f"\n{indent}{line[-1]}"


def lost_values(then, now, path=""):
    """What `now` lacks of `then`. An object may have gained keys, and a list entries."""
    if isinstance(then, dict) and isinstance(now, dict):
        lost = [f"{path}.{key} is gone" for key in then if key not in now]
        for key in (key for key in then if key in now):
            lost += lost_values(then[key], now[key], f"{path}.{key}")
        return lost
    if isinstance(then, list) and isinstance(now, list):
        if len(then) == len(now):
            pairs = enumerate(zip(then, now, strict=True))
            return [fault for n, pair in pairs for fault in lost_values(*pair, f"{path}[{n}]")]
        rest = iter(now)  # shared, so that the old entries must keep their order
        for entry in then:
            if all(lost_values(entry, candidate) for candidate in rest):
                return [f"{path} lacks {entry!r}"]
        return []
    same = (_type(then), then) == (_type(now), now)
    return [] if same else [f"{path} was {then!r}, and is {now!r}"]


def _type(value):
    return _TYPES.get(type(value), "number")


def shape(values, path="$"):
    """The types that several JSON values have at each path, as in `{"$[].id": "null string"}`."""
    types = {"absent" if value is ... else _type(value) for value in values}
    found = {path: " ".join(sorted(types))}
    objects = [value for value in values if isinstance(value, dict)]
    members = defaultdict(list)
    for key in dict.fromkeys(key for value in objects for key in value):
        if key.isdigit():  # a book's entries, by their numbers
            members["N"] += [value[key] for value in objects if key in value]
        else:
            members[key] = [value.get(key, ...) for value in objects]
    for key, held in members.items():
        found |= shape(held, f"{path}.{key}")
    if items := [item for value in values if isinstance(value, list) for item in value]:
        found |= shape(items, f"{path}[]")
    return found


def lost_keys(then, now):
    """Where one `shape` would break a program that was written for another."""
    lost = []
    for path, was in then.items():
        old, new = set(was.split()), set(now.get(path, "absent").split())
        # Where the release only ever gave null, its other type is not known.
        is_retyped = old - _NOTHING and old - _NOTHING != new - _NOTHING
        if is_retyped or not new & _NOTHING <= old:
            lost.append(f"{path} was {was}, and is {now.get(path, 'absent')}")
    return lost
