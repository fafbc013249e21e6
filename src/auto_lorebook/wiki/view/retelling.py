"""Tells whether a sentence says again what a secret fact says. It compares words only."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from auto_lorebook.lore.entity import Citation, Fact
from auto_lorebook.lore.names import Mention, words
from auto_lorebook.lore.wording import is_common, stem
from auto_lorebook.wiki.view.redaction import overlaps

# How much of what a fact says, names aside, a sentence must hold to be retelling it.
_SHARE = 0.6


def _gist(text: str) -> frozenset[str]:
    return frozenset(stem(word)[:5] for word in words(text) if not is_common(word))


class _Wording(NamedTuple):
    gist: frozenset[str]  # without its names
    names: list[tuple[str, frozenset[str]]]  # each entity that it names, and by which words
    about: list[str]
    is_a_label: bool


class Secrets:
    """Some secret facts, looked up by their words. `about` lists whom each concerns."""

    def __init__(self, facts: Iterable[Fact], mentions: Callable[[str], list[Mention]]) -> None:
        self._mentions = mentions
        self._by_word: dict[str, list[_Wording]] = {}
        self._quotes: list[Citation] = []
        for fact in facts:
            self._quotes += [cited for cited in fact.citations if cited.raw_transcript_span]
            for text in filter(None, (fact.text, fact.text_source)):
                names = [(target, _gist(text[a:b])) for a, b, target in mentions(text)]
                gist = _gist(text).difference(*(said for _, said in names))
                wording = _Wording(gist, names, fact.about, fact.is_a_label)
                for word in gist:
                    self._by_word.setdefault(word, []).append(wording)

    def are_quoted_by(self, sentence: str) -> bool:
        return overlaps(Citation(raw_transcript_span=sentence), self._quotes)

    def are_retold_by(self, sentence: str, subjects: Iterable[str] | None = None) -> bool:
        """`subjects` are those whom it is about, unnamed. With None, that may be anyone."""
        said = _gist(sentence) if self._by_word else frozenset()
        there = None
        for wording in (wording for word in said for wording in self._by_word.get(word, ())):
            if len(wording.gist & said) < math.ceil(_SHARE * len(wording.gist)):
                continue
            if len(wording.gist) > 1 and not wording.is_a_label:
                return True
            # One word, such as "lover", is no secret until it stands beside the same people.
            # Nor is "Race: Wood elf", which says nothing of other wood elves.
            if there is None:
                there = {*(m.target for m in self._mentions(sentence)), *(subjects or ())}
            if wording.names and not wording.is_a_label:
                if all(target in there or name & said for target, name in wording.names):
                    return True
            elif subjects is None or there.intersection(wording.about):
                return True
        return False
