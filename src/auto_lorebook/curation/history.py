"""Recent changes, and taking one back."""

from dataclasses import dataclass
from datetime import UTC, datetime

from auto_lorebook.lore.change import Change
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.store.journal import Entry
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.wiki import Wiki


@dataclass(frozen=True)
class Past:
    number: int  # 1 is the latest
    entry: Entry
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
    touched = {edit.path for edit in change.edits}
    for source_id in wiki.sources.ids():
        if any(
            path == SourcePaths(source_id).info and not after for path, _, after in change.edits
        ):
            for entity_id, _ in wiki.index.citing(source_id):
                if f"{entity_id}.yaml" not in touched:
                    raise LoreError(
                        f"{entity_id}.yaml cites {source_id}, which this would remove. Run "
                        f"`auto-lorebook reject-ingest {source_id}` first."
                    )
    return change
