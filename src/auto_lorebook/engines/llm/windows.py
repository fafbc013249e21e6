"""Cuts a source into windows that fit a prompt. Every word lands in exactly one."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.lore.wording import tokens

_BREAK = re.compile(r".*[.!?。]\s*|.*\s", re.DOTALL)


class PromptLine(NamedTuple):
    """A turn as the model sees it, or a piece of one that is too long."""

    turn: int
    text: str
    size: int  # in tokens


def lines_of(turns: Sequence[Turn], span: range, longest: int) -> list[PromptLine]:
    lines = []
    for number in span:
        turn = turns[number]
        marks = "(secret) " if turn.secret else ""
        if turn.heading:
            marks += "(heading) "
        label = f"{turn.speaker}: " if turn.speaker else ""
        for piece in pieces(turn.text, longest):
            text = f"[{number + 1}] {marks}{label}{piece}"
            lines.append(PromptLine(number, text, tokens(text) + 1))
    return lines


def pieces(text: str, longest: int) -> Iterator[str]:
    step = max(len(text) * longest // max(tokens(text), 1), 1)
    at = 0
    while len(text) - at > step:
        found = _BREAK.match(text, at + step // 2, at + step)
        end = found.end() if found else at + step
        yield text[at:end].strip()
        at = end
    yield text[at:]


def cut(lines: Sequence[PromptLine], size: int) -> list[range]:
    """As few runs of lines as fit `size`, and about equal, so that none is a scrap."""
    total = sum(line.size for line in lines)
    even = total / max(math.ceil(total / (0.95 * size)), 1)
    starts, filled, before = [0], 0, 0
    for at, line in enumerate(lines):
        if filled and (filled + line.size > size or before >= even * len(starts)):
            starts.append(at)
            filled = 0
        filled += line.size
        before += line.size
    return [range(low, high) for low, high in zip(starts, [*starts[1:], len(lines)], strict=True)]


def lead_in(earlier: Sequence[PromptLine], size: int) -> list[PromptLine]:
    """The last lines before a window; or the end of the last, if it alone is too long."""
    taken: list[PromptLine] = []
    for line in reversed(earlier):
        if line.size > size:
            tail = line._replace(text=f"[{line.turn + 1}] …{line.text[-size * 2 :]}")
            return [tail, *taken] if size > 20 else taken
        taken.insert(0, line)
        size -= line.size
    return taken
