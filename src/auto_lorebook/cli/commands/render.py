"""`render`: the Markdown pages."""

import typer

from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import Json, new_app
from auto_lorebook.cli.output import say, show_json, track, warn
from auto_lorebook.lore.wording import counted
from auto_lorebook.pages.render import render_all

app = new_app()


@app.command()
def render(ctx: typer.Context, as_json: Json = False) -> None:
    """Write every page afresh from the YAML, as after a hand edit.

    Example: auto-lorebook render
    """
    with opened(ctx) as wiki:
        result = render_all(wiki, track)
    for note in result.notes:
        warn(note)
    if as_json:
        show_json({"changed": result.changed})
    elif result.changed:
        say(f"Updated {counted(len(result.changed), 'page')}. Start at {wiki.root / 'index.md'}")
    else:
        say("Every page is up to date.")
