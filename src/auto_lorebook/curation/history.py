"""Recent changes, and taking one back."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from auto_lorebook.index.entity_file import parse_entity
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.change import Asked, Change
from auto_lorebook.lore.entity import Fact, entity_path
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.store.entries import JournalEntry
from auto_lorebook.store.layout import SourcePaths, is_entity_file, notes_path
from auto_lorebook.wiki.wiki import Wiki


@dataclass(frozen=True)
class Past:
    number: int  # 1 is the latest
    entry: JournalEntry
    undone: bool

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(int(self.entry.id) / 1e9, UTC)


def history(wiki: Wiki) -> list[Past]:
    found: list[Past] = []
    undone: set[str | None] = set()
    for entry_id in reversed(wiki.journal.ids()):
        try:
            entry = wiki.journal.entry(entry_id)
        except FileError:
            continue
        found.append(Past(len(found) + 1, entry, entry_id in undone))
        if entry_id not in undone:
            undone.add(entry.undoes)
    return found


def reversal(wiki: Wiki, number: int | None) -> Change:
    """Without a number: the latest change that still stands, so that repeating it goes on back."""
    past = history(wiki)
    standing = (p for p in past if not p.undone and not p.entry.undoes)
    chosen = next(standing if number is None else (p for p in past if p.number == number), None)
    if chosen is None:
        missing = "nothing to undo" if number is None else f"no change {number}"
        raise LoreError(f"There is {missing}. See `auto-lorebook undo --list`.")
    change = wiki.journal.reversal(chosen.entry.id)
    if chosen.undone or not change:
        raise LoreError(f'"{chosen.entry.label}" is undone already.')
    _refuse_to_strand(wiki, change)
    since = (not later.undone and not later.entry.undoes for later in past[: chosen.number - 1])
    if any(since) or _is_named_in_notes(wiki, change):
        # What was written since may name a secret that this takes away.
        change = replace(change, asked=change.asked & ~Asked.TO_FORGET)
    return change


def _is_named_in_notes(wiki: Wiki, change: Change) -> bool:
    """Whether an entity that would go is. Notes are mostly written outside the history."""
    paths = {edit.path for edit in change.edits}
    gone = (e.path for e in change.edits if e.after is None and is_entity_file(e.path))
    entities = filter(None, (wiki.index.entity(path.removesuffix(".yaml")) for path in gone))
    holders = wiki.index.notes_saying(name for entity in entities for name in entity.names)
    return any(notes_path(holder) not in paths for holder in holders)


def _refuse_to_strand(wiki: Wiki, change: Change) -> None:
    """Later facts may rest on a source, an entity or a fact that the reversal would remove."""
    was = {edit.path: _facts(edit.before, edit.path) for edit in change.edits}
    left = {edit.path: _facts(edit.after, edit.path) for edit in change.edits}
    staying = {fact_id for facts in left.values() for fact_id in facts}
    going = {fact_id for facts in was.values() for fact_id in facts} - staying
    for name, (entity_id, fact) in _resting(wiki, change, going):
        holder = entity_path(entity_id)
        if holder not in left or left[holder].get(fact.id) == fact:
            raise LoreError(
                f"{holder} points at {name}, which this would remove. Undo or edit that first."
            )


def _facts(data: bytes | None, path: str) -> dict[str, Fact]:
    with suppress(FileError):
        if data and is_entity_file(path):
            return {fact.id: fact for fact in parse_entity(data, path).facts}
    return {}


def _resting(wiki: Wiki, change: Change, facts: set[str]) -> Iterator[tuple[str, OwnedFact]]:
    """Each thing that goes, with a fact that points at it."""
    target = wiki.index.spellings().target
    for path in (edit.path for edit in change.edits if edit.after is None):
        name = path.split("/")[1] if path.endswith("/info.yaml") else path.removesuffix(".yaml")
        if path == SourcePaths(name).info:
            yield from ((name, held) for held in wiki.index.citing(name))
        elif is_entity_file(path):
            found = wiki.index.referring(name)
            yield from ((name, h) for h in found if name in map(target, h.fact.references))
    for held in wiki.index.held("WHERE refers") if facts else ():
        for fact_id in facts.intersection(
            [*held.fact.supersedes, *held.fact.ends, *held.fact.drawn_from]
        ):
            yield fact_id, held
