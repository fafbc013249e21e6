"""Takes files in as sources, asking what the flags have not said."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from auto_lorebook.cli.asking import agrees, ask, has_terminal
from auto_lorebook.cli.options import option
from auto_lorebook.cli.output import say, warn
from auto_lorebook.lore.errors import FileError, did_you_mean
from auto_lorebook.lore.source import SourceContext, SourceInfo, Speaker
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.ingest import (
    NATURES,
    Upload,
    already_ingested,
    ingest,
    last_context,
    parse_date,
    parse_speaker,
    parse_url,
)
from auto_lorebook.readers.detect import read_document
from auto_lorebook.readers.limits import MAX_SOURCE_BYTES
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


@dataclass(frozen=True)
class Opening:
    """How to read what is given."""

    format: str | None = None
    encoding: str | None = None


def uploads(names: list[str], how: Opening) -> list[Upload]:
    """Reads every file before any is stored, so that one bad file means nothing is written."""
    return [_upload(Path(name).expanduser(), how) for name in names]


def _upload(path: Path, how: Opening) -> Upload:
    if not path.exists():
        nearby = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
        raise FileError(str(path), f"there is no such file.{did_you_mean(path.name, nearby)}")
    with path.open("rb") as file:
        data = file.read(MAX_SOURCE_BYTES + 1)
    document = read_document(data, str(path), format=how.format, encoding=how.encoding)
    return Upload(path.name, data, document)


def take_in(wiki: Wiki, upload: Upload, given: SourceInfo, yes: bool) -> SourceInfo:
    if existing := already_ingested(wiki, upload, given.source_id or None):
        say(f"{upload.name} is in the wiki already, as ", (existing.source_id, "bold"), ".")
        if given.data():
            say(f"To change its details, use `auto-lorebook sources set {existing.source_id}`.")
        return existing
    for warning in upload.document.warnings:
        warn(warning)
    given, last = given.model_copy(deep=True), last_context(wiki)
    defaults = SourceContext(perspective=last.perspective, source_nature=last.source_nature)
    if has_terminal() and not yes:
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
    given.source_url = given.source_url or ask("Link to the recording", check=parse_url)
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
