"""Reads the figures in a text, so that "2,645" meets "two thousand six hundred forty-five"."""

import re
from collections.abc import Iterator

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}
_WORD = rf"(?:\d{{1,3}}(?:,\d{{3}})+|\d{{1,15}}|(?:{'|'.join([*_VALUES, *_SCALES])})\b)"
_RUN = re.compile(rf"\b{_WORD}(?:(?:[ -]|(?<=[a-z]d) and ){_WORD})*", re.IGNORECASE)
_PIECE = re.compile(rf"\b{_WORD}", re.IGNORECASE)
# Words that give a figure in passing.
_IMPLIED = {"both": 2, "couple": 2, "pair": 2, "twice": 2, "twins": 2, "trio": 3, "decade": 10}
_IMPLIED |= {"second": 2, "third": 3, "fourth": 4, "fifth": 5, "century": 100, "fortnight": 2}


def _numbers(run: str) -> Iterator[int]:
    total = group = 0
    room: int | None = None  # the next piece is added if it is less than this
    for piece in _PIECE.findall(run.lower()):
        if piece in _SCALES:
            group, room = max(group, 1) * _SCALES[piece], _SCALES[piece]
            if room >= 1000:
                total, group = total + group, 0
            continue
        value = _VALUES[piece] if piece in _VALUES else int(piece.replace(",", ""))
        if room is not None and value >= room:
            yield total + group
            total = group = 0
        group += value
        room = 10 if piece in _TENS.split() else 0
    yield total + group


def figures(text: str) -> dict[int, str]:
    """Each figure that is stated, with its words. "One" is more often a pronoun."""
    runs = _RUN.findall(text)
    return {n: run for run in runs for n in _numbers(run) if run.lower() != "one"}


def figures_heard(text: str) -> set[int]:
    """Those stated or implied, "one" among them."""
    implied = (_IMPLIED.get(word) for word in re.findall(r"[a-z]+", text.lower()))
    return {1, *figures(text), *filter(None, implied)}
