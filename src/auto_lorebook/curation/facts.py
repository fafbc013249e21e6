"""Changes to single facts."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.attributes import KIND, PROGRESS, STATE, read_attributes, usual_word
from auto_lorebook.lore.change import Asked
from auto_lorebook.lore.entity import Entity, Fact, FactActivation, fact_id, is_id
from auto_lorebook.lore.errors import LoreError, NotFoundError
from auto_lorebook.lore.names import split_list
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import gist
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.wiki.entity_draft import EntityDraft, EntityDrafts
from auto_lorebook.wiki.pending_edits import never_again
from auto_lorebook.wiki.wiki import Wiki


def find_fact(wiki: Wiki, wanted: str) -> OwnedFact:
    """By its id, or the start of it. `ENTITY:ID` settles an id that two entities have."""
    holder, _, start = wanted.rpartition(":")
    found = wiki.index.facts_starting(start) if start else []
    found = [held for held in found if held.fact.id == start] or found
    found = [held for held in found if not holder or held.entity_id == wiki.find(holder).id]
    if len({(entity_id, fact.id) for entity_id, fact in found}) > 1:
        options = " or ".join(f"{entity_id}:{fact.id}" for entity_id, fact in found[:3])
        raise LoreError(f'"{wanted}" could be {options}. Give the whole of one.')
    if not found:
        raise NotFoundError(
            f'No fact has the id "{wanted}". `auto-lorebook entities show NAME` gives the ids.'
        )
    return found[0]


def with_copies(wiki: Wiki, held: OwnedFact) -> list[OwnedFact]:
    """A fact, and the copies of it that an earlier wiki keeps under other entities."""
    key = held.fact.copy_key
    peers = wiki.index.citing(held.fact.source_id or "") if key else []
    return [held, *(other for other in peers if other.fact.copy_key == key and other != held)]


def _stored(wiki: Wiki, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields as they are written: names as ids, and None for a default."""
    if "text" in fields and not fields["text"].strip():
        raise LoreError("A fact cannot be empty. `auto-lorebook facts retract ID` removes one.")
    named: dict[str, Any] = {
        key: [wiki.find(n).id for n in fields[key] if n]
        for key in ("about", "known_to")
        if key in fields
    }
    if "sets" in fields:
        named["sets"] = {
            k: _attribute(wiki, k, v) for k, v in read_attributes(fields["sets"]).items()
        }
    if "ends" in fields:
        named["ends"] = [find_fact(wiki, wanted).fact.id for wanted in fields["ends"] if wanted]
    written = Fact.model_validate(
        {"text": "-"} | {k: v for k, v in (fields | named).items() if v}
    ).data()
    return {key: written.get(key) for key in fields if key not in FactActivation.model_fields}


def _activation(fields: dict[str, Any], stored: object = None) -> dict[str, Any]:
    """The change that `fields` make to a fact's `activation`. The rest of it stays as written."""
    given = {key: fields[key] for key in FactActivation.model_fields if key in fields}
    if not given:
        return {}
    if not isinstance(stored, dict | None):
        raise LoreError(
            "That fact uses the key `activation` for something else. Rename that key in its "
            "entity's file first."
        )
    if "keywords" in given:
        keywords = (key for text in given["keywords"] for key in split_list(one_line(text)))
        given["keywords"] = list(dict.fromkeys(keywords))
    written = FactActivation(**given).data()
    changed = ((stored or {}) | written).items()
    return {"activation": {k: v for k, v in changed if k in written or k not in given} or None}


def _attribute(wiki: Wiki, name: str, value: str) -> str:
    """An entity by its id, so that it is followed through a rename. Anything else stays text."""
    if name in (STATE, KIND, PROGRESS):
        return usual_word(name, value)
    if is_id(value):
        return wiki.find(value).id
    ids = wiki.index.named(value) if value and not wiki.index.is_secret_alias(value) else []
    return ids[0] if len(ids) == 1 else value


def add_fact(wiki: Wiki, draft: Draft, entity: Entity, fields: dict[str, Any]) -> Fact:
    stored = _stored(wiki, fields) | _activation(fields)
    fact = Fact.model_validate(stored | {"approved_at": wiki.now()})
    # Someone may come back to where they were, in the same words.
    alike = (old for old in entity.facts if gist(old.text) == gist(fact.text) and not fact.sets)
    if same := next(alike, None):
        raise LoreError(f"{entity.name} has that fact already, as {same.id}.")
    fact.id = fact_id(entity.id, fact.text)
    while wiki.index.fact(fact.id):  # an earlier fact began with these words, and was edited
        fact.id = fact_id(fact.id, fact.text)
    EntityDraft(draft, entity.id).add_fact(fact.data())
    return fact


def edit_fact(wiki: Wiki, draft: Draft, held: OwnedFact, fields: dict[str, Any]) -> None:
    fact, changes = held.fact, _stored(wiki, fields)
    draft.asked |= Asked.to_mark(fields.get("secret"))
    if any(fields.get("known_to", ())):
        draft.asked |= Asked.TO_TELL_CHARACTERS | Asked.TO_HIDE
    if fact.id in (changes.get("ends") or ()):
        raise LoreError("A fact cannot end itself. Give the id of the earlier one.")
    if fields.get("sets"):
        changes["sets"] = {k: v for k, v in (fact.sets | changes["sets"]).items() if v} or None
    if changes.get("text", fact.text) != fact.text:
        first = fact.text_source or fact.text
        changes["text_source"] = None if changes["text"] == first else first
    if fields.get("status", fact.status) != fact.status:
        # So that `--until` an earlier game can show the fact as it then stood.
        since = fields.get("status_since") or wiki.sources.latest()
        past = since and since != fact.source_id and fields["status"] != fact.status_before
        changes = {"status_reason": None} | changes
        changes["status_before"] = (fact.status_before or fact.status) if past else None
        changes["status_since"] = since if past else None
    holder = EntityDraft(draft, held.entity_id)
    changes |= _activation(fields, holder.fact(fact.id).get("activation"))
    holder.set_on_fact(fact.id, **changes)


def move_fact(wiki: Wiki, draft: Draft, held: OwnedFact, target: Entity) -> None:
    if held.entity_id == target.id:
        raise LoreError(f"That fact is {target.name}'s already.")
    giver, taker = EntityDraft(draft, held.entity_id), EntityDraft(draft, target.id)
    fact, spellings = held.fact, wiki.index.spellings()
    if fact.relation and spellings.target(fact.relation.to) == target.id:
        raise LoreError(f"That fact is a relation to {target.name}, so it cannot also be its own.")
    giver.give_fact(fact.id, taker)
    if (about := [ref for ref in fact.about if spellings.target(ref) != target.id]) != fact.about:
        taker.set_on_fact(fact.id, about=about)


def retract_fact(wiki: Wiki, draft: Draft, entities: EntityDrafts, held: OwnedFact) -> None:
    """Removes a fact for good, with what was drawn from it. What it superseded stands again."""
    if entities[held.entity_id].has_fact(held.fact.id):
        entities[held.entity_id].remove_fact(held.fact.id)
    if owner := wiki.index.listed(held.entity_id):
        never_again(draft, held.fact, owner)
    for holder, drawn in wiki.index.drawn_from(held.fact.id):
        if entities[holder].has_fact(drawn.id):
            entities[holder].remove_fact(drawn.id)
    unhook(wiki, entities, held.fact)


def retract_facts(
    wiki: Wiki, draft: Draft, entities: EntityDrafts, going: Sequence[OwnedFact]
) -> None:
    """Each before any that superseded it, so that a chain closes up a link at a time."""
    order = TopologicalSorter({fact.id: fact.supersedes for _, fact in going})
    try:
        places = {fact_id: n for n, fact_id in enumerate(order.static_order())}
    except CycleError:  # only a hand could have made one, and then any order will do
        places = {}
    for holder, fact in sorted(going, key=lambda held: places.get(held.fact.id, 0)):
        if fact.supersedes and entities[holder].has_fact(fact.id):
            now = items(entities[holder].fact(fact.id), "supersedes")
            fact = fact.model_copy(update={"supersedes": list(map(str, now))})
        retract_fact(wiki, draft, entities, OwnedFact(holder, fact))


def unhook(wiki: Wiki, entities: EntityDrafts, fact: Fact) -> None:
    """Mends what stood in a chain of changes with a fact that is going."""
    for entity_id, ender in wiki.index.ending(fact.id):
        if entities[entity_id].has_fact(ender.id):
            others = [i for i in items(entities[entity_id].fact(ender.id), "ends") if i != fact.id]
            entities[entity_id].set_on_fact(ender.id, ends=others)
    later = wiki.index.superseding(fact.id) if fact.status == "disproven" else []
    for entity_id, heir in later:
        if entities[entity_id].has_fact(heir.id):
            others = [
                i for i in items(entities[entity_id].fact(heir.id), "supersedes") if i != fact.id
            ]
            entities[entity_id].set_on_fact(heir.id, supersedes=[*others, *fact.supersedes])
    for entity_id, old in filter(None, map(wiki.index.fact, () if later else fact.supersedes)):
        if old.status_before and entities[entity_id].has_fact(old.id):
            status = None if old.status_before == "authoritative" else old.status_before
            entities[entity_id].set_on_fact(
                old.id, status=status, status_before=None, status_since=None
            )
