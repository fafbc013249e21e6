"""`plan`: from a reading to routed claims."""

from typing import Annotated

import typer

from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.stages import Stages, chosen_sources
from auto_lorebook.cli.options import (
    ByHand,
    EngineName,
    Estimate,
    MaxCost,
    WaitingSource,
    Yes,
    new_app,
)
from auto_lorebook.cli.workspace import opened

app = new_app()


@app.command()
def plan(
    source: WaitingSource = None,
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    yes: Yes = False,
    keep_all: Annotated[
        bool, typer.Option("--keep-all", help="Keep the claims that the model judges slight.")
    ] = False,
) -> None:
    """Route a reading's claims to entities, and mark repeats, changes and contradictions.

    Example: auto-lorebook plan session-01
    """
    options = ModelOptions(engine, estimate, max_cost, by_hand)
    with opened(yes, may_start=True) as work, Stages(work, options) as stages:
        for info in chosen_sources(work, source, "plan"):
            stages.plan(info, keep_all)
            stages.say_next(info)
