"""Lays text out in lines for a screen of a known width."""

import io
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from auto_lorebook.lore.record import printable

Piece = str | tuple[str, str] | Text


def styled(*pieces: Piece) -> Text:
    """Text from plain strings and `(string, style)` pairs."""
    text = Text()
    for piece in pieces:
        if isinstance(piece, Text):
            text.append(piece)
        else:
            string, style = (piece, "") if isinstance(piece, str) else piece
            text.append(printable(string), style)
    return text


class Page:
    def __init__(self, width: int) -> None:
        self.width = width
        self.lines: list[Text] = []
        self._console = Console(width=width, file=io.StringIO())

    def add(self, *pieces: Piece, indent: Piece = "") -> None:
        """A paragraph that hangs from `indent`."""
        lead = styled(indent)
        wrapped = styled(*pieces).wrap(self._console, max(self.width - lead.cell_len, 8))
        for number, line in enumerate(wrapped):
            self.lines.append(styled(" " * lead.cell_len if number else lead, line))

    def add_cut(self, *pieces: Piece) -> None:
        line = styled(*pieces)
        line.truncate(self.width, overflow="ellipsis")
        self.lines.append(line)

    def add_at_most(self, rows: int, *pieces: Piece, indent: Piece = "") -> None:
        end = len(self.lines) + rows
        self.add(*pieces, indent=indent)
        if len(self.lines) > end:
            del self.lines[end:]
            self.lines[-1].rstrip()
            self.lines[-1].truncate(self.width - 1)
            self.lines[-1].append("…", "dim")

    def add_title(self, left: Text, right: str) -> None:
        left.truncate(max(self.width - len(right) - 2, 10), overflow="ellipsis", pad=True)
        self.add_cut(left, "  ", (right, "dim"))

    def add_keys(self, labels: dict[str, str]) -> None:
        """Keys with their labels, never parted at the end of a line."""
        line = Text()
        for key, label in labels.items():
            entry = styled((key, "bold cyan"), f" {label}")
            if line and line.cell_len + entry.cell_len > self.width:
                self.lines.append(line)
                line = Text()
            line.append(styled(entry, "  "))
        self.lines.append(line)

    def add_rule(self, title: str = "") -> None:
        line = styled((f"── {title} " if title else "", "dim"), ("─" * self.width, "dim"))
        line.truncate(self.width)
        self.lines.append(line)

    def add_beside(self, left: "Page", right: "Page") -> None:
        for one, other in zip_longest(left.lines, right.lines, fillvalue=Text()):
            one = one.copy()
            one.truncate(left.width, pad=True)
            self.lines.append(styled(one, (" │ ", "dim"), other))
