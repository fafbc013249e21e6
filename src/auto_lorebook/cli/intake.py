"""Takes files in as sources, asking what the flags have not said."""

import sys
from collections import Counter
from glob import glob
from typing import Annotated, BinaryIO

import typer

from auto_lorebook.cli.asking import agrees, ask, has_terminal
from auto_lorebook.cli.options import checked, flag, option, parse_path
from auto_lorebook.cli.output import say, warn
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceContext, SourceInfo, Speaker
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.ingest import (
    NATURES,
    already_ingested,
    ingest,
    last_context,
    parse_date,
    parse_speaker,
    parse_url,
)
from auto_lorebook.pipeline.inputs.gather import gather
from auto_lorebook.pipeline.inputs.offsets import parse_offset
from auto_lorebook.pipeline.inputs.upload import Offset, Upload
from auto_lorebook.pipeline.inputs.upload import ReadOptions as ReadOptions
from auto_lorebook.store.layout import check_source_id
from auto_lorebook.wiki.wiki import Wiki

_SPEAKERS_ASKED = 12

Title = Annotated[str | None, option("--title", metavar="TEXT", help="What to call the source.")]
Date = Annotated[
    str | None, option("--date", metavar="YYYY-MM-DD", help="The day of play.", parse=parse_date)
]
Url = Annotated[
    str | None,
    option(
        "--url", metavar="URL", help="The recording, for citations to link to.", parse=parse_url
    ),
]
Perspective = Annotated[
    str | None, option("--perspective", metavar="TEXT", help='Whose view: "Anna playing Wren".')
]
Nature = Annotated[str | None, option("--nature", metavar="KIND", help=f"{', '.join(NATURES)}.")]
Speakers = Annotated[
    list[Speaker] | None,
    option(
        "--speaker",
        metavar="LABEL=PERSON:CHARACTER",
        help="Who a label is, and whom they play (GM for the game master). Repeatable.",
        parse=parse_speaker,
    ),
]
SourceId = Annotated[
    str | None,
    option("--source-id", metavar="ID", help="An id of your own.", parse=check_source_id),
]
Format = Annotated[str | None, option("--format", metavar="NAME", help="Read as this format.")]
Encoding = Annotated[str | None, option("--encoding", metavar="NAME", help="Such as cp1252.")]
Tracks = Annotated[bool, flag("--tracks", "Merge files of one speaker each into one source.")]
Offsets = Annotated[
    list[Offset] | None,
    option(
        "--offset",
        metavar="NAME=H:MM:SS",
        help="When a track, or a folder of tracks, starts. Repeatable.",
        parse=parse_offset,
    ),
]
Chapters = Annotated[bool, flag("--chapters", "Split a book into one source for each chapter.")]
Language = Annotated[
    str | None, option("--language", metavar="CODE", help="Which YouTube captions, such as de.")
]
AllowPrivate = Annotated[bool, flag("--allow-private", "Let a link reach a private address.")]


def stated(
    title: str | None,
    date: str | None,
    url: str | None,
    perspective: str | None,
    nature: str | None,
    speakers: list[Speaker] | None,
    source_id: str | None = None,
) -> SourceInfo:
    context = SourceContext(perspective=perspective, source_nature=nature, speakers=speakers or [])
    return SourceInfo(
        source_id=source_id or "",
        title=title or "",
        session_date=date,
        source_url=url,
        context=context,
    )


def uploads(names: list[str], how: ReadOptions) -> list[Upload]:
    """Reads every file before any is stored, so that one bad file means nothing is written."""
    if how.offsets and not how.tracks:
        raise typer.BadParameter("--offset places a track, so it needs --tracks.")
    if how.tracks and how.chapters:
        raise typer.BadParameter("--tracks joins files and --chapters splits them. Give one.")
    for name in names:
        checked(parse_path)(name)
    return gather([each for name in names for each in _matches(name)], how, warn, _standard_input)


def _matches(name: str) -> list[str]:
    """Windows' shells leave `*.srt` for the program to expand."""
    is_pattern = sys.platform == "win32" and "*" in name and "://" not in name
    return (sorted(glob(name)) if is_pattern else []) or [name]  # noqa: PTH207


def _standard_input() -> BinaryIO:
    if sys.stdin is None or sys.stdin.isatty():
        raise LoreError("Nothing is piped in. Try `cat notes.txt | auto-lorebook ingest -`.")
    return sys.stdin.buffer


def check_one_id(found: list[Upload], given: SourceInfo) -> None:
    """Chapters number themselves after the id, so a book counts as one."""
    if given.source_id and len({upload.position for upload in found}) > 1:
        raise typer.BadParameter("--source-id names one source. Ingest the files one at a time.")


def take_in(wiki: Wiki, upload: Upload, given: SourceInfo, yes: bool) -> SourceInfo:
    if existing := already_ingested(wiki, upload, given.source_id or None):
        say(f"{upload.name} is in the wiki already, as ", (existing.source_id, "bold"), ".")
        if given.data() and not upload.chapter:
            remedy = f"auto-lorebook sources set {existing.source_id} --title TEXT"
            say(f"To change its details, use `{remedy}` and the like.")
        return existing
    for warning in upload.document.warnings:
        warn(warning)
    given, last = given.model_copy(deep=True), last_context(wiki)
    defaults = SourceContext(perspective=last.perspective, source_nature=last.source_nature)
    if has_terminal() and not (yes or upload.in_bulk):
        _interview(wiki, upload, given, defaults)
    else:
        given.context.perspective = given.context.perspective or defaults.perspective
        given.context.source_nature = given.context.source_nature or defaults.source_nature
    info = ingest(wiki, upload, given)
    size = f"{counted(len(upload.document.turns), 'turn')} of {upload.document.format}"
    say(("Ingested ", "green"), (info.title, "bold"), f" as {info.source_id}: {size}.")
    return info


def _interview(wiki: Wiki, upload: Upload, given: SourceInfo, defaults: SourceContext) -> None:
    say("About ", (upload.name, "bold"), (" (all optional: Enter moves on)", "dim"))
    context = given.context
    given.title = given.title or ask("Title", upload.default_title) or ""
    given.session_date = given.session_date or ask("Date played (YYYY-MM-DD)", check=parse_date)
    given.session_date = given.session_date and parse_date(given.session_date)
    given.source_url = (
        given.source_url or upload.url or ask("Link to the recording", check=parse_url)
    )
    context.perspective = context.perspective or ask("Whose view is it", defaults.perspective)
    context.source_nature = context.source_nature or ask(
        "Kind (actual-play, dm-lore, notes, ...)", defaults.source_nature, choices=NATURES
    )
    known = [*context.speakers, *wiki.context().recurring_speakers]
    heard = Counter(turn.speaker for turn in upload.document.turns if turn.speaker)
    labels = [
        label
        for label, _ in heard.most_common(_SPEAKERS_ASKED)
        if "&" not in label and not any(speaker.answers_to(label) for speaker in known)
    ]
    if labels and not context.speakers and agrees(f"Name the {counted(len(labels), 'speaker')}?"):
        say(("Answer PERSON, PERSON:CHARACTER, or PERSON:GM for the game master.", "dim"))
        context.speakers = [speaker for label in labels if (speaker := _ask_speaker(label))]


def _ask_speaker(label: str) -> Speaker | None:
    answer = ask(label, check=lambda text: parse_speaker(f"{label}={text}"))
    return parse_speaker(f"{label}={answer}") if answer else None
