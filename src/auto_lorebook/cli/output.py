"""Results go to stdout, and messages to stderr. Users' text is never taken as markup or codes."""

import json
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich.console import Console, RenderableType
from rich.text import Text

from auto_lorebook.lore.record import one_line, printable

_WORTH_A_BAR = 500
# In a pipe, a line is left whole for the next program.
_PIPE_WIDTH = 10_000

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


def _console(*, stderr: bool = False) -> Console:
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _PIPE_WIDTH
    return Console(stderr=stderr, width=width, markup=False, highlight=False, emoji=False)


def show(*pieces: Piece) -> None:
    _console().print(styled(*pieces), soft_wrap=True)


def show_lines(lines: Iterable[str]) -> None:
    """Plain lines, quickly, however many."""
    sys.stdout.writelines(f"{printable(line)}\n" for line in lines)


def show_indented(indent: str, *pieces: Piece) -> None:
    """A paragraph that hangs from `indent`, such as a bullet."""
    console = _console()
    for number, line in enumerate(styled(*pieces).wrap(console, console.width - len(indent))):
        line.rstrip()
        console.print(styled(" " * len(indent) if number else indent, line))


def say(*pieces: Piece) -> None:
    # Left for the terminal to wrap, so that a command or path can be copied whole.
    _console(stderr=True).print(styled(*pieces), soft_wrap=True)


def warn(message: object) -> None:
    say(("Warning: ", "yellow"), str(message))


def fail(error: Exception) -> None:
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        message = f"{place}{error.strerror}. Check the path and its permissions."
    say(("Error: ", "bold red"), message)


def command_line(*words: str, wiki: str | None = None) -> str:
    """A command that can be pasted into a shell."""
    return shlex.join(["auto-lorebook", *(["--wiki", wiki] if wiki else []), *words])


def show_diff(lines: Iterable[str], *, stderr: bool) -> None:
    styles = {"+": "green", "-": "red", " ": "dim"}
    text = Text("\n").join(styled((line, styles.get(line[:1], "bold"))) for line in lines)
    _console(stderr=stderr).print(text, soft_wrap=True)


def show_json(value: Any) -> None:
    # ASCII only, so that it means the same in any locale and holds no escape code.
    sys.stdout.write(json.dumps(value, indent=2) + "\n")


def show_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. Numbers stand to the right; on a terminal, wide cells wrap."""
    body = [list(row) for row in rows]
    numeric = [any(isinstance(row[n], int) for row in body) for n in range(len(heads))]
    cells = [[one_line(printable("" if c is None else str(c))) for c in row] for row in body]
    console = _console()
    if console.is_terminal and len(cells) <= _WORTH_A_BAR:
        console.print(_rich_table(heads, numeric, cells))
        return
    widths = [max(map(len, column)) for column in zip(heads, *cells, strict=True)]
    for row in (heads, *cells):
        padded = (
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        )
        sys.stdout.write("  ".join(padded).rstrip() + "\n")


def _rich_table(heads: Sequence[str], numeric: list[bool], rows: list[list[str]]) -> RenderableType:
    from rich.table import Table

    table = Table(box=None, pad_edge=False, header_style="dim")
    for number, (head, right) in enumerate(zip(heads, numeric, strict=True)):
        # Ids are copied from these tables, so a column of short single words is never broken.
        whole = all(" " not in row[number] and len(row[number]) < 25 for row in rows)
        table.add_column(head, justify="right" if right else "left", overflow="fold", no_wrap=whole)
    for row in rows:
        table.add_row(*map(Text, row))
    return table


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes how much is done, and of how much."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=_console(stderr=True), transient=True) as bar:
        task = bar.add_task(printable(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def track(items: list[str], label: str) -> Iterator[str]:
    if len(items) < _WORTH_A_BAR:
        yield from items
        return
    with progress_bar(label) as advance:
        for done, item in enumerate(items):
            advance(done, len(items))
            yield item
