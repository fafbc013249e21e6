"""Results go to stdout, and messages to stderr. Users' text is never taken as markup or codes."""

import errno
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TextIO
from unicodedata import east_asian_width

import typer

from auto_lorebook.app.command_lines import command_line
from auto_lorebook.lore.record import one_line, printable

# A word, or a whole command, which has to survive being copied.
_UNBROKEN = re.compile(r"\n| *`[^`\n]*`\S*| *auto-lorebook [^\n]*| *\S+|[^\S\n]+")
_CODES = {
    "bold": 1,
    "dim": 2,
    "strike": 9,
    "red": 31,
    "green": 32,
    "yellow": 33,
    "magenta": 35,
    "cyan": 36,
}

# The nickname of the wiki that this command is for, unless that is the active one.
chosen_wiki: ContextVar[str | None] = ContextVar("chosen_wiki", default=None)
# Where `--wiki` belongs, in a suggested command that works on a wiki and names none.
_SUGGESTED = re.compile(r"(?<=`)auto-lorebook(?= (?!--wiki|config|demo|wiki (?!fork)))")
_REMEDIES = {
    errno.ENOENT: "Check its spelling, and which folder you are in.",
    errno.EISDIR: "A file is needed there.",
    errno.ENOTDIR: "Part of that path is a file, where a folder is needed.",
    errno.EEXIST: "A file is in the way. Move it, or choose another place.",
    errno.ENAMETOOLONG: "Give a shorter name.",
    errno.ENOSPC: "Free some space, and try again.",
}

# A string, or a string with its style. These lines do without rich, which is slow to import.
Piece = str | tuple[str, str]


def _pairs(pieces: Iterable[Piece]) -> list[tuple[str, str]]:
    pairs = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    return [(printable(text), style) for text, style in pairs]


def styled(stream: TextIO, pieces: Iterable[Piece]) -> str:
    plain = not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    parts = []
    for text, style in _pairs(pieces):
        codes = "" if plain or not text else ";".join(str(_CODES[word]) for word in style.split())
        parts.append(f"\x1b[{codes}m{text}\x1b[0m" if codes else text)
    return "".join(parts)


def _write(stream: TextIO, pieces: Iterable[Piece]) -> None:
    typer.echo(styled(stream, pieces), file=stream)


def _paragraph(stream: TextIO, pieces: Iterable[Piece], indent: str = "") -> None:
    """Wrapped between words on a terminal, and one line in a pipe."""
    if not stream.isatty():
        _write(stream, [indent, *pieces])
        return
    width, used = shutil.get_terminal_size().columns, _cells(indent)
    wrapped: list[Piece] = [indent]
    for text, style in _pairs(pieces):
        for word in _UNBROKEN.findall(text):
            last = wrapped[-1] if isinstance(wrapped[-1], str) else wrapped[-1][0]
            at_gap = word[0] == " " or last.endswith(" ")
            if word[0] == "\n" or (at_gap and len(indent) < used > width - _cells(word)):
                wrapped.append("\n" + " " * len(indent))
                word, used = word[1:] if word[0] == "\n" else word.lstrip(), len(indent)
            wrapped.append((word, style))
            used += _cells(word)
    _write(stream, wrapped)


def show(*pieces: Piece) -> None:
    _paragraph(sys.stdout, pieces)


def show_lines(lines: Iterable[str]) -> None:
    """Plain lines, quickly, however many."""
    sys.stdout.writelines(f"{printable(line)}\n" for line in lines)


def show_indented(indent: str, *pieces: Piece, stderr: bool = False) -> None:
    """A paragraph that hangs from `indent`, such as a bullet."""
    _paragraph(
        sys.stderr if stderr else sys.stdout,
        [(text.replace("\n", " "), style) for text, style in _pairs(pieces)],
        indent,
    )


def say(*pieces: Piece) -> None:
    """A `suggested command` gains this one's `--wiki`, or pasting it would change another wiki."""
    program = command_line(wiki=chosen_wiki.get())
    pairs = [(_SUGGESTED.sub(lambda _: program, text), style) for text, style in _pairs(pieces)]
    _paragraph(sys.stderr, pairs)


def warn(message: object) -> None:
    say(("Warning: ", "yellow"), str(message))


def fail(error: Exception) -> None:
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        remedy = _REMEDIES.get(error.errno or 0, "Check the path and its permissions.")
        message = f"{place}{error.strerror}. {remedy}"
    elif isinstance(error, UnicodeEncodeError):
        message = f"{error.object[:80]!a} is not valid text. Retype it, or rename the file."
    say(("Error: ", "bold red"), message)


def show_diff(lines: Iterable[str], *, stderr: bool) -> None:
    styles = {"+": "green", "-": "red", " ": "dim"}
    for line in lines:
        _write(sys.stderr if stderr else sys.stdout, [(line, styles.get(line[:1], "bold"))])


def show_json(value: Any) -> None:
    # ASCII only, so that it means the same in any locale and holds no escape code.
    sys.stdout.write(json.dumps(value, indent=2) + "\n")


def show_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. Numbers stand to the right; on a terminal, wide cells wrap."""
    body = [list(row) for row in rows]
    numeric = [any(isinstance(row[n], int) for row in body) for n in range(len(heads))]
    cells = [[one_line(printable("" if c is None else str(c))) for c in row] for row in body]
    widths = [max(map(_cells, column)) for column in zip(heads, *cells, strict=True)]
    too_wide = sum(widths) + 2 * len(widths) > shutil.get_terminal_size().columns
    if sys.stdout.isatty() and too_wide:
        _show_wrapped(heads, numeric, cells)
        return
    for row in (heads, *cells):
        padded = []
        for cell, width, right in zip(row, widths, numeric, strict=True):
            gap = " " * (width - _cells(cell))
            padded.append(gap + cell if right else cell + gap)
        _write(sys.stdout, [("  ".join(padded).rstrip(), "dim" if row is heads else "")])


def _cells(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def _show_wrapped(heads: Sequence[str], numeric: list[bool], rows: list[list[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="dim")
    for number, (head, right) in enumerate(zip(heads, numeric, strict=True)):
        # Ids are copied from these tables, so a column of short single words is never broken.
        whole = all(" " not in row[number] and len(row[number]) < 32 for row in rows)
        table.add_column(head, justify="right" if right else "left", overflow="fold", no_wrap=whole)
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes how much is done, and of how much."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[left]}"),
    )
    with Progress(
        *columns, console=Console(stderr=True), transient=True, speed_estimate_period=600
    ) as bar:
        task = bar.add_task(printable(label), total=None, left="")
        yield lambda done, total: bar.update(task, completed=done, total=total, left="left")
