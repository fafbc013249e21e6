"""Stores a file as a source, byte for byte, once it is known to be readable."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from pydantic import Field

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import Many, Record, one_line, printable
from auto_lorebook.lore.source import Chapter, SourceContext, SourceInfo, Speaker
from auto_lorebook.pipeline.inputs.upload import Upload as Upload
from auto_lorebook.pipeline.voices import remember_speakers
from auto_lorebook.store import layout
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import SourcePaths, check_source_id
from auto_lorebook.store.skeleton import keep_pending_ignored
from auto_lorebook.wiki.sources import BOOKS
from auto_lorebook.wiki.wiki import Wiki

NATURES = ("actual-play", "dm-lore", "worldbuilding-video", "interview", "notes", "other")


class LastContext(Record):
    """The answers given for this wiki's last source, offered again for the next."""

    perspective: str | None = None
    source_nature: str | None = None
    unnamed_speakers: Many[str] = Field(default_factory=list)  # asked about once, and passed over


def parse_date(text: str) -> str:
    try:
        return date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        raise LoreError(f'"{text}" is not a date. Write it as YYYY-MM-DD.') from None


def parse_url(text: str) -> str:
    if not re.fullmatch(r"https?://\S+", text.strip(), re.IGNORECASE):
        raise LoreError(f'"{text}" is not a link. Give one that starts with https://.')
    return text.strip()


def parse_speaker(text: str) -> Speaker:
    """`LABEL=PERSON`, `LABEL=PERSON:CHARACTER` or `LABEL=:CHARACTER`. "GM" marks the narrator."""
    label, equals, who = (part.strip() for part in text.partition("="))
    name, _, character = (part.strip() for part in who.partition(":"))
    if not (label and equals and (name or character)):
        raise LoreError(
            f'"{text}" does not name a speaker. Write LABEL=PERSON:CHARACTER, such as '
            "SPEAKER_00=Anna:Wren, or LABEL=PERSON:GM for the game master."
        )
    if (character or name).upper() in ("GM", "DM"):
        return Speaker(label=label, name=name or None, role="GM")
    return Speaker(label=label, name=name or None, character=character or None)


def last_context(wiki: Wiki) -> LastContext:
    return wiki.folder.record(LastContext, layout.LAST_CONTEXT)


def already_ingested(wiki: Wiki, upload: Upload, given: SourceInfo) -> SourceInfo | None:
    """The source that holds this content, under whatever id. Raises if the id is another's."""
    for info in wiki.sources.holding(upload.data):
        if _chapter_number(info.chapter) == _chapter_number(upload.chapter):
            return info
    wanted = upload.source_id(given.source_id, given.title)
    plain = upload.source_id(upload.own_id or upload.content_id)
    if not given.source_id and (stored := next(filter(wiki.sources.has, (wanted, plain)), None)):
        return wiki.sources.info(stored)  # whose file has been edited since
    taken = (n for n in wiki.folder.names(layout.SOURCES) if n.casefold() == wanted.casefold())
    other = next(filter(wiki.sources.has, taken), None)
    if other or wanted.casefold() == BOOKS:
        raise LoreError(f'"{wanted}" is the id of another source. Choose another --source-id.')
    return None


def _chapter_number(chapter: Chapter | None) -> int | None:
    return chapter.number if chapter else None


def ingest(
    wiki: Wiki,
    upload: Upload,
    given: SourceInfo,
    regulars: Sequence[Speaker] = (),
    unnamed: Sequence[str] = (),
) -> SourceInfo:
    """Stores `upload` with what a person has said of it in `given`.

    The `regulars`, and the labels that were left `unnamed`, are remembered for the next source.
    """
    info = _described(wiki, upload, given)
    with wiki.changing(f"Ingest {info.title}") as draft:
        if existing := already_ingested(wiki, upload, given):
            return existing
        paths = SourcePaths(info.source_id)
        if not (info.chapter and draft.exists(wiki.sources.path(info))):
            draft.write(wiki.sources.path(info), upload.data)
        for name, data in upload.originals.items():
            draft.write(f"{paths.folder}/{name}", data)
        always = {"source_id", "source_type", "title", "transcript_filename"}
        stated = info.model_dump(include=always) | info.data()
        stored = draft.edit(paths.info)
        stored.update({key: stated[key] for key in SourceInfo.model_fields if key in stated})
        _remember(wiki, draft, info.context, unnamed)
        remember_speakers(draft, regulars)
        keep_pending_ignored(draft)
    return info


def _described(wiki: Wiki, upload: Upload, given: SourceInfo) -> SourceInfo:
    document = upload.document
    times = [time for turn in document.turns if (time := turn.end or turn.start)]
    title = given.title or upload.default_title
    if given.title and upload.chapter:
        title = f"{given.title}: {upload.default_title}"
    found = {
        "source_id": check_source_id(upload.source_id(given.source_id, given.title)),
        "source_type": document.format,
        "title": printable(one_line(title)),
        "source_url": given.source_url or upload.url,
        "duration_seconds": round(max(times)) if times else None,
        "caption_type": upload.caption_type,
        "fetched_at": wiki.now(),
        "position": upload.position,
        "transcript_filename": _stored_name(upload),
        "encoding": document.encoding,
        "chapter": upload.chapter,
        "secret": upload.secret,
        "tracks": list(upload.tracks),
        "recordings": list(upload.recordings),
    }
    return given.model_copy(update=found | _shared_with_book(wiki, upload, given))


def _shared_with_book(wiki: Wiki, upload: Upload, given: SourceInfo) -> dict[str, Any]:
    """A chapter takes its book's place in the story, even if it is ingested again later."""
    others = wiki.sources.holding(upload.data) if upload.chapter else ()
    if not (other := next((info for info in others if info.chapter), None)):
        return {}
    shared = other.model_dump(include={"fetched_at", "position", "transcript_filename"})
    return shared | {"session_date": given.session_date or other.session_date}


def _stored_name(upload: Upload) -> str:
    suffix = upload.document.suffix
    if upload.chapter:
        return f"../{BOOKS}/{upload.content_id}.{suffix}"
    return "transcript.en.srt" if suffix == "srt" else f"transcript.{suffix}"


def _remember(wiki: Wiki, draft: Draft, context: SourceContext, unnamed: Sequence[str]) -> None:
    answers = LastContext(perspective=context.perspective, source_nature=context.source_nature)
    if unnamed:
        answers.unnamed_speakers = [*last_context(wiki).unnamed_speakers, *unnamed]
    if answers.data():
        draft.edit(layout.LAST_CONTEXT, LastContext).update(answers.data())
