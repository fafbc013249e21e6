"""Changes to entities as a whole."""

from collections.abc import Sequence

from auto_lorebook.lore.entity import Category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line
from auto_lorebook.store.draft import Draft
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.wiki import Wiki


def new_entity(
    wiki: Wiki, draft: Draft, name: str, category: Category, aliases: Sequence[str] = ()
) -> EntityDraft:
    for spelling in (name, *aliases):
        if not spelling.strip():
            raise LoreError("A name cannot be empty.")
        # A town and its guild may share a name, but an alias has to point one way.
        rivals = wiki.index.named(spelling)
        if taken := [e for e in rivals if spelling != name or e.startswith(f"{category}/")]:
            raise LoreError(
                f'"{spelling}" names {taken[0]} already. See `auto-lorebook entities show '
                f"{taken[0]}`."
            )
    entity = EntityDraft.create(draft, name, category)
    for alias in aliases:
        entity.add_alias(one_line(alias))
    return entity
