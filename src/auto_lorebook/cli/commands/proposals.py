"""`proposals`: review without the screen."""

from typing import Annotated

import typer

from auto_lorebook.app.proposals import decide_proposals, pending_proposals, proposal_json
from auto_lorebook.cli.completion import proposal_ids
from auto_lorebook.cli.options import Json, WaitingSource, Yes, argument, new_app
from auto_lorebook.cli.terminal.output import say, show, show_indented, show_json
from auto_lorebook.cli.workspace import opened
from auto_lorebook.review.approval import Resolution
from auto_lorebook.review.decisions import Approve, Reject

app = new_app("List, approve or reject proposals from a script.")

Ids = Annotated[list[str], argument("ID...", "From `proposals list`.", proposal_ids)]


@app.command("list")
def list_proposals(source: WaitingSource = None, as_json: Json = False) -> None:
    """List undecided proposals, in review order.

    Example: auto-lorebook proposals list session-01 --json
    """
    with opened() as work:
        rows = [proposal_json(work.wiki, p) for p in pending_proposals(work, source)]
    if as_json:
        show_json(rows)
        return
    if not rows:
        say("No proposals are waiting.")
    for before, row in zip([{}, *rows], rows, strict=False):
        if row["entity"] != before.get("entity"):
            show("\n" if before else "", (row["entity"], "bold"), (f"  {row['category']}", "dim"))
        status = f"({row['status']}) " if row["status"] != "authoritative" else ""
        place = (f" [{row['locator']}]" if row["locator"] else "", "dim")
        flags = [(f" ! {flag}", "yellow") for flag in row["flags"]]
        show_indented(f"  {row['id']}  ", (status, "magenta"), row["text"], place, *flags)


@app.command()
def approve(
    ids: Ids,
    resolution: Annotated[
        Resolution | None,
        typer.Option("--resolve", help="How it stands to a fact that it contradicts or repeats."),
    ] = None,
    yes: Yes = False,
) -> None:
    """Approve proposals by id, flagged or not.

    Example: auto-lorebook proposals approve f-7c1e9a42d3
    """
    with opened() as work:
        decide_proposals(work, ids, Approve(resolution))


@app.command()
def reject(ids: Ids, yes: Yes = False) -> None:
    """Reject proposals by id. They will not be proposed again.

    Example: auto-lorebook proposals reject f-7c1e9a42d3
    """
    with opened() as work:
        decide_proposals(work, ids, Reject())
