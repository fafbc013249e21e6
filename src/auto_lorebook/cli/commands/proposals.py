"""`proposals`: review without the screen."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from auto_lorebook.cli.completion import proposal_ids
from auto_lorebook.cli.driver import pending_proposals
from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import Json, WaitingSource, Yes, argument, new_app
from auto_lorebook.cli.output import say, show, show_indented, show_json
from auto_lorebook.lore.errors import LoreError, NotFoundError, did_you_mean
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.review.approval import Resolution, entity_of
from auto_lorebook.review.decisions import Approve, Decision, Reject
from auto_lorebook.review.session import Session
from auto_lorebook.wiki.wiki import Wiki

app = new_app("List, approve or reject proposals from a script.")

Ids = Annotated[list[str], argument("ID...", "From `proposals list`.", proposal_ids)]


@app.command("list")
def list_proposals(ctx: typer.Context, source: WaitingSource = None, as_json: Json = False) -> None:
    """List undecided proposals, in review order.

    Example: auto-lorebook proposals list session-01 --json
    """
    with opened(ctx) as wiki:
        rows = [_row(wiki, proposal) for proposal in pending_proposals(wiki, source)]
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


def _row(wiki: Wiki, proposal: Proposal) -> dict[str, Any]:
    entity_id = entity_of(wiki, proposal)
    conflict = [f"It contradicts {proposal.contradicts}."] if proposal.contradicts else []
    copied = {"source_id", "speaker", "section", "status", "secret", "relation", "date", "match"}
    return {
        "id": proposal.id,
        "entity": proposal.entity,
        "entity_id": entity_id,
        "aliases": list(dict.fromkeys([*proposal.confirmed_aliases, *proposal.aliases])),
        "category": entity_id.partition("/")[0] if entity_id else proposal.category or "concepts",
        "about": [linked.name for linked in proposal.about],
        "text": proposal.text,
        "quote": proposal.raw_transcript_span,
        "locator": proposal.locator,
        "flags": [*proposal.flags, *conflict],
        **proposal.model_dump(mode="json", include={*copied, "repeats", "contradicts"}),
    }


@app.command()
def approve(
    ctx: typer.Context,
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
    _decide(ctx, ids, Approve(resolution))


@app.command()
def reject(ctx: typer.Context, ids: Ids, yes: Yes = False) -> None:
    """Reject proposals by id. They will not be proposed again.

    Example: auto-lorebook proposals reject f-7c1e9a42d3
    """
    _decide(ctx, ids, Reject())


def _decide(ctx: typer.Context, ids: Sequence[str], decision: Decision) -> None:
    with opened(ctx) as wiki:
        session = Session(wiki, [_find(wiki, name) for name in dict.fromkeys(ids)])
        while proposal := session.current():
            session.decide(decision)
            verb = "Approved" if isinstance(decision, Approve) else "Rejected"
            say((f"{verb} ", "green"), (proposal.entity, "bold"), f": {proposal.text}")


def _find(wiki: Wiki, name: str) -> Proposal:
    """By `ID`, or by `SOURCE/ID` where two sources have used one id."""
    known = [f"{s}/{i}" for s in wiki.pending.source_ids() for i in wiki.pending.ids(s)]
    matches = [full for full in known if name in (full, full.partition("/")[2])]
    if len(matches) > 1:
        raise LoreError(f'"{name}" could be {" or ".join(matches)}. Give one of those.')
    if proposal := matches and wiki.pending.proposal(*matches[0].split("/")):
        return proposal
    hint = did_you_mean(name, (full.partition("/")[2] for full in known))
    raise NotFoundError(
        f'No undecided proposal has the id "{name}".{hint} See `auto-lorebook proposals list`.'
    )
