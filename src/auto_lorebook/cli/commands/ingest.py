"""`ingest`: files in."""

from typing import Annotated

import typer

from auto_lorebook.cli import intake
from auto_lorebook.cli.opening import opened, suggestion
from auto_lorebook.cli.options import Json, Yes, new_app
from auto_lorebook.cli.output import say, show, show_json

app = new_app()


@app.command()
def ingest(
    ctx: typer.Context,
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Files, folders, links, or - for standard input."),
    ],
    title: intake.Title = None,
    date: intake.Date = None,
    url: intake.Url = None,
    perspective: intake.Perspective = None,
    nature: intake.Nature = None,
    speakers: intake.Speakers = None,
    source_id: intake.SourceId = None,
    format: intake.Format = None,
    encoding: intake.Encoding = None,
    tracks: intake.Tracks = False,
    offsets: intake.Offsets = None,
    chapters: intake.Chapters = False,
    language: intake.Language = None,
    allow_private: intake.AllowPrivate = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Store files as sources, byte for byte, and print their ids.

    Example: auto-lorebook ingest session-01.srt --date 2026-03-11
    """
    given = intake.stated(title, date, url, perspective, nature, speakers, source_id)
    how = intake.ReadOptions(format, encoding, tracks, offsets, chapters, language, allow_private)
    uploads = intake.uploads(files, how)
    intake.check_one_id(uploads, given)
    with opened(ctx, yes) as wiki:
        infos = [intake.take_in(wiki, upload, given, yes or as_json) for upload in uploads]
    if as_json:
        show_json([{"source_id": info.source_id, "title": info.title} for info in infos])
        return
    for info in infos:
        show(info.source_id)
    say("Next: ", (suggestion(ctx, "run", *([] if infos[1:] else [infos[0].source_id])), "bold"))
