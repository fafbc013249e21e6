"""All of a reading's segments on one screen, a line each."""

from collections.abc import Callable, Sequence
from functools import partial

from auto_lorebook.cli.screens.page import Page, styled
from auto_lorebook.cli.screens.screen import Key
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.reading_file import Part

_PREVIEW = 3  # claims of the marked segment


class Overview:
    def __init__(
        self, title: str, parts: Callable[[], list[Part]], keys: Callable[[Part], list[Key]]
    ) -> None:
        self._title, self._parts, self._keys = title, parts, keys
        self._at = next((n for n, part in enumerate(parts()) if part.is_open and part.bullets), 0)

    def keys(self) -> Sequence[Key]:
        steps = [("↑", "up", -1), ("↓", "down", 1), ("PgUp", "", -10), ("PgDn", "", 10)]
        moves = [Key(key, label, "Move.", partial(self._move, by)) for key, label, by in steps]
        self._move(0)  # reading a segment again may have changed their number
        return [*self._keys(self._parts()[self._at]), *moves]

    def _move(self, step: int) -> None:
        self._at = min(max(self._at + step, 0), len(self._parts()) - 1)

    def draw(self, page: Page, height: int) -> None:
        parts = self._parts()
        claims = counted(sum(len(part.bullets) for part in parts), "claim")
        total = f"{claims} in {counted(len(parts), 'segment')}"
        page.add_title(styled((self._title, "bold cyan")), total)
        preview = _PREVIEW if height > 4 * _PREVIEW else 0
        room = max(height - preview - 2, 1)
        first = max(min(self._at - room // 2, len(parts) - room), 0)
        width = max(len(part.locator) for part in parts)
        for number, part in enumerate(parts[first : first + room], first):
            is_marked, size = number == self._at, len(part.bullets)
            state = (counted(size, "claim") if size else "") if part.is_open else part.state
            page.add_cut(
                ("▶" if is_marked else " ", "bold yellow"),
                (f"{number + 1:>3}  {part.locator:<{width}}  ", "dim"),
                (f"{state:>9}", "green" if part.is_open else "magenta"),
                ("! " if "\n> " in f"\n{part.body}" else "  ", "bold yellow"),
                (part.front.title, "bold" if is_marked else "" if size else "dim"),
            )
        below = len(parts) - first - room
        page.add_rule(f"{below} more below" if below > 0 else "")
        for bullet in parts[self._at].bullets[:preview]:
            page.add_cut(("• ", "dim"), bullet.text)
