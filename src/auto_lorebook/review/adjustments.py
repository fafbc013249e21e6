"""Drafts changes to proposals that leave them undecided."""

from collections.abc import Sequence
from typing import Any

from auto_lorebook.lore.entity import Category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.record import one_line
from auto_lorebook.review.decisions import Amend
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.store.draft import Draft
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.pending_edits import rename_waiting, save_proposal
from auto_lorebook.wiki.wiki import Wiki


def _save(draft: Draft, proposal: Proposal, **fields: Any) -> None:
    save_proposal(draft, proposal.model_copy(update={**fields, "adjusted": True}))


def amend(draft: Draft, proposal: Proposal, amendment: Amend) -> None:
    fields = {key: value for key, value in vars(amendment).items() if value is not None}
    for key in {"text", "section"} & fields.keys():
        fields[key] = one_line(fields[key])
        if not fields[key]:
            raise LoreError(f"The {key} cannot be empty.")
    if "text" in fields:
        first = proposal.text_source or proposal.text
        fields["text_source"] = None if fields["text"] == first else first
        if fields["text"] != proposal.text:
            fields["repeats"] = None  # or approval would keep the old fact's wording instead
    if amendment.secret:
        fields["repeats"] = None  # a secret quote must not be added to a fact that is not secret
    if amendment.status not in (None, proposal.status):
        fields["status_reason"] = None
    _save(draft, proposal, **fields)


def reroute(
    wiki: Wiki, draft: Draft, moved: Sequence[Proposal], others: Sequence[Proposal], name: str
) -> None:
    """Gives `moved` to `name`. If none of `others` keeps the old name, links to it follow."""
    name, old = one_line(name), moved[0]
    if not name:
        raise LoreError("The name cannot be empty.")
    target: dict[str, Any] = {"entity": name, "entity_id": None, "aliases": []}
    target["confirmed_aliases"] = []
    if wiki.candidates(name):
        entity = wiki.find(name)
        target |= {"entity": entity.name, "entity_id": entity.id, "category": entity.category}
    elif peer := next((other for other in others if other.group == name_key(name)), None):
        target = peer.model_dump(include={*target, "category"})
    if not DraftedCanon(wiki).entity_of(old) and all(other.group != old.group for other in others):
        spellings = dict.fromkeys([*target["aliases"], old.entity, *old.aliases])
        target["aliases"] = [s for s in spellings if name_key(s) != name_key(target["entity"])]
        target["confirmed_aliases"] += old.confirmed_aliases
        _relink(draft, others, old, target["entity"])
    for proposal in moved:
        _save(draft, proposal, **target, repeats=None, contradicts=None)


def _relink(draft: Draft, others: Sequence[Proposal], old: Proposal, name: str) -> None:
    def rename(linked: str) -> str:
        return name if name_key(linked) == old.group else linked

    rename_waiting(draft, old.source_id, rename)
    for other in others:
        if (changed := other.renamed(rename)) != other:
            _save(draft, changed)


def recategorise(wiki: Wiki, draft: Draft, group: Sequence[Proposal], category: Category) -> None:
    if entity_id := DraftedCanon(wiki).entity_of(group[0]):
        raise LoreError(
            f"{group[0].entity} is in the wiki already. Move it with `auto-lorebook entities "
            f"rename {entity_id} --category {category}`."
        )
    for proposal in group:
        _save(draft, proposal, category=category)


def confirm_aliases(
    wiki: Wiki, draft: Draft, group: Sequence[Proposal], names: Sequence[str]
) -> None:
    """Adds them to the entity now, or if the entity is new, when its first fact is approved."""
    aliases, entity_id = [one_line(name) for name in names], DraftedCanon(wiki).entity_of(group[0])
    for alias in aliases:
        if not alias:
            raise LoreError("The alias cannot be empty.")
        if taken := [other for other in wiki.index.named(alias) if other != entity_id]:
            raise LoreError(f'"{alias}" names {taken[0]} already.')
        if entity_id:
            EntityDraft(draft, entity_id).add_alias(
                alias, group[0].source_id, secret=group[0].secret
            )
    for proposal in () if entity_id else group:
        _save(draft, proposal, confirmed_aliases=[*proposal.confirmed_aliases, *aliases])
