"""Recognises a book that was imported before, and pairs its entries with the earlier ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from auto_lorebook.exchange.books.book import Entry
from auto_lorebook.exchange.books.shelf import Arrival, shelved
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.wiki.wiki import Wiki


def _text(entry: Entry) -> object:
    return entry.get("content") or tuple(fact.text for fact in entry.facts)


def _keys(entry: Entry) -> object:
    return tuple(sorted(entry.get("keywords")))


# What makes two entries one, surest first. Programs renumber entries, so an id alone comes last.
_LIKENESSES: Sequence[Callable[[Entry], tuple[object, ...]]] = (
    lambda e: (e.key, _text(e)),
    lambda e: (e.get("title"), _text(e)),
    lambda e: (e.key, e.get("title")),
    lambda e: (_text(e),),
    lambda e: (e.get("title"),),
    lambda e: (e.key, _keys(e)),
    lambda e: (_keys(e),),
    lambda e: (e.key,),
)


def paired(old: Sequence[Entry], new: Sequence[Entry], *, by_id: bool) -> dict[str, Entry]:
    """The old entry for each new one that has any, by the new one's key."""
    pairs: dict[str, Entry] = {}
    for likeness in _LIKENESSES if by_id else _LIKENESSES[:-1]:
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
        return self.arrival.digest == new.renumbering(self.info.renumbered).digest


def _editions(wiki: Wiki) -> Iterator[Edition]:
    for info in wiki.sources.all()[0]:
        with suppress(LoreError):  # `check` reports a source whose file is lost
            if info.is_imported:
                is_in_use = bool(wiki.pending.decisions(info.source_id).approved)
                yield Edition(info, shelved(wiki, info), is_in_use)


def earlier_edition(wiki: Wiki, new: Arrival) -> Edition | None:
    """The same book; or the one of that title with an entry in common; or one with most of them."""
    best: tuple[float, Edition] | None = None
    for edition in _editions(wiki):
        if edition.is_same(new):
            return edition
        old = edition.arrival.book.entries
        pairs = paired(old, new.book.entries, by_id=False)
        if edition.info.title.casefold() == new.title.casefold():
            share = 1 + len(pairs) / len(old) if pairs else 0
        else:  # two books may well have the same headings
            same = sum(_text(pairs[e.key]) == _text(e) for e in new.book.entries if e.key in pairs)
            share = same / max(len(old), len(new.book.entries))
        if share >= 0.5 and (best is None or share >= best[0]):
            best = share, edition
    return best[1] if best else None
