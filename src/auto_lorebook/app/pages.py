"""Writes the Markdown pages afresh, and a model's summaries for them."""

from collections.abc import Sequence

from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.pages.render import render_all
from auto_lorebook.pages.summaries import save_prose, write_prose


def render_pages(work: Workspace) -> list[str]:
    """Returns the paths of those that changed."""
    result = render_all(work.wiki, work.track)
    for note in result.notes:
        work.user.warn(note)
    return result.changed


def summarise_entities(work: Workspace, options: ModelOptions, names: Sequence[str] = ()) -> bool:
    """Those named, or else all. Returns whether every summary that was due got written."""
    wiki, user = work.wiki, work.user
    only = list(dict.fromkeys(wiki.find(name).id for name in names))
    with CostGuard(wiki, user, options) as guard:
        model = guard.model
        assert model
        written = guard.spend("Summarising", lambda: write_prose(wiki, model, only))
    if written is None:
        return True
    save_prose(wiki, written)
    user.say(f"Wrote {counted(len(written.summaries), 'summary')}.")
    for note in written.notes:
        user.warn(note)
    for failure in written.failures:
        user.fail(LoreError(failure))
    return not written.failures
