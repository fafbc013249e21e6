"""Text with hardly a line break, as Whisper may save it: a turn for each sentence, cited so."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.lore.wording import sentences
from auto_lorebook.readers.formats import text
from auto_lorebook.readers.source_file import SourceFile

_LONG_ONLY_LINE = 500
_LONG_LINE = 3000  # among others, where a shorter one may be a paragraph
_LONGEST_SENTENCE = 600  # speech may be written down with no full stops
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|Mrs?|Ms|Mme|Dr|St|Sra?|Mt|Lt|Sgt|Capt|Prof|vs)\. $")


def recognises(file: SourceFile) -> bool:
    sizes = [len(line) for line in file.lines if line.strip()]
    longest = _LONG_LINE if sizes[1:] else _LONG_ONLY_LINE
    return sum(size for size in sizes if size > longest) * 2 > sum(sizes)


def read(file: SourceFile) -> list[Turn]:
    said = ((turn, words) for turn in text.read(file) for words in _sentences(turn.text))
    return [
        replace(turn, text=words, place=("sentence", number))
        for number, (turn, words) in enumerate(said, 1)
    ]


def _sentences(paragraph: str) -> Iterator[str]:
    groups: list[list[str]] = []
    for piece in sentences(paragraph):
        if groups and _ABBREVIATION.search(groups[-1][-1][-8:]):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    for sentence in map("".join, groups):
        if len(sentence) > _LONGEST_SENTENCE:
            yield from textwrap.wrap(sentence, _LONGEST_SENTENCE, break_on_hyphens=False)
        else:
            yield sentence.strip()
