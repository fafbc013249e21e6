"""`read`: from a source to an approved reading."""

from typing import Annotated

import typer

from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.stages import Stages, chosen_sources
from auto_lorebook.cli.options import (
    ByHand,
    EngineName,
    Estimate,
    Hint,
    Lines,
    MaxCost,
    WaitingSource,
    Yes,
    flag,
    new_app,
    option,
    parse_numbers,
    parse_span,
)
from auto_lorebook.cli.workspace import opened
from auto_lorebook.pipeline.read_stage import Request

app = new_app()


@app.command()
def read(
    source: WaitingSource = None,
    again: Annotated[
        bool, flag("--again", "Read it all afresh. Your own bullets are kept.")
    ] = False,
    segments: Annotated[
        str | None, option("--segments", metavar="3,5-7", help="Read only these again.")
    ] = None,
    hint: Hint = None,
    lines: Lines = None,
    focus: Annotated[
        str | None, option("--focus", metavar="TOPIC", help="The one topic to draw lore about.")
    ] = None,
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    yes: Yes = False,
) -> None:
    """Cut a source into segments and find its claims; then accept, edit, skip or redo each.

    Example: auto-lorebook read session-01 --lines 200-260 --focus "the flood"
    """
    if source is None and (again or segments or lines):
        raise typer.BadParameter("name the SOURCE to read again.")
    if sum(map(bool, (again, segments, lines))) > 1:
        raise typer.BadParameter("give only one of --again, --segments and --lines.")
    whole = again or bool((hint or focus) and source and not segments and not lines)
    numbers = list(map(str, parse_numbers(segments))) if segments else []
    request = Request(whole, numbers, parse_span(lines) if lines else None, hint, focus)
    options = ModelOptions(engine, estimate, max_cost, by_hand)
    with opened(yes, may_start=True) as work, Stages(work, options) as stages:
        for info in chosen_sources(work, source, "read"):
            if stages.read(info, request):
                stages.say_next(info)
