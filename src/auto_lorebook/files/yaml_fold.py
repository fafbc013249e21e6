"""Folds away the entries of a long list that an edit leaves alone, so that it need not parse them.

Entries are found by their dashes, which unusual YAML can mislead. Check the result by loading it.
"""

import re
from typing import Any

from auto_lorebook.files.differences import differences

_WORTH_FOLDING = 50  # entries
_TOKEN = "auto-lorebook-fold-"
_FOLD = re.compile(rf"^ *- +id: {_TOKEN}(\d+)\r?\n", re.MULTILINE)
_NEXT_KEY = re.compile(r"\n[^\s#-]")

Data = dict[str, Any]


class Folded:
    """`text`, `old` and `new` with one stand-in entry for each run of entries that stay."""

    def __init__(self, text: str, old: Data, new: Data) -> None:
        self.text, self.old, self.new = text, dict(old), dict(new)
        self._runs: list[str] = []
        for key, entries in old.items():
            if isinstance(entries, list) and len(entries) > _WORTH_FOLDING:
                self._fold(key, entries, new.get(key))

    def __bool__(self) -> bool:
        return bool(self._runs)

    def unfold(self, edited: str) -> str:
        return _FOLD.sub(lambda found: self._runs[int(found[1])], edited)

    def _fold(self, key: str, old: list[Any], new: Any) -> None:
        starts = _entry_starts(self.text, key)
        if not isinstance(new, list) or len(starts) != len(old):
            return
        dash = self.text[starts[0] : self.text.index("-", starts[0])] + "- "
        old, new = list(old), list(new)
        changes = differences([*map(repr, old)], [*map(repr, new)])
        # From the end, so that earlier positions hold.
        stop, pieces, done = len(old), [], len(self.text)
        for low, high, _, new_high in reversed([(0, 0, 0, 0), *changes]):
            # A run's first and last entries stay, since the comments round them may matter.
            first, last, shift = high + 1, stop - 1, new_high - high
            if last > first:
                stand_in = {"id": f"{_TOKEN}{len(self._runs)}"}
                self._runs.append(self.text[starts[first] : starts[last]])
                pieces += [self.text[starts[last] : done], f"{dash}id: {stand_in['id']}\n"]
                old[first:last] = new[first + shift : last + shift] = [stand_in]
                done = starts[first]
            stop = low
        self.text = "".join([self.text[:done], *reversed(pieces)])
        self.old[key], self.new[key] = old, new


def _entry_starts(text: str, key: str) -> list[int]:
    """Where the line of each dash begins, in the list under a top-level key."""
    blank = r"[ \t]*(?:#.*)?\r?\n"
    head = re.search(rf"^{re.escape(str(key))}:(?:{blank})+?( *)-\s", text, re.MULTILINE)
    if not head:
        return []
    following = _NEXT_KEY.search(text, head.end(1))
    end = following.start() if following else len(text)
    dashes = re.compile(rf"\n{head[1]}-(?=\s)").finditer(text, head.start(1) - 1, end)
    return [dash.start() + 1 for dash in dashes]
