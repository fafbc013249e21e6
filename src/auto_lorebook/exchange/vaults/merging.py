"""Carries a change in a vault's note into notes that a person may have written in since."""

from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.fuzz import ratio


class _Hunk(NamedTuple):
    """Lines of the base, and what one side has in their place."""

    start: int
    stop: int
    lines: list[str]


def _hunks(base: list[str], side: list[str]) -> list[_Hunk]:
    # Blank lines are everywhere, so they never start a match.
    steps = SequenceMatcher(lambda line: not line.strip(), base, side, autojunk=False).get_opcodes()
    return [_Hunk(a, b, side[c:d]) for kind, a, b, c, d in steps if kind != "equal"]


def _clash(one: _Hunk, other: _Hunk) -> bool:
    return one.start < other.stop and other.start < one.stop


def find(text: str, whole: str) -> int:
    """Where `text` last stands in `whole` as a run of whole lines, or -1."""
    return f"\n{whole}\n".rfind(f"\n{text}\n")


def merged(base: str, ours: str, theirs: str, *, overwrite: bool = False) -> tuple[str, bool]:
    """`ours` is a whole file, which once held `base`. Also returns whether any of it prevailed.

    Where both sides changed a line, ours stays, unless `overwrite`.
    """
    if (at := find(base, ours)) >= 0:
        return ours[:at] + theirs + ours[at + len(base) :], False
    old = base.split("\n")
    mine = [part for hunk in _hunks(old, ours.split("\n")) for part in _split(hunk, old)]
    new = [hunk for hunk in _hunks(old, theirs.split("\n")) if hunk not in mine]
    is_disputed = any(_clash(a, b) for a in mine for b in new)
    if overwrite:
        mine = [a for a in mine if not any(_clash(a, b) for b in new)]
    else:
        new = [b for b in new if not any(_clash(a, b) for a in mine)]
    # What a person wrote before or after the note stays outside it.
    sides = [(a, -1 if a.stop == 0 else 1) for a in mine] + [(b, 0) for b in new]
    lines, done = list[str](), 0
    for hunk, _ in sorted(sides, key=lambda pair: (pair[0].start, pair[0].stop, pair[1])):
        lines += [*old[done : hunk.start], *hunk.lines]
        done = max(done, hunk.stop)
    return "\n".join([*lines, *old[done:]]), is_disputed and not overwrite


def _split(hunk: _Hunk, base: list[str]) -> list[_Hunk]:
    """Tells the lines that were reworded from those that were added beside them."""
    start, stop, lines = hunk
    size = stop - start
    if not size or len(lines) <= size:
        return [hunk]
    was = "\n".join(base[start:stop])

    def likeness(at: int) -> float:
        return ratio(was, "\n".join(lines[at : at + size]))

    at = max(range(len(lines) - size + 1), key=likeness)
    parts = (
        _Hunk(start, start, lines[:at]),
        _Hunk(start, stop, lines[at : at + size]),
        _Hunk(stop, stop, lines[at + size :]),
    )
    return [part for part in parts if part.lines]


def without(base: str, ours: str) -> tuple[str, str, str]:
    """What is left when `base` is taken out: before it, of a person's within it, and after it."""
    if (at := find(base, ours)) >= 0:
        return ours[:at], "", ours[at + len(base) :]
    old, sides = base.split("\n"), (list[str](), list[str](), list[str]())
    for hunk in (part for whole in _hunks(old, ours.split("\n")) for part in _split(whole, old)):
        sides[0 if hunk.stop == 0 else 2 if hunk.start == len(old) else 1].extend(hunk.lines)
    return "\n".join(sides[0]), "\n".join(sides[1]), "\n".join(sides[2])
