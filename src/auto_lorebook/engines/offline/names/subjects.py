"""The people, places and things of one source, and each place where the source names them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from auto_lorebook.engines.offline.text.sentences import Sentence
from auto_lorebook.lore.entity import Category
from auto_lorebook.lore.names import name_key, words

_MARKS = re.compile(r"[,:;(—–]|--| - ")
_HESITATION = re.compile(r",? (?:u+[hm]+|erm?)\b,?|, (?:you know|like),")
_REACH = 90  # characters either side of a name that patterns look at


@dataclass(eq=False)
class Subject:
    name: str
    category: Category = "characters"
    known: bool = False  # whether the wiki has it
    spellings: dict[str, str] = field(default_factory=dict)  # as written, by key
    misheard: set[str] = field(default_factory=set)  # keys that only sound like the wiki's name
    doubt: str | None = None  # why a person must look before it gets a page
    stands_alone: bool = False  # whether it is worth offering with no fact
    uses: list["Use"] = field(default_factory=list)


class Use(NamedTuple):
    """One naming of a subject. The words around it are folded, with "," for any pause."""

    subject: Subject
    sentence: int
    start: int  # in the sentence
    end: int
    key: str
    before: str
    after: str


def implied(subject: Subject, number: int, sentence: Sentence) -> Use:
    """A use for a sentence that is about a subject without naming it."""
    at = int(sentence.text[0] in '"“')
    return Use(subject, number, at, at, name_key(subject.name), "", _folded(sentence.text))


def surroundings(sentence: Sentence, start: int, end: int) -> tuple[str, str]:
    before = sentence.text[max(0, start - _REACH) : start]
    return _folded(before), _folded(sentence.text[end : end + _REACH])


def _folded(text: str) -> str:
    parts = _MARKS.split(_HESITATION.sub("", text))
    return " ".join(" , ".join(" ".join(words(part)) for part in parts).split())
