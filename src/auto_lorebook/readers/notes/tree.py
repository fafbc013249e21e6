"""Notes as a tree of blocks and spans. It holds no markup, so each output lays it out safely."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line

MAX_BYTES = 200_000
MAX_LINES = 5_000
MAX_MARKUP = 20_000  # characters that may be markup, and the cells of tables
MAX_PARAGRAPH = 20_000  # characters
MAX_DEPTH = 20  # of lists and quotes within each other

# The blocks that hold words themselves. The others are `notes`, `list`, `item`, `quote`,
# `callout`, `table`, `footnote` and `rule`. A callout opens with its `title`.
LEAVES = ("paragraph", "heading", "title", "row", "fence", "definition")
# Spans are `text`, `code`, `break`, `wrap`, `em`, `strong`, `s`, `mark`, `secret`, `reference`
# (to a footnote), and these.
LINKS = ("link", "image", "wikilink", "embed")


class TooMuchError(LoreError):
    """Notes that are past a limit. The message does not name the file."""


@dataclass(slots=True)
class Node:
    kind: str
    children: list["Node"] = field(default_factory=list)
    text: str = ""  # of a text, code or fence
    lines: range = range(0)  # of a block, counted from 0
    target: str = ""  # where a link leads, as an address or, for a wikilink, a name
    title: str = ""  # a link's
    # A callout's kind, a fence's language, a cell's alignment, or what names a footnote or a
    # link's definition.
    label: str = ""
    number: int | None = None  # a heading's level, a list's start, or a picture's width
    checked: bool | None = None  # of an item that is a task
    secret: bool = False

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def leaves(self) -> Iterator["Node"]:
        if self.kind in LEAVES:
            yield self
        else:
            for child in self.children:
                yield from child.leaves()

    @property
    def plain(self) -> str:
        """Its words on one line. Struck text keeps its marks, or it would read as true."""
        return one_line(self._words())

    def _words(self) -> str:
        parts = [child._words() for child in self.children]
        match self.kind:
            case "break":
                return " "
            case "row":
                return " | ".join(filter(str.strip, parts))
            case "s":
                return f"~~{''.join(parts)}~~"
            case "image" | "cell":
                return f" {''.join(parts)} "
        return self.text + ("" if self.kind in LEAVES or not self.lines else " ").join(parts)


class Paragraph(NamedTuple):
    """One block as plain text."""

    text: str
    secret: bool = False
