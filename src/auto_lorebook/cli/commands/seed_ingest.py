"""`seed-ingest`: a sample source, brought to the door of one stage."""

from typing import Annotated, Literal

import typer

from auto_lorebook.cli import intake
from auto_lorebook.cli.completion import words
from auto_lorebook.cli.driver import Driver
from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import Json, Yes, argument, new_app
from auto_lorebook.cli.output import show, show_json
from auto_lorebook.cli.spending import ModelOptions
from auto_lorebook.pipeline.fixtures import load_fixture
from auto_lorebook.pipeline.read_stage import Request
from auto_lorebook.pipeline.stages import source_status

app = new_app()


@app.command()
def seed(
    ctx: typer.Context,
    fixture: Annotated[
        str, argument("FIXTURE", "tiny, the default, or demo.", words(["tiny", "demo"]))
    ] = "tiny",
    at: Annotated[
        Literal["read", "plan", "extract", "review"],
        typer.Option(help="The stage to stop before."),
    ] = "review",
    source_id: intake.SourceId = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Add a bundled sample source, and run the offline engine up to the stage you want to try.

    Example: auto-lorebook seed-ingest tiny --at review
    """
    sample, upload = load_fixture(fixture)
    with opened(ctx, yes) as wiki:
        info = intake.take_in(wiki, upload, sample.source_info(source_id), yes=True)
        driver = Driver(ctx, wiki, ModelOptions("offline", yes=True))
        stages = {
            "read": lambda info: driver.read(info, Request()),
            "plan": driver.plan,
            "extract": driver.extract,
        }
        for name, stage in stages.items():
            if name == at:
                break
            if source_status(wiki, info).step == name:
                stage(info)
        driver.say_next(info)
    if as_json:
        show_json({"source_id": info.source_id})
    else:
        show(info.source_id)
