"""`export`: the wiki in other forms."""

from pathlib import Path
from typing import Annotated

import typer

from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import Json, new_app
from auto_lorebook.cli.output import say, show_json, show_lines
from auto_lorebook.exchange.vocabulary import vocabulary
from auto_lorebook.lore.wording import counted

app = new_app("Take the wiki elsewhere.")

Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="PATH", help="Write here, not to stdout.")
]


@app.callback()
def _group() -> None:
    """Keeps `export` a group of formats."""


@app.command("vocabulary")
def export_vocabulary(ctx: typer.Context, output: Output = None, as_json: Json = False) -> None:
    """List the wiki's names, one a line and most used first, for the next transcription.

    Example: auto-lorebook export vocabulary --output names.txt
    """
    with opened(ctx) as wiki:
        names = vocabulary(wiki)
    if output:
        output.write_text("".join(f"{name}\n" for name in names), "utf-8")
        say(f"Wrote {counted(len(names), 'name')} to {output}.")
    elif as_json:
        show_json(names)
    else:
        show_lines(names)
