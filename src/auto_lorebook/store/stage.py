"""Swaps a change's files into place without ever overwriting what an editor has just saved.

An editor takes no lock, so looking at a file and then replacing it leaves a gap. Instead, the
file that is displaced is kept and looked at afterwards. If it is not what was expected, it goes
back.
"""

import json
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from auto_lorebook.files.atomic import displace, move_new, read_if_there, swap_in, write_through
from auto_lorebook.lore.change import Edit
from auto_lorebook.lore.errors import ConflictError
from auto_lorebook.lore.names import digest
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import ASIDE, HISTORY


def mark(data: bytes | None) -> str | None:
    return None if data is None else digest(data, length=32)


def changed_just_now(path: str) -> ConflictError:
    return ConflictError(f"{path} changed just now, so nothing was written. Try again.")


class Stage:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.home = folder.root / HISTORY / "stage"
        self._plan = self.home / "plan"  # there while the stage may hold someone's save
        self.swapped: list[str] = []

    def prepare(self, edits: Sequence[Edit], *, durable: bool) -> None:
        """Does all that needs disk space, before the first file is replaced."""
        self.swapped = []
        self.clear()
        self._folder.inside(f"{HISTORY}/stage").mkdir(exist_ok=True)
        for number, (path, before, after) in enumerate(edits):
            if after is not None:
                write = write_through if durable or path.endswith(ASIDE) else Path.write_bytes
                write(self.home / str(number), after)
                if before is not None:
                    with suppress(FileNotFoundError):  # which `swap` will notice
                        shutil.copymode(self._folder.root / path, self.home / str(number))
        plan = [(path, mark(before), mark(after)) for path, before, after in edits]
        self._plan.write_bytes(json.dumps(plan).encode())

    def swap(self, edits: Sequence[Edit]) -> None:
        """After a `ConflictError`, call `rescue`."""
        displaced = []
        for number, edit in enumerate(edits):
            try:
                old = self._swap(edit, self.home / str(number))
            except (FileExistsError, FileNotFoundError):
                if self._folder.read(edit.path) == edit.before:
                    raise
                raise changed_just_now(edit.path) from None
            self.swapped.append(edit.path)
            if old:
                displaced.append((old, edit))
        # Last of all, since an editor that had a file open may write to it after it has moved.
        for old, edit in displaced:
            if old.read_bytes() != edit.before:
                raise changed_just_now(edit.path)

    def _swap(self, edit: Edit, slot: Path) -> Path | None:
        """Returns where the displaced file is."""
        target = self._folder.inside(edit.path)
        if edit.after is None:
            swap_in(target, slot)
            self._remove_empty(target.parent)
            return slot
        if edit.before is not None:
            return displace(slot, target)
        target.parent.mkdir(parents=True, exist_ok=True)
        move_new(slot, target)
        return None

    def rescue(self, keep_copy: Callable[[str, bytes], None]) -> None:
        """Puts back each save that an unfinished `swap` displaced, even in a process that died."""
        if (written := read_if_there(self._plan)) is None:
            return
        plan = []
        with suppress(ValueError):  # cut short, so nothing was swapped
            plan = json.loads(written)
        for slot in sorted(self.home.glob("[0-9]*")) if plan else ():
            path, before, after = plan[int(slot.name.partition(".")[0])]
            if mark(saved := slot.read_bytes()) in (before, after):
                continue
            now = self._folder.read(path)
            if mark(now) == after:
                old = self._swap(Edit(path, now, saved), slot)
                if old and (later := old.read_bytes()) != now:
                    keep_copy(path, later)
                self.swapped = [other for other in self.swapped if other != path]
            elif saved and saved != now:
                keep_copy(path, saved)
        self.clear()

    def clear(self) -> None:
        if self._folder.inside(f"{HISTORY}/stage").is_dir():
            self._plan.unlink(missing_ok=True)
            for leftover in self.home.iterdir():
                with suppress(OSError):
                    leftover.unlink()

    def _remove_empty(self, folder: Path) -> None:
        with suppress(OSError):
            while len(folder.relative_to(self._folder.root).parts) > 1:
                folder.rmdir()
                folder = folder.parent
