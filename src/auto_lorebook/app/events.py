"""Adds events, and changes their dates and texts."""

from auto_lorebook.app.changes import apply
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.story import accounts
from auto_lorebook.story.events import find_event, new_event
from auto_lorebook.story.timeline import timeline
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


def _write(wiki: Wiki, event: EntityDraft, text: str | None, source: str | None) -> None:
    if text is not None:
        accounts.write_account(wiki, event, text, source and wiki.sources.find(source).source_id)


def add(
    work: Workspace,
    name: str,
    date: str | None,
    text: str | None,
    source: str | None,
    *,
    secret: bool = False,
) -> None:
    wiki = work.wiki
    draft = wiki.draft(f"Add {name}")
    event = new_event(wiki, draft, name, wiki.context().calendar.parse(date) if date else None)
    event.set("secret", secret or None)
    _write(wiki, event, text, source)
    if others := wiki.index.named(name):
        work.user.warn(f"{others[0]} has that name too, so commands will need an id for either.")
    apply(work, draft.change())


def open_next(work: Workspace, name: str | None, text: str | None, source: str | None) -> None:
    wiki = work.wiki
    line = timeline(Canon(wiki))
    date = line.next_date()
    when = line.calendar.spell(date)
    draft = wiki.draft(f"Open {when}")
    _write(wiki, new_event(wiki, draft, name or when, date), text, source)
    apply(work, draft.change())


def edit(
    work: Workspace,
    name: str,
    date: str | None,
    text: str | None,
    source: str | None,
    completed: bool | None,
) -> None:
    """An event that is named by its date is renamed with it."""
    wiki = work.wiki
    found = find_event(wiki, name)
    draft, question = wiki.draft(f"Change {found.name}"), None
    event = EntityDraft(draft, found.id)
    if date is not None:
        calendar = wiki.context().calendar
        parsed = calendar.parse(date) if date else None
        if parsed and found.date and found.name == calendar.spell(found.date):
            event.set("entity", calendar.spell(parsed))
        event.set("date", parsed.data() if parsed else None)
        question = timeline(Canon(wiki)).reordering({found.id: parsed}) if parsed else None
    _write(wiki, event, text, source)
    if completed is not None:
        event.set("completed", completed or None)
    apply(work, draft.change(), question)
