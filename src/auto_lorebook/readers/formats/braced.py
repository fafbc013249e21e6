"""A script whose times stand in braces, `{02:10}`, on lines of their own or among the words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from auto_lorebook.lore.transcript import Turn, parse_clock
from auto_lorebook.readers.formats import script
from auto_lorebook.readers.lines import Line, collapse, plain_lines
from auto_lorebook.readers.markup import looks_marked_up, marked_up_lines
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.speeches import CLOCK, mostly_rising, with_ends

_TIME = re.compile(rf" ?\{{ ?({CLOCK}(?:[.,][0-9]{{1,3}})?) ?\}}")
_ONLY_A_LABEL = re.compile(r"(?:[^:.!?]{1,60}:)?")


def recognises(file: SourceFile) -> bool:
    rows = [row.strip() for row in file.sample]
    times = [parse_clock(time) for row in rows if "{" in row for time in _TIME.findall(row)]
    if not times or not mostly_rising(times):
        return False
    leading = sum(bool(_TIME.match(row)) for row in rows)
    return leading > 1 or script.fits(list(_bracketed(plain_lines(rows))))


def read(file: SourceFile) -> list[Turn]:
    lines = marked_up_lines(file) if looks_marked_up(file.lines) else plain_lines(file.lines)
    return with_ends(script.turns(list(_bracketed(lines))))


def _bracketed(lines: Iterable[Line]) -> Iterator[Line]:
    """The times as a script has them. One inside a speech holds from the next line."""
    waiting = None
    for line in lines:
        before, *rest = _TIME.split(line.text)
        opens = rest and (_ONLY_A_LABEL.fullmatch(before) or rest[1].startswith(":"))
        time, waiting = rest[0] if opens else waiting, rest[-2] if rest else None
        if opens and len(rest) == 2:
            waiting = None
        words = collapse(before + "".join(rest[1::2]))
        yield replace(line, text=f"[{time}] {words}".strip() if time else words)
