"""How a person's change is made: its diff is shown, they are asked if need be, and it commits."""

import difflib
import posixpath
from collections.abc import Callable, Iterator

from auto_lorebook.app.user import confirm
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.change import Change, Edit
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.layout import DECISIONS, NOTES, PENDING, SOURCES

_PREVIEW_LINES = 60


def _lines(data: bytes | None) -> list[str]:
    try:
        return decode(data or b"", "")[0].splitlines()
    except FileError:
        return ["(not text)"]


def _with_moves_joined(edits: list[Edit]) -> list[Edit]:
    """A file has moved if it is the only one of its name, or of its kind, to go and to come."""
    likenesses: list[Callable[[str], object]] = [posixpath.basename, lambda p: p.endswith(NOTES)]
    for likeness in likenesses:
        alike: dict[object, list[Edit]] = {}
        for edit in (edit for edit in edits if None in (edit.before, edit.after)):
            alike.setdefault(likeness(edit.path), []).append(edit)
        pairs = (sorted(two, key=lambda e: e.before is None) for two in alike.values())
        moves = [two for two in pairs if [e.before is None for e in two] == [False, True]]
        paths = {edit.path for two in moves for edit in two}
        joined = (Edit(f"{old.path} → {new.path}", old.before, new.after) for old, new in moves)
        edits = [*joined, *(edit for edit in edits if edit.path not in paths)]
    return edits


def _diff(change: Change) -> Iterator[str]:
    """The tool's own files are counted rather than shown, and a moved file shows as one."""
    own = {edit.path for edit in change.edits if edit.path.startswith((PENDING, DECISIONS))}
    others = [edit for edit in change.edits if edit.path not in own]
    shown = _with_moves_joined(others)
    for path, before, after in shown:
        yield f"{path}{' (deleted)' if after is None else ' (new)' if before is None else ''}"
        if after is not None and (
            not path.startswith(SOURCES) or (before and path.endswith("info.yaml"))
        ):
            lines = list(difflib.unified_diff(_lines(before), _lines(after), n=1, lineterm=""))
            yield from ("  ⋮" if line.startswith("@@") else line for line in lines[3:])
    if own:
        yield f"({counted(len(own), 'file')} of pending work and decisions)"


def _preview(change: Change, most: int | None) -> Iterator[str]:
    for number, line in enumerate(_diff(change)):
        if number == most:
            yield f"… {counted(len(change.edits), 'file')} in all. --dry-run shows it whole."
            return
        yield line


def apply(
    work: Workspace, change: Change, question: str | None = None, *, preview: bool = True
) -> bool:
    """Returns whether anything was written. A dry run shows the whole diff, and stops."""
    user, change = work.user, work.wiki.checked(change)
    if not change:
        user.say("Nothing would change.")
        return False
    if preview:
        lines = _preview(change, None if work.dry_run else _PREVIEW_LINES)
        user.show_diff(lines, is_result=work.dry_run)
    if work.dry_run:
        for note in change.notes:
            user.warn(note)
        user.say("This was a dry run: nothing was written.")
        return False
    if question:
        confirm(user, question)
    work.wiki.commit(change)
    way_back = "" if change.undoes else " `auto-lorebook undo` takes it back."
    user.say(f"Done: {change.label}.{way_back}", "done")
    work.tell_notices()
    return True
