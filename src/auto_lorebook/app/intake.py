"""Takes files in as sources, asking what the user has not said."""

import os
from collections import Counter
from pathlib import Path

from auto_lorebook.app.user import User
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.lore.errors import NotFoundError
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
from auto_lorebook.pipeline.inputs.upload import Upload
from auto_lorebook.wiki.wiki import Wiki

_SPEAKERS_ASKED = 12


def source_named(wiki: Wiki, target: str) -> SourceInfo | None:
    """The source that `target` names, or None if it is to be read as a file."""
    if not target.strip() or "/" in target or os.sep in target or Path(target).is_file():
        return None
    try:
        return wiki.sources.find(target)
    except NotFoundError:
        if Path(target).suffix or Path(target).exists() or target == "-":
            return None
        raise


def take_in(
    work: Workspace, upload: Upload, given: SourceInfo, *, interview: bool = True
) -> SourceInfo:
    """Stores a file as a source, unless it is one already. `given` is what the user has said."""
    wiki, user = work.wiki, work.user
    if existing := already_ingested(wiki, upload, given.source_id or None):
        user.say(f"{upload.name} is in the wiki already, as {existing.source_id}.")
        if given.data() and not upload.chapter:
            remedy = f"auto-lorebook sources set {existing.source_id} --title TEXT"
            user.say(f"To change its details, use `{remedy}` and the like.")
        return existing
    for warning in upload.document.warnings:
        user.warn(warning)
    given, last = given.model_copy(deep=True), last_context(wiki)
    defaults = SourceContext(perspective=last.perspective, source_nature=last.source_nature)
    if interview and user.is_present and not (user.yes or upload.in_bulk):
        _interview(work, upload, given, defaults)
    else:
        given.context.perspective = given.context.perspective or defaults.perspective
        given.context.source_nature = given.context.source_nature or defaults.source_nature
    info = ingest(wiki, upload, given)
    size = f"{counted(len(upload.document.turns), 'turn')} of {upload.document.format}"
    user.say(f"Ingested {info.title} as {info.source_id}: {size}.", "done")
    work.tell_notices()
    return info


def _interview(work: Workspace, upload: Upload, given: SourceInfo, defaults: SourceContext) -> None:
    user, ask, context = work.user, work.user.ask, given.context
    user.say(f"About {upload.name} (all optional: Enter moves on)")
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
    known = [*context.speakers, *work.wiki.context().recurring_speakers]
    heard = Counter(turn.speaker for turn in upload.document.turns if turn.speaker)
    labels = [
        label
        for label, _ in heard.most_common(_SPEAKERS_ASKED)
        if "&" not in label and not any(speaker.answers_to(label) for speaker in known)
    ]
    question = f"Name the {counted(len(labels), 'speaker')}?"
    if labels and not context.speakers and user.agrees(question):
        user.say("Answer PERSON, PERSON:CHARACTER, or PERSON:GM for the game master.", "aside")
        context.speakers = [speaker for label in labels if (speaker := _ask_speaker(user, label))]


def _ask_speaker(user: User, label: str) -> Speaker | None:
    answer = user.ask(label, check=lambda text: parse_speaker(f"{label}={text}"))
    return parse_speaker(f"{label}={answer}") if answer else None
