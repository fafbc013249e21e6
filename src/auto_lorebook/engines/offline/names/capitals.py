"""Finds the phrases that are capitalised as names are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auto_lorebook.engines.offline.text.lexicon import (
    Lexicon,
    commonness,
    fold,
    is_given_name,
    is_inflected,
)
from auto_lorebook.engines.offline.text.sentences import Script
from auto_lorebook.lore.names import LETTER

SHORT_SOURCE = 4000  # words; in less, a name may well be said only once
LONG_SOURCE = 16_000
LONGEST_NAME = 7  # words

_TOKEN = re.compile(rf"{LETTER}+(?:['’-]{LETTER}+)*")
_CLITIC = re.compile(r"['’](?:s|ll|d|ve|re|m)$", re.IGNORECASE)
_SHAPE = re.compile(r"\w-[a-z]+|.*-(?:like|esque|ish)")
_OPENS = re.compile(r"""(?:["“«(\[:|—–]|--|\.\.\.|…|\s[-'‘])[\s*_]*$""")
_LINKS = frozenset(
    {"of", "the", "of the", "de", "del", "da", "di", "du", "von", "van", "der", "al"}
)
_STATES = frozenset({"is", "was", "has", "had", "are", "were"})


class Token(NamedTuple):
    start: int
    end: int  # before any "'s"
    key: str
    capital: bool
    opening: bool  # where any word would have a capital
    joined: bool  # only a space parts it from the token before
    possessive: bool
    shape: bool  # "Oak-like" or "T-junction"


def shortness(script: Script) -> float:
    """1 for a short source, where every word counts, falling to 0 for a whole evening's talk."""
    return min(1, max(0, (LONG_SOURCE - script.size) / (LONG_SOURCE - SHORT_SOURCE)))


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    done = 0
    for match in _TOKEN.finditer(text):
        word, gap = _CLITIC.sub("", match[0]), text[done : match.start()]
        short_title = gap == ". " and bool(found) and len(found[-1].key) <= 4
        found.append(
            Token(
                start=match.start(),
                end=match.start() + len(word),
                key=fold(word),
                capital=word[0].isupper(),
                opening=not found or (gap != " " and bool(_OPENS.search(gap[-8:]))),
                joined=bool(found) and (gap == " " or short_title),
                possessive=word != match[0],
                shape=bool(_SHAPE.fullmatch(word)),
            )
        )
        done = match.end()
    return found


class Capitals:
    """Tells a name from a word that only opens a sentence, by how it is written elsewhere."""

    def __init__(self, script: Script, lexicon: Lexicon) -> None:
        self._script, self._lexicon = script, lexicon
        self._tokens = [tokens(sentence.text) for sentence in script.sentences]
        self.lower: Counter[str] = Counter()
        self.upper: Counter[str] = Counter()
        for sentence, row in zip(script.sentences, self._tokens, strict=True):
            if not script.turns[sentence.turn].heading:
                self.lower.update(token.key for token in row if not token.capital)
                self.upper.update(t.key for t in row if t.capital and not t.opening)
        familiar = sum(count for key, count in self.lower.items() if commonness(key) > 3.5)
        self.english = familiar >= 0.6 * self.lower.total()

    def sightings(self) -> Iterator[str]:
        for sentence, row in zip(self._script.sentences, self._tokens, strict=True):
            for run in self._runs(row):
                written = sentence.text[row[run[0]].start : row[run[-1]].end]
                if len(run) <= LONGEST_NAME and not (written.isupper() and len(written) > 3):
                    yield written

    def _runs(self, row: Sequence[Token]) -> Iterator[list[int]]:
        """The positions of capitalised words that follow each other, or a link such as "of"."""
        run: list[int] = []
        for at, token in enumerate(row):
            if not token.capital or not self._may_be_name(row, at):
                continue
            if run and not self._continues(row, run, at):
                yield run
                run = []
            run.append(at)
        if run:
            yield run

    def _continues(self, row: Sequence[Token], run: list[int], at: int) -> bool:
        last, word = row[run[-1]], row[at].key
        between = row[run[-1] + 1 : at + 1]
        if len(between) > 3 or last.key == word or not all(token.joined for token in between):
            return False
        link = " ".join(token.key for token in between[:-1])
        definite = run[0] > 0 and row[run[0] - 1].key == "the"
        if last.possessive:
            # "The Drover's Rest" is one name, and "Maren's Tuppence" is two.
            return not link and commonness(word) > (2.3 if definite else 3.5)
        if link in ("of", "of the"):
            return self._takes_of([row[n].key for n in run], word, definite)
        if link == "and":
            # "The Fox and Hound"
            return definite and len(run) == 1 and commonness(f"{last.key} {word}") > 3
        if link == "the":
            return commonness(word) > 2.5 and not self._lexicon.kind(last.key)
        return not link or link in _LINKS

    def _takes_of(self, run: list[str], word: str, definite: bool) -> bool:
        """Tells "the Order of Ash", which is one name, from "Maren of Gullwick", which is two."""
        if all(commonness(key) > 2.3 and (definite or not is_given_name(key)) for key in run):
            return True
        group = self._lexicon.kind(run[-1]) == "factions"
        return group and commonness(word) > 2.3 and not self._lexicon.is_title(word)

    def _may_be_name(self, row: Sequence[Token], at: int) -> bool:
        token = row[at]
        if token.shape:
            return False
        # "The Drover's Last" ends in a word that could never start a name.
        owned = token.joined and row[at - 1].possessive and row[at - 1].capital
        owned = owned and at > 1 and row[at - 2].key == "the" and token.key != "i"
        if (token.key in self._lexicon.common_words and not owned) or not token.key[:1].isalpha():
            return False
        if token.key in self._lexicon.fillers:
            return False
        if not token.opening:
            return True
        following = row[at + 1] if at + 1 < len(row) and row[at + 1].joined else None
        leads = following is not None and following.capital and following.key != "i"
        if leads and self._lexicon.is_title(token.key):
            return True
        if token.key in self._lexicon.real_world or token.key in self._lexicon.rumour_cues:
            return False
        if self.upper[token.key]:
            return self.upper[token.key] * 2 > self.lower[token.key]
        if following and following.key == "of" and at + 2 < len(row) and row[at + 2].capital:
            return self._lexicon.kind(token.key) is not None
        if self.lower[token.key]:
            return False
        return self._opens_as_name(token, following, leads) or self._is_defined(row, at)

    def _is_defined(self, row: Sequence[Token], at: int) -> bool:
        """Whether a short source says what a word is, as in "Rose is the village healer"."""
        keys = [token.key for token in row[at : at + 6]]
        if self._script.size >= SHORT_SOURCE or self._lexicon.kind(keys[0]):
            return False
        defines = keys[1:2] in (["is"], ["was"]) and keys[2:3] in (["a"], ["an"], ["the"])
        kinds = {self._lexicon.kind(key) for key in keys[3:]} - {None}
        return defines and bool(kinds) and ("characters" in kinds or " " in keys[0])

    def _opens_as_name(self, token: Token, following: Token | None, leads: bool) -> bool:
        """Judges a word that the source only ever writes at the start of a sentence."""
        short = self._script.size < SHORT_SOURCE
        if not self.english:
            return leads
        if is_given_name(token.key):
            return True
        rarity = commonness(token.key)
        if leads:
            return rarity < 4.2 and not token.key.endswith(("ing", "ly", "ed"))
        if rarity < 2.6 and not is_inflected(token.key):
            return True
        verb = following is not None and (
            following.key in _STATES or following.key in self._lexicon.lasting_verbs
        )
        plain = rarity >= 4 or (" " not in token.key and is_inflected(token.key))
        return short and verb and not plain
