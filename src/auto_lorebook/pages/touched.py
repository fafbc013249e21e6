"""Finds the pages that someone has saved since the last command, at the cost of a `stat` each."""

import os
import time
from contextlib import closing, suppress
from typing import NamedTuple

from auto_lorebook.index.scan import SETTLE_NS, entries
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import FileError
from auto_lorebook.store.layout import ASIDE, GAMES, INDEX_PAGE, NOTES
from auto_lorebook.wiki.wiki import Wiki

_LOOKED = "pages looked at"  # the index's note of the time up to which they have been
# In a new clone nothing says which pages are as they were written, and each costs a rendering.
_MOST_UNKNOWN = 200


class Touched(NamedTuple):
    pages: list[str]  # those with a line that was not written here
    until: int | None  # for `mark_looked_at`


def touched_pages(wiki: Wiki) -> Touched:
    since, until = int(wiki.index.note(_LOOKED) or 0), time.time_ns() - SETTLE_NS
    saved = _saved_since(wiki, since)
    if not saved:
        return Touched([], None)
    from auto_lorebook.pages.written import WrittenLines, line_marks

    changed: list[str] = []
    unknown: list[str] = []
    with suppress(FileError), closing(WrittenLines(wiki.folder)) as written:
        for page in saved:
            if (marks := written.of(page)) is None:
                unknown.append(page)
                continue
            with suppress(FileError):
                if not marks.issuperset(line_marks(wiki.folder.read(f"{page}.md") or b"")):
                    changed.append(page)
    return Touched(changed + (unknown if len(unknown) <= _MOST_UNKNOWN else []), until)


def mark_looked_at(wiki: Wiki, touched: Touched) -> None:
    if touched.until:
        wiki.index.set_note(_LOOKED, str(touched.until))


def _saved_since(wiki: Wiki, since: int) -> list[str]:
    paths = []
    for folder in (*CATEGORIES, GAMES):
        with suppress(OSError), entries(wiki.root / folder) as found:
            for entry in found:
                if entry.name[-3:] == ".md" and _is_newer(entry.stat(follow_symlinks=False), since):
                    paths.append(f"{folder}/{entry.name}")
    with suppress(OSError):
        if _is_newer((wiki.root / INDEX_PAGE).stat(), since):
            paths.append(INDEX_PAGE)
    return [path.removesuffix(".md") for path in paths if not path.endswith((NOTES, ASIDE))]


def _is_newer(stat: os.stat_result, since: int) -> bool:
    """A program that syncs files may give one an earlier time, but cannot set the second."""
    return stat.st_mtime_ns > since or stat.st_ctime_ns > since
