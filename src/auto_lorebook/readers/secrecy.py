"""Marks the turns that look private, whichever reader made them. It never cuts or rewords one."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

from auto_lorebook.lore.names import words
from auto_lorebook.lore.privacy import (
    has_private_tag,
    hides_record,
    is_private,
    is_private_aside,
    is_private_field,
    may_hide_record,
)
from auto_lorebook.lore.transcript import Turn, locator
from auto_lorebook.lore.wording import counted
from auto_lorebook.readers.fields import keys_in
from auto_lorebook.readers.json_text import JsonNode
from auto_lorebook.readers.markup import looks_marked_up
from auto_lorebook.readers.source_file import SourceFile

_TABLES = ("csv", "csv-secrets")
_RECORDS = ("json", "json-secrets")
_PROSE = "markdown text unbroken html docx pdf pdf-mended script braced named headed".split()
_JUDGED = ("code", "foundry-journal")  # the one has no secrets, and the other marks its own
_LONGEST_SPOILER = 20  # turns
_LABEL = re.compile(r"[\s>*_+•\[(-]*+([^:：\]\n]{1,60}?)[*_]*+[:：\]]")
_MARKUP = re.compile(r"""<\w+ [^<>]{0,200}?class=["']([^"'<>]{1,200})|\[(secret|spoiler)[\]:=]""")
_TITLE = re.compile(r"(?![-*+•]|\d+[.)] )[^.!?。！？]{1,60}(?<![,;])")


def with_secrets(file: SourceFile, format: str, turns: list[Turn]) -> list[Turn]:
    if format in _JUDGED or not turns:
        return turns
    found = {*_spoilers(turns), *_marked_up(turns)}
    if format in _TABLES:
        from auto_lorebook.readers.formats.csv import flagged_lines

        found.update(_at_lines(turns, set(flagged_lines(file))))
    elif file.parsed and format not in _RECORDS:
        found.update(_flagged(file, turns))
    elif format in _PROSE:
        found.update(_labelled(turns), _sections(file, turns), _columns(turns))
        if format == "markdown" or (format == "script" and looks_marked_up(file.lines)):
            found.update(_marked_in_notes(file, turns))
    # A reader's own marks, such as a comment or a whisper, are no guess and need no word.
    own = {at for at, turn in enumerate(turns) if turn.secret}
    new = sorted(found | own if format in (*_TABLES, *_RECORDS, "html", "docx") else found - own)
    if new:
        file.warn(
            f"players will not see what comes from {counted(len(new), 'passage')} marked as "
            f"private, starting at {locator([turns[new[0]]])}."
        )
    return [replace(turn, secret=True) if at in found else turn for at, turn in enumerate(turns)]


def hidden_at(turns: list[Turn], lines: Collection[int]) -> list[Turn]:
    found = set(_at_lines(turns, lines))
    return [replace(turn, secret=True) if at in found else turn for at, turn in enumerate(turns)]


def _lines(turn: Turn) -> range:
    return range(turn.line, max(turn.line, turn.last_line) + 1)


def _at_lines(turns: Sequence[Turn], lines: Collection[int]) -> Iterator[int]:
    for at, turn in enumerate(turns if lines else ()):
        if any(line in lines for line in _lines(turn)):
            yield at


def _spoilers(turns: Sequence[Turn]) -> Iterator[int]:
    """One may run over several lines of a message."""
    opened = None
    for at, turn in enumerate(turns):
        if bars := turn.text.count("||"):
            yield at
        if bars % 2 and opened is not None and at - opened <= _LONGEST_SPOILER:
            yield from range(opened, at)
            opened = None
        elif bars % 2:
            opened = at


def _marked_up(turns: Sequence[Turn]) -> Iterator[int]:
    """HTML or BBCode that stands in a cell, a string or a line as it was typed."""
    for at, turn in enumerate(turns):
        for found in _MARKUP.finditer(turn.text):
            if any(map(is_private_aside, (found[1] or found[2]).split())):
                yield at


def _flagged(file: SourceFile, turns: Sequence[Turn]) -> Iterator[int]:
    """The speeches of JSON objects with a private flag."""
    flags = set(filter(may_hide_record, keys_in(file.text)))
    lines: set[int] = set()
    said: list[str] = []
    waiting = [(value, False) for value in file.parsed or ()] if flags else []
    is_one_line = turns[0].line == turns[-1].line
    while waiting:
        value, is_hidden = waiting.pop()
        if isinstance(value, JsonNode):
            if not is_hidden and any(hides_record(k, value[k]) for k in flags & value.keys()):
                is_hidden = True
                lines.update(range(value.line, value.last_line + 1))
            value = list(value.values())
        if isinstance(value, list):
            waiting += [(item, is_hidden) for item in value]
        elif is_hidden and isinstance(value, str):
            said.append(" ".join(words(value)))
    # Where objects share a line, only their words tell them apart.
    shared = Counter(turn.line for turn in turns)
    whole = f" {' '.join(reversed(said))} "
    for at, turn in enumerate(turns if lines else ()):
        if turn.line in lines and not is_one_line and shared[turn.line] == 1:
            yield at
        elif turn.line in lines or not turn.line:
            own = " ".join(words(turn.text))
            if f" {own} " in whole or any(len(text) > 20 and text in own for text in said):
                yield at


def _label(text: str) -> str:
    return found[1] if (found := _LABEL.match(text)) else ""


def _has_speakers(turns: Sequence[Turn]) -> bool:
    """Whether labels name who speaks, so that "GM:" is no mark."""
    labels = Counter(filter(None, (turn.speaker or _label(turn.text) for turn in turns)))
    recurring = [count for count in labels.values() if count > 1]
    is_spoken = any(turn.speaker for turn in turns)
    return is_spoken or (len(recurring) > 1 and sum(recurring) * 2 > len(turns))


def _labelled(turns: Sequence[Turn]) -> Iterator[int]:
    """By a label, a tag or a row's first cell. "GM:" alone may be a speaker that was not found."""
    is_aside = cache(is_private_aside)
    for at, turn in enumerate(turns):
        first_cell, is_row, _ = turn.text.partition(" | ")
        labels = [turn.speaker or "", _label(turn.text), first_cell if is_row else ""]
        if any(map(is_aside, labels)) or has_private_tag(turn.text):
            yield at


def _sections(file: SourceFile, turns: Sequence[Turn]) -> Iterator[int]:
    """What stands under a private heading, or under a line that is one in all but markup."""
    levels = {(mark.line, mark.title): mark.level for mark in file.outline}
    under: int | None = None  # the level of the private heading
    is_bare = has_body = False
    for at, turn in enumerate(turns):
        if turn.heading:
            level = levels.get((turn.line, turn.text), 1)
            if not turn.secret and (under is None or is_bare or level <= under):
                under, is_bare = level if is_private(turn.text) else None, False
        elif (under is None or is_bare) and not turn.speaker:
            title = _TITLE.fullmatch(turn.text) if not _label(turn.text[:-1]) else None
            if title and is_private_aside(turn.text) and not _heads_a_block(file, turn):
                under, is_bare, has_body = 0, True, False
            elif title and has_body and turn.line > _lines(turns[at - 1]).stop - bool(turn.place):
                under, is_bare = None, False
            else:
                has_body |= not title
        if under is not None:
            yield at


def _heads_a_block(file: SourceFile, turn: Turn) -> bool:
    """As a callout's title or a list's item does, whose end is known."""
    is_marked_up = not turn.place and re.match(r"\s*(?:[>|<]|[-*+] )", file.lines[turn.line - 1])
    return turn.secret or " | " in turn.text or bool(is_marked_up)


def _columns(turns: Sequence[Turn]) -> Iterator[int]:
    """A table with a private column, which cannot be taken out without rewriting every row."""
    in_table = is_hidden = False
    for at, turn in enumerate(turns):
        cells = turn.text.split(" | ")
        is_row = len(cells) > 1
        if is_row and not in_table:
            is_hidden = any(is_private_field(cell) for cell in cells if cell.count(" ") < 4)
        in_table = is_row
        if is_row and is_hidden:
            yield at


def _marked_in_notes(file: SourceFile, turns: Sequence[Turn]) -> Iterator[int]:
    """Whatever would be hidden if this Markdown were an entity's notes."""
    from auto_lorebook.readers.notes.text import NotesText
    from auto_lorebook.readers.notes.tree import TooMuchError

    lines = list(map(_without_speaker, file.lines)) if _has_speakers(turns) else file.lines
    try:
        notes = NotesText("\n".join(lines))
        shown = {} if notes.is_secret else notes.unmarked.lines
    except TooMuchError:
        if re.search(r"\A---|\[!|<[a-z!]|\|\|", file.text):
            file.warn(
                "it is too long to look for every mark of secrecy, such as a callout's title. "
                "Split it, or check what players see with `--as players`."
            )
        return
    for at, turn in enumerate(turns):
        numbers = [line - 1 for line in _lines(turn) if lines[line - 1].strip()]
        if any(number not in shown for number in numbers):
            yield at
        elif any(shown[number] != lines[number] for number in numbers):
            # Part of a line is hidden, and the reader may have set that part apart already.
            left = Counter(word for number in numbers for word in words(shown[number]))
            if Counter(words(turn.text)) - left:
                yield at


def _without_speaker(line: str) -> str:
    found = _LABEL.match(line)
    if found and is_private(found[1]) and not is_private_aside(found[1]) and "[!" not in line:
        return f"{line[: found.start(1)]}Someone{line[found.end(1) :]}"
    return line
