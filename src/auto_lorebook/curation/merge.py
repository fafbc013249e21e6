"""Folds a duplicate entity into the one that survives, losing nothing that either said."""

from typing import Any

from auto_lorebook.curation.references import (
    Move,
    follow,
    refuse_if_unreadable_files_mention,
    refuse_scenes_outside_events,
    repoint,
)
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.change import Comment
from auto_lorebook.lore.entity import Entity, Fact, fact_id
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.view import PLAYERS, View, is_secret_entity
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.store.layout import prose_path
from auto_lorebook.wiki.entity_draft import EntityDraft, EntityDrafts
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

_CONDITIONS = ("secondary", "logic", "enabled", "case_sensitive", "whole_words", "scan_depth")
_NOT_CARRIED = frozenset(
    "schema_version entity category slug aliases facts scenes secret created_at created_by_ingest "
    "updated_at".split()
)


def merge_entities(wiki: Wiki, draft: Draft, duplicate: Entity, survivor: Entity) -> None:
    if duplicate.id == survivor.id:
        raise LoreError(f"Both names are {survivor.id} already.")
    if duplicate.binding is not None and survivor.binding is not None:
        raise LoreError(
            f"{duplicate.name} and {survivor.name} both have a binding. Unlink one first: "
            f"`auto-lorebook bindings unlink {duplicate.binding}`."
        )
    refuse_scenes_outside_events(duplicate, survivor.category)
    refuse_if_unreadable_files_mention(wiki, duplicate.id)
    entities = EntityDrafts(draft)
    giver, taker = entities[duplicate.id], entities[survivor.id]
    # What only the game master knew of the duplicate, its name included, must stay that way.
    # The commit marks its facts and scenes.
    players = None if wiki.index.problems() else Canon(wiki, View(PLAYERS))
    is_unknown = is_secret_entity(duplicate) or bool(players and players.gives_away(duplicate.name))
    hide = is_unknown and not is_secret_entity(survivor)
    seen = players.entity(duplicate.id) if players and duplicate.summary else None
    _carry_names(giver, taker, hide)
    _carry_fields(draft, giver, taker, hide, is_summary_seen=bool(seen and seen.summary))
    moved = _carry_facts(giver, taker)
    for scene, stored in zip(duplicate.scenes, items(giver.data, "scenes"), strict=True):
        taker.add_scene({"id": scene.id} | stored)
    loose = [c for c in giver.comments() if c.place[:1] != ("facts",) or len(c.place) < 2]
    draft.add_comments(taker.path, loose)
    pointing = wiki.index.referring(duplicate.id)
    # A link by a secret alias is followed only by those who know the alias.
    spelt = duplicate.name if hide else None
    repoint(wiki, entities, [*moved, *pointing], {duplicate.id: survivor.id}, spelt)
    repoint(wiki, entities, _as_stored(taker, moved), {survivor.id: survivor.id})
    follow(wiki, draft, [Move(duplicate, survivor.id, survivor.name)], hide=hide)
    draft.delete(giver.path)
    draft.delete(prose_path(duplicate.id))


def _as_stored(entity: EntityDraft, facts: list[OwnedFact]) -> list[OwnedFact]:
    return [OwnedFact(entity.id, Fact.model_validate(entity.fact(fact.id))) for _, fact in facts]


def _carry_names(giver: EntityDraft, taker: EntityDraft, hide: bool) -> None:
    taker.add_alias(giver.entity.name, giver.entity.created_by_ingest, secret=hide)
    taken = set(map(name_key, [*taker.entity.names, giver.entity.name]))
    for stored, alias in zip(items(giver.data, "aliases"), giver.entity.aliases, strict=True):
        if name_key(alias.name) not in taken:
            carried = alias.data() | {"secret": True} if hide else stored
            taker.set("aliases", [*items(taker.data, "aliases"), carried])


def _carry_facts(giver: EntityDraft, taker: EntityDraft) -> list[OwnedFact]:
    moved = []
    for fact in giver.entity.facts:
        if taker.has_fact(fact.id) and taker.fact(fact.id) == giver.fact(fact.id):
            continue
        if taker.has_fact(fact.id):
            raise LoreError(f"Both have a fact with the id {fact.id}. Give one another id first.")
        giver.give_fact(fact.id, taker)
        moved.append(OwnedFact(taker.id, fact))
    return moved


def _carry_fields(
    draft: Draft, giver: EntityDraft, taker: EntityDraft, hide: bool, *, is_summary_seen: bool
) -> None:
    """The survivor's value wins; the other becomes a fact if it is a summary, or a comment."""
    for key, value in giver.data.items():
        own = taker.data.get(key)
        if key in _NOT_CARRIED or value in (None, [], own):
            continue
        if key == "summary" and (own or hide):
            summary = Fact(
                id=fact_id(giver.id, str(value)), text=str(value), secret=not is_summary_seen
            )
            taker.add_fact(summary.data())
            continue
        if key == "activation" and not hide:
            taker.set(key, _joined_activation(giver.entity, taker.entity, own or {}) or None)
            kept = taker.data.get(key) or {}
            if lost := {k: v for k, v in value.items() if k != "keywords" and kept.get(k) != v}:
                _note(draft, giver, taker, key, lost)
            continue
        joined = own if hide else _joined(own, items(giver.data, key) if key == "tags" else value)
        taker.set(key, joined)
        if (key != "tags" and _joined(value, joined) != joined) or hide:
            _note(draft, giver, taker, key, value)


def _note(draft: Draft, giver: EntityDraft, taker: EntityDraft, key: str, value: Any) -> None:
    note = " ".join(f"# {giver.entity.name} had {key}: {value}".split())
    draft.add_comments(taker.path, [Comment(note, (str(key),), False)])


def _joined_activation(giver: Entity, taker: Entity, own: dict[str, Any]) -> dict[str, Any]:
    """The survivor fires on all that either did, and under its own conditions."""
    given = giver.activation.data(exclude={"keywords", *_CONDITIONS})
    keys = [key for entity in (taker, giver) for key in entity.activation.keywords or entity.names]
    has_keys = giver.activation.keywords or taker.activation.keywords
    return given | own | ({"keywords": list(dict.fromkeys(keys))} if has_keys else {})


def _joined(own: Any, other: Any) -> Any:
    if isinstance(other, list) and own is not None:
        own = own if isinstance(own, list) else [own]
        return [*own, *(entry for entry in other if entry not in own)]
    if isinstance(own, dict) and isinstance(other, dict) and "year" not in own:
        return {key: _joined(own.get(key), other.get(key)) for key in own | other}
    return other if own is None else own
