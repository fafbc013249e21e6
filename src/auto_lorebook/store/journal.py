"""Commits a `Change` under a lock, all or nothing, and remembers how to reverse it.

An entry is a zip of the files' old bytes. It is called `open.zip` while the change is being made,
so finding that name means that a process died half way and the change must be rolled back.
"""

import errno
import json
import os
import shutil
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from auto_lorebook.files.atomic import is_held_open, swap_in, write_through
from auto_lorebook.lore.change import Change, Edit
from auto_lorebook.lore.errors import ConflictError, FileError, LoreError
from auto_lorebook.lore.names import digest
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import HISTORY

if TYPE_CHECKING:
    from filelock import BaseFileLock

MAX_ENTRIES = 500
MAX_HISTORY_BYTES = 200_000_000
LOCK_SECONDS = 60
FORK_INSTEAD = "Allow writing, or make a copy of your own with `auto-lorebook wiki fork ./FOLDER`."


class ReadOnlyError(FileError):
    """A place in a wiki that may not be written to."""

    def __init__(self, path: str) -> None:
        super().__init__(path, f"this is read-only, so nothing was written. {FORK_INSTEAD}")


def is_denial(error: OSError) -> bool:
    return error.errno in (errno.EACCES, errno.EPERM, errno.EROFS)


@dataclass(frozen=True)
class JournalEntry:
    id: str
    label: str
    undoes: str | None
    left: dict[str, str | None]  # path: the digest of what the change left there


def _digest(data: bytes | None) -> str | None:
    return None if data is None else digest(data, length=32)


class Journal:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._home = folder.root / HISTORY
        self._open = self._home / "open.zip"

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
            newest = max(self.ids()[-1:], default="0")
            entry_id = f"{max(time.time_ns(), int(newest) + 1):020}"
            try:
                # Everything that needs disk space comes before the first file is replaced.
                staged = self._stage(change.edits, durable=not change.derived)
                if not change.derived:
                    left = {edit.path: _digest(edit.after) for edit in change.edits}
                    old = {edit.path: edit.before for edit in change.edits}
                    self._record(JournalEntry("open", change.label, change.undoes, left), old)
                self._apply(change.edits, staged)
                if not change.derived:
                    swap_in(self._open, self._home / f"{entry_id}.zip")
            except BaseException as error:
                if self._open.exists():
                    with suppress(OSError):  # the next command to open the wiki tries again
                        self._roll_back()
                shutil.rmtree(self._home / "stage", ignore_errors=True)
                if isinstance(error, OSError):
                    raise _write_failure(error, self._folder.root) from None
                raise
            if not change.derived:
                self._prune()
            return entry_id

    def ids(self) -> list[str]:
        """The changes that can still be reversed, oldest first."""
        stems = (name.removesuffix(".zip") for name in self._folder.names(HISTORY))
        return [stem for stem in stems if stem.isdigit()]

    def entry(self, entry_id: str) -> JournalEntry:
        return self._read(entry_id, with_files=False)[0]

    def squash(self, entry_ids: Sequence[str], label: str) -> None:
        """Makes consecutive changes one in the history, under the last one's id."""
        with self.locked():
            old: dict[str, bytes | None] = {}
            left: dict[str, str | None] = {}
            for entry, files in map(self._read, entry_ids):
                old, left = files | old, left | entry.left
            self._record(JournalEntry(entry_ids[-1], label, None, left), old)
            for entry_id in entry_ids[:-1]:
                (self._home / f"{entry_id}.zip").unlink()

    def reversal(self, entry_id: str) -> Change:
        """The change that restores the exact bytes from before an earlier one."""
        entry, old = self._read(entry_id)
        edits = [Edit(path, self._folder.read(path), old[path]) for path in entry.left]
        for path, now, restored in edits:
            if _digest(now) != entry.left[path] and now != restored:
                raise ConflictError(
                    f'{path} has changed since "{entry.label}", and undoing that would lose the '
                    "later edit. Undo the later change first, or edit the file by hand."
                )
        kept = tuple(edit for edit in edits if edit.before != edit.after)
        return Change(f"Undo: {entry.label}", kept, undoes=entry_id)

    def _check(self, edits: Sequence[Edit]) -> None:
        folders = set()
        for path, before, _ in edits:
            target = self._folder.inside(path)
            if self._folder.read(path) != before:
                raise ConflictError(f"{path} changed just now, so nothing was written. Try again.")
            if before is not None and not target.stat().st_mode & stat.S_IWUSR:
                raise ReadOnlyError(path)
            folders.add(target.parent)
        # Root may write in any folder, but should not. On Windows a folder's mark means nothing.
        for folder in folders if os.name != "nt" else ():
            nearest = next(place for place in (folder, *folder.parents) if place.exists())
            if not nearest.stat().st_mode & stat.S_IWUSR:
                raise ReadOnlyError(str(nearest))

    def _stage(self, edits: Sequence[Edit], *, durable: bool) -> dict[str, Path]:
        stage = self._folder.inside(f"{HISTORY}/stage")
        shutil.rmtree(stage, ignore_errors=True)
        stage.mkdir()
        staged = {}
        for number, (path, before, after) in enumerate(edits):
            if after is not None:
                staged[path] = stage / str(number)
                (write_through if durable else Path.write_bytes)(staged[path], after)
                if before is not None:
                    shutil.copymode(self._folder.root / path, staged[path])
        return staged

    def _record(self, entry: JournalEntry, old: dict[str, bytes | None]) -> None:
        import io
        import zipfile

        manifest = {"label": entry.label, "undoes": entry.undoes, "left": entry.left}
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("manifest.json", json.dumps(manifest))
            for number, path in enumerate(entry.left):
                if (before := old[path]) is not None:
                    archive.writestr(str(number), before)
        staged = self._home / "stage" / "entry"
        staged.parent.mkdir(exist_ok=True)  # a failed change takes it away
        write_through(staged, packed.getvalue())
        swap_in(staged, self._home / f"{entry.id}.zip")

    def _apply(self, edits: Sequence[Edit], staged: dict[str, Path]) -> None:
        for path, _, after in edits:
            target = self._folder.inside(path)
            if after is None:
                target.unlink(missing_ok=True)
                self._remove_empty(target.parent)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                swap_in(staged[path], target)

    def _remove_empty(self, folder: Path) -> None:
        with suppress(OSError):
            while len(folder.relative_to(self._folder.root).parts) > 1:
                folder.rmdir()
                folder = folder.parent

    def _read(
        self, entry_id: str, with_files: bool = True
    ) -> tuple[JournalEntry, dict[str, bytes | None]]:
        import zipfile

        path = f"{HISTORY}/{entry_id}.zip"
        try:
            with zipfile.ZipFile(self._folder.root / path) as archive:
                entry = JournalEntry(entry_id, **json.loads(archive.read("manifest.json")))
                kept = set(archive.namelist() if with_files else ())
                return entry, {
                    name: archive.read(str(number)) if str(number) in kept else None
                    for number, name in enumerate(entry.left)
                }
        except (FileNotFoundError, zipfile.BadZipFile, KeyError, TypeError, ValueError):
            problem = "this history entry is missing or damaged. Delete it to carry on."
            raise FileError(path, problem) from None

    def _roll_back(self) -> None:
        entry, old = self._read("open")
        edits = [Edit(path, self._folder.read(path), old[path]) for path in entry.left]
        # A file that holds neither version was edited by hand after the crash, and is kept.
        written = [edit for edit in edits if _digest(edit.before) == entry.left[edit.path]]
        self._apply(written, self._stage(written, durable=True))
        self._open.unlink()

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
