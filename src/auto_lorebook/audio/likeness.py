"""How alike two spellings sound, for many at once."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

_DOUBLED = re.compile(r"(.)\1+")
_SPELLINGS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        ("ph", "f"),
        ("th", "þ"),
        ("c(?=[eiy])", "s"),
        ("qu", "kw"),
        ("ck|ch|c|q", "k"),
        ("x", "ks"),
        ("(?<=.)gh|(?<=[aeiou])h|(?<=...[^aeiou])e$", ""),
        ("(?<=.)y|ee|ea", "i"),
        (r"(.)\1+", r"\1"),
    )
]
_BLURS = str.maketrans("eiouyþvdbgzm", "aaaaafftpksn")


def spelt_by_sound(letters: str) -> str:
    """`letters` are small ones, with nothing between."""
    for spelling, sound in _SPELLINGS:
        letters = spelling.sub(sound, letters)
    return letters


@lru_cache(maxsize=1 << 16)
def blurred(sounds: str) -> str:
    """With one letter for all the sounds that are easily heard for each other."""
    return _DOUBLED.sub(r"\1", sounds.translate(_BLURS))


def likeness(ones: Sequence[str], others: Sequence[str]) -> NDArray[np.uint8]:
    """Of each with each, out of 100. All are spelt by sound."""
    scores: NDArray[np.uint8] = process.cdist(ones, others, scorer=fuzz.ratio, dtype=np.uint8)
    blurs = ([*map(blurred, side)] for side in (ones, others))
    scores += process.cdist(*blurs, scorer=fuzz.ratio, dtype=np.uint8)
    scores //= 2
    return scores
