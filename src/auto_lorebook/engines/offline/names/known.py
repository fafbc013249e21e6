"""Recognises the wiki's names in a source, however they are spaced, cased or misheard."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness, is_given_name
from auto_lorebook.engines.offline.text.sentences import Script
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.names import NameFinder, name_key, word_spans
from auto_lorebook.lore.sounds import SoundIndex


class Match(NamedTuple):
    name: Name
    exact: bool  # or it only sounds alike


def findable(key: str, script: Script) -> str:
    """A key as `NameFinder` takes it: in lower case only if it needs no capital to be a name."""
    return key if not script.cased or commonness(key) < 2 else key.title()


class KnownNames:
    """The wiki's entities. `characters` are the players' own, which it may not have yet."""

    def __init__(
        self, names: Sequence[Name], characters: Sequence[str], script: Script, lexicon: Lexicon
    ) -> None:
        self._script, self._lexicon = script, lexicon
        self._by_key = {name_key(a): name for name in reversed(names) for a in name.aliases}
        self._by_key |= {name_key(name.name): name for name in reversed(names)}
        self._unspaced = {key.replace(" ", ""): key for key in self._by_key}
        self._sounds = SoundIndex(self._by_key)
        self._finder = NameFinder()
        for key in [*self._by_key, *map(name_key, characters)]:
            self._finder.add(findable(key, script), key)

    def __contains__(self, key: str) -> bool:
        return key in self._by_key

    def match(self, key: str) -> Match | None:
        if same := (key if key in self else self._unspaced.get(key.replace(" ", ""))):
            return Match(self._by_key[same], exact=True)
        # A title or a plural is no mishearing, and neither is an everyday word.
        everyday = " " not in key and commonness(key) > 4 and not is_given_name(key)
        if everyday or self._lexicon.untitled(key) in self or key.removesuffix("s") in self:
            return None
        alike = self._sounds.nearest(key)
        return Match(self._by_key[alike], exact=f"{key}s" == alike) if alike else None

    def sightings(self) -> Iterator[str]:
        """Each phrase that may be a known name, including those with no capital to show it."""
        tried: set[tuple[str, str]] = set()
        for sentence in self._script.sentences:
            for start, end, _ in self._finder.find(sentence.text):
                yield sentence.text[start:end]
            for at, pair in enumerate(pairwise(sentence.words) if self._by_key else ()):
                if pair not in tried and self._is_split_name(pair):
                    spans = word_spans(sentence.text)
                    yield sentence.text[spans[at][0] : spans[at + 1][1]]
                tried.add(pair)

    def _is_split_name(self, pair: tuple[str, str]) -> bool:
        """Whether two plain words are a known name, as "tide wardens" or "marrow vail" may be."""
        if any(len(word) < 3 or word in self._lexicon.common_words for word in pair):
            return False
        if "".join(pair) in self._unspaced:
            return min(map(commonness, pair)) < 4.5
        odd = not self._script.cased and max(map(commonness, pair)) < 4
        return odd and self._sounds.nearest(" ".join(pair)) is not None
