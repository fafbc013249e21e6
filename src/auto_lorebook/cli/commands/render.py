"""`render`: the Markdown pages."""

from typing import Annotated

import typer

from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import Estimate, Json, MaxCost, Yes, flag, new_app
from auto_lorebook.cli.output import fail, say, show_json, track, warn
from auto_lorebook.cli.spending import CostGuard, ModelOptions
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.pages.render import render_all
from auto_lorebook.pages.summaries import save_prose, write_prose
from auto_lorebook.wiki.wiki import Wiki

app = new_app()


@app.command()
def render(
    ctx: typer.Context,
    prose: Annotated[bool, flag("--prose", "Have a model summarise each changed entity.")] = False,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Write every page afresh from the YAML, as after a hand edit.

    Example: auto-lorebook render
    """
    if estimate and not prose:
        raise typer.BadParameter("--estimate goes with --prose. Plain pages cost nothing.")
    with opened(ctx, yes) as wiki:
        complete = not prose or _summarise(wiki, ModelOptions("llm", estimate, max_cost, yes))
        if estimate:
            return
        result = render_all(wiki, track)
    for note in result.notes:
        warn(note)
    if as_json:
        show_json({"changed": result.changed})
    elif result.changed:
        say(f"Updated {counted(len(result.changed), 'page')}. Start at {wiki.root / 'index.md'}")
    else:
        say("Every page is up to date.")
    if not complete:
        raise typer.Exit(1)


def _summarise(wiki: Wiki, terms: ModelOptions) -> bool:
    """Returns whether every summary that was due got written."""
    with CostGuard(wiki, terms) as guard:
        model = guard.model
        assert model
        written = guard.spend("Summarising", lambda: write_prose(wiki, model))
    if written is None:
        return True
    save_prose(wiki, written)
    say(f"Wrote {counted(len(written.summaries), 'summary')}.")
    for note in written.notes:
        warn(note)
    for failure in written.failures:
        fail(LoreError(failure))
    return not written.failures
