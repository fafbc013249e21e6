"""Cuts sources into passages, and keeps the index's copy of them current."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from textwrap import wrap

from auto_lorebook.index.fulltext import FullText, Passage
from auto_lorebook.index.scan import Progress
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.transcript import Turn, locator
from auto_lorebook.store import layout
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

MAX_PASSAGE = 1500


def _line(turn: Turn) -> str:
    return f"{turn.speaker}: {turn.text}" if turn.speaker else turn.text


def _pieces(turns: Sequence[Turn]) -> list[str]:
    text = "\n".join(_line(turn) for turn in turns if turn.text)
    if len(text) <= MAX_PASSAGE:
        return [text]
    return wrap(text, min(len(text) // (len(text) // MAX_PASSAGE + 1) + 60, MAX_PASSAGE))


def _runs(turns: Sequence[Turn]) -> Iterator[range]:
    first = size = 0
    for n, turn in enumerate(turns):
        length = len(_line(turn)) + 1
        if size and (size + length > MAX_PASSAGE or (turn.heading and size > MAX_PASSAGE // 3)):
            yield range(first, n)
            first, size = n, 0
        size += length
    yield range(first, len(turns))


def passages_of(source_id: str, turns: Sequence[Turn]) -> Iterator[Passage]:
    for run in filter(None, _runs(turns)):
        said = turns[run.start : run.stop]
        lines = said[0].line, max(said[-1].line, said[-1].last_line)
        for piece, text in enumerate(_pieces(said)):
            yield Passage(source_id, run[0], run[-1], piece, *lines, locator(said), text)


def as_seen(canon: Canon, passage: Passage) -> Passage | None:
    if canon.view.audience is None:
        return passage if canon.view.has_happened(passage.source_id) else None
    pieces = _pieces(canon.turns(passage.source_id)[passage.first_turn : passage.last_turn + 1])
    text = pieces[passage.piece] if passage.piece < len(pieces) else ""
    return passage._replace(text=text) if text else None


def _stamp(*paths: str) -> str:
    stats = []
    for path in paths:
        with suppress(OSError):
            stat = os.stat(path)  # noqa: PTH116 (a `Path` each costs more than the stat)
            stats.append((path, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size))
    return digest(repr(stats))


def refresh_passages(wiki: Wiki, progress: Progress | None = None) -> None:
    """A misheard name is indexed under its correction too."""
    text, root = FullText(wiki.index), str(wiki.root)
    known, shared = text.source_stamps(), f"{root}/{layout.CORRECTIONS}"
    stamps = {}
    for source_id in wiki.folder.names(layout.SOURCES):
        folder = f"{layout.SOURCES}/{source_id}"
        stamps[source_id] = _stamp(
            shared, *(f"{root}/{folder}/{n}" for n in wiki.folder.names(folder))
        )
    due = [s for s in sorted({*known, *stamps}) if known.get(s) != stamps.get(s)]
    for source_id in progress(due, "Indexing sources") if progress else due:
        found = []
        with suppress(LoreError):  # `status` and `check` report a source that cannot be read
            info = wiki.sources.info(source_id)
            corrections = wiki.sources.corrections(info)
            for passage in passages_of(source_id, wiki.sources.turns(info)):
                rights = (fix.right for fix in corrections.fixes(passage.text))
                found.append((passage, " ".join([passage.text, *rights])))
        text.put_passages(source_id, stamps.get(source_id), found)
