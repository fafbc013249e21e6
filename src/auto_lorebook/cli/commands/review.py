"""`review`: from proposals to canon."""

import typer

from auto_lorebook.cli.changing import opened_to_commit
from auto_lorebook.cli.driver import Driver, pending_proposals
from auto_lorebook.cli.options import Commit, WaitingSource, Yes, new_app
from auto_lorebook.cli.output import say
from auto_lorebook.cli.spending import ModelOptions

app = new_app()


@app.command()
def review(
    ctx: typer.Context, source: WaitingSource = None, commit: Commit = False, yes: Yes = False
) -> None:
    """Decide on each proposal with one key. Every decision is saved at once.

    With --yes, every proposal that is not flagged is approved.

    Example: auto-lorebook review
    """
    with (
        opened_to_commit(ctx, yes, commit) as wiki,
        Driver(ctx, wiki, ModelOptions(yes=yes)) as driver,
    ):
        if proposals := pending_proposals(wiki, source):
            driver.review(proposals)
        else:
            say("There is nothing to review. See `auto-lorebook status`.")
