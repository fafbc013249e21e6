"""Finds names where there are no capitals to go by: rare words, used the way that names are."""

from collections import Counter
from collections.abc import Iterator, Sequence

from auto_lorebook.engines.offline.lexicon import Lexicon, commonness, is_given_name, is_inflected
from auto_lorebook.engines.offline.sentences import Script
from auto_lorebook.engines.offline.spotting import SHORT_SOURCE, Sighting, Token, tokens

# What stands before a common noun or a verb, and seldom before a name.
_NOT_BEFORE_NAMES = frozenset(
    [
        "a",
        "an",
        "my",
        "your",
        "his",
        "her",
        "their",
        "our",
        "its",
        "some",
        "any",
        "these",
        "those",
        "two",
        "three",
        "very",
        "more",
    ]
)
_NAMING = frozenset({"named", "called"})


class RareWords:
    def __init__(self, script: Script, lexicon: Lexicon) -> None:
        self._script, self._lexicon = script, lexicon
        self._tokens = [tokens(sentence.text) for sentence in script.sentences]
        self._count: Counter[str] = Counter()
        self._as_noun: Counter[str] = Counter()
        self._after_the: Counter[str] = Counter()
        self._introduced: set[str] = set()
        self._pairs: Counter[tuple[str, str]] = Counter()
        for row in self._tokens:
            self._tally([token.key for token in row])
        self._names = {key for key in self._count if self._is_name(key)}

    def _tally(self, keys: Sequence[str]) -> None:
        self._count.update(keys)
        for at in range(1, len(keys)):
            before, key = keys[at - 1], keys[at]
            self._as_noun[key] += before in _NOT_BEFORE_NAMES
            self._after_the[key] += before == "the"
            place = before == "of" and self._lexicon.kind(keys[at - 2]) == "locations"
            if place or before in _NAMING or (self._lexicon.kind(before) and self._titles(before)):
                self._introduced.add(key)
            if at > 1 and keys[at - 2] == "the":
                self._pairs[before, key] += 1

    def _titles(self, word: str) -> bool:
        return self._lexicon.is_title(word) and self._lexicon.kind(word) == "characters"

    def _is_name(self, key: str) -> bool:
        count, rarity = self._count[key], commonness(key)
        if len(key) < 3 or not key.replace(" ", "").isalpha() or self._lexicon.never_a_name(key):
            return False
        if self._as_noun[key] > 0.2 * count or self._lexicon.kind(key) or self._titles(key):
            return False
        short = self._script.size < SHORT_SOURCE
        if " " in key and rarity > 2.5:
            return False
        if is_given_name(key):
            return self._after_the[key] <= 0.2 * count and (
                short or count > 1 or key in self._introduced
            )
        if is_inflected(key) and count < 8:
            return False
        if rarity < 1.5:
            return short or count > 1 or key in self._introduced or len(key) > 5
        if rarity < 2.6:
            return short or count > 2 or key in self._introduced
        expected = self._script.size * 10 ** (rarity - 9)
        bare = self._after_the[key] + self._as_noun[key] <= 0.1 * count
        return rarity < 4 and count >= 6 and count > 100 * expected and bare

    def sightings(self) -> Iterator[Sighting]:
        for number, row in enumerate(self._tokens):
            text, at = self._script.sentences[number].text, 0
            while at < len(row):
                size = self._size_at(row, at)
                if size:
                    written = text[row[at].start : row[at + size - 1].end]
                    yield Sighting(number, " ".join(map(str.capitalize, written.split())))
                at += size or 1

    def _size_at(self, row: Sequence[Token], at: int) -> int:
        key = row[at].key
        if at + 1 < len(row) and row[at + 1].joined and not row[at].possessive:
            following = row[at + 1].key
            if self._titles(key) and following in self._names:
                return 2
            if self._is_pair(key, following):
                return 2
        return int(key in self._names)

    def _is_pair(self, first: str, second: str) -> bool:
        """Whether two words are one name: "maren vale", or "the lamp widow" said again and again."""
        if first == second or any(word in self._lexicon.common_words for word in (first, second)):
            return False
        if first in self._names and self._count[first] <= 2 and self._count[second] <= 2:
            return second in self._names or self._lexicon.kind(second) == "locations"
        together = self._pairs[first, second]
        return (
            together >= 2
            and together >= 0.6 * self._count[first]
            and commonness(first) < 4
            and self._lexicon.kind(second) in ("locations", "factions", "characters")
        )
