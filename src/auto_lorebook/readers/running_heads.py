"""Finds what a book prints on page after page: titles, page numbers and watermarks."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from auto_lorebook.readers.headings import chapter_name

_PAGE_NUMBER = re.compile(
    r"^(?:page |[-–] )?(\d{1,4})\b(?![.,])(?: of \d{1,4})?|(?:page )?\b(\d{1,4})(?: of \d{1,4})?$",
    re.IGNORECASE,
)
_FEWEST_ROWS = 4  # on a page that has room for a running head


class _Edge(NamedTuple):
    words: str
    shift: int | None  # from the page's position to the number printed on it


def running_heads(pages: Sequence[Sequence[str]]) -> set[tuple[int, int]]:
    """Each one's page, from 1, and row, from 0."""
    edges = {
        (number, at): _edge(rows[at], number)
        for number, rows in enumerate(pages, 1)
        if len(rows) >= _FEWEST_ROWS
        for at in (0, len(rows) - 1)
        if not rows[at].endswith((".", "!", "?"))  # a refrain is the book's own text
    }
    seen = Counter(edges.values())
    # A head that changes with the chapter is known by its number, which keeps step with the pages.
    shifts = {edge.shift for edge, count in seen.items() if count > 1 and edge.shift is not None}
    return {
        place
        for place, edge in edges.items()
        if seen[edge] >= max(3, len(pages) / 3)
        or (edge.shift in shifts and (seen[edge] > 1 or chapter_name(edge.words)))
    }


def _edge(row: str, page: int) -> _Edge:
    if found := _PAGE_NUMBER.search(row):
        words = (row[: found.start()] + row[found.end() :]).strip(" -–—|·")
        # The number in "Chapter 3" is not the page's.
        if chapter_name(words) or not chapter_name(row):
            return _Edge(words, int(found[1] or found[2]) - page)
    return _Edge(row, None)
