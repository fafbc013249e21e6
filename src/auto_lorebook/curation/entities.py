"""Changes to entities as a whole."""

from collections import Counter
from collections.abc import Sequence

from auto_lorebook.curation.duplicates import follow_dismissals
from auto_lorebook.curation.facts import retract_facts
from auto_lorebook.curation.references import (
    Move,
    follow,
    pointing_at,
    refuse_if_unreadable_files_mention,
    refuse_scenes_outside_events,
    repoint,
    whose,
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
    move = Move(entity, f"{category or entity.category}/{slug}", name)
    entities = EntityDrafts(draft)
    renamed = _move_files(wiki, draft, entities, move)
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
    _follow_moves(wiki, draft, entities, [move])
    return move.new_id


def recategorise(wiki: Wiki, draft: Draft, moving: Sequence[Entity], category: str) -> None:
    moves = [Move(entity, f"{category}/{entity.slug}", entity.name) for entity in moving]
    claims: dict[str, str] = {}
    for old, new_id, name in moves:
        for claim in (new_id, name_key(name)):
            if (rival := claims.setdefault(claim, old.id)) != old.id:
                raise LoreError(
                    f"{rival} and {old.id} would have one name in {category}. Rename one, or run "
                    f"`auto-lorebook entities merge {old.id} {rival}`."
                )
    entities = EntityDrafts(draft)
    for move in moves:
        _move_files(wiki, draft, entities, move)
    _follow_moves(wiki, draft, entities, moves)


def _move_files(wiki: Wiki, draft: Draft, entities: EntityDrafts, move: Move) -> EntityDraft:
    entity, new_id, name = move
    category, _, slug = new_id.partition("/")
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
    moved = entities[new_id]
    for key, value in {"entity": name, "category": category, "slug": slug}.items():
        if key in moved.data:
            moved.set(key, value)
    return moved


def _follow_moves(wiki: Wiki, draft: Draft, entities: EntityDrafts, moves: Sequence[Move]) -> None:
    new_ids = {old.id: new_id for old, new_id, _ in moves}
    own = [OwnedFact(e, fact) for e in new_ids.values() for fact in entities[e].entity.facts]
    repoint(wiki, entities, [*own, *pointing_at(wiki, new_ids)], new_ids)
    follow(wiki, draft, moves)


def delete_entities(wiki: Wiki, draft: Draft, going: Sequence[Entity]) -> Counter[str]:
    """Returns what goes with them, by noun."""
    by_id = {entity.id: entity for entity in going}
    refuse_if_unreadable_files_mention(wiki, *by_id)
    entities, nowhere, sizes = EntityDrafts(draft), dict.fromkeys(by_id), Counter[str]()
    retract_facts(wiki, draft, entities, [OwnedFact(e.id, f) for e in going for f in e.facts])
    sizes["fact"] = sum(len(entity.facts) for entity in going)
    sizes["alias"] = sum(len(entity.aliases) for entity in going)
    sizes["incoming link"] = repoint(wiki, entities, pointing_at(wiki, by_id), nowhere)
    for entity in going:
        sizes["scene"] += len(entity.scenes)
        sizes["notes file"] += draft.exists(notes_path(entity.id))
        refuse_linked_notes(draft, entity.id)
        for path in (entity_path, prose_path, notes_path):
            draft.delete(path(entity.id))
    follow_dismissals(wiki, draft, nowhere)
    pending = [p for p in wiki.pending.everything() if whose(wiki, p, by_id)]
    for proposal in pending:
        reject(draft, proposal)
    for source_id in {proposal.source_id for proposal in pending}:
        finish_ingest(wiki.pending, draft, source_id)
    sizes["pending proposal"] = len(pending)
    return +sizes
