"""The `graph` commands that write what a person says."""

from typing import Annotated

import typer

from auto_lorebook.app import relations
from auto_lorebook.cli.commands.graph.browse import From, To
from auto_lorebook.cli.completion import words
from auto_lorebook.cli.options import Belongs, ChangedIn, DryRun, Yes, choice, event_option, option
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.entity import RELATION_STATUSES, RELATION_VISIBILITIES
from auto_lorebook.lore.record import one_of

parse_status = one_of("status", RELATION_STATUSES)
parse_visibility = one_of("visibility", RELATION_VISIBILITIES)

Which = Annotated[str | None, option("--type", metavar="TYPE", help="Which, if they have several.")]
Status = Annotated[str | None, choice("--status", RELATION_STATUSES, parse_status)]
Visibility = Annotated[
    str | None,
    option(
        "--visibility",
        metavar="VISIBILITY",
        help="acknowledged, public, or secret, which hides it from players.",
        parse=parse_visibility,
        offer=words(RELATION_VISIBILITIES),
    ),
]
Reason = Annotated[str | None, option("--reason", metavar="TEXT", help="Why it stands so.")]
Event = Annotated[str | None, event_option("When it came to stand so.")]


def add(
    start: From,
    end: To,
    kind: Annotated[
        str, option("--type", metavar="TYPE", help="What FROM is to TO: ally, daughter, serves.")
    ] = "related",
    status: Status = None,
    visibility: Visibility = None,
    reason: Reason = None,
    event: Event = None,
    text: Annotated[str | None, option("--text", metavar="TEXT", help="It, as a sentence.")] = None,
    source: Belongs = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Add a relation from one entity to another.

    Example: auto-lorebook graph add Wren "Maren Vale" --type apprentice
    """
    fields = {
        "type": kind,
        "status": status,
        "visibility": visibility,
        "reason": reason,
        "event": event,
    }
    with opened(yes, dry_run) as work:
        relations.add(work, start, end, fields, text, source)


def edit(
    start: From,
    end: To,
    kind: Which = None,
    new_kind: Annotated[
        str | None, option("--new-type", metavar="TYPE", help="Call it this instead.")
    ] = None,
    status: Status = None,
    visibility: Visibility = None,
    reason: Reason = None,
    event: Event = None,
    source: ChangedIn = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Change a relation. A new status, or any change with --source, adds to its history.

    Example: auto-lorebook graph edit Wren Tidewardens --status broken --reason "Cast out"
    """
    fields = {
        "type": new_kind,
        "status": status,
        "visibility": visibility,
        "reason": reason,
        "event": event,
    }
    if all(value is None for value in fields.values()):
        raise typer.BadParameter("say what to change, such as --status.")
    with opened(yes, dry_run) as work:
        relations.edit(work, start, end, kind, fields, source)


def remove(
    start: From,
    end: To,
    kind: Which = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Remove a relation that never held, with its history. The facts that stated it stay.

    Example: auto-lorebook graph remove Wren Gullwick --type ruler
    """
    with opened(yes, dry_run) as work:
        relations.remove(work, start, end, kind)
