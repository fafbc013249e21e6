"""Cuts sources into passages, and keeps the index's copy of them current."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from textwrap import wrap
from typing import Any
from weakref import WeakKeyDictionary

from auto_lorebook.index.database import EDITION
from auto_lorebook.index.fulltext import FullText, Passage
from auto_lorebook.index.scan import Progress
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.transcript import Turn, locator
from auto_lorebook.store import layout
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

MAX_PASSAGE = 1500
_REDACTIONS: WeakKeyDictionary[Canon, dict[str, dict[str, str]]] = WeakKeyDictionary()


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
    if not canon.may_read(passage.source_id):
        return None
    known = _REDACTIONS.setdefault(canon, {})
    if passage.source_id not in known:
        known[passage.source_id] = _redactions(canon, passage.source_id)
    text = known[passage.source_id].get(_key(passage), passage.text)
    return passage._replace(text=text) if text else None


def _key(passage: Passage) -> str:
    return f"{passage.first_turn} {passage.piece}"


def _redactions(canon: Canon, source_id: str) -> dict[str, str]:
    """What is left of each passage that the view changes. Redacting is slow, so it is kept."""
    index, folder, view = canon.wiki.index, canon.wiki.folder, canon.view
    watched = (layout.REMOVED_SECRETS, layout.SourcePaths(source_id).proposals)
    files = (f"{folder.root}/{path}/{name}" for path in watched for name in folder.names(path))
    text = FullText(index)
    basis = [
        index.note(EDITION),
        text.source_stamps().get(source_id),
        _stamp(*files),
        sorted(view.past),
    ]
    key = json.dumps(["redacted", view.audience, view.until, source_id])
    kept: dict[str, Any] = json.loads(index.note(key) or "{}")
    if kept.get("basis") != basis:
        turns, changed = canon.turns(source_id), {}
        for passage in text.passages(source_id):
            pieces = _pieces(turns[passage.first_turn : passage.last_turn + 1])
            left = pieces[passage.piece] if passage.piece < len(pieces) else ""
            if left != passage.text:
                changed[_key(passage)] = left
        kept = {"basis": basis, "changed": changed}
        index.set_note(key, json.dumps(kept))
    return dict(kept["changed"])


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
        found, is_document = [], False
        with suppress(LoreError):  # `status` and `check` report a source that cannot be read
            info = wiki.sources.info(source_id)
            corrections = wiki.sources.corrections(info)
            turns = wiki.sources.turns(info)
            is_document = not info.is_imported and _is_prose(turns)
            for passage in passages_of(source_id, turns):
                rights = (fix.right for fix in corrections.fixes(passage.text))
                found.append((passage, " ".join([passage.text, *rights])))
        text.put_passages(source_id, stamps.get(source_id), found, is_document=is_document)


def _is_prose(turns: Sequence[Turn]) -> bool:
    return 2 * sum(bool(turn.speaker) or turn.start is not None for turn in turns) < len(turns)


def documents_in(canon: Canon) -> list[str]:
    """The sources that are writing and not talk, such as a gazetteer, if the view may read them."""
    documents = FullText(canon.wiki.index).documents()
    return documents if canon.view.is_whole else list(filter(canon.may_read, documents))
