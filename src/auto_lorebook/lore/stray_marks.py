"""Finds what looks like a mark of secrecy but is not one: misspelt, or in the wrong place.

Someone who typed such a mark believes the thing hidden, so it is hidden, and `check` says how to
write the mark properly.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

Where = tuple[str | int, ...]
Kind = Literal["entity", "fact", "alias", "scene"]

_HIDING = "secret hidden hide private spoiler confidential concealed geheim oculto segreto".split()
_FOR_THE_GM = "gm dm gmonly dmonly onlygm onlydm gmeyesonly mj".split()
_SHOWING = "public visible publish published show shown revealed player players".split()
_WHO_KNOWS = "knownto knownby knowto visibleto seenby audience visibility".split()
_PADDING = re.compile(r"^(?:is|keep|top|gm|dm|players?)|(?:(?:from|for|to)players?|only|true|yes)$")
NO = ("false", "no", "off", "n", "0")
_EVERYONE = frozenset(
    "acknowledged public normal legendary open known visible all everyone players".split()
)
_PARTS: dict[str, Kind] = {"facts": "fact", "aliases": "alias", "scenes": "scene"}
_RIGHT_KEYS = {"entity": ("secret", "visibility"), "fact": ("secret", "known_to")}
# Keys with a meaning of their own, whose values are a person's free words.
_FREE = frozenset(
    "id entity name slug text summary speaker locator source_id raw_transcript_span text_source "
    "status_reason reason type to event about keywords secondary present mentioned approved_at "
    "approved_by created_by_ingest added_by_ingest entry ends recap_of image claim_group_id".split()
)
_GLUED_TO_TEXT = re.compile(r"(?:secret|hidden) ?[:=] ?(?:true|yes)\W*$", re.IGNORECASE)


class StrayMark(NamedTuple):
    on: Where  # the entity, fact, alias or scene that it hides
    at: Where  # the key itself
    kind: Kind
    written: str

    @property
    def problem(self) -> str:
        return (
            f"`{self.written}` looks like a mark of secrecy, so players do not see this "
            f"{self.kind}. Write `secret: true` on the {self.kind} instead, or use another word."
        )


def _is_near(typed: str, known: list[str]) -> bool:
    from rapidfuzz.distance import OSA

    return any(
        typed == word or (len(word) > 5 and OSA.distance(typed, word) <= 1 + (len(word) > 7))
        for word in known
    )


def _letters(text: object) -> str:
    return re.sub("[^a-z]", "", str(text).lower().replace("é", "e"))


@lru_cache(maxsize=4096)
def says_secret(word: str) -> bool:
    """Whether a key, tag or value means "hide this", however it is spelt."""
    letters = _letters(word)
    bare = _PADDING.sub("", letters)
    return letters in _FOR_THE_GM or bare in ("secrete", "prive") or _is_near(bare, _HIDING)


@lru_cache(maxsize=4096)
def _sense(key: str) -> Literal["hides", "shows", "names who knows"] | None:
    if says_secret(key):
        return "hides"
    if _is_near(_letters(key), _WHO_KNOWS):
        return "names who knows"
    return "shows" if _PADDING.sub("", _letters(key)) in _SHOWING else None


def is_for_everyone(visibility: object) -> bool:
    return str(visibility).strip().lower() in _EVERYONE


def _is_mark(key: str, value: Any, may_hold_notes: bool) -> bool:
    if (sense := _sense(key)) is None:
        if key != "tags":
            return _is_hiding_label(value)
        # A temple may be tagged "hidden".
        tags = filter(_is_hiding_label, value if isinstance(value, list) else [value])
        return any(tag.lower() not in ("hidden", "concealed") for tag in tags)
    if sense == "names who knows":
        return bool(value) and not is_for_everyone(value)
    said = str(value).strip().lower()
    if sense == "shows":
        return said in NO
    # `secrets:` with sentences under it holds notes, which no view ever shows.
    are_notes = isinstance(value, list | dict) or said.count(" ") > 2
    return said not in (*NO, "") and not (may_hold_notes and are_notes)


def _is_hiding_label(value: object) -> bool:
    """The game master is named as an author as often as an audience."""
    if not isinstance(value, str) or len(value) >= 20:
        return False
    return says_secret(value) and value.lower() not in ("gm", "dm", "mj")


def _marks_in(data: Mapping[Any, Any], kind: Kind, within: Where) -> Iterator[tuple[Where, str]]:
    right = () if within else _RIGHT_KEYS.get(kind, ("secret",))
    for key, value in data.items():
        if key in _FREE or (key in _PARTS and kind == "entity" and not within):
            continue
        if key in right:
            if key == "visibility" and value != "hidden" and says_secret(str(value)):
                yield (key,), f"{key}: {value}"
        elif (*within, key) == ("relation", "visibility"):
            if value and value != "secret" and not is_for_everyone(value):
                yield (*within, key), f"{key}: {value}"
        elif within == ("sets",) and not says_secret(str(key)):
            continue  # a door's state may be "hidden"
        elif _is_mark(str(key), value, may_hold_notes=kind == "entity"):
            yield (*within, key), str(key) if value is None else f"{key}: {value}"
        elif isinstance(value, dict):
            yield from _marks_in(value, kind, (*within, key))


def marks_on(data: Any, kind: Kind, on: Where = ()) -> Iterator[StrayMark]:
    """The stray marks on one thing, apart from those on its facts, aliases and scenes."""
    fields = data if isinstance(data, dict) else {"text": data}
    if fields.get("secret") is True:
        return
    for at, written in _marks_in(fields, kind, ()):
        yield StrayMark(on, (*on, *at), kind, written)
    if glued := _GLUED_TO_TEXT.search(str(fields.get("text") or fields.get("name") or "")[-30:]):
        yield StrayMark(on, on, kind, glued[0])
    if [key for key, value in fields.items() if value is None] == ["secret"]:
        yield StrayMark(on, (*on, "secret"), kind, "secret")  # as in `{text: …, secret}`


def stray_marks(stored: Mapping[str, Any]) -> Iterator[StrayMark]:
    """Every stray mark in the data of one entity's file."""
    yield from marks_on(stored, "entity")
    for key, kind in _PARTS.items():
        entries = stored.get(key)
        for at, entry in enumerate(entries if isinstance(entries, list) else [entries]):
            if entry is not None:
                yield from marks_on(entry, kind, (key, at))
