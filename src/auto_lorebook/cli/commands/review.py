"""`review`: from proposals to canon."""

from auto_lorebook.app.git import one_commit
from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.proposals import pending_proposals
from auto_lorebook.app.stages import Stages
from auto_lorebook.cli.options import ByHand, Commit, WaitingSource, Yes, new_app
from auto_lorebook.cli.terminal.output import say
from auto_lorebook.cli.workspace import opened

app = new_app()


@app.command()
def review(
    source: WaitingSource = None, by_hand: ByHand = None, commit: Commit = False, yes: Yes = False
) -> None:
    """Decide on each proposal with one key. Every decision is saved at once.

    With --yes, every proposal that is not flagged is approved.

    Example: auto-lorebook review
    """
    with (
        opened(yes, may_start=True) as work,
        one_commit(work, commit),
        Stages(work, ModelOptions(by_hand=by_hand)) as stages,
    ):
        if proposals := pending_proposals(work, source):
            stages.review(proposals)
            stages.sum_up()
        else:
            say("There is nothing to review. See `auto-lorebook status`.")
