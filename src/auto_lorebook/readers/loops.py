"""Speech recognition repeats itself over silence. Such words are doubted, never trusted."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from operator import eq

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.source_file import SourceFile

LOOP = "the transcriber repeats itself here, so these words may never have been said"
_PUNCTUATION = ".,!?…;:-\"'。、！？， "
_UNSPACED_LOOP = re.compile(r"([\u3000-\u9fff\uff00-\uffef]{2,20}?)\1{7,}")
# People do say a thing two or three times, and a single word more often than that.
_FEWEST_TURNS, _FEWEST_SHORT_TURNS, _FEWEST_PHRASES, _FEWEST_WORDS = 4, 6, 5, 12
_LONGEST_CYCLE, _LONGEST_PHRASE = 3, 12


def flag_loops(turns: list[Turn]) -> list[Turn]:
    """For captions, which a person may have written: every word stays."""
    looping = {at for start, _, stop in _looping_turns(turns) for at in range(start, stop)}
    return [
        replace(turn, doubt=LOOP) if at in looping or _trimmed(turn.text) != turn.text else turn
        for at, turn in enumerate(turns)
    ]


def drop_loops(file: SourceFile, turns: list[Turn]) -> list[Turn]:
    """For a transcriber's own output: a loop is kept once, doubted and reported."""
    doubted, dropped = set[int](), set[int]()
    for start, period, stop in _looping_turns(turns):
        doubted.update(range(start, start + period))
        dropped.update(range(start + period, stop))
    kept: list[Turn] = []
    for at, turn in enumerate(turns):
        if at in dropped:
            continue
        text = _trimmed(turn.text)
        if at in doubted or text != turn.text:
            if not kept or kept[-1].doubt != LOOP:
                file.warn("the transcriber loops here; kept once, and flagged.", turn.line)
            elif _key(kept[-1].text).endswith(_key(text)):
                continue
            turn = replace(turn, text=text, doubt=LOOP)
        kept.append(turn)
    return kept


def _key(text: str) -> str:
    return text.strip(_PUNCTUATION).lower()


def _looping_turns(turns: Sequence[Turn]) -> Iterator[tuple[int, int, int]]:
    keys = [(turn.speaker, _key(turn.text)) for turn in turns]
    for period in range(1, _LONGEST_CYCLE + 1):
        for start, stop in _runs(keys, period, _FEWEST_TURNS * period):
            words = sum(len(turn.text.split()) for turn in turns[start : start + period])
            long_enough = words > 2 or stop - start >= _FEWEST_SHORT_TURNS * period
            if long_enough and (period == 1 or len(set(keys[start : start + period])) > 1):
                yield start, period, stop


def _trimmed(text: str) -> str:
    """The text with each looping phrase said once."""
    if not text.isascii():
        text = _UNSPACED_LOOP.sub(r"\1", text)
    words = text.split()
    if len(words) - len(set(words)) < _FEWEST_WORDS // 2:
        return text
    keys = [_key(word) for word in words]
    dropped: set[int] = set()
    for period in range(1, _LONGEST_PHRASE + 1):
        for start, stop in _runs(keys, period, max(_FEWEST_WORDS, _FEWEST_PHRASES * period)):
            dropped.update(range(start + period, stop))
    return " ".join(word for at, word in enumerate(words) if at not in dropped)


def _runs(keys: Sequence[Hashable], period: int, shortest: int) -> Iterator[tuple[int, int]]:
    """Where each key is the same as the one `period` before it."""
    same = bytes(map(eq, keys, keys[period:]))
    for run in re.finditer(b"\x01{%d,}" % (shortest - period), same):
        yield run.start(), run.end() + period
