"""Changes to entities as a whole."""

from collections import Counter
from collections.abc import Sequence

from auto_lorebook.curation.duplicates import follow_dismissals
from auto_lorebook.curation.facts import retract_fact
from auto_lorebook.curation.references import (
    follow,
    is_for,
    refuse_if_unreadable_files_mention,
    refuse_scenes_outside_events,
    repoint,
)
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.change import Asked
from auto_lorebook.lore.entity import Alias, Category, Entity, entity_path
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key, slugify
from auto_lorebook.lore.record import one_line
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.store.layout import notes_path, prose_path
from auto_lorebook.wiki.entity_draft import EntityDraft, EntityDrafts
from auto_lorebook.wiki.notes_draft import refuse_linked_notes
from auto_lorebook.wiki.pending_edits import finish_ingest, reject
from auto_lorebook.wiki.wiki import Wiki


def new_entity(
    wiki: Wiki, draft: Draft, name: str, category: Category, aliases: Sequence[str] = ()
) -> EntityDraft:
    for spelling in (name, *aliases):
        if not spelling.strip():
            raise LoreError("A name cannot be empty.")
        wiki.refuse_if_broken(spelling)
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


def rename_entity(
    wiki: Wiki,
    draft: Draft,
    entity: Entity,
    name: str | None = None,
    slug: str | None = None,
    category: str | None = None,
    *,
    keep_alias: bool = True,
) -> str:
    """Returns the new id. A new name brings a new slug, unless one is given."""
    name = one_line(name or entity.name)
    if not name:
        raise LoreError("A name cannot be empty.")
    if slug and slug != slugify(slug):
        raise LoreError(f'"{slug}" is not safe as a file name. Try "{slugify(slug)}".')
    slug = slug or (entity.slug if name == entity.name else slugify(name))
    category = category or entity.category
    new_id = f"{category}/{slug}"
    refuse_scenes_outside_events(entity, category)
    rivals = [e for e in wiki.index.named(name) if e != entity.id and e.startswith(f"{category}/")]
    if rivals or (new_id != entity.id and draft.exists(entity_path(new_id))):
        other = rivals[0] if rivals else new_id
        raise LoreError(
            f"{other} exists already. If they are one, run `auto-lorebook entities merge "
            f"{entity.id} {other}`."
        )
    refuse_if_unreadable_files_mention(wiki, entity.id)
    for path in (entity_path, prose_path) if new_id != entity.id else ():
        draft.write(path(new_id), draft.read(path(entity.id)))
        draft.delete(path(entity.id))
    entities = EntityDrafts(draft)
    renamed = entities[new_id]
    for key, value in {"entity": name, "category": category, "slug": slug}.items():
        if key in renamed.data:
            renamed.set(key, value)
    aliases = items(renamed.data, "aliases")
    others = [a for a in aliases if name_key(Alias.model_validate(a).name) != name_key(name)]
    if others != aliases:
        draft.asked |= Asked.TO_SHOW_A_NAME  # a secret alias that becomes the name is unmasked
        renamed.set("aliases", others)
    if keep_alias:
        renamed.add_alias(entity.name)
    ended = wiki.index.ended_ids()
    for old, fact in zip(entity.facts, renamed.entity.facts, strict=True):
        if old.id != fact.id and old.id in ended:  # one typed without an id takes it from the slug
            renamed.set_on_fact(fact.id, id=old.id)
    own = [OwnedFact(new_id, fact) for fact in renamed.entity.facts]
    repoint(wiki, entities, [*own, *wiki.index.referring(entity.id)], entity.id, new_id)
    follow(wiki, draft, entity, new_id, name)
    return new_id


def delete_entity(wiki: Wiki, draft: Draft, entity: Entity) -> Counter[str]:
    """Returns what goes with it, by noun."""
    refuse_if_unreadable_files_mention(wiki, entity.id)
    entities = EntityDrafts(draft)
    for fact in entity.facts:
        retract_fact(wiki, draft, entities, OwnedFact(entity.id, fact))
    links = repoint(wiki, entities, wiki.index.referring(entity.id), entity.id, None)
    draft.delete(entity_path(entity.id))
    draft.delete(prose_path(entity.id))
    has_notes = draft.exists(notes_path(entity.id))
    refuse_linked_notes(draft, entity.id)
    draft.delete(notes_path(entity.id))
    follow_dismissals(wiki, draft, entity.id, None)
    pending = [p for p in wiki.pending.everything() if is_for(wiki, p, entity)]
    for proposal in pending:
        reject(draft, proposal)
    for source_id in {proposal.source_id for proposal in pending}:
        finish_ingest(wiki.pending, draft, source_id)
    sizes = {"fact": len(entity.facts), "alias": len(entity.aliases), "incoming link": links}
    sizes |= {"scene": len(entity.scenes), "notes file": int(has_notes)}
    return +Counter(sizes | {"pending proposal": len(pending)})
