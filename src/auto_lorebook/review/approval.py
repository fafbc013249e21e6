"""Drafts what approving or rejecting one proposal does to the wiki."""

from collections.abc import Sequence
from typing import Literal

from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import Fact
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import (
    Linked,
    Proposal,
    Wait,
    Waiting,
    fingerprint,
)
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.store.draft import items
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.pending_edits import settle
from auto_lorebook.wiki.wiki import Wiki

# How a claim stands to the fact that it repeats or contradicts. "separate": both hold.
Resolution = Literal["supersedes", "hearsay", "separate"]


def entity_of(wiki: Wiki, proposal: Proposal) -> str | None:
    return DraftedCanon(wiki).entity_of(proposal)


def absent_source(wiki: Wiki, proposal: Proposal) -> FileError | None:
    """Pending work is not in git, so it stays behind when its source goes with a branch."""
    if wiki.sources.has(proposal.source_id):
        return None
    return FileError(
        SourcePaths(proposal.source_id).folder,
        "this source is not here, so its proposals cannot be approved. Check out the branch that "
        "has it, or reject them.",
    )


class Approval:
    def __init__(self, canon: DraftedCanon, proposal: Proposal) -> None:
        self._canon, self._proposal = canon, proposal
        self._wiki, self._draft, self._entities = canon.wiki, canon.draft, canon.entities
        self._source_id = proposal.source_id
        self._waiting = SourcePaths(proposal.source_id).waiting

    def make(self, resolution: Resolution | None = None, *, automatic: bool = False) -> None:
        proposal = self._proposal
        if fault := absent_source(self._wiki, proposal):
            raise fault
        entity_id = self._canon.entity_of(proposal)
        other = self._canon.counterpart(proposal)
        if other and proposal.contradicts and resolution is None:
            raise LoreError("This contradicts the wiki. Say which holds, or reject it.")
        if other and resolution is None:
            self._cite_again(other)
            settle(self._draft, proposal, "approved", "cited")
            return
        entity = self._entities[entity_id] if entity_id else self._create()
        suggested = proposal.aliases if automatic else ()
        self._add_aliases(entity.id, [proposal.entity, *proposal.confirmed_aliases, *suggested])
        date = None if entity.data.get("date") is not None or proposal.secret else proposal.date
        if date and not self._wiki.context().calendar.fault(date):
            entity.set("date", date.data())
        fact = self._fact(entity.id, automatic)
        if other and resolution == "hearsay":
            fact.status, fact.status_reason = "hearsay", "It conflicts with an earlier fact."
        if other and resolution == "supersedes":
            fact.supersedes = [other.fact.id]
        self._canon.add_fact(entity.id, fact)
        settle(self._draft, proposal, "approved", fingerprint(entity.fact(fact.id)))
        if fact.supersedes and other:
            self._disprove(other)
        self._end_waits(proposal.entity, entity.id)

    def _add_aliases(self, entity_id: str, names: Sequence[str]) -> None:
        for name in names:
            self._canon.add_alias(entity_id, name, self._source_id, secret=self._proposal.secret)

    def _create(self) -> EntityDraft:
        proposal = self._proposal
        self._wiki.refuse_if_broken(proposal.entity_id or proposal.entity)
        category = proposal.category or "concepts"
        return self._canon.create(proposal.entity, category, self._source_id)

    def _fact(self, entity_id: str, automatic: bool) -> Fact:
        proposal = self._proposal
        copied = Fact.model_fields.keys() - {"id", "about", "relation"}
        fact = Fact(
            **proposal.model_dump(include=copied),
            id=proposal.fact_id,
            approved_at=self._wiki.now(),
            approved_by="auto" if automatic else None,
            created_by_ingest=self._source_id,
        )
        relation = proposal.relation
        links = {name_key(linked.name): linked for linked in proposal.about}
        if relation:
            links.setdefault(name_key(relation.to), Linked(name=relation.to))
        for key, linked in links.items():
            tie = relation if relation and name_key(relation.to) == key else None
            target = self._target(linked)
            if target is None:
                self._wait(Wait(fact=fact.id, name=linked.name, relation=tie))
            elif target != entity_id and target not in fact.about:
                fact.about.append(target)
                self._add_aliases(target, linked.aliases if automatic else ())
                fact.relation = tie.model_copy(update={"to": target}) if tie else fact.relation
        return fact

    def _target(self, linked: Linked) -> str | None:
        if ids := self._canon.named(linked.name):
            return ids[0]
        if not linked.create_as or name_key(linked.name) in self._canon.ignored_names:
            return None
        self._wiki.refuse_if_broken(linked.name)
        return self._canon.create(linked.name, linked.create_as, self._source_id).id

    def _wait(self, link: Wait) -> None:
        waiting = self._draft.edit(self._waiting, Waiting)
        waiting["links"] = [*items(waiting, "links"), link.data()]

    def _end_waits(self, name: str, entity_id: str) -> None:
        """Gives facts that were approved before this entity existed their links to it."""
        if not self._draft.exists(self._waiting):
            return
        waiting = self._draft.edit(self._waiting, Waiting)
        links = Waiting.model_validate(waiting).links
        for link in (link for link in links if name_key(link.name) == name_key(name)):
            waiting["links"] = [other for other in waiting["links"] if other != link.data()]
            held = self._canon.fact(link.fact)
            if held is None or held.entity_id == entity_id or entity_id in held.fact.about:
                continue
            holder = self._entities[held.entity_id]
            holder.set_on_fact(
                link.fact, about=[*items(holder.fact(link.fact), "about"), entity_id]
            )
            if link.relation and not held.fact.relation:
                holder.set_on_fact(link.fact, relation=link.relation.data() | {"to": entity_id})

    def _cite_again(self, other: OwnedFact) -> None:
        holder = self._entities[other.entity_id]
        cited = (self._proposal.citation, *self._proposal.also_cited)
        fresh = [citation.data() for citation in cited if citation not in other.fact.citations]
        earlier = items(holder.fact(other.fact.id), "also_cited")
        holder.set_on_fact(other.fact.id, also_cited=[*earlier, *fresh])

    def _disprove(self, other: OwnedFact) -> None:
        if other.fact.status != "disproven":
            self._entities[other.entity_id].set_on_fact(
                other.fact.id,
                status="disproven",
                status_before=other.fact.status,
                status_since=None,
            )
