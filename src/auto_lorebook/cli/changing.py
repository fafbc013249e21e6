"""How a command changes the canon: it shows the diff, asks if need be, and commits."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from auto_lorebook.cli.asking import confirm
from auto_lorebook.cli.opening import opened, refresh_pages
from auto_lorebook.cli.output import say, show_diff, warn
from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.change import Change, Edit
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.layout import DECISIONS, PENDING, SOURCES, SourcePaths
from auto_lorebook.wiki.wiki import Wiki

_PREVIEW_LINES = 60


def _lines(data: bytes | None) -> list[str]:
    try:
        return decode(data or b"", "")[0].splitlines()
    except FileError:
        return ["(not text)"]


def _diff(change: Change) -> Iterator[str]:
    """The tool's own files are counted rather than shown, and a moved file shows as one."""
    own = [edit for edit in change.edits if edit.path.startswith((PENDING, DECISIONS))]
    shown = [edit for edit in change.edits if edit not in own] if len(own) < 999 else []
    gone = [edit for edit in shown if edit.after is None]
    come = [edit for edit in shown if edit.before is None]
    if len(gone) == len(come) == 1:
        moved = Edit(f"{gone[0].path} → {come[0].path}", gone[0].before, come[0].after)
        shown = [moved, *(edit for edit in shown if edit not in (*gone, *come))]
    for path, before, after in shown:
        yield f"{path}{' (deleted)' if after is None else ' (new)' if before is None else ''}"
        if after is not None and (
            not path.startswith(SOURCES) or (before and path.endswith("info.yaml"))
        ):
            lines = list(difflib.unified_diff(_lines(before), _lines(after), n=1, lineterm=""))
            yield from ("  ⋮" if line.startswith("@@") else line for line in lines[3:])
    if own:
        yield f"({counted(len(own), 'file')} of pending work and decisions)"


def apply(
    wiki: Wiki,
    change: Change,
    dry_run: bool,
    yes: bool,
    question: str | None = None,
    *,
    preview: bool = True,
) -> bool:
    """Returns whether anything was written. `--dry-run` shows the whole diff, and stops."""
    if not change:
        say("Nothing would change.")
        return False
    lines: list[str] = []
    for line in _diff(change) if preview else ():
        if len(lines) == _PREVIEW_LINES and not dry_run:
            lines.append(
                f"… {counted(len(change.edits), 'file')} in all. --dry-run shows it whole."
            )
            break
        lines.append(line)
    show_diff(lines, stderr=not dry_run)
    if dry_run:
        say("This was a dry run: nothing was written.")
        return False
    if question:
        confirm(question, yes)
    wiki.commit(change)
    say(
        ("Done: ", "green"),
        change.label,
        (". `auto-lorebook undo` takes it back.", "dim") if not change.undoes else ".",
    )
    return True


@contextmanager
def opened_to_commit(ctx: typer.Context, yes: bool, wanted: bool) -> Iterator[Wiki]:
    """With `--commit`, all that the block saves is one git commit, even if it stops early."""
    with opened(ctx, yes) as wiki:
        if not wanted:
            yield wiki
            return
        from auto_lorebook.gitwork.message import what_was_learned
        from auto_lorebook.gitwork.repository import commit, require_repository, untracked

        require_repository(wiki.root)
        try:
            yield wiki
        finally:
            if wiki.last_change:
                refresh_pages(wiki)
                message = what_was_learned(wiki)
                try:
                    if commit(wiki.root, wiki.originals, message):
                        say(("Committed: ", "green"), message.partition("\n")[0])
                except LoreError as error:
                    raise LoreError(f"{error} The wiki is saved: commit it by hand.") from None
                cited = [SourcePaths(s).info for s in wiki.sources.ids() if wiki.index.is_cited(s)]
                for path in untracked(wiki.root, cited):
                    folder = path.rpartition("/")[0]
                    warn(
                        f"Facts cite {folder}, which is not in git. Commit it, or a clone lacks it."
                    )
