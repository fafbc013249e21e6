"""`proposals`: review without the screen."""

from dataclasses import asdict
from typing import Annotated

import typer

from auto_lorebook.app.proposals import (
    decide_proposals,
    edit_proposal,
    pending_proposals,
    proposals_json,
)
from auto_lorebook.app.rejections import rejections, restore_rejections
from auto_lorebook.cli.completion import proposal_ids
from auto_lorebook.cli.options import DryRun, Json, WaitingSource, Yes, argument, flag, new_app
from auto_lorebook.cli.quote_options import QuotedLines, QuotedWords, where
from auto_lorebook.cli.terminal.output import say, show, show_indented, show_json
from auto_lorebook.cli.workspace import opened
from auto_lorebook.review.decisions import Approve, Reject, Resolution

app = new_app("List, edit, approve, reject or restore proposals.")

Ids = Annotated[list[str], argument("ID...", "From `proposals list`.", proposal_ids)]


@app.command("list")
def list_proposals(
    source: WaitingSource = None,
    rejected: Annotated[
        bool, flag("--rejected", "List what was rejected, retracted or ignored.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List undecided proposals with their quotes, in review order.

    Example: auto-lorebook proposals list session-01 --json
    """
    if rejected:
        _list_rejected(source, as_json)
        return
    with opened() as work:
        rows = proposals_json(work.wiki, pending_proposals(work, source))
    if as_json:
        show_json(rows)
        return
    if not rows:
        say("No proposals are waiting.")
    for before, row in zip([{}, *rows], rows, strict=False):
        if row["entity"] != before.get("entity"):
            show("\n" if before else "", (row["entity"], "bold"), (f"  {row['category']}", "dim"))
        status = f"({row['status']}) " if row["status"] != "authoritative" else ""
        if row["kind"] != "fact":
            status = f"({row['kind']}) "
        details = [f"{name}: {value}" for name, value in row["sets"].items()]
        details += (f"ends {ended}" for ended in row["ends"])
        if row["kind"] == "relation":
            details.append(f"{row['relation']['type']} → {row['relation']['to']}")
        said = "; ".join(filter(None, [*details, row["locator"]]))
        place = (f" [{said}]" if said else "", "dim")
        lead = f"  {row['id']}  "
        show_indented(lead, (status, "magenta"), row["text"], place)
        if row["quote"] and row["quote"] != row["text"]:
            who = f"{row['speaker']}: " if row["speaker"] and "\n" not in row["quote"] else ""
            show_indented(" " * len(lead), (f"{who}“{row['quote']}”", "dim"))
        for doubt in row["flags"]:
            show_indented("! ".rjust(len(lead)), (doubt, "yellow"))


def _list_rejected(source: str | None, as_json: bool) -> None:
    with opened() as work:
        found = rejections(work, source)
    if as_json:
        show_json(list(map(asdict, found)))
        return
    for before, old in zip([None, *found], found, strict=False):
        if not before or old.source_id != before.source_id:
            show("\n" if before else "", (old.source_id, "bold"))
        mark = {"name": "(ignored name)", "fact": "(retracted) "}.get(old.kind, "")
        text = old.text and ": ".join(filter(None, [old.entity, old.text]))
        place = (f" [{old.locator}]" if old.locator else "", "dim")
        show_indented(f"  {old.id}  ", (mark, "magenta"), text or "", place)
    remedy = "\nBring one back for review with `auto-lorebook proposals restore ID`."
    say(remedy if found else "Nothing has been rejected.")


@app.command()
def edit(
    proposal_id: Annotated[str, argument("ID", "From `proposals list`.", proposal_ids)],
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="The new wording.")] = None,
    lines: QuotedLines = None,
    quote: QuotedWords = None,
    yes: Yes = False,
) -> None:
    """Reword a proposed fact, or move its quote. It stays undecided.

    Example: auto-lorebook proposals edit f-7c1e9a42d3 "She keeps a cat." --lines 47-48
    """
    if not (passage := where(lines, quote)) and text is None:
        raise typer.BadParameter("give the new TEXT, or --lines.")
    with opened() as work:
        edit_proposal(work, proposal_id, text, passage)


@app.command()
def approve(
    ids: Ids,
    resolution: Annotated[
        Resolution | None,
        typer.Option(
            "--resolve",
            help="How it stands to a fact that it contradicts, ends or repeats. With supersedes "
            "that fact never was true, and with ends it no longer is.",
        ),
    ] = None,
    no_aliases: Annotated[bool, flag("--no-aliases", "Decline the suggested aliases.")] = False,
    yes: Yes = False,
) -> None:
    """Approve proposals by id, flagged or not.

    Example: auto-lorebook proposals approve f-7c1e9a42d3
    """
    with opened() as work:
        decide_proposals(work, ids, Approve(resolution, aliases=not no_aliases))


@app.command()
def reject(ids: Ids, yes: Yes = False) -> None:
    """Reject proposals by id. They will not be proposed again, unless you restore them.

    Example: auto-lorebook proposals reject f-7c1e9a42d3
    """
    with opened() as work:
        decide_proposals(work, ids, Reject())


@app.command()
def restore(
    ids: Annotated[
        list[str], argument("ID...", "From `proposals list --rejected`; or an ignored name.")
    ],
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Bring a rejected proposal, a retracted fact or an ignored name's claims back for review.

    Example: auto-lorebook proposals restore f-7c1e9a42d3
    """
    with opened(yes, dry_run) as work:
        rows = proposals_json(work.wiki, restore_rejections(work, ids))
    if as_json and not dry_run:
        show_json(rows)
