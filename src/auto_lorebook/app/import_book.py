"""Imports another program's lorebook, or updates an earlier import of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auto_lorebook.app.changes import apply
from auto_lorebook.app.user import User, stop_unchanged
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.exchange.books.editions import earlier_edition
from auto_lorebook.exchange.books.importing import Import, Outcome
from auto_lorebook.exchange.books.stored_books import Arrival, arrive
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted

LISTED = 15

# Presents the entities that would be added, up to a limit if there is one.
ShowAdded = Callable[[Sequence[Entity], int | None], None]


@dataclass(frozen=True)
class ImportOptions:
    category: str | None = None  # for entries that give none
    update: bool = False
    as_new: bool = False
    overwrite: bool = False


def read_book(user: User, path: Path, encoding: str | None = None) -> Arrival:
    arrival = arrive(path, encoding)
    user.say(f"{arrival.title}: {arrival.book.label}, {counted(arrival.book.size, 'entry')}.")
    return arrival


def import_book(
    work: Workspace, arrival: Arrival, options: ImportOptions, show_added: ShowAdded | None = None
) -> dict[str, Any]:
    """Returns a report. With no `show_added`, neither new entities nor a diff are shown."""
    book, user = arrival.book, work.user
    if not book.entries:
        user.say("It has no entries, so nothing was written.")
        return report(book.label, book.size, Outcome(""), "unchanged")
    earlier = earlier_edition(work.wiki, arrival, is_sought=options.update)
    if earlier and earlier.is_same(arrival) and earlier.is_in_use:
        user.say(f"It is in the wiki already, as {earlier.info.source_id}. Nothing was changed.")
        return report(book.label, book.size, Outcome(earlier.info.source_id), "unchanged")
    if options.update and not earlier:
        raise LoreError("No book here has entries in common with it. Leave out --update.")
    earlier = None if options.as_new else earlier
    job = Import(work.wiki, arrival, earlier, options.category, overwrite=options.overwrite)
    _preview(user, job, None if work.dry_run else LISTED, show_added)
    if not (user.yes or work.dry_run):
        if earlier and earlier.is_in_use and not (options.update or options.overwrite):
            if is_wanted_as_new(user, earlier.info.title, earlier.info.source_id):
                job = Import(work.wiki, arrival, None, options.category)
        elif user.is_present and not user.agrees("Go ahead?", default=True):
            stop_unchanged(user)
    change = job.draft.change(track=work.track)
    apply(work, change, preview=bool(job.outcome.changed and show_added))
    result = "updated" if job.earlier else "imported"
    return report(book.label, book.size, job.outcome, result if change else "unchanged")


def report(label: str, size: int, outcome: Outcome, result: str) -> dict[str, Any]:
    return {
        "source_id": outcome.source_id or None,
        "format": label,
        "result": result,
        "entries": size,
        "added": [entity.id for entity in outcome.added],
        "changed": outcome.changed,
        "removed": outcome.removed,
        "kept": outcome.kept,
    }


def _preview(user: User, job: Import, most: int | None, show_added: ShowAdded | None) -> None:
    tell_warnings(user, [*job.arrival.book.notes, *job.outcome.notes], most)
    if job.outcome.added and show_added:
        show_added(job.outcome.added, most)
    tell_changes(user, job.outcome, most)


def tell_warnings(user: User, notes: Sequence[str], most: int | None) -> None:
    for note in notes[:most]:
        user.warn(note)
    if most and notes[most:]:
        user.say(f"… and {counted(len(notes) - most, 'more warning')}. --dry-run shows them all.")


def tell_changes(user: User, outcome: Outcome, most: int | None) -> None:
    lines = [f"Changed: {name} ({', '.join(what)})" for name, what in outcome.changed.items()]
    lines += [f"Removed: {name}" for name in outcome.removed]
    for line in lines[:most]:
        user.say(line)
    if most and lines[most:]:
        user.say(f"… {len(outcome.changed):,} changed and {len(outcome.removed):,} removed in all.")
    for name, what in outcome.kept.items():
        user.say(f"Your edit stays: {name} ({', '.join(what)})")
    if outcome.kept:
        user.say("--overwrite would take the book's wording and settings instead.")


def is_wanted_as_new(user: User, title: str, source_id: str) -> bool:
    known = f"This is a changed copy of {title} ({source_id})."
    if not user.is_present:
        raise LoreError(f"{known} Add --update, or --as-new to keep both.")
    user.say(known)
    choice = user.choose(["update it", "import as new", "quit"])
    if choice == "quit":
        stop_unchanged(user)
    return choice == "import as new"
