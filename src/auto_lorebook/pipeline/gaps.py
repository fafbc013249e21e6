"""Finds long stretches of a source from which nothing was drawn."""

from collections.abc import Sequence
from itertools import groupby

from auto_lorebook.lore.claim import Segment
from auto_lorebook.lore.transcript import Turn, locator

# Some 25 minutes of talk.
LONG_STRETCH_WORDS = 3500


def gap_warnings(turns: Sequence[Turn], segments: Sequence[Segment], command: str) -> list[str]:
    """`command` is the one that reads this source."""
    read = {n for s in segments for n in range(s.first_turn, s.last_turn + 1)}
    quiet = read - {n for segment in segments for claim in segment.claims for n in claim.turns}
    gaps = []
    for is_quiet, run in groupby(range(len(turns)), quiet.__contains__):
        stretch = [turns[number] for number in run]
        said = sum(turn.text.count(" ") + 1 for turn in stretch)
        if is_quiet and said >= LONG_STRETCH_WORDS:
            gaps.append((said, stretch))
    if not gaps:
        return []
    places = ", ".join(f"{locator(stretch)} ({said:,} words)" for said, stretch in gaps)
    longest = max(gaps, key=lambda gap: gap[0])[1]
    lines = f"{longest[0].line}-{max(longest[-1].line, longest[-1].last_line)}"
    return [
        f"No claims in {places}. If that is not a fight or a break, look again, as with "
        f"`{command} --lines {lines}`."
    ]
