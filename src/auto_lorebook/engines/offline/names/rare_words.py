"""Finds names where there are no capitals to go by: rare words, used the way that names are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from auto_lorebook.engines.offline.names.capitals import SHORT_SOURCE, Token, tokens
from auto_lorebook.engines.offline.text.lexicon import (
    Lexicon,
    commonness,
    is_given_name,
    is_inflected,
)
from auto_lorebook.engines.offline.text.sentences import Script

# What stands before a common noun or a verb, and seldom before a name.
_NOT_BEFORE_NAMES = frozenset(
    "a an my your his her their our its some any these those two three very more".split()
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
        # Every word of another language is rare in English.
        familiar = sum(count for key, count in self._count.items() if commonness(key) > 4)
        english = familiar >= 0.5 * self._count.total()
        self._names = {key for key in self._count if english and self._is_name(key)}

    def _tally(self, keys: Sequence[str]) -> None:
        self._count.update(keys)
        self._pairs.update(pairwise(keys))
        for at in range(1, len(keys)):
            before, key = keys[at - 1], keys[at]
            self._as_noun[key] += before in _NOT_BEFORE_NAMES
            self._after_the[key] += before == "the"
            place = before == "of" and at > 1 and self._lexicon.kind(keys[at - 2]) == "locations"
            if place or before in _NAMING or self._titles(before):
                self._introduced.add(key)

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
        if is_inflected(key) and (count < 8 or (rarity > 2 and key.endswith(("s", "ing", "ed")))):
            return False
        if rarity < 1.5:
            return short or count > 1 or key in self._introduced or len(key) > 5
        if rarity < 2.6:
            return short or count > 2 or key in self._introduced
        expected = self._script.size * 10 ** (rarity - 9)
        bare = self._after_the[key] + self._as_noun[key] <= 0.1 * count
        return rarity < 4 and count >= 6 and count > 100 * expected and bare

    def sightings(self) -> Iterator[str]:
        for sentence, row in zip(self._script.sentences, self._tokens, strict=True):
            at = 0
            while at < len(row):
                size = self._size_at(row, at)
                if size:
                    written = sentence.text[row[at].start : row[at + size - 1].end]
                    yield " ".join(map(str.capitalize, written.split()))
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
        """Whether two words are one name: "maren vale", or "the lamp widow" said repeatedly."""
        lexicon, together = self._lexicon, self._pairs[first, second]
        if first == second or any(word in lexicon.common_words for word in (first, second)):
            return False
        if first in self._names and second in self._names:
            return together >= 0.6 * min(self._count[first], self._count[second], 20) and (
                together > 1 or max(self._count[first], self._count[second]) < 8
            )
        place = lexicon.kind(second) == "locations"
        if first in self._names:
            return together >= 0.6 * self._count[first] and (place or together > 2)
        if together < 2 or together < 0.5 * self._count[first] or commonness(first) > 4.3:
            return False
        definite = self._after_the[first] >= 0.6 * together and not self._as_noun[first]
        noun = lexicon.kind(second) in ("locations", "factions") or self._titles(second)
        return definite and (noun or together > 3)
