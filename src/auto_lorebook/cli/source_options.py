"""The flags that describe a source and say how to read it, and the files that they name."""

import sys
from glob import glob
from typing import Annotated, BinaryIO

import typer

from auto_lorebook.cli.options import checked, flag, option, parse_path
from auto_lorebook.cli.terminal.output import warn
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceContext, SourceInfo, Speaker
from auto_lorebook.pipeline.ingest import (
    NATURES,
    parse_date,
    parse_speaker,
    parse_url,
)
from auto_lorebook.pipeline.inputs.evening import Evening
from auto_lorebook.pipeline.inputs.gather import gather
from auto_lorebook.pipeline.inputs.offsets import parse_offset
from auto_lorebook.pipeline.inputs.upload import Offset, Upload
from auto_lorebook.pipeline.inputs.upload import ReadOptions as ReadOptions
from auto_lorebook.store.layout import check_source_id

Title = Annotated[str | None, option("--title", metavar="TEXT", help="What to call the source.")]
Format = Annotated[str | None, option("--format", metavar="NAME", help="Read as this format.")]
Encoding = Annotated[str | None, option("--encoding", metavar="NAME", help="Such as cp1252.")]
SourceId = Annotated[
    str | None,
    option("--source-id", metavar="ID", help="An id of your own.", parse=check_source_id),
]


def stated(
    title: Title = None,
    date: Annotated[
        str | None,
        option("--date", metavar="YYYY-MM-DD", help="The day of play.", parse=parse_date),
    ] = None,
    url: Annotated[
        str | None,
        option(
            "--url", metavar="URL", help="The recording, for citations to link to.", parse=parse_url
        ),
    ] = None,
    perspective: Annotated[
        str | None, option("--perspective", metavar="TEXT", help='Whose view: "Anna playing Wren".')
    ] = None,
    nature: Annotated[
        str | None, option("--nature", metavar="KIND", help=f"{', '.join(NATURES)}.")
    ] = None,
    speakers: Annotated[
        list[Speaker] | None,
        option(
            "--speaker",
            metavar="LABEL=PERSON:CHARACTER",
            help="Who a label is, and whom they play (GM for the game master). Repeatable.",
            parse=parse_speaker,
        ),
    ] = None,
) -> SourceInfo:
    context = SourceContext(perspective=perspective, source_nature=nature, speakers=speakers or [])
    return SourceInfo(title=title or "", session_date=date, source_url=url, context=context)


def how_to_read(
    format: Format = None,
    encoding: Encoding = None,
    tracks: Annotated[
        bool, flag("--tracks", "Merge files of one speaker each into one source.")
    ] = False,
    offsets: Annotated[
        list[Offset] | None,
        option(
            "--offset",
            metavar="NAME=H:MM:SS",
            help="When a track, or a folder of tracks, starts. Repeatable.",
            parse=parse_offset,
        ),
    ] = None,
    chapters: Annotated[
        bool, flag("--chapters", "Split a book into one source for each chapter.")
    ] = False,
    language: Annotated[
        str | None,
        option("--language", metavar="CODE", help="What is spoken, or which captions: de."),
    ] = None,
    allow_private: Annotated[
        bool, flag("--allow-private", "Let a link reach a private address.")
    ] = False,
    parts: Annotated[
        bool, flag("--parts", "Join recordings of one evening, in the order given.")
    ] = False,
    transcribe: Annotated[
        bool,
        flag("--transcribe", "Transcribe a recording even if it has captions or a transcript."),
    ] = False,
) -> ReadOptions:
    return ReadOptions(
        format, encoding, tracks, offsets, chapters, language, allow_private, parts, transcribe
    )


def uploads(
    names: list[str], how: ReadOptions, source_id: str | None = None
) -> list[Upload | Evening]:
    """Reads every file before any is stored, so that one bad file means nothing is written."""
    if how.offsets and not how.tracks:
        raise typer.BadParameter("--offset places a track, so it needs --tracks.")
    if how.tracks and how.chapters:
        raise typer.BadParameter("--tracks joins files and --chapters splits them. Give one.")
    for name in names:
        checked(parse_path)(name)
    found = gather([each for name in names for each in _matches(name)], how, warn, _standard_input)
    # Chapters number themselves after the id, so a book counts as one.
    if source_id and len({upload.position for upload in found}) > 1:
        raise typer.BadParameter("--source-id names one source. Ingest the files one at a time.")
    return found


def texts(name: str, how: ReadOptions) -> list[Upload]:
    found = uploads([name], how)
    if not all(isinstance(each, Upload) for each in found):
        raise LoreError(f"{name} is a recording. Only `run` and `ingest` transcribe one.")
    return [each for each in found if isinstance(each, Upload)]


def _matches(name: str) -> list[str]:
    """Windows' shells leave `*.srt` for the program to expand."""
    is_pattern = sys.platform == "win32" and "*" in name and "://" not in name
    return (sorted(glob(name)) if is_pattern else []) or [name]  # noqa: PTH207


def _standard_input() -> BinaryIO:
    if sys.stdin is None or sys.stdin.isatty():
        raise LoreError("Nothing is piped in. Try `cat notes.txt | auto-lorebook ingest -`.")
    return sys.stdin.buffer
