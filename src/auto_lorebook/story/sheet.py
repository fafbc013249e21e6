"""A brief or a recap as lines to read, and as Markdown that also suits Discord."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from auto_lorebook.lore.entity import SECRET_LABEL
from auto_lorebook.lore.markdown import escape_piece, escape_start
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import shortened
from auto_lorebook.story.brief import Brief
from auto_lorebook.story.brief_rows import PARTY, Name, Row, brief_rows
from auto_lorebook.story.telling import Telling
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import is_marked_secret, is_secret_value

DISCORD = 2000  # characters in one message

_PING = re.compile(r"@(?=everyone|here|[!&]?\d{17})")


class Line(NamedTuple):
    kind: Literal["title", "heading", "paragraph", "item"]
    text: str
    lead: str = ""  # stands before the text, in bold


class Room(NamedTuple):
    """How much a sheet may hold."""

    words: int = sys.maxsize  # of the recap
    rows: int = sys.maxsize  # of one list, before the rest are only named
    names: int = sys.maxsize  # in one row
    letters: int = sys.maxsize  # of a sentence
    sentences: int = sys.maxsize  # in one row

    def shortens(self, brief: Brief) -> bool:
        """Whether it leaves out more than the ends of long sentences."""
        longest = max(len(brief.threads), len(brief.changes), len(brief.at_hand) + 1)
        told = brief.last_time
        return longest > self.rows + 1 or bool(told and told.within(self.words) != told)


EVERYTHING = Room()
ONE_PAGE = Room(250, 12, 40, 240)
_SMALLER = [
    Room(150, 8, 20, 160),
    *(Room(120, rows, 20, 130, 1) for rows in (6, 4, 3, 2, 1)),
    Room(110, 0, 12, 80, 1),
    Room(80, 0, 6, 60, 1),
    Room(40, 0, 3, 40, 1),
]


def markdown(lines: Sequence[Line]) -> str:
    blocks = []
    for before, line in zip([None, *lines], lines, strict=False):
        lead = f"**{escape_piece(one_line(line.lead))}**" if line.lead else ""
        text = escape_piece(re.sub(r"\s+", " ", line.text))
        mark = {"title": "# ", "heading": "## ", "item": "- "}.get(line.kind, "")
        is_tight = before is None or before.kind == line.kind == "item"
        blocks.append(("" if is_tight else "\n") + mark + escape_start(lead + text))
    return "\n".join(blocks)


def for_discord(lines: Sequence[Line]) -> str:
    """A fact that says "@everyone" must not call everyone."""
    return _PING.sub("@\u200b", markdown(lines))


def fits_discord(lines: Sequence[Line]) -> bool:
    """An emoji counts twice there, and a copied message ends in a line break."""
    return len(for_discord(lines).encode("utf-16-le", "replace")) // 2 < DISCORD


def told_lines(told: Telling) -> list[Line]:
    return [Line("item" if told.is_list else "paragraph", text) for text in told.paragraphs]


def discord_sheet(canon: Canon, brief: Brief) -> list[Line]:
    """As much as fits one message."""
    for room in (ONE_PAGE, *_SMALLER):
        if fits_discord(lines := sheet(canon, brief, room)):
            break
    while not fits_discord(lines):  # only names of great length come to this
        lines.pop()
    return lines


def sheet(canon: Canon, brief: Brief, room: Room = ONE_PAGE) -> list[Line]:
    title = f"{brief.setting}: how things stand" if brief.setting else "How things stand"
    lines = [Line("title", title)]
    if brief.game and brief.last_time:
        when = ", ".join(filter(None, [brief.game.title, brief.game.session_date]))
        lines.append(Line("heading", f"Last time: {when}"))
        lines += told_lines(brief.last_time.within(room.words))
    for heading, rows in brief_rows(canon, brief, room.rows).items():
        # However little room there is, a party of the usual size is named in full.
        own = room._replace(names=max(room.names, 12)) if heading == PARTY else room
        lines += [Line("heading", heading), *row_lines(canon, rows, own)]
    return lines if lines[1:] else [*lines, Line("paragraph", "Nothing is known yet.")]


def row_lines(canon: Canon, rows: Iterable[Row], room: Room = EVERYTHING) -> list[Line]:
    def note(name: Name, *, is_said: bool = False) -> str:
        """With `is_said`, a sentence that follows has the label of the same secret."""
        is_hidden = name.entity_id and is_marked_secret(canon, name.entity_id)
        is_covert = name.basis and not is_said and is_secret_value(canon, name.basis[1])
        mark = "secret" if is_hidden else "in secret" if is_covert else ""
        said = ", ".join(filter(None, [shortened(name.note, 60), mark]))
        return f" ({said})" if said else ""

    def line(row: Row) -> Line:
        named = ", ".join(name.lead + name.text + note(name) for name in row.names[: room.names])
        if left := row.names[room.names :]:
            named += f" and {len(left):,} more"
        told = [s.lead + shortened(s.text, room.letters) for s in row.sentences[: room.sentences]]
        text = named or " ".join(told)
        if not row.head:
            return Line("paragraph", text)
        said = note(row.head, is_said=text.startswith(SECRET_LABEL))
        return Line("item", f"{said}: {text}" if text else said, row.head.text)

    return list(map(line, rows))
