"""Commits a `Change` under a lock, all or nothing, and remembers how to reverse it.

A change's entry is called `open.zip` while the change is being made, so finding that name means
that a process died half way and the change must be rolled back.
"""

import errno
import os
import stat
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from auto_lorebook.files.atomic import is_held_open, swap_in, write_through
from auto_lorebook.lore.change import Asked, Change, Edit
from auto_lorebook.lore.errors import ConflictError, FileError, LoreError
from auto_lorebook.lore.names import digest
from auto_lorebook.store.entries import Files, JournalEntry, packed, read_entry
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import HISTORY, RECOVERED
from auto_lorebook.store.stage import Stage, changed_just_now, mark

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from auto_lorebook.store.reversal import Versions

MAX_ENTRIES = 500
MAX_HISTORY_BYTES = 200_000_000
LOCK_SECONDS = 60
_NOT_KEPT = b"{ }"  # merges as an empty file
FORK_INSTEAD = "Allow writing, or make a copy of your own with `auto-lorebook wiki fork ./FOLDER`."


class ReadOnlyError(FileError):
    """A place in a wiki that may not be written to."""

    def __init__(self, path: str) -> None:
        super().__init__(path, f"this is read-only, so nothing was written. {FORK_INSTEAD}")


def is_denial(error: OSError) -> bool:
    return error.errno in (errno.EACCES, errno.EPERM, errno.EROFS)


class Journal:
    def __init__(self, folder: Folder, notices: list[str] | None = None) -> None:
        """What a person should know of a recovery is appended to `notices`."""
        self._folder = folder
        self._notices = [] if notices is None else notices
        self._home = folder.root / HISTORY
        self._open = self._home / "open.zip"
        self._stage = Stage(folder)

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        self._folder.private(HISTORY)
        return FileLock(self._folder.inside(f"{HISTORY}/lock"), timeout=LOCK_SECONDS)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out. It may be nested."""
        try:
            self._lock.acquire()
        except TimeoutError:
            raise LoreError(
                "Another auto-lorebook is writing to this wiki. Try again when it has finished."
            ) from None
        except OSError as error:
            raise _write_failure(error, self._folder.root) from None
        try:
            self._stage.rescue(self._keep_save)
            if self._open.exists():
                self._roll_back()
            yield
        finally:
            self._lock.release()

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        """For copying a whole wiki: it keeps writers out, unless the wiki is read-only."""
        with ExitStack() as stack:
            try:
                stack.enter_context(self.locked())
            except ReadOnlyError:
                if self._open.exists():
                    raise LoreError(
                        "A change to this read-only wiki is half made. Someone who can write to "
                        "it must run any command there first."
                    ) from None
            yield

    def recover(self) -> None:
        """Waits for a change in progress, or rolls back one whose process died."""
        if self._open.exists():
            with self.locked():
                pass

    def commit(self, change: Change) -> str:
        """Makes the change, and returns its id in the history."""
        with self.locked():
            self._check(change.edits)
            entry_id = self._next_id()
            try:
                self._stage.prepare(change.edits, durable=not change.derived)
                if not change.derived:
                    self._record_change("open", change)
                self._stage.swap(change.edits)
                if not change.derived:
                    swap_in(self._open, self._home / f"{entry_id}.zip")
            except BaseException as error:
                with suppress(OSError):  # the next command to open the wiki tries again
                    self._stage.rescue(self._keep_save)
                    self._stage.clear()
                    if self._open.exists():
                        self._roll_back(self._stage.swapped)
                if isinstance(error, OSError):
                    raise _write_failure(error, self._folder.root) from None
                raise
            self._stage.clear()
            if not change.derived:
                self._prune()
            return entry_id

    def adopt(self, change: Change) -> str:
        """Puts in the history a change that another program has already made."""
        with self.locked():
            self._record_change(entry_id := self._next_id(), change)
            self._prune()
            return entry_id

    def _next_id(self) -> str:
        newest = max(self.ids()[-1:], default="0")
        return f"{max(time.time_ns(), int(newest) + 1):020}"

    def _record_change(self, entry_id: str, change: Change) -> None:
        before = {edit.path: edit.before for edit in change.edits}
        after = {edit.path: edit.after for edit in change.edits}
        left = {path: mark(data) for path, data in after.items()}
        self._record(JournalEntry(entry_id, change.label, change.undoes, left), before, after)

    def ids(self) -> list[str]:
        """The changes that can still be reversed, oldest first."""
        stems = (name.removesuffix(".zip") for name in self._folder.names(HISTORY))
        return [stem for stem in stems if stem.isdigit()]

    def entry(self, entry_id: str) -> JournalEntry:
        return read_entry(self._folder, entry_id, only=())[0]

    def earlier(self, paths: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """What these files held before each change to them, the latest change first."""
        for entry_id in reversed(self.ids()):
            with suppress(FileError):
                found = read_entry(self._folder, entry_id, paths)[1]
                yield from ((path, data) for path, data in found.items() if data is not None)

    def squash(self, entry_ids: Sequence[str], label: str) -> None:
        """Makes consecutive changes one in the history, under the last one's id."""
        with self.locked():
            before: Files = {}
            after: Files = {}
            left: dict[str, str | None] = {}
            for entry_id in entry_ids:
                entry, old, new = read_entry(self._folder, entry_id)
                if any(mark(data) != left[path] for path, data in old.items() if path in left):
                    return  # a hand edit came between them, and one undo would take it too
                before, after, left = old | before, after | new, left | entry.left
            self._record(JournalEntry(entry_ids[-1], label, None, left), before, after)
            for entry_id in entry_ids[:-1]:
                (self._home / f"{entry_id}.zip").unlink()

    def reversal(self, entry_id: str) -> Change:
        """The change that takes an earlier one back, and keeps what was edited since."""
        from auto_lorebook.store.notes_reversal import with_later_notes
        from auto_lorebook.store.reversal import reverse

        entry, files = self._versions(entry_id)
        unknown = [
            path for path, file in files.items() if file.is_edited and file.after == _NOT_KEPT
        ]
        for path, data in self.earlier(unknown) if unknown else ():
            if mark(data) == entry.left[path]:
                files[path] = files[path]._replace(after=data)
        merged = with_later_notes(files, self._folder.read)
        edits, clashes = reverse(merged, after_crash=False)
        for path in (*clashes, *(path for path in unknown if files[path].after == _NOT_KEPT)):
            raise ConflictError(
                f'{path} has changed since "{entry.label}", and undoing that would lose the '
                "later edit. Undo the later change first, or edit the file by hand."
            )
        # With later edits kept, the result is no state that anyone saw, so it may reveal nothing.
        is_exact = merged == files and not any(file.is_edited for file in files.values())
        asked = Asked.TO_PUT_BACK if is_exact else Asked.TO_HIDE | Asked.TO_FORGET
        return Change(f"Undo: {entry.label}", tuple(edits), undoes=entry_id, asked=asked)

    def _versions(self, entry_id: str) -> tuple[JournalEntry, dict[str, "Versions"]]:
        from auto_lorebook.store.reversal import Versions

        entry, before, after = read_entry(self._folder, entry_id)
        files = {}
        for path, left in entry.left.items():
            now = self._folder.read(path)
            if left is not None and after[path] is None:
                after[path] = now if mark(now) == left else _NOT_KEPT
            files[path] = Versions(before[path], after[path], now)
        return entry, files

    def _check(self, edits: Sequence[Edit]) -> None:
        folders = set()
        for path, before, _ in edits:
            target = self._folder.inside(path)
            if self._folder.read(path) != before:
                raise changed_just_now(path)
            if before is not None and not target.stat().st_mode & stat.S_IWUSR:
                raise ReadOnlyError(path)
            folders.add(target.parent)
        # Root may write in any folder, but should not. On Windows a folder's mark means nothing.
        for folder in folders if os.name != "nt" else ():
            nearest = next(place for place in (folder, *folder.parents) if place.exists())
            if not nearest.stat().st_mode & stat.S_IWUSR:
                raise ReadOnlyError(str(nearest))

    def _record(self, entry: JournalEntry, before: Files, after: Files) -> None:
        staged = self._stage.home / "entry"
        staged.parent.mkdir(exist_ok=True)
        write_through(staged, packed(entry, before, after))
        swap_in(staged, self._home / f"{entry.id}.zip")

    def _roll_back(self, swapped: Collection[str] | None = None) -> None:
        """The process that failed knows which files it `swapped`. After a crash, nobody does."""
        from auto_lorebook.store.reversal import reverse

        entry, files = self._versions("open")
        if swapped is not None:
            # An interrupt may have come between a swap and the note of it.
            known = set(swapped)
            files = {p: file for p, file in files.items() if p in known or file.now == file.after}
        edits, clashes = reverse(files, after_crash=True)
        copies = {p: self._keep_copy(p, data) for p in clashes if (data := files[p].before)}
        self._stage.prepare(edits, durable=True)
        try:
            self._stage.swap(edits)
        finally:
            self._stage.rescue(self._keep_save)
        self._open.unlink()
        if swapped is None:
            self._notices.append(f'"{entry.label}" was interrupted, and has been taken back.')
        for path in (path for path, file in files.items() if file.is_edited):
            notice = f"{path} was changed in the meantime, and that is kept."
            if path in copies:
                notice += f" Its earlier text is in {copies[path]}: look for anything missing."
            self._notices.append(f"{notice} Run `auto-lorebook check`.")

    def _keep_save(self, path: str, data: bytes) -> None:
        copy = self._keep_copy(path, data)
        self._notices.append(f"{path} was saved twice during a write. The other save is {copy}.")

    def _keep_copy(self, path: str, data: bytes) -> str:
        self._folder.private(RECOVERED)
        copy = f"{RECOVERED}/{digest(data)}/{path}"
        place = self._folder.inside(copy)
        place.parent.mkdir(parents=True, exist_ok=True)
        write_through(place, data)
        return copy

    def _prune(self) -> None:
        room = MAX_HISTORY_BYTES
        for age, entry_id in enumerate(reversed(self.ids())):
            path = f"{self._home}{os.sep}{entry_id}.zip"
            room -= os.stat(path).st_size  # noqa: PTH116 (a `Path` each costs more than the stat)
            if age and (age >= MAX_ENTRIES or room < 0):
                Path(path).unlink()


def _write_failure(error: OSError, root: Path) -> LoreError:
    place = error.filename2 or error.filename or root
    remedy = "Free some space or mend the permissions"
    if is_held_open(error):
        remedy = "Close any program that has it open"
    elif is_denial(error):
        return ReadOnlyError(str(place))
    elif error.errno in (errno.EEXIST, errno.ENOTDIR):
        remedy = "Move the file that stands where a folder belongs"
    return LoreError(
        f"Cannot write to {place}: {error.strerror}. Nothing was changed. {remedy}, and try again."
    )
