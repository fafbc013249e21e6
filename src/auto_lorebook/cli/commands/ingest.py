"""`ingest`: files in."""

from typing import Annotated

import typer

from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.recordings import take_in_all
from auto_lorebook.cli import source_options
from auto_lorebook.cli.flag_groups import flag_groups
from auto_lorebook.cli.options import Json, MaxCost, Yes, new_app
from auto_lorebook.cli.terminal.output import say, show, show_json
from auto_lorebook.cli.workspace import opened, suggestion
from auto_lorebook.lore.source import SourceInfo

app = new_app()


@app.command()
@flag_groups(given=source_options.stated, how=source_options.how_to_read)
def ingest(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="Files, recordings, folders, links, or - for standard input."
        ),
    ],
    *,
    given: SourceInfo,
    source_id: source_options.SourceId = None,
    how: source_options.ReadOptions,
    max_cost: MaxCost = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Store files as sources, byte for byte, and print their ids.

    A recording is transcribed, and stays where it is.

    Example: auto-lorebook ingest session-01.srt --date 2026-03-11
    """
    given.source_id = source_id or ""
    uploads = source_options.uploads(files, how, source_id)
    with opened(yes, may_start=True) as work:
        options = ModelOptions(max_cost=max_cost)
        infos, _ = take_in_all(work, uploads, given, options, interview=not as_json)
        named = [] if infos[1:] else [work.wiki.sources.plain_name(infos[0])]
    if as_json:
        show_json([{"source_id": info.source_id, "title": info.title} for info in infos])
        return
    for info in infos:
        show(info.source_id)
    say("Next: ", (suggestion("run", *named), "bold"))
