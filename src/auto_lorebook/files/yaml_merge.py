"""A three-way merge of a wiki's YAML by fact and field, rather than by line.

The data is merged twice, once letting each side win the real conflicts. If the two results are
the same, the merge is clean.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from auto_lorebook.files.yaml_comments import comments_of, with_comments, without_comments
from auto_lorebook.files.yaml_edit import rewrite
from auto_lorebook.lore.entity import fact_id
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.wording import key_words, overlap

Data = dict[str, Any]

_ABSENT: Any = object()
# Two branches that did the same thing differ in these, and neither is wrong.
_EITHER_WILL_DO = frozenset(
    "approved_at approved_by created_at created_by_ingest added_by_ingest added_at updated_at "
    "edited_at fetched_at approved rejected reviewed".split()
)
# Mappings whose keys come and go one at a time, so that a missing one is an empty one.
_TABLES = ("approved", "rejected", "activation")
_REWORDINGS_TRIED = 200
_CITED = ("raw_transcript_span", "locator", "speaker")
# Lists that people also write as one value, with the key that a bare string stands for.
_LISTS = {"facts": "text", "aliases": "name"} | dict.fromkeys(
    "scenes tags about known_to supersedes ends drawn_from present mentioned keywords "
    "secondary ignored_names".split(),
    "",
)


def merge_data(base: Data, ours: Data, theirs: Data, path: str) -> tuple[Data, Data]:
    """The result if our side wins each conflict, and the result if theirs does."""
    slug, sides = PurePosixPath(path).stem, (base, ours, theirs)
    merger = _Merger(slug, ours_wins=True)
    merged = merger.value("", sides)
    return merged, _Merger(slug, ours_wins=False).value("", sides) if merger.chose else merged


def merged_text(merged: Data, texts: Sequence[str], path: str) -> str:
    """`merged` in our side's style. `texts` are the base, ours and theirs."""
    return _with_both_sides_comments(rewrite(texts[1], merged, path), texts)


def facts_by_id(data: Data, path: str) -> dict[str, Any]:
    """An entity file's facts as they are stored. An id that is used again gains a suffix."""
    slug, found = PurePosixPath(path).stem, {}
    for number, fact in enumerate(_listed(data.get("facts"))):
        name = _identity("facts", fact, slug)
        found[f"{name}-{number}" if name in found else name] = fact
    return found


def _with_both_sides_comments(merged: str, texts: Sequence[str]) -> str:
    if not any("#" in text for text in texts):
        return merged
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


class _Merger:
    def __init__(self, slug: str, ours_wins: bool) -> None:
        self._slug, self._ours_wins = slug, ours_wins
        self.chose = False  # whether it has met a conflict

    def value(self, key: str, sides: Sequence[Any], lenient: bool = False) -> Any:
        base, ours, theirs = sides
        if ours == theirs or theirs == base:
            return ours
        if ours == base:
            return theirs
        lenient = lenient or key in _EITHER_WILL_DO
        if key in _LISTS or (isinstance(ours, list) and isinstance(theirs, list)):
            return self._entries(key, *map(_listed, sides))
        if key in _TABLES:
            ours, theirs = ({} if side is _ABSENT else side for side in (ours, theirs))
        if isinstance(ours, dict) and isinstance(theirs, dict):
            return self._fields(base if isinstance(base, dict) else {}, ours, theirs, lenient)
        if key == "drafted":
            marks = {
                mark for side in (ours, theirs) if isinstance(side, str) for mark in side.split()
            }
            return " ".join(sorted(marks))
        self.chose |= not lenient
        return ours if self._ours_wins or lenient else theirs

    def _fields(
        self, base: dict[Any, Any], ours: dict[Any, Any], theirs: dict[Any, Any], lenient: bool
    ) -> dict[Any, Any]:
        # Approved on both sides, a claim may have been cited by a slightly different span.
        twice = not base and "text" in ours and ours["text"] == theirs.get("text")
        theirs = theirs | {key: ours[key] for key in _CITED if twice and key in ours}
        merged = {
            key: self.value(key, [side.get(key, _ABSENT) for side in (base, ours, theirs)], lenient)
            for key in _in_order(ours, theirs)
        }
        return {key: value for key, value in merged.items() if value is not _ABSENT}

    def _entries(self, key: str, base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
        was = self._by_identity(key, base, {})
        mine, other = (self._by_identity(key, side, was) for side in (ours, theirs))
        merged = []
        for identity in _in_order(mine, other):
            sides = [side.get(identity, _ABSENT) for side in (was, mine, other)]
            if _LISTS.get(key) and _ABSENT not in sides[1:] and sides[0] not in sides[1:]:
                sides = sides if sides[1] == sides[2] else [_spelt_out(key, s) for s in sides]
            merged.append(self.value("", sides))
        return [entry for entry in merged if entry is not _ABSENT]

    def _by_identity(self, key: str, entries: list[Any], base: dict[Any, Any]) -> dict[Any, Any]:
        seen: Counter[str] = Counter()
        names = []
        for entry in entries:
            seen[name := _identity(key, entry, self._slug)] += 1
            names.append((name, seen[name]))
        # A fact with no id is known by its wording, so a reworded one has to be recognised.
        present = set(names)
        lost = (name for name in base if name not in present and not _has_id(base[name]))
        gone = {name: _wording(base[name]) for name in lost} if key == "facts" else {}
        for at, entry in enumerate(entries):
            if gone and names[at] not in base:
                said = _wording(entry)
                likeness = {n: overlap(gone[n], said) for n in islice(gone, _REWORDINGS_TRIED)}
                if max(likeness.values()) >= 0.5:
                    names[at] = max(likeness, key=likeness.__getitem__)
                    del gone[names[at]]
        return dict(zip(names, entries, strict=True))


def _in_order(ours: dict[Any, Any], theirs: dict[Any, Any]) -> list[Any]:
    """Our keys. Each that only they have goes before whichever of ours it precedes, or last."""
    ahead: dict[Any, list[Any]] = {}
    waiting: list[Any] = []
    for key in theirs:
        if key not in ours:
            waiting.append(key)
        elif waiting:
            ahead[key], waiting = waiting, []
    return [key for own in ours for key in (*ahead.get(own, ()), own)] + waiting


def _identity(key: str, entry: Any, slug: str) -> str:
    fields = _spelt_out(key, entry)
    if not isinstance(fields, dict):
        return repr(entry)
    if key == "facts" and not fields.get("id"):
        return fact_id(str(fields.get("source_id") or slug), str(fields.get("text")))
    if name := fields.get("id"):
        return str(name)
    name = next(filter(None, map(fields.get, ("label", "name", "wrong", "from"))), None)
    return name_key(str(name)) if name else repr(entry)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, _ABSENT) else [value]


def _spelt_out(key: str, entry: Any) -> Any:
    return (
        {_LISTS[key]: entry} if _LISTS.get(key) and isinstance(entry, str | int | float) else entry
    )


def _has_id(entry: Any) -> bool:
    return isinstance(entry, dict) and bool(entry.get("id"))


def _wording(fact: Any) -> set[str]:
    return key_words(str(fact.get("text") if isinstance(fact, dict) else fact))
