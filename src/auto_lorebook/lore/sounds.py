"""Decides whether two spellings could be one name, misheard."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

_VOWELS = re.compile("[aeiouy]+")
_DOUBLED = re.compile(r"(.)\1+")
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        ("ph|v", "f"),
        ("c(?=[eiy])|z", "s"),
        ("ck|ch|c|q", "k"),
        ("x", "ks"),
        ("^[aeiouy]", "A"),
        ("(?<=.)(?:gh|[aeiouyhw])", ""),
        (r"(.)\1+", r"\1"),
    )
]


@lru_cache(maxsize=1 << 15)
def skeleton(word: str) -> str:
    """A folded word's consonant sounds: "vale" and "veil" are both "fl"."""
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    return word


def sound_alike(one: str, other: str) -> bool:
    """Whether two name keys sound the same. A longer name may differ by more."""
    ours, theirs = one.split(), other.split()
    if len(ours) != len(theirs) or len(ours) == 1:
        return _same_word("".join(ours), "".join(theirs))
    pairs = list(zip(ours, theirs, strict=True))
    different = [(a, b) for a, b in pairs if skeleton(a) != skeleton(b) or fuzz.ratio(a, b) < 50]
    return len(different) <= 1 and all(_near_word(a, b) for a, b in different)


def _same_word(one: str, other: str) -> bool:
    if min(len(one), len(other)) < 5:
        return one == other
    if min(len(one), len(other)) < 7 and Levenshtein.distance(one, other) > 1:
        return _vowels_fall_alike(one, other)
    likeness = fuzz.ratio(one, other)
    if skeleton(one) == skeleton(other):
        # A last vowel is clearly heard, and tells Julia from Julio.
        return likeness >= 70 and (one[-1] == other[-1] or not {one[-1], other[-1]} & {"a", "o"})
    return likeness >= 87 and one[0] == other[0]


def _vowels_fall_alike(one: str, other: str) -> bool:
    """Tells "Marren" and "Marin", which rhyme, from "Thorin" and "Thrain", which do not."""
    shapes = [_DOUBLED.sub(r"\1", _VOWELS.sub("a", word)) for word in (one, other)]
    return shapes[0] == shapes[1] and one[:2] == other[:2] and one[-1] == other[-1]


def _near_word(one: str, other: str) -> bool:
    return one[:3] == other[:3] and Levenshtein.distance(skeleton(one), skeleton(other)) <= 1


class SoundIndex:
    """Name keys, searchable by sound."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self._by_first_sound: dict[str, list[str]] = {}
        for key in keys:
            self.add(key)

    def add(self, key: str) -> None:
        self._by_first_sound.setdefault(skeleton(key[:2])[:1], []).append(key)

    def nearest(self, key: str) -> str | None:
        keys = self._by_first_sound.get(skeleton(key[:2])[:1], [])
        close = process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=60, limit=8)
        return next((other for other, _, _ in close if sound_alike(key, other)), None)


def nicknames(name: str) -> list[str]:
    """What one lower-case name may be cut down to: "bart" for "bartholomew"."""
    stems = [name[:size] for size in range(3, len(name) - 1)]
    pet_names = [stem + ending for stem in stems[1:] for ending in ("y", "ie", f"{stem[-1]}y")]
    return [stem for stem in stems if len(stem) > 3 or len(name) > 5] + pet_names
