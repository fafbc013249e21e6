"""`render`: the Markdown pages."""

from typing import Annotated

import typer

from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.pages import render_pages, summarise_entities
from auto_lorebook.cli.options import (
    ByHand,
    Estimate,
    Json,
    MaxCost,
    Yes,
    entity_argument,
    flag,
    new_app,
)
from auto_lorebook.cli.terminal.output import say, show_json
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.wording import counted

app = new_app()


@app.command()
def render(
    names: Annotated[
        list[str] | None, entity_argument("NAME...", "With --prose: summarise only these.")
    ] = None,
    prose: Annotated[bool, flag("--prose", "Have a model summarise each changed entity.")] = False,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Write every page afresh from the YAML, as after a hand edit.

    Example: auto-lorebook render
    """
    if estimate and not prose:
        raise typer.BadParameter("--estimate goes with --prose. Plain pages cost nothing.")
    if by_hand and not prose:
        raise typer.BadParameter("--by-hand goes with --prose. Plain pages need no model.")
    if names and not prose:
        raise typer.BadParameter("Names go with --prose. Without it, every page is written.")
    options = ModelOptions("llm", estimate, max_cost, by_hand)
    with opened(yes, may_start=True, catch_up=False) as work:
        complete = not prose or summarise_entities(work, options, names or ())
        if estimate:
            return
        changed = render_pages(work)
    if as_json:
        show_json({"changed": changed})
    elif changed:
        say(f"Updated {counted(len(changed), 'page')}. Start at {work.wiki.root / 'index.md'}")
    else:
        say("Every page is up to date.")
    if not complete:
        raise typer.Exit(1)
