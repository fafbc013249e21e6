"""A three-way merge of a wiki's YAML by fact and field, rather than by line.

The data is merged twice, once letting each side win the real conflicts. Where the two results
differ is exactly where conflict markers go.
"""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import PurePosixPath
from typing import Any

from auto_lorebook.files.yaml_comments import comments_of, with_comments, without_comments
from auto_lorebook.files.yaml_edit import rewrite
from auto_lorebook.files.yaml_read import decode, load
from auto_lorebook.lore.entity import fact_id
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.wording import key_words, overlap

_ABSENT: Any = object()
# Two branches that did the same thing differ in these, and neither is wrong.
_EITHER_WILL_DO = frozenset(
    "approved_at approved_by created_at created_by_ingest added_by_ingest added_at updated_at "
    "edited_at fetched_at approved rejected reviewed".split()
)
_CITED = ("raw_transcript_span", "locator", "speaker")
# Lists that people also write as one value, with the key that a bare string stands for.
_LISTS = {"facts": "text", "aliases": "name"} | dict.fromkeys(
    "scenes tags about known_to supersedes drawn_from present mentioned keywords secondary "
    "ignored_names".split(),
    "",
)


def merge_yaml(base: bytes, ours: bytes, theirs: bytes, path: str) -> tuple[bytes, bool]:
    """The merged file in our side's style, and whether it is free of conflicts."""
    texts = [decode(data, path)[0] for data in (base, ours, theirs)]
    documents = [load(text, path) for text in texts]
    outcomes = []
    for ours_wins in (True, False):
        merged = _Merger(PurePosixPath(path).stem, ours_wins).value("", documents)
        outcomes.append(_with_both_sides_comments(rewrite(texts[1], merged, path), texts))
    _, mark, encoding = decode(ours, path)
    return mark + _marked(*outcomes).encode(encoding), outcomes[0] == outcomes[1]


def _with_both_sides_comments(merged: str, texts: list[str]) -> str:
    base, ours, theirs = (comments_of(text) for text in texts)
    was, mine, other = (Counter(c.text for c in found) for found in (base, ours, theirs))
    wanted = (was & mine & other) + ((mine - was) | (other - was))
    present = Counter(comment.text for comment in comments_of(merged))
    missing, restored = wanted - present, []
    for comment in (*theirs, *ours):
        if missing[comment.text] > 0:
            missing[comment.text] -= 1
            restored.append(comment)
    return with_comments(without_comments(merged, present - wanted), restored)


def _marked(ours: str, theirs: str) -> str:
    newline = "\r\n" if "\r\n" in ours else "\n"
    mine, other = ours.splitlines(True), theirs.splitlines(True)
    lines = []
    for kind, low, high, start, end in SequenceMatcher(None, mine, other, False).get_opcodes():
        if kind == "equal":
            lines += mine[low:high]
        else:
            lines += [f"<<<<<<< ours{newline}", *mine[low:high], f"======={newline}"]
            lines += [*other[start:end], f">>>>>>> theirs{newline}"]
    return "".join(lines)


class _Merger:
    def __init__(self, slug: str, ours_wins: bool) -> None:
        self._slug, self._ours_wins = slug, ours_wins

    def value(self, key: str, sides: Sequence[Any], lenient: bool = False) -> Any:
        base, ours, theirs = sides
        if ours == theirs or theirs == base:
            return ours
        if ours == base:
            return theirs
        lenient = lenient or key in _EITHER_WILL_DO
        if key in _LISTS or (isinstance(ours, list) and isinstance(theirs, list)):
            return self._entries(key, *map(_listed, sides))
        if isinstance(ours, dict) and isinstance(theirs, dict):
            return self._fields(base if isinstance(base, dict) else {}, ours, theirs, lenient)
        if key == "drafted":
            marks = {
                mark for side in (ours, theirs) if isinstance(side, str) for mark in side.split()
            }
            return " ".join(sorted(marks))
        return ours if self._ours_wins or lenient else theirs

    def _fields(
        self, base: dict[Any, Any], ours: dict[Any, Any], theirs: dict[Any, Any], lenient: bool
    ) -> dict[Any, Any]:
        # Approved on both sides, a claim may have been cited by a slightly different span.
        twice = not base and "text" in ours and ours["text"] == theirs.get("text")
        theirs = theirs | {key: ours[key] for key in _CITED if twice and key in ours}
        order = list(ours)
        for before, key in zip([None, *theirs], theirs, strict=False):
            if key not in ours:
                order.insert(order.index(before) + 1 if before in order else len(order), key)
        merged = {
            key: self.value(key, [side.get(key, _ABSENT) for side in (base, ours, theirs)], lenient)
            for key in order
        }
        return {key: value for key, value in merged.items() if value is not _ABSENT}

    def _entries(self, key: str, base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
        was = self._by_identity(key, base, {})
        mine, other = (self._by_identity(key, side, was) for side in (ours, theirs))
        merged = []
        for identity in {**mine, **other}:
            sides = [side.get(identity, _ABSENT) for side in (was, mine, other)]
            if _LISTS.get(key) and _ABSENT not in sides[1:] and sides[0] not in sides[1:]:
                sides = sides if sides[1] == sides[2] else [_spelt_out(key, s) for s in sides]
            merged.append(self.value("", sides))
        return [entry for entry in merged if entry is not _ABSENT]

    def _by_identity(self, key: str, entries: list[Any], base: dict[Any, Any]) -> dict[Any, Any]:
        seen: Counter[str] = Counter()
        names = []
        for entry in entries:
            seen[name := self._identity(key, entry)] += 1
            names.append((name, seen[name]))
        # A fact with no id is known by its wording, so a reworded one has to be recognised.
        gone = [name for name in base if name not in names and not _has_id(base[name])]
        for at, entry in enumerate(entries if key == "facts" else ()):
            likeness = {name: _likeness(base[name], entry) for name in gone}
            if names[at] not in base and likeness and max(likeness.values()) >= 0.5:
                names[at] = max(likeness, key=likeness.__getitem__)
                gone.remove(names[at])
        return dict(zip(names, entries, strict=True))

    def _identity(self, key: str, entry: Any) -> str:
        fields = _spelt_out(key, entry)
        if not isinstance(fields, dict):
            return repr(entry)
        if key == "facts" and not fields.get("id"):
            return fact_id(str(fields.get("source_id") or self._slug), str(fields.get("text")))
        if name := fields.get("id"):
            return str(name)
        name = next(filter(None, map(fields.get, ("label", "name", "wrong", "from"))), None)
        return name_key(str(name)) if name else repr(entry)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, _ABSENT) else [value]


def _spelt_out(key: str, entry: Any) -> Any:
    return {_LISTS[key]: entry} if _LISTS.get(key) and isinstance(entry, str) else entry


def _has_id(entry: Any) -> bool:
    return isinstance(entry, dict) and bool(entry.get("id"))


def _likeness(old: Any, new: Any) -> float:
    texts = (entry.get("text") if isinstance(entry, dict) else entry for entry in (old, new))
    return overlap(*(key_words(str(text)) for text in texts))
