"""`undo`: takes a recent change back."""

from typing import Annotated

import typer

from auto_lorebook.app.changes import apply
from auto_lorebook.cli.options import DryRun, Json, Yes, flag, new_app
from auto_lorebook.cli.terminal.output import say, show_json, show_table
from auto_lorebook.cli.workspace import opened
from auto_lorebook.curation.history import Past, history, reversal

app = new_app()

_SHOWN = 30


@app.command()
def undo(
    number: Annotated[
        int | None, typer.Argument(metavar="NUMBER", help="From --list. Left out: the latest.")
    ] = None,
    listing: Annotated[bool, flag("--list", "Show recent changes instead.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Restore the exact bytes from before a change, unless that would lose a later edit.

    Repeat it to go further back. To redo, undo the undo by its number.

    Example: auto-lorebook undo --list
    """
    with opened(yes, dry_run) as work:
        if listing:
            _list(history(work.wiki), as_json)
            return
        change = reversal(work.wiki, number)
        if apply(work, change) and as_json:
            show_json({"label": change.label, "files": [edit.path for edit in change.edits]})


def _list(past: list[Past], as_json: bool) -> None:
    if as_json:
        show_json(
            [
                {
                    "number": p.number,
                    "time": p.time.isoformat(timespec="seconds"),
                    "label": p.entry.label,
                    "files": list(p.entry.left),
                    "undone": p.undone,
                }
                for p in past
            ]
        )
    elif past:
        rows = (
            (
                p.number,
                f"{p.time.astimezone():%b %d %H:%M}",
                f"{p.entry.label} (undone)" if p.undone else p.entry.label,
            )
            for p in past[:_SHOWN]
        )
        show_table(("No.", "When", "Change"), rows)
        if len(past) > _SHOWN:
            say(f"These are the latest of {len(past)}. --json lists them all.")
    else:
        say("Nothing has been changed from this machine yet.")
