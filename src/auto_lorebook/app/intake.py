"""Takes files in as sources, asking what the user has not said."""

import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.user import User
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.lore.errors import LoreError, NotFoundError
from auto_lorebook.lore.source import SourceInfo, Speaker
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
from auto_lorebook.pipeline.stages import source_status
from auto_lorebook.pipeline.voices import is_numbered
from auto_lorebook.wiki.wiki import Wiki

_SPEAKERS_ASKED = 12
_RARE = 0.005  # of the turns: a voice that is heard less is not worth a question
_NO_ONE_PLAYER = re.compile(r"(?:the )?(?:gm|dm|narrator|all|both|everyone)|.*&.*", re.IGNORECASE)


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
    work: Workspace,
    upload: Upload,
    given: SourceInfo,
    *,
    interview: bool = True,
    options: ModelOptions | None = None,
    is_sample: bool = False,
) -> SourceInfo:
    """Stores a file as a source, unless it is one already. `given` is what the user has said."""
    wiki, user = work.wiki, work.user
    if existing := already_ingested(wiki, upload, given):
        say_known(work, upload.name, existing)
        if _differs(given, existing) and not upload.chapter:
            remedy = f"auto-lorebook sources set {existing.source_id} --title TEXT"
            user.say(f"To change its details, use `{remedy}` and the like.")
        return existing
    for warning in upload.document.warnings:
        user.warn(warning)
    given, unnamed = given.model_copy(deep=True), []
    if interview and user.is_present and not (user.yes or upload.in_bulk):
        _ask_details(user, upload, given)
        unnamed = _ask_speakers(work, upload, given)
        # Only a model is told the kind and the perspective, and speakers' labels show it both.
        is_labelled = any(turn.speaker for turn in upload.document.turns)
        if not is_labelled and CostGuard(wiki, user, options or ModelOptions()).model:
            _ask_kind(work, given)
    context, last = given.context, last_context(wiki)
    context.perspective = context.perspective or last.perspective
    context.source_nature = context.source_nature or last.source_nature
    info = ingest(wiki, upload, given, [] if is_sample else context.speakers, unnamed)
    kind = "speech" if upload.recordings else upload.document.format
    size = f"{counted(len(upload.document.turns), 'turn')} of {kind}"
    user.say(f"Ingested {info.title} as {info.source_id}: {size}.", "done")
    work.tell_notices()
    return info


def say_known(work: Workspace, name: str, info: SourceInfo) -> None:
    if source_status(work.wiki, info).step is None:
        work.user.say(f"{name} is in the wiki already, as {info.source_id}.")
    else:
        work.user.say(f"Carrying on with {info.title}, which is stored as {info.source_id}.")


def _differs(given: SourceInfo, stored: SourceInfo) -> bool:
    """The same command is often given again, flags and all, to carry on."""
    said, kept = (info.data() | info.context.data() for info in (given, stored))
    return any(value != kept.get(key) for key, value in said.items() if key != "context")


def _ask_details(user: User, upload: Upload, given: SourceInfo) -> None:
    given.session_date = given.session_date or _date_in(upload.name)
    given.source_url = given.source_url or upload.url
    is_timed = any(turn.start is not None for turn in upload.document.turns)
    if not given.title:
        given.title = user.ask("Title (Enter moves on)", upload.default_title) or ""
    if not given.session_date:
        day = user.ask("Date played, to order the games (YYYY-MM-DD)", check=parse_date)
        given.session_date = day and parse_date(day)
    if is_timed and not given.source_url:
        given.source_url = user.ask("Link to the recording, for citations", check=parse_url)


def _date_in(file_name: str) -> str | None:
    with suppress(LoreError):
        if found := re.search(r"(?<!\d)20\d\d-\d\d-\d\d(?!\d)", file_name):
            return parse_date(found[0])
    return None


def _ask_kind(work: Workspace, given: SourceInfo) -> None:
    ask, context, last = work.user.ask, given.context, last_context(work.wiki)
    context.source_nature = context.source_nature or ask(
        "Kind (actual-play, dm-lore, notes, ...)", last.source_nature, choices=NATURES
    )
    context.perspective = context.perspective or ask("Whose view is it", last.perspective)


def _ask_speakers(work: Workspace, upload: Upload, given: SourceInfo) -> list[str]:
    """Asks about new voices. Returns those that were passed over and may be heard again."""
    user, known = work.user, work.wiki.context().recurring_speakers
    passed = last_context(work.wiki).unnamed_speakers
    heard = Counter(turn.speaker for turn in upload.document.turns if turn.speaker)
    labels = [
        label
        for label, turns in heard.most_common(_SPEAKERS_ASKED)
        if turns >= _RARE * heard.total()
        and not (_NO_ONE_PLAYER.fullmatch(label) or label in passed)
        and not any(speaker.answers_to(label) for speaker in known)
    ]
    if given.context.speakers or not labels:
        return []
    user.say(f"{counted(len(labels), 'new voice')}: {', '.join(labels)}.")
    if user.agrees("Say whom they play?", default=True):
        user.say("Give a character, GM, or PERSON:CHARACTER. Enter passes over one.", "aside")
        choices = ["GM", *work.wiki.index.all_names()]
        answers = (_ask_speaker(user, label, choices) for label in labels)
        given.context.speakers = list(filter(None, answers))
    named = {speaker.label for speaker in given.context.speakers}
    return [label for label in labels if label not in named and not is_numbered(label)]


def _ask_speaker(user: User, label: str, choices: list[str]) -> Speaker | None:
    def parse(answer: str) -> Speaker:
        who = answer if ":" in answer else f":{answer}"
        return parse_speaker(f"{label}={who}")

    answer = user.ask(f"{label} plays", check=parse, choices=choices)
    return parse(answer) if answer else None
