"""Splits a book into chapters, by their titles or else by its headings or bookmarks."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from auto_lorebook.lore.source import Chapter
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.pipeline.inputs.upload import Notify, Upload
from auto_lorebook.readers.document import Document
from auto_lorebook.readers.headings import chapter_name, names_a_chapter

# Less than this before the first chapter is a title page, and stays with that chapter.
_SHORTEST_PREFACE = 300
_LEADER = re.compile(r"(?:\. ?){4}\d+$")
_NUMERAL = re.compile(r"(?:\d{1,3}|[IVXLC]{1,8})\.?|(?:[IVXLC]{1,8}|\d{1,3})\. [^.]{1,80}")


class _Start(NamedTuple):
    turn: int
    title: str
    level: int = 0  # none for a line that is a title only by its wording


def chapters_of(book: Upload, notify: Notify) -> list[Upload]:
    turns = book.document.turns
    starts = _starts(book.document)
    if len(starts) < 2:
        notify(
            f"{book.name}: found no chapters, so it stays whole. "
            'Start each with a heading, or a line such as "Chapter 1".'
        )
        return [book]
    preface = sum(len(turn.text.split()) for turn in turns[: starts[0].turn])
    first = 0 if preface >= _SHORTEST_PREFACE else 1
    opening = starts[0]._replace(turn=0) if first else _Start(0, "Front matter")
    starts = [opening, *starts[first:]]
    stops = [*(start.turn for start in starts[1:]), len(turns)]
    uploads: list[Upload] = []
    for number, (start, stop) in enumerate(zip(starts, stops, strict=True), first):
        document = replace(
            book.document,
            turns=turns[start.turn : stop],
            title=start.title,
            warnings=[] if uploads else book.document.warnings,
        )
        chapter = Chapter.covering(number, turns, start.turn, stop)
        name = f"{book.name} ({start.title})"
        uploads.append(replace(book, name=name, document=document, chapter=chapter, in_bulk=True))
    return uploads


def _starts(document: Document) -> list[_Start]:
    headings = _headings(document)
    for find in (_by_title, _by_level, _by_numeral):
        if len(starts := _with_text(find(document.turns, headings), document.turns)) > 1:
            return starts
    return []


def _headings(document: Document) -> list[_Start]:
    """The turn at each mark: the one in its words, or for a bookmark its page's first."""
    turns, found = document.turns, dict[int, _Start]()
    lines = [turn.line for turn in turns]
    for line, level, title in document.outline:
        there = range(bisect_left(lines, line), bisect_left(lines, line + 1))
        at = next((n for n in there if turns[n].text.casefold() == title.casefold()), there.start)
        # A part's bookmark and its first chapter's may share a page.
        free = at not in found or names_a_chapter(title)
        if free and at < len(turns) and not turns[at].secret:
            found[at] = _Start(at, title, level)
    return sorted(found.values())


def _by_title(turns: Sequence[Turn], headings: Sequence[_Start]) -> list[_Start]:
    named = [heading for heading in headings if chapter_name(heading.title)]
    if len(named) < 2:
        lines = (_Start(at, t.text) for at, t in enumerate(turns) if not (t.speaker or t.secret))
        return _without_contents([line for line in lines if chapter_name(line.title)])
    chapters = [heading for heading in named if names_a_chapter(heading.title)]
    if not chapters:
        return []  # parts or acts may stand at any level, so the levels decide
    # Their unnumbered equals, such as an introduction, are chapters too.
    level = Counter(heading.level for heading in chapters).most_common(1)[0][0]
    peers = [heading for heading in headings if heading.level <= level]
    is_book_title = peers[0].level < level and not chapter_name(peers[0].title)
    return _without_contents(peers[is_book_title:])


def _by_level(turns: Sequence[Turn], headings: Sequence[_Start]) -> list[_Start]:
    """The outermost level that occurs twice: one heading alone is the book's title."""
    counts = Counter(heading.level for heading in headings)
    level = min((level for level, count in counts.items() if count > 1), default=0)
    return [heading for heading in headings if heading.level == level]


def _by_numeral(turns: Sequence[Turn], headings: Sequence[_Start]) -> list[_Start]:
    found = [_Start(at, t.text) for at, t in enumerate(turns) if _NUMERAL.fullmatch(t.text)]
    # The items of a list follow one another, and chapters do not.
    taken = {start.turn for start in found}
    apart = [s for s in found if s.turn - 1 not in taken and s.turn + 1 not in taken]
    return apart if apart and apart[0].title.partition(".")[0] in ("1", "I") else []


def _without_contents(starts: list[_Start]) -> list[_Start]:
    """A table of contents lists titles one under another, and each comes again later."""
    starts = [start for start in starts if not _LEADER.search(start.title)]
    last = {chapter_name(start.title): start.turn for start in starts}
    again = {s.turn for s in starts if (name := chapter_name(s.title)) and last[name] > s.turn}
    listed = {at for at in again if at - 1 in again or at + 1 in again}
    # A running head says the same title again on each page.
    kept = (start for start in starts if start.turn not in listed)
    return [next(same) for _, same in groupby(kept, _numbered_name)]


def _numbered_name(start: _Start) -> str | int:
    name = chapter_name(start.title)
    return name if name and " " in name else start.turn


def _with_text(starts: Sequence[_Start], turns: Sequence[Turn]) -> list[_Start]:
    """A title with nothing under it, such as a part's, goes with the chapter that follows."""
    kept: list[_Start] = []
    held = None
    for start, stop in zip(starts, [*(s.turn for s in starts[1:]), len(turns)], strict=False):
        held = start.turn if held is None else held
        if stop - start.turn > 1 or turns[start.turn].text.casefold() != start.title.casefold():
            kept.append(start._replace(turn=held))
            held = None
    return kept
