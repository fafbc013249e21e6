"""Stores a file as a source, byte for byte, once it is known to be readable."""

import re
from dataclasses import dataclass
from datetime import date

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import Record, one_line
from auto_lorebook.lore.source import SourceContext, SourceInfo, Speaker
from auto_lorebook.readers.document import Document
from auto_lorebook.store import layout
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import SourcePaths, check_source_id
from auto_lorebook.store.skeleton import keep_pending_ignored
from auto_lorebook.wiki.sources import content_digest
from auto_lorebook.wiki.wiki import Wiki

NATURES = ("actual-play", "dm-lore", "worldbuilding-video", "interview", "notes", "other")


class LastContext(Record):
    """The answers given for this wiki's last source, offered again for the next."""

    perspective: str | None = None
    source_nature: str | None = None


@dataclass(frozen=True)
class Upload:
    """A file that has been read but not yet stored."""

    name: str
    data: bytes
    document: Document

    @property
    def default_id(self) -> str:
        return f"{self.document.suffix}-{digest(self.data)}"

    @property
    def default_title(self) -> str:
        return self.document.title or re.sub(r"(?<=.)(\.[a-z]{2})?\.\w+$", "", self.name)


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


def already_ingested(wiki: Wiki, upload: Upload, source_id: str | None) -> SourceInfo | None:
    """The source that holds this content, under whatever id. Raises if the id is another's."""
    wanted, content = source_id or upload.default_id, content_digest(upload.data)
    for info in wiki.sources.all()[0]:
        if content_digest(wiki.folder.read(wiki.sources.path(info))) == content:
            return info
    if wanted.casefold() in map(str.casefold, wiki.sources.ids()):
        if source_id is None:
            return wiki.sources.info(wanted)
        raise LoreError(f'"{wanted}" is the id of another source. Choose another --source-id.')
    return None


def ingest(wiki: Wiki, upload: Upload, given: SourceInfo) -> SourceInfo:
    """Stores `upload` with what a person has said of it in `given`."""
    document = upload.document
    ends = [turn.end for turn in document.turns if turn.end is not None]
    info = given.model_copy(
        update={
            "source_id": check_source_id(given.source_id or upload.default_id),
            "source_type": document.format,
            "title": one_line(given.title or upload.default_title),
            "duration_seconds": round(max(ends)) if ends else None,
            "fetched_at": wiki.now(),
            "transcript_filename": _stored_name(document),
            "encoding": document.encoding,
        }
    )
    with wiki.changing(f"Ingest {info.title}") as draft:
        if existing := already_ingested(wiki, upload, given.source_id or None):
            return existing
        draft.write(wiki.sources.path(info), upload.data)
        always = {"source_id", "source_type", "title", "transcript_filename"}
        stated = info.model_dump(include=always) | info.data()
        stored = draft.edit(SourcePaths(info.source_id).info)
        stored.update({key: stated[key] for key in SourceInfo.model_fields if key in stated})
        _remember(draft, info.context)
        keep_pending_ignored(draft)
    return info


def _stored_name(document: Document) -> str:
    return "transcript.en.srt" if document.suffix == "srt" else f"transcript.{document.suffix}"


def _remember(draft: Draft, context: SourceContext) -> None:
    answers = LastContext(perspective=context.perspective, source_nature=context.source_nature)
    if answers.data():
        draft.edit(layout.LAST_CONTEXT, LastContext).update(answers.data())
