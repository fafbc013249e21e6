"""Keeps everything that points at an entity right when the entity moves or goes."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from auto_lorebook.curation.duplicates import follow_dismissals
from auto_lorebook.curation.notes import carry_notes, relink_notes
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import Category, Entity, is_id
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.source import WikiContext
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.store.layout import CONTEXT, notes_owner
from auto_lorebook.wiki.entity_draft import EntityDrafts
from auto_lorebook.wiki.pending_edits import rewrite_pending
from auto_lorebook.wiki.removed_secrets import follow_entities
from auto_lorebook.wiki.wiki import Wiki


def refuse_if_unreadable_files_mention(wiki: Wiki, *texts: str) -> None:
    """A broken file cannot be edited, so what it points at has to stay put."""
    for problem in wiki.index.problems():
        content = wiki.folder.read(problem.path) or b""
        if found := next((text for text in texts if text.encode() in content), None):
            raise LoreError(f"{problem} It mentions {found}, so mend it first.")


def refuse_scenes_outside_events(entity: Entity, category: str) -> None:
    if entity.scenes and category not in ("events", entity.category):
        raise LoreError(
            f"{entity.name} has scenes, which belong under an event. Move them first, with "
            "`auto-lorebook scenes edit SCENE --event EVENT`."
        )


class Move(NamedTuple):
    """An entity as it was, and what it becomes."""

    old: Entity
    new_id: str
    new_name: str


def repoint(
    wiki: Wiki,
    entities: EntityDrafts,
    facts: Iterable[OwnedFact],
    new_ids: Mapping[str, str | None],
    spelt: str | None = None,
) -> int:
    """Points these facts and all scenes at each new id, or with None at nothing. Counts them.

    `spelt` is a name to write in place of the id.
    """
    target, changed = wiki.index.spellings().target, 0
    olds = {old.id: old for old in map(wiki.index.listed, new_ids) if old}

    def is_a_mask(reference: str, old_id: str) -> bool:
        """A secret alias must not give way to a public id."""
        aliases = olds[old_id].head.get("aliases", ()) if old_id in olds else ()
        said = name_key(reference.rpartition("/")[2])
        return any(alias.get("secret") and name_key(alias["name"]) == said for alias in aliases)

    def moved(references: Iterable[str], never: str | None = None) -> list[str]:
        found = []
        for ref in references:
            if (old_id := target(ref) or "") not in new_ids:
                found.append(ref)
            elif (new_id := new_ids[old_id]) and new_id != never:
                found.append(ref if is_a_mask(ref, old_id) else spelt or new_id)
        return list(dict.fromkeys(ref for ref in found if ref and ref != never))

    def value_for(reference: str) -> str:
        """An attribute keeps the name of an entity that is deleted."""
        old = olds.get(target(reference) or "")
        return "".join(moved([reference])) or (old.name if old else "")

    for holder_id, fact in facts:
        holder = entities[holder_id]
        if not holder.has_fact(fact.id) or new_ids.keys().isdisjoint(map(target, fact.references)):
            continue
        changed += 1
        for key, never in (("about", holder_id), ("known_to", None)):
            if (now := moved(getattr(fact, key), never)) != getattr(fact, key):
                holder.set_on_fact(fact.id, **{key: now})
        sets = {k: value_for(v) for k, v in fact.sets.items() if is_id(v)}
        if sets := {key: value for key, value in sets.items() if value != fact.sets[key]}:
            holder.set_on_fact(fact.id, sets=fact.sets | sets)
        if fact.relation:
            stored = holder.fact(fact.id)["relation"]
            to, event = moved([fact.relation.to], holder_id), moved([fact.relation.event or ""])
            relation = stored | {"to": to[0] if to else None, "event": event[0] if event else None}
            kept = {key: value for key, value in relation.items() if value is not None}
            holder.set_on_fact(fact.id, relation=kept if to else None)
    going = {old_id for old_id, new_id in new_ids.items() if old_id != new_id}
    for held_by in wiki.index.with_scenes() if going else ():
        home = new_ids.get(held_by.id, held_by.id)
        for scene in held_by.scenes:
            if home and not going.isdisjoint(map(target, scene.references)):
                present = moved(scene.present)
                mentioned = [ref for ref in moved(scene.mentioned) if ref not in present]
                entities[home].set_on_scene(scene.id, present=present, mentioned=mentioned)
                changed += 1
    return changed


def pointing_at(wiki: Wiki, entity_ids: Collection[str]) -> list[OwnedFact]:
    """The facts of all other entities that may refer to any of these, each once."""
    found = (held for entity_id in entity_ids for held in wiki.index.referring(entity_id))
    return list(
        {(h.entity_id, h.fact.id): h for h in found if h.entity_id not in entity_ids}.values()
    )


def whose(wiki: Wiki, proposal: Proposal, among: Mapping[str, Entity]) -> str | None:
    """Which of these entities a proposal is for, if any."""
    if proposal.kind in ("story", "scene"):  # its `entity` is only a title
        ids = [e.id for e in among.values() if e.recap_of and e.recap_of == proposal.recap_of]
    elif proposal.entity_id and wiki.index.name_of(proposal.entity_id):
        ids = [proposal.entity_id]
    else:
        ids = wiki.index.named(proposal.entity)
    return next((entity_id for entity_id in ids if entity_id in among), None)


def follow(wiki: Wiki, draft: Draft, moves: Sequence[Move], *, hide: bool = False) -> int:
    """Makes notes, pending proposals and past decisions follow entities. Counts the proposals."""
    by_id = {move.old.id: move for move in moves}
    olds = {old.id: old for old, _, _ in moves}
    new_ids = {old.id: new_id for old, new_id, _ in moves}
    keys = {name_key(name) for old in olds.values() for name in old.names}
    new_names: dict[str, str] = {}
    for old, _, new_name in moves:  # a secret alias must not give way to a public name
        masks = {name_key(alias.name) for alias in old.aliases if alias.secret}
        if new_name != old.name:
            new_names |= dict.fromkeys(set(map(name_key, old.names)) - masks, new_name)

    def rename(reference: str) -> str:
        return new_ids.get(reference) or new_names.get(name_key(reference), reference)

    def mend(proposal: Proposal) -> None:
        linked = {name_key(link.name) for link in proposal.about}
        is_tied = proposal.relation is not None and proposal.relation.to in olds
        move = by_id.get(whose(wiki, proposal, olds) or "")
        proposal.secret |= hide and (move is not None or is_tied or bool(keys & linked))
        if move:
            proposal.entity, proposal.entity_id = move.new_name, move.new_id
            proposal.category = cast(Category, move.new_id.partition("/")[0])

    edited = set(filter(None, map(notes_owner, draft.paths)))
    for old, new_id, _ in moves:
        carry_notes(draft, old.id, new_id, hide=hide)
    # With `hide` no link changes, since it would tell whose secret alias that name now is.
    for old, new_id, new_name in () if hide else moves:
        saying = {old.id, *edited, *wiki.index.notes_saying([old.name, old.slug])}
        relink_notes(wiki, draft, {new_ids.get(e, e) for e in saying}, old, new_id, new_name)
    follow_dismissals(wiki, draft, new_ids)
    follow_entities(wiki.folder, draft, new_ids)
    if not hide:
        _follow_in_context(draft, rename)
    return rewrite_pending(wiki.pending, draft, str if hide else rename, mend)


def _follow_in_context(draft: Draft, rename: Callable[[str], str]) -> None:
    """It names the party, and each regular speaker's character."""
    with suppress(FileError):  # `check` reports it
        context = draft.edit(CONTEXT, WikiContext) if draft.exists(CONTEXT) else {}
        speakers = ((speaker, "character") for speaker in items(context, "recurring_speakers"))
        for entry, key in ((context, "party"), *speakers):
            if isinstance(entry, dict) and isinstance(entry.get(key), str):
                entry[key] = rename(entry[key])
