"""Drafts changes to proposals that leave them undecided."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

from pydantic import ValidationError

from auto_lorebook.lore.entity import ACCOUNT, Category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.record import one_line
from auto_lorebook.review.decisions import Amend, Revise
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
        parts = fields[key].split("\n\n") if proposal.kind == "story" else [fields[key]]
        fields[key] = "\n\n".join(filter(None, map(one_line, parts)))
        if not fields[key]:
            raise LoreError(f"The {key} cannot be empty.")
    if "text" in fields and proposal.kind == "story":
        fields["section"] = ACCOUNT  # it has a recap now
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


def revise(wiki: Wiki, draft: Draft, proposal: Proposal, revision: Revise) -> None:
    data: Any = proposal.model_dump()
    *way, last = revision.part
    value = one_line(revision.value) if isinstance(revision.value, str) else revision.value
    if proposal.kind == "scene" and isinstance(value, list):  # its people must be in the wiki
        value = [wiki.find(name).id for name in value]
    holder = reduce(getitem, way, data)
    if value in (None, ""):
        with suppress(KeyError):
            del holder[last]
    else:
        holder[last] = value
    if proposal.kind == "scene":
        data["entity"], data["text"] = map(data["scenes"][0].get, ("name", "summary"))
    elif proposal.kind == "account":
        data["text"] = "\n\n".join(fact.get("text", "") for fact in data["facts"])
    elif proposal.kind == "party":
        data["text"] = (
            f"In the party: {', '.join(linked.get('name', '') for linked in data['about'])}."
        )
        if not data["about"]:
            raise LoreError("That is the last member. Reject the proposal instead.")
    try:
        _save(draft, Proposal.model_validate(data))
    except ValidationError:
        raise LoreError(f"The {last} cannot be empty.") from None


def swap_ends(wiki: Wiki, draft: Draft, proposal: Proposal) -> None:
    if proposal.relation and proposal.entity_id:
        other = wiki.find(wiki.index.spellings().target(proposal.relation.to) or "")
        turned = proposal.relation.model_copy(update={"to": proposal.entity_id})
        _save(draft, proposal, entity=other.name, entity_id=other.id, relation=turned)


def decline_aliases(draft: Draft, proposals: Sequence[Proposal], names: Sequence[str]) -> None:
    declined = set(map(name_key, names))
    for proposal in proposals:
        changed = proposal.model_copy(deep=True)
        for aliases in (changed.aliases, *(linked.aliases for linked in changed.about)):
            aliases[:] = [alias for alias in aliases if name_key(alias) not in declined]
        if changed != proposal:
            _save(draft, changed)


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
    else:
        target |= {"summary": None, "is_minor": False}  # they describe the entity that is left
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
