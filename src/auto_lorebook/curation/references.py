"""Keeps everything that points at an entity right when the entity moves or goes."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import cast

from auto_lorebook.curation.duplicates import follow_dismissals
from auto_lorebook.curation.notes import carry_notes, relink_notes
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import Category, Entity, Scene, is_id
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.source import WikiContext
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.store.layout import CONTEXT
from auto_lorebook.wiki.entity_draft import EntityDrafts
from auto_lorebook.wiki.pending_edits import rewrite_pending
from auto_lorebook.wiki.removed_secrets import follow_entity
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


def scenes_with(wiki: Wiki, entity_id: str) -> list[tuple[str, Scene]]:
    """The scenes that an entity is present or mentioned in, each with its event's id."""
    target = wiki.index.spellings().target
    scenes = ((event.id, scene) for event in wiki.index.with_scenes() for scene in event.scenes)
    return [pair for pair in scenes if entity_id in map(target, pair[1].references)]


def repoint(
    wiki: Wiki,
    entities: EntityDrafts,
    facts: Iterable[OwnedFact],
    old_id: str,
    new_id: str | None,
    spelt: str | None = None,
) -> int:
    """Points these facts and all scenes at `new_id`, or with None at nothing. Counts them.

    `spelt` is a name to write in place of the id.
    """
    spellings, changed = wiki.index.spellings(), 0

    old = wiki.index.listed(old_id)
    was = old.name if old else ""  # an attribute keeps the name of an entity that is deleted
    masks = {
        name_key(a["name"]) for a in (old.head.get("aliases", ()) if old else ()) if a.get("secret")
    }

    def moved(references: Iterable[str], never: str | None = None) -> list[str]:
        found = []
        for ref in references:
            if spellings.target(ref) != old_id:
                found.append(ref)
            elif new_id and new_id != never:  # a secret alias must not give way to a public id
                found.append(ref if name_key(ref.rpartition("/")[2]) in masks else spelt or new_id)
        return list(dict.fromkeys(ref for ref in found if ref and ref != never))

    for holder_id, fact in facts:
        holder = entities[holder_id]
        if not holder.has_fact(fact.id) or old_id not in map(spellings.target, fact.references):
            continue
        changed += 1
        for key, never in (("about", holder_id), ("known_to", None)):
            if (now := moved(getattr(fact, key), never)) != getattr(fact, key):
                holder.set_on_fact(fact.id, **{key: now})
        sets = {k: "".join(moved([v])) or was for k, v in fact.sets.items() if is_id(v)}
        if sets := {key: value for key, value in sets.items() if value != fact.sets[key]}:
            holder.set_on_fact(fact.id, sets=fact.sets | sets)
        if fact.relation:
            stored = holder.fact(fact.id)["relation"]
            to, event = moved([fact.relation.to], holder_id), moved([fact.relation.event or ""])
            relation = stored | {"to": to[0] if to else None, "event": event[0] if event else None}
            kept = {key: value for key, value in relation.items() if value is not None}
            holder.set_on_fact(fact.id, relation=kept if to else None)
    for event_id, scene in scenes_with(wiki, old_id) if old_id != new_id else ():
        if home := new_id if event_id == old_id else event_id:
            present = moved(scene.present)
            mentioned = [ref for ref in moved(scene.mentioned) if ref not in present]
            entities[home].set_on_scene(scene.id, present=present, mentioned=mentioned)
            changed += 1
    return changed


def is_for(wiki: Wiki, proposal: Proposal, entity: Entity) -> bool:
    if proposal.kind in ("story", "scene"):  # its `entity` is only a title
        return entity.recap_of is not None and entity.recap_of == proposal.recap_of
    if proposal.entity_id and wiki.index.name_of(proposal.entity_id):
        return proposal.entity_id == entity.id
    return entity.id in wiki.index.named(proposal.entity)


def follow(
    wiki: Wiki, draft: Draft, old: Entity, new_id: str, new_name: str, *, hide: bool = False
) -> int:
    """Makes notes, pending proposals and past decisions follow an entity. Counts the proposals."""
    keys = set(map(name_key, old.names))
    masks = {name_key(alias.name) for alias in old.aliases if alias.secret}

    def rename(reference: str) -> str:
        """A secret alias must not give way to a public name."""
        if reference == old.id:
            return new_id
        return new_name if name_key(reference) in keys - masks else reference

    def mend(proposal: Proposal) -> None:
        linked = {name_key(link.name) for link in proposal.about}
        is_tied = proposal.relation is not None and proposal.relation.to == old.id
        proposal.secret |= hide and (is_for(wiki, proposal, old) or is_tied or bool(keys & linked))
        if is_for(wiki, proposal, old):
            proposal.entity, proposal.entity_id = new_name, new_id
            proposal.category = cast(Category, new_id.partition("/")[0])

    carry_notes(draft, old.id, new_id, hide=hide)
    relink_notes(wiki, draft, old, new_id, new_name, hide=hide)
    follow_dismissals(wiki, draft, old.id, new_id)
    follow_entity(wiki.folder, draft, old.id, new_id)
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
