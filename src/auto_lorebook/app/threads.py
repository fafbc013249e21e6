"""Opens, advances and closes threads by hand. Each step is a fact."""

from collections.abc import Sequence

from auto_lorebook.app.changes import apply
from auto_lorebook.app.entities import apply_setter
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.curation.attributes import Setter
from auto_lorebook.curation.entities import new_entity
from auto_lorebook.curation.facts import add_fact
from auto_lorebook.lore.attributes import KIND, OPEN, PROGRESS
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.story.threads import find_thread
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import is_open, value_of
from auto_lorebook.wiki.wiki import Wiki


def _game(wiki: Wiki, source: str | None) -> str | None:
    return wiki.sources.find(source).source_id if source else wiki.sources.latest()


def add(
    work: Workspace,
    name: str,
    text: str | None,
    kind: str | None,
    about: Sequence[str],
    source: str | None,
    *,
    secret: bool = False,
) -> Entity | None:
    wiki = work.wiki
    draft = wiki.draft(f"Open the thread {name}")
    thread = new_entity(wiki, draft, name, "threads")
    thread.set("secret", secret or None)
    fact = {
        "text": text or thread.entity.name,
        "sets": {KIND: kind} if kind else {},
        "about": about,
        "source_id": _game(wiki, source),
    }
    add_fact(wiki, draft, thread.entity, fact)
    return thread.entity if apply(work, draft.change()) else None


def advance(work: Workspace, name: str, text: str, source: str | None, secret: bool | None) -> None:
    wiki, canon = work.wiki, Canon(work.wiki)
    thread = find_thread(canon, name)
    if not is_open(thread) and not source:
        raise LoreError(
            f"{thread.name} is {value_of(thread, PROGRESS)}. To take it up again, run "
            f"`{work.command('threads', 'reopen', thread.slug)}`."
        )
    draft = wiki.draft(f"Advance the thread {thread.name}")
    setter = Setter(canon, draft, source and _game(wiki, source))
    is_kept = secret is None and setter.would_reveal(thread)
    fields = {"text": text, "section": "history", "source_id": setter.source_id}
    fact = add_fact(wiki, draft, thread, fields | {"secret": secret or is_kept})
    if is_kept:
        setter.kept_secret(fact)
    apply_setter(work, setter)


def set_progress(
    work: Workspace,
    name: str,
    progress: str,
    text: str | None,
    source: str | None,
    secret: bool | None,
) -> None:
    """Closes a thread, or opens it again."""
    wiki, canon = work.wiki, Canon(work.wiki)
    thread = find_thread(canon, name)
    draft = wiki.draft(f"{'Reopen' if progress == OPEN else 'Close'} the thread {thread.name}")
    setter = Setter(canon, draft, source and _game(wiki, source))
    setter.set(thread, PROGRESS, progress, text=text, secret=secret)
    apply_setter(work, setter)
