"""A page of rows, each with a mark, which one key then carries out."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, Literal, TypeVar

from auto_lorebook.cli.screens.page import Page, Piece, styled
from auto_lorebook.cli.screens.screen import Key

Mark = Literal["yes", "no", "never", "later", "card"]
T = TypeVar("T")

# No capital that means something on a card is among them.
LABELS = "123456789BCDEFGHJKLMOP"
GUTTER = 5
_MOVES = {"↑": -1, "↓": 1, "PgUp": -10, "PgDn": 10}
_SIGNS: dict[Mark, Piece] = {
    "yes": ("✓", "bold green"),
    "no": ("✗", "bold red"),
    "never": ("⊘", "bold red"),
    "later": ("…", "bold"),
    "card": ("?", "bold yellow"),
}


@dataclass(frozen=True)
class Row(Generic[T]):
    key: Hashable
    item: T
    body: Page  # narrower than the screen by `GUTTER`
    usual: Mark = "yes"


class Checklist(Generic[T]):
    """Its keys reach only the rows last drawn, so keys typed ahead decide nothing unseen."""

    def __init__(self) -> None:
        self.shown: list[Row[T]] = []
        self._marks: dict[Hashable, Mark] = {}
        self._at = 0

    def forget_page(self) -> None:
        self.shown = []

    def to_top(self) -> None:
        self._at = 0

    def move(self, rows: int) -> None:
        self._at = max(min(self._at + rows, len(self.shown) - 1), 0)

    def start_page(self, rows: Sequence[Row[T]]) -> None:
        self.shown = list(rows)
        self.move(0)

    def draw_row(self, page: Page, position: int) -> None:
        row, is_pointed = self.shown[position], position == self._at
        mark = self.mark_of(row)
        lead = styled(
            ("›" if is_pointed else " ", "bold cyan"),
            (LABELS[position], "reverse cyan" if is_pointed else "cyan"),
            " ",
            _SIGNS[mark],
            " ",
        )
        for number, line in enumerate(row.body.lines):
            line = line.copy()
            if mark in ("no", "never"):
                line.stylize("dim")
            page.lines.append(styled(" " * GUTTER if number else lead, line))

    def mark_of(self, row: Row[T]) -> Mark:
        return self._marks.get(row.key, row.usual)

    def marked(self, mark: Mark) -> list[T]:
        return [row.item for row in self.shown if self.mark_of(row) == mark]

    @property
    def pointed(self) -> T | None:
        return self.shown[self._at].item if self.shown else None

    def on_pointed(self, act: Callable[[T], str | None]) -> Callable[[], str | None]:
        return lambda: act(item) if (item := self.pointed) else None

    def marker(self, mark: Mark) -> Callable[[], None]:
        def set_mark() -> None:
            if self.shown:
                self._marks[self.shown[self._at].key] = mark
                self.move(1)

        return set_mark

    def _toggle(self, position: int) -> None:
        if position < len(self.shown):
            row, self._at = self.shown[position], position
            self._marks[row.key] = "no" if self.mark_of(row) == "yes" else "yes"

    def keys(self, yes: str, no: str, help: str, carry_out: Callable[[], str | None]) -> list[Key]:
        def go() -> str | None:
            return carry_out() if self.shown else None

        toggles = [Key(label, "", "", partial(self._toggle, at)) for at, label in enumerate(LABELS)]
        return [
            Key("Enter", f"{yes} ✓", help, go),
            Key("1-9", "✓/✗", "A row's number or letter ticks or crosses it.", lambda: None),
            Key("a", "", f"Mark that row ✓, to {yes} it.", self.marker("yes")),
            Key("r", "", f"Mark it ✗, to {no} it.", self.marker("no")),
            Key("l", "", "Mark it …, to leave it for another time.", self.marker("later")),
            *toggles,
            *(Key(name, "", "", partial(self.move, rows)) for name, rows in _MOVES.items()),
        ]
