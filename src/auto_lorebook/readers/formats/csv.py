"""Spreadsheets saved as CSV or TSV: a turn for each row, its cells labelled with their columns.

A table with a column of text and one of speakers or times, as Whisper writes, is a transcript.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from statistics import median
from typing import NamedTuple

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.privacy import (
    answer,
    hides_record,
    is_private_aside,
    is_private_field,
    may_hide_record,
)
from auto_lorebook.lore.transcript import Turn, parse_clock
from auto_lorebook.readers.fields import IsApart, is_secret_field
from auto_lorebook.readers.lines import collapse
from auto_lorebook.readers.loops import flag_loops
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.speeches import with_ends

_DELIMITERS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?', re.IGNORECASE)
_COLUMN_NAME = re.compile(r"[^\W\d][\w #/()-]{0,30}")
_TIME = re.compile(r"[0-9]{1,9}(?::[0-9]{1,2}){0,2}(?:[.,][0-9]{1,20})?")
_ROLES = {
    "text": re.compile(r"text|message|content|dialogue|transcript|utterance|speech"),
    "speaker": re.compile(r"speaker(?: name| id)?|author|who"),
    "start": re.compile(r"start(?: ?time)?|time(?:stamp)?"),
    "end": re.compile(r"end(?: ?time)?"),
}
_ROWS_SAMPLED = 50


class _Row(NamedTuple):
    cells: list[str]
    line: int
    last_line: int


def recognises(file: SourceFile) -> bool:
    if file.suffix in ("csv", "tsv"):
        return True
    # Prose has commas too, but a space after each, and not the same number on every line.
    delimiter = _delimiter(file.sample)
    rows = _sample(file.sample, delimiter)
    if len(rows) < 2 or delimiter == "|" or not _is_header(rows[0]):
        return False
    even = all(len(row) == len(rows[0]) for row in rows)
    return even and (len(rows) > 2 or "text" in _columns(rows[0])) and file.suffix != "md"


def private_columns(file: SourceFile) -> set[str]:
    """Those of a table, other than a transcript, that hold private words rather than a flag."""
    rows = _rows_if_headed(file, is_private_field)
    at = _header_position(rows)
    if at is None or _is_transcript(_columns(rows[at].cells), rows[at + 1 :]):
        return set()
    return {
        name
        for n, name in enumerate(rows[at].cells)
        if is_private_field(name) and any(answer(_cell(row, n)) is None for row in rows[at + 1 :])
    }


def read(file: SourceFile, is_apart: IsApart = is_secret_field) -> list[Turn]:
    rows = _rows(file, _delimiter(file.sample))
    at = _header_position(rows)
    if at is None:
        return [turn for row in rows for turn in _record([], row)]
    names, body = rows[at].cells, rows[at + 1 :]
    columns = _columns(names)
    if _is_transcript(columns, body):
        spoken = flag_loops(list(_speeches(file, body, columns)))
        return spoken if "end" in columns else with_ends(spoken)
    above = [turn for row in rows[:at] for turn in _record([], row)]
    return above + [turn for row in body for turn in _record(names, row, is_apart)]


def _is_transcript(columns: dict[str, int], body: Sequence[_Row]) -> bool:
    timed = "start" in columns and any(_TIME.fullmatch(_cell(r, columns["start"])) for r in body)
    return "text" in columns and (timed or "speaker" in columns)


def flagged_lines(file: SourceFile) -> Iterator[int]:
    """The lines of each row that one of its cells marks as private."""
    rows = _rows_if_headed(file, may_hide_record)
    if (at := _header_position(rows)) is None:
        return
    flags = [(n, name) for n, name in enumerate(rows[at].cells) if may_hide_record(name)]
    # A speech's secret column is not read, so whatever does not say no must hide the speech.
    is_spoken = _is_transcript(_columns(rows[at].cells), rows[at + 1 :])
    strict = [n for n, name in flags if is_spoken and is_private_aside(name)]
    for row in rows[at + 1 :]:
        is_doubtful = any(answer(_cell(row, n)) is None for n in strict)
        if is_doubtful or any(hides_record(name, _cell(row, n)) for n, name in flags):
            yield from range(row.line, row.last_line + 1)


def _rows_if_headed(file: SourceFile, fits: Callable[[str], bool]) -> list[_Row]:
    """Spares a long table another reading, unless one of its columns may matter."""
    delimiter = _delimiter(file.sample)
    cells = {collapse(cell) for row in _sample(file.sample, delimiter) for cell in row}
    return _rows(file, delimiter) if any(map(fits, cells)) else []


def _sample(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows += filter(any, csv.reader(lines[:_ROWS_SAMPLED], delimiter=delimiter))
    return rows


def _delimiter(lines: Sequence[str]) -> str:
    """The one that gives the most rows the same number of cells."""
    if (declared := _DECLARED.fullmatch(lines[0])) and declared[1] in _DELIMITERS:
        return declared[1]

    def agreement(delimiter: str) -> int:
        widths = Counter(len(row) for row in _sample(lines, delimiter) if len(row) > 1)
        return max(widths.values(), default=0)

    return max(_DELIMITERS, key=agreement)


def _rows(file: SourceFile, delimiter: str) -> list[_Row]:
    # A quote that is never closed swallows the extra line at the end, which gives it away.
    lines = [*(f"{line}\n" for line in file.lines), "\n"]
    # Whisper's TSV is not quoted, so a speech may open with a quotation mark.
    bare = lines[0].startswith("start\tend\t")
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
    )
    rows, line = [], 1
    try:
        for cells in reader:
            if cells and reader.line_num == len(lines):
                raise csv.Error("a quotation mark is never closed")
            if any(map(str.strip, cells)) and not _DECLARED.fullmatch(file.lines[line - 1]):
                rows.append(_Row([collapse(cell) for cell in cells], line, reader.line_num))
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(file.name, f"invalid CSV: {error}. Mend this row.", line) from None
    return rows


def _is_header(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(map(_COLUMN_NAME.fullmatch, cells))


def _header_position(rows: Sequence[_Row]) -> int | None:
    """The first row that is about as full as any, since a title may stand above it."""
    filled = [sum(map(bool, row.cells)) for row in rows[:_ROWS_SAMPLED]]
    fullest = max(filled, default=0)
    at = next((n for n, count in enumerate(filled) if count > 1 and count * 2 > fullest), None)
    if at is None or at + 1 == len(rows):
        return None
    return None if any(cell.endswith((".", "!")) and " " in cell for cell in rows[at].cells) else at


def _columns(names: Sequence[str]) -> dict[str, int]:
    return {
        role: at
        for at, name in reversed(list(enumerate(names)))
        for role, pattern in _ROLES.items()
        if pattern.fullmatch(name.lower().replace("_", " "))
    }


def _cell(row: _Row, at: int | None) -> str:
    return row.cells[at] if at is not None and at < len(row.cells) else ""


def _record(names: Sequence[str], row: _Row, is_apart: IsApart = is_secret_field) -> Iterator[Turn]:
    padded = [*names, *[""] * (len(row.cells) - len(names))]
    fields = [(name, cell) for name, cell in zip(padded, row.cells, strict=False) if cell]
    hidden = [field for field in fields if is_apart(field[0])]
    shown = [field for field in fields if not is_apart(field[0])]
    # A secret column says either what the secret is, or whether the whole row is one.
    answers = {cell.lower() for _, cell in hidden}
    is_flag = answers <= {"yes", "true", "x", "1", "no", "false", "0"}
    holds_secrets = any(is_private_field(name) and answer(cell) is None for name, cell in shown)
    groups = [(shown, holds_secrets or (is_flag and bool(answers - {"no", "false", "0"})))]
    for group, secret in groups if is_flag else [*groups, (shown[:1] + hidden, True)]:
        if text := "; ".join(f"{name}: {cell}" if name else cell for name, cell in group):
            yield Turn(text, line=row.line, last_line=row.last_line, secret=secret)


def _speeches(file: SourceFile, rows: Sequence[_Row], columns: dict[str, int]) -> Iterator[Turn]:
    spans = [[_time(_cell(row, columns.get(role))) for role in ("start", "end")] for row in rows]
    # Whisper counts in milliseconds, and few speeches last a hundred seconds.
    lengths = [end - start for start, end in spans if start is not None and end is not None]
    clocked = any(":" in _cell(row, columns.get("start")) for row in rows[:_ROWS_SAMPLED])
    unit = 1000 if lengths and not clocked and median(lengths) > 100 else 1
    for row, span in zip(rows, spans, strict=True):
        start, end = (None if time is None else time / unit for time in span)
        if text := _cell(row, columns["text"]):
            if start is None and any(span[0] is not None for span in spans[:_ROWS_SAMPLED]):
                file.warn("this row has no readable time.", row.line)
            speaker = _cell(row, columns.get("speaker")) or None
            yield Turn(text, speaker, start, end, row.line, row.last_line)


def _time(cell: str) -> float | None:
    return parse_clock(cell) if _TIME.fullmatch(cell) else None
