"""Recent changes, and taking one back."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from auto_lorebook.index.scan import is_entity_path
from auto_lorebook.lore.change import Asked, Change
from auto_lorebook.lore.entity import entity_path
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.store.journal import JournalEntry
from auto_lorebook.store.layout import SourcePaths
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
    return replace(change, asked=Asked.TO_PUT_BACK)


def _refuse_to_strand(wiki: Wiki, change: Change) -> None:
    """Later facts may rest on a source or an entity that the reversal would remove."""
    touched, target = {edit.path for edit in change.edits}, wiki.index.spellings().target
    for path in (edit.path for edit in change.edits if edit.after is None):
        name = path.split("/")[1] if path.endswith("/info.yaml") else path.removesuffix(".yaml")
        if path == SourcePaths(name).info:
            resting = wiki.index.citing(name)
        else:
            found = wiki.index.referring(name) if is_entity_path(path) else []
            resting = [held for held in found if name in map(target, held.fact.references)]
        for holder in (entity_path(held.entity_id) for held in resting):
            if holder not in touched:
                raise LoreError(
                    f"{holder} points at {name}, which this would remove. Undo or edit that first."
                )
