"""Fixes for misheard names. They change what is proposed, never a source or a stored quote."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pydantic import AliasChoices, Field

from auto_lorebook.lore.entity import Filled
from auto_lorebook.lore.names import LETTER
from auto_lorebook.lore.record import Many, Record, new_list


class Correction(Record):
    wrong: Filled = Field(validation_alias=AliasChoices("wrong", "from"))
    right: Filled = Field(validation_alias=AliasChoices("right", "to"))


class CorrectionsFile(Record):
    corrections: Many[Correction] = Field(default_factory=new_list)


class Fix(NamedTuple):
    start: int
    end: int
    right: str


class Corrections:
    """Replaces whole words in any case, longest first. A later pair outranks an earlier one."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self.pairs = {" ".join(wrong.lower().split()): right for wrong, right in pairs}
        self.pairs.pop("", None)
        # Right spellings match too and are left alone, or "Vale" would become "Maren Maren Vale".
        spellings = {*self.pairs, *(right.lower() for right in self.pairs.values())} - {""}
        options = "|".join(_whole(s) for s in sorted(spellings, key=lambda s: (-len(s), s)))
        self._pattern = re.compile(options, re.IGNORECASE) if options else None

    def fixes(self, text: str) -> Iterator[Fix]:
        for found in self._pattern.finditer(text) if self._pattern else ():
            right = self.pairs.get(" ".join(found[0].lower().split()))
            if right is not None and right != found[0]:
                yield Fix(found.start(), found.end(), right)

    def apply(self, text: str) -> str:
        pieces, done = [], 0
        for start, end, right in self.fixes(text):
            pieces += [text[done:start], right]
            done = end
        return "".join([*pieces, text[done:]])

    def original_span(self, text: str, start: int, end: int) -> tuple[int, int]:
        """Where a span of `apply(text)` stands in `text`, widened to whole corrected names."""
        shift, low, high = 0, start, end
        for fix in self.fixes(text):
            begins = fix.start + shift
            ends = begins + len(fix.right)
            shift += len(fix.right) - (fix.end - fix.start)
            if start >= begins:
                low = start - shift if start >= ends else fix.start
            if end > begins:
                high = end - shift if end >= ends else fix.end
        return low, high


def _whole(spelling: str) -> str:
    before = f"(?<!{LETTER})" if re.match(LETTER, spelling[0]) else ""
    after = f"(?!{LETTER})" if re.match(LETTER, spelling[-1]) else ""
    return before + r"\s+".join(map(re.escape, spelling.split())) + after
