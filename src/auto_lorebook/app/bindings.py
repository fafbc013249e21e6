"""Says which character each `{{char:N}}` stands for."""

from auto_lorebook.app.changes import apply
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.lore.bindings import token
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.story import bindings


def link(work: Workspace, name: str, number: int | None = None) -> None:
    wiki = work.wiki
    number = bindings.free_number(wiki) if number is None else number
    entity = wiki.find(name)
    draft = wiki.draft(f"Link {token(number)} to {entity.name}")
    bindings.link(wiki, draft, number, entity)
    apply(work, draft.change())


def unlink(work: Workspace, which: int | str) -> None:
    """By its number, or by its character's name."""
    wiki = work.wiki
    number = which if isinstance(which, int) else wiki.find(which).binding
    if number is None:
        raise LoreError(f"{which} has no binding. See `auto-lorebook bindings`.")
    draft = wiki.draft(f"Unlink {token(number)}")
    bindings.unlink(wiki, draft, number)
    apply(work, draft.change())


def recast(work: Workspace, number: int, name: str) -> None:
    wiki = work.wiki
    entity = wiki.find(name)
    draft = wiki.draft(f"Recast {token(number)} as {entity.name}")
    bindings.link(wiki, draft, number, entity, recast=True)
    apply(work, draft.change())
