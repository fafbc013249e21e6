"""What the engine knows about words: its lists, a wiki's additions, and how common a word is."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files

from auto_lorebook.lore.entity import CATEGORIES, Category
from auto_lorebook.lore.errors import did_you_mean
from auto_lorebook.lore.names import words

_ENDINGS = ("s", "es", "ed", "d", "ing", "ly", "y", "ish", "ness", "er", "ers", "less", "like")


def fold(text: str) -> str:
    """`text` as lists hold it: "Hunter's Mark" is "hunter s mark"."""
    return " ".join(words(text))


class TermList:
    """A set of folded words and phrases."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = frozenset(terms) - {""}
        self._sizes: dict[str, list[int]] = {}
        for term in sorted(self._terms, key=lambda term: (-term.count(" "), term)):
            sizes = self._sizes.setdefault(term.partition(" ")[0], [])
            if term.count(" ") + 1 not in sizes:
                sizes.append(term.count(" ") + 1)

    def __contains__(self, term: str) -> bool:
        return term in self._terms

    def size_at(self, parts: Sequence[str], at: int) -> int:
        """How many words the longest term that starts at `parts[at]` has; 0 if none does."""
        for size in self._sizes.get(parts[at], ()) if at < len(parts) else ():
            if at + size <= len(parts) and " ".join(parts[at : at + size]) in self._terms:
                return size
        return 0

    def found(self, parts: Sequence[str]) -> list[str]:
        return [
            " ".join(parts[at : at + size])
            for at, part in enumerate(parts)
            if part in self._sizes and (size := self.size_at(parts, at))
        ]


@cache
def shipped_lists() -> dict[str, tuple[str, ...]]:
    lists = {}
    for path in files("auto_lorebook.engines.offline").joinpath("data").iterdir():
        if path.name.endswith(".txt"):
            lines = path.read_text(encoding="utf-8").splitlines()
            terms = ",".join(line for line in lines if not line.startswith("#")).split(",")
            lists[path.name.removesuffix(".txt")] = tuple(map(fold, terms))
    return lists


def unknown_lists(additions: Iterable[str]) -> list[str]:
    """A warning for each list that a wiki extends and the engine does not have."""
    names = sorted(shipped_lists())
    return [
        f'word_lists: there is no list called "{name}".{did_you_mean(name, names)}'
        for name in additions
        if name not in names
    ]


class Lexicon:
    """The shipped lists with one wiki's additions."""

    def __init__(self, additions: Mapping[str, Sequence[str]] | None = None) -> None:
        def terms(name: str) -> TermList:
            return TermList([*shipped_lists()[name], *map(fold, (additions or {}).get(name, ()))])

        self.common_words = terms("common_words")
        self.rules_terms = terms("rules_terms")
        self.real_world = terms("real_world")
        self.table_talk = terms("table_talk")
        self.dice_talk = terms("dice_talk")
        self.titles = terms("titles")
        self.kinship = terms("kinship")
        self.offices = terms("offices")
        self.place_endings = terms("place_endings")
        self.lasting_verbs = terms("lasting_verbs")
        self.lasting_words = terms("lasting_words")
        self.passing_verbs = terms("passing_verbs")
        self.passing_words = terms("passing_words")
        self.opinions = terms("opinions")
        self.looks = terms("looks")
        self.rumour_cues = terms("rumour_cues")
        self.guess_cues = terms("guess_cues")
        self.recap_cues = terms("recap_cues")
        self.deeds = terms("deeds")
        self.fillers = terms("fillers")
        self.openers = terms("openers")
        self.narrators = terms("narrators")
        self._nouns = {
            category: terms(category) for category in CATEGORIES if category != "threads"
        }
        self._kinds: dict[str, Category | None] = {}

    def kind(self, noun: str) -> Category | None:
        """The category of what a noun stands for: "tavern" is a location, "knights" a faction."""
        if noun not in self._kinds:
            kind = self._listed_kind(noun)
            if kind is None and noun.endswith("s"):
                kind = self._listed_kind(noun[:-1])
                kind = "factions" if kind == "characters" else kind
            self._kinds[noun] = kind
        return self._kinds[noun]

    def _listed_kind(self, noun: str) -> Category | None:
        for category, nouns in self._nouns.items():
            if noun in nouns:
                return category
        person = noun in self.kinship or (self.is_title(noun) and noun not in _ADJECTIVE_TITLES)
        return "characters" if person else None

    def is_title(self, word: str) -> bool:
        # Settings coin their own: "Harbourmaster", "Loremistress".
        return word in self.titles or word.endswith(("master", "mistress", "keeper"))

    def untitled(self, key: str) -> str:
        """A name's key without the titles before it. "Lord of Ash" and "Queen" stay whole."""
        parts = key.split()
        while len(parts) > 1 and self.is_title(parts[0]) and parts[1] not in ("of", "s", "the"):
            del parts[0]
        return " ".join(parts)

    def never_a_name(self, key: str) -> bool:
        lists = self.common_words, self.rules_terms, self.real_world
        return any(key in terms for terms in lists) or (
            key.endswith("s") and key[:-1] in self.rules_terms
        )


_IRREGULAR_PAST = frozenset(
    "was were had been became began brought came fell fought found gave made met sent spoke took"
    " went".split()
)
_ADJECTIVE_TITLES = frozenset({"grand", "high", "little", "old", "young", "major", "general"})


@cache
def _frequencies() -> Mapping[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict("en")


def commonness(word: str) -> float:
    """How common a folded word is in English: 7 for "the", 3 for "gull", 0 if it is unheard of."""
    if " " in word:
        return min(map(commonness, word.split()))
    frequency = _frequencies().get(word)
    return math.log10(frequency) + 9 if frequency else 0


def is_inflected(word: str) -> bool:
    """Whether a word is a regular form of a commoner one, as "glistens" is."""
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    stems += [word.removeprefix(start) for start in ("un", "re") if word.startswith(start)]
    stems = [form for stem in stems if len(stem) > 3 for form in (stem, f"{stem}e", stem[:-1])]
    floor = max(commonness(word), 2.5)
    return any(len(stem) > 3 and stem != word and commonness(stem) > floor for stem in stems)


def is_given_name(word: str) -> bool:
    """Whether English uses a word as it does "Anna": often possessive, and seldom plural."""
    own = commonness(word)
    inflected = max(commonness(word + ending) for ending in ("s", "es", "ed", "ing"))
    return 0 < own < 5.3 and commonness(f"{word}'s") > max(own - 1.8, inflected + 0.2)


def is_past(word: str) -> bool:
    return word in _IRREGULAR_PAST or (len(word) > 5 and word.endswith("ed"))
