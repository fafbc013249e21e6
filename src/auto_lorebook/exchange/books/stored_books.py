"""A book's files: reading them from outside, and keeping them in the wiki as a source."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from auto_lorebook.exchange.books.book import RULES, Book
from auto_lorebook.exchange.books.containers import unpack
from auto_lorebook.exchange.books.cut_notes import read_notes
from auto_lorebook.exchange.books.detect import read_book
from auto_lorebook.lore.bindings import renumbered
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.source import BOOK, NOTES, SourceInfo
from auto_lorebook.readers.limits import MAX_SOURCE_BYTES
from auto_lorebook.store.draft import Draft, place
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.wiki import Wiki

MAX_ENTRIES = 50_000


@dataclass
class Arrival:
    """A book, with the files that it was read from, by their names within a source's folder."""

    book: Book
    files: dict[str, bytes]
    title: str
    encoding: str | None = None
    value: Any = None  # the file's JSON
    numbers: dict[int, int] = field(default_factory=dict)  # bindings that had to take another

    @property
    def is_vault(self) -> bool:
        return self.value is None

    @cached_property
    def digest(self) -> str:
        """The same for the same entries, whatever file or card they come in."""
        said = [
            (e.row, e.parts) if e.row else (e.settings, e.head, e.facts) for e in self.book.entries
        ]
        return digest(*sorted(ascii(_in_order(entry)) for entry in said))

    def renumbering(self, numbers: Mapping[int, int]) -> "Arrival":
        if not numbers:
            return self
        book = read_book(_each_text(self.value, numbers), self.title, self.book.rules)
        return Arrival(book, self.files, self.title, self.encoding, self.value, dict(numbers))


def _in_order(value: Any) -> Any:
    if isinstance(value, dict):
        return sorted((key, _in_order(item)) for key, item in value.items())
    return list(map(_in_order, value)) if isinstance(value, list | tuple) else value


def _each_text(value: Any, numbers: Mapping[int, int]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, numbers) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, numbers) for item in value]
    return renumbered(value, numbers) if isinstance(value, str) else value


def read_file(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_SOURCE_BYTES + 1)


def arrive(path: Path, encoding: str | None = None) -> Arrival:
    arrival = _from_file(read_file(path), str(path), printable(one_line(path.stem)), encoding)
    if len(arrival.book.entries) > MAX_ENTRIES:
        raise FileError(str(path), f"it has over {MAX_ENTRIES:,} entries. Split it into parts.")
    return arrival


def _from_file(
    data: bytes, name: str, title: str, encoding: str | None, rules: int = RULES
) -> Arrival:
    found = unpack(data, name, encoding)
    book = read_book(found.value, name, rules)
    book.notes += found.notes
    title = printable(one_line(book.name)) or title
    return Arrival(book, {f"book.{found.container}": data}, title, found.encoding, found.value)


def from_notes(notes: dict[str, bytes], title: str, encoding: str | None) -> Arrival:
    files = {f"{NOTES}/{path}": data for path, data in notes.items()}
    return Arrival(read_notes(notes, encoding), files, title, encoding)


def is_a_book(wiki: Wiki, info: SourceInfo) -> bool:
    """As against a vault that came in whole, which has no entries."""
    return info.is_imported and not wiki.folder.exists(SourcePaths(info.source_id).imported)


def free_id(wiki: Wiki, kind: str, content_digest: str) -> str:
    """An id for a new source of this kind."""
    source_id = stem = f"{kind}-{content_digest}"
    numbers = count(2)
    while wiki.folder.exists(SourcePaths(source_id).folder):
        source_id = f"{stem}-{next(numbers)}"
    return source_id


def shelved(wiki: Wiki, info: SourceInfo) -> Arrival:
    """A book that was imported before, read again from its source."""
    path = wiki.sources.path(info)
    if info.source_type == NOTES:
        stored = (p for p in wiki.folder.tree(path) if p.endswith(".md") and wiki.folder.inside(p))
        notes = {p.removeprefix(f"{path}/"): wiki.folder.read(p) or b"" for p in stored}
        return from_notes(notes, info.title, info.encoding)
    arrival = _from_file(
        wiki.sources.content(info), path, info.title, info.encoding, info.book_rules
    )
    return arrival.renumbering(info.renumbered)


def shelve(wiki: Wiki, draft: Draft, source_id: str, arrival: Arrival) -> None:
    """Stores it, in place of any earlier edition."""
    paths = SourcePaths(source_id)
    if wiki.sources.has(source_id):
        info = wiki.sources.info(source_id)
        old = wiki.sources.path(info)
        if info.source_type == NOTES:
            draft.delete_tree(old)
        else:
            draft.delete(old)
    for name, data in arrival.files.items():
        draft.write(f"{paths.folder}/{name}", data)
    fields = {
        "source_type": NOTES if arrival.is_vault else BOOK,
        "transcript_filename": NOTES if arrival.is_vault else next(iter(arrival.files)),
        "encoding": arrival.encoding,
        "renumbered": arrival.numbers,
        "book_rules": None if arrival.is_vault else arrival.book.rules,
    }
    describe(wiki, draft, source_id, arrival.title, fields)


def describe(
    wiki: Wiki, draft: Draft, source_id: str, title: str, fields: Mapping[str, Any]
) -> None:
    """Writes an import's `info.yaml`. A new edition keeps the title and date of the first."""
    stored = draft.edit(SourcePaths(source_id).info, SourceInfo)
    fields = {
        "source_id": source_id,
        "title": stored.get("title") or title,
        "fetched_at": stored.get("fetched_at") or wiki.now(),
        **fields,
    }
    for key, value in fields.items():
        if value:
            place(stored, key, value, SourceInfo.model_fields)
        else:
            stored.pop(key, None)
