"""Where two long sequences differ. `difflib` takes quadratic time over lines that repeat."""

from collections.abc import Hashable, Sequence

# The exact method keeps a bit for each pair of entries.
_MOST_PAIRS = 200_000_000


def differences(
    old: Sequence[Hashable], new: Sequence[Hashable]
) -> list[tuple[int, int, int, int]]:
    """Each `(low, high, new_low, new_high)` says that `old[low:high]` gave way to that of `new`."""
    if old == new[: len(old)]:  # the usual case, which is not worth an import
        return [(len(old), len(old), len(old), len(new))] if len(new) > len(old) else []
    from rapidfuzz.distance import Indel, Levenshtein

    numbers: dict[Hashable, int] = {}
    one, other = ([numbers.setdefault(entry, len(numbers)) for entry in s] for s in (old, new))
    if len(old) * len(new) <= _MOST_PAIRS:
        edits = Indel.editops(one, other)
    else:
        edits = Levenshtein.editops(one, other, score_hint=64)
    found, low, new_low = [], 0, 0
    for same in edits.as_matching_blocks():
        if (same.a, same.b) != (low, new_low):
            found.append((low, same.a, new_low, same.b))
        low, new_low = same.a + same.size, same.b + same.size
    return found
