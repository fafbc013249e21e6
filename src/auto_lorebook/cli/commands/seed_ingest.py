"""`seed-ingest`: a sample source, brought to the door of one stage."""

from typing import Annotated, Literal

import typer

from auto_lorebook.app.samples import seed_source
from auto_lorebook.cli import source_options
from auto_lorebook.cli.completion import words
from auto_lorebook.cli.options import Json, Yes, argument, new_app
from auto_lorebook.cli.terminal.output import show, show_json
from auto_lorebook.cli.workspace import opened

app = new_app()


@app.command()
def seed(
    fixture: Annotated[
        str, argument("FIXTURE", "tiny, the default, or demo.", words(["tiny", "demo"]))
    ] = "tiny",
    at: Annotated[
        Literal["read", "plan", "extract", "review"],
        typer.Option(help="The stage to stop before."),
    ] = "review",
    source_id: source_options.SourceId = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Add a bundled sample source, and run the offline engine up to the stage you want to try.

    Example: auto-lorebook seed-ingest tiny --at review
    """
    with opened(yes=True, may_start=yes) as work:
        info = seed_source(work, fixture, source_id, at)
    if as_json:
        show_json({"source_id": info.source_id})
    else:
        show(info.source_id)
