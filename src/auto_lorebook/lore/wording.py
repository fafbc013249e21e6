"""Compares what two sentences say by the words that carry their meaning."""

import re
from functools import lru_cache

import Stemmer

from auto_lorebook.lore.names import words

# A word at least this common in English, on the Zipf scale, is no evidence of a name.
ORDINARY = 3.5

_GLUE = frozenset("a an and of s that the".split())
_COMMON = _GLUE | frozenset(
    "about after also are as at be been but by for from had has have he her him his i in into is "
    "it its me my on or our she so their them they this to us was we were which who with you "
    "your".split()
)
_SENTENCE = re.compile(r""".*?(?:[.!?…]["”’')]*\s+|[。！？]\s*|\n+|\Z)""", re.DOTALL)


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and the cache makes a new one cheap enough.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def stems(text: str) -> list[str]:
    """One for each of `words(text)`."""
    return list(map(stem, words(text)))


def is_common(word: str) -> bool:
    return word in _COMMON


def gist(text: str) -> tuple[str, ...]:
    """Equal only for two wordings of one claim: tense, order, numbers and "not" all count."""
    return tuple(word for word in words(text) if word not in _GLUE) or (text,)


def key_words(text: str) -> set[str]:
    """Words cut to a rough stem, so that "founded" meets "founder"."""
    return {word[:5].removesuffix("s") or word for word in words(text) if word not in _COMMON}


def particulars(text: str) -> list[str]:
    """What a writer cannot get by rewording: figures, and capitals inside a sentence."""
    return list(dict.fromkeys(re.findall(r"\d+|(?<=[\w,] )[A-Z]\w+", text)))


def sentences(text: str) -> list[str]:
    """For written prose. Joined, they are `text` again."""
    return [found for found in _SENTENCE.findall(text) if found]


def shortened(text: str, size: int) -> str:
    """On one line, and cut at a word if it is longer than `size`."""
    text = " ".join(text.split())
    return text if len(text) <= size else f"{text[:size].rsplit(' ', 1)[0].rstrip(',;:')}…"


def overlap(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 entity", "2 entities"."""
    plural = re.sub(r"(?<=[^aeo])y$", "ie", re.sub(r"(s|ch)$", r"\1e", noun)) + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def tokens(text: str) -> int:
    """About how many tokens a model makes of `text`: four bytes each."""
    return (len(text.encode(errors="replace")) + 3) // 4
