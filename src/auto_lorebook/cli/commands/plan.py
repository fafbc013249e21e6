"""`plan`: from a reading to routed claims."""

import typer

from auto_lorebook.cli.driver import Driver, chosen_sources
from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import EngineName, Estimate, MaxCost, WaitingSource, Yes, new_app
from auto_lorebook.cli.spending import ModelOptions

app = new_app()


@app.command()
def plan(
    ctx: typer.Context,
    source: WaitingSource = None,
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    yes: Yes = False,
) -> None:
    """Route a reading's claims to entities, and mark repeats and contradictions.

    Example: auto-lorebook plan session-01
    """
    terms = ModelOptions(engine, estimate, max_cost, yes)
    with opened(ctx, yes) as wiki, Driver(ctx, wiki, terms) as driver:
        for info in chosen_sources(wiki, source, "plan"):
            driver.plan(info)
            driver.say_next(info)
