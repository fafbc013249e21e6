"""Recognises a book that was imported before, and pairs its entries with the earlier ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from auto_lorebook.exchange.books.book import Entry
from auto_lorebook.exchange.books.stored_books import Arrival, is_a_book, shelved
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import NOTES, SourceInfo
from auto_lorebook.wiki.wiki import Wiki


def _text(entry: Entry) -> object:
    return entry.get("content") or tuple(fact.text for fact in entry.facts)


def _keys(entry: Entry) -> object:
    return tuple(sorted(entry.get("keywords")))


# What makes two entries one, surest first. Programs reuse ids, so one alone says nothing.
_LIKENESSES: Sequence[Callable[[Entry], tuple[object, ...]]] = (
    lambda e: (e.key, _text(e)),
    lambda e: (e.get("title"), _text(e)),
    lambda e: (e.key, e.get("title")),
    lambda e: (_text(e),),
    lambda e: (e.get("title"),),
    lambda e: (e.key, _keys(e)),
    lambda e: (_keys(e),),
)


def paired(old: Sequence[Entry], new: Sequence[Entry]) -> dict[str, Entry]:
    """The old entry for each new one that has any, by the new one's key."""
    pairs: dict[str, Entry] = {}
    for likeness in _LIKENESSES:
        taken = {entry.key for entry in pairs.values()}
        waiting: dict[tuple[object, ...], list[Entry]] = {}
        for entry in reversed(old):
            if entry.key not in taken and all(mark := likeness(entry)):
                waiting.setdefault(mark, []).append(entry)
        for entry in new:
            if entry.key not in pairs and (found := waiting.get(likeness(entry))):
                pairs[entry.key] = found.pop()
    return pairs


@dataclass(frozen=True)
class Edition:
    info: SourceInfo
    arrival: Arrival
    is_in_use: bool  # not once `reject-ingest` has taken its entries out

    def is_same(self, new: Arrival) -> bool:
        """The same file is a new edition where newer rules make something else of it."""
        old, new = self.arrival, new.renumbering(self.info.renumbered)
        is_read_alike = old.book.rules == new.book.rules or old.book.entries == new.book.entries
        return old.digest == new.digest and is_read_alike


def _editions(wiki: Wiki) -> Iterator[Edition]:
    for info in wiki.sources.all()[0]:
        with suppress(LoreError):  # `check` reports a source whose file is lost
            if is_a_book(wiki, info):
                is_in_use = bool(wiki.pending.decisions(info.source_id).approved)
                yield Edition(info, shelved(wiki, info), is_in_use)


class _Kinship(NamedTuple):
    is_sure: bool  # that one book is an edition of the other
    share: float


def _kinship(edition: Edition, new: Arrival) -> _Kinship:
    old, entries = edition.arrival.book.entries, new.book.entries
    pairs = paired(old, entries)
    if edition.info.title.casefold() == new.title.casefold():
        share = len(pairs) / max(min(len(old), len(entries)), 1)
        return _Kinship(share >= 0.5, 0.01 + share)  # the title alone counts for a little
    # Two books may well have the same headings, or the same boilerplate.
    same = sum(_text(pairs[e.key]) == _text(e) for e in entries if e.key in pairs)
    return _Kinship(same > max(len(old), len(entries)) / 2, len(pairs) / len(entries))


def has_cut_notes(wiki: Wiki) -> bool:
    """Whether the first release imported a folder of notes here."""
    return any(i.source_type == NOTES and is_a_book(wiki, i) for i in wiki.sources.all()[0])


def earlier_edition(wiki: Wiki, new: Arrival, *, is_sought: bool = False) -> Edition | None:
    """With `is_sought`, a person has said that there is one, so the nearest will do."""
    editions = list(_editions(wiki))
    if same := next((edition for edition in editions if edition.is_same(new)), None):
        return same
    by_kinship = {_kinship(edition, new): edition for edition in editions}  # the later of equals
    fitting = [kin for kin in by_kinship if kin.is_sure or (is_sought and kin.share)]
    return by_kinship[max(fitting)] if fitting else None
