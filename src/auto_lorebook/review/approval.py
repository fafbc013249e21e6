"""Drafts what approving or rejecting one proposal does to the wiki."""

from collections.abc import Sequence
from typing import Literal

from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import Fact, entity_path
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import (
    Linked,
    Proposal,
    Wait,
    Waiting,
    fingerprint,
)
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.lore.wording import gist
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.entity_draft import EntityDraft, EntityDrafts
from auto_lorebook.wiki.pending_edits import settle
from auto_lorebook.wiki.wiki import Wiki

# How a claim stands to the fact that it repeats or contradicts. "separate": both hold.
Resolution = Literal["supersedes", "hearsay", "separate"]


def entity_of(wiki: Wiki, proposal: Proposal) -> str | None:
    """The id of the entity that a proposal is for, if it exists by now."""
    if proposal.entity_id:
        wiki.index.refresh([entity_path(proposal.entity_id)])
        if wiki.index.name_of(proposal.entity_id):
            return proposal.entity_id
    ids = wiki.index.named(proposal.entity) or _by_a_shorter_name(wiki, proposal)
    wiki.index.refresh(map(entity_path, ids))
    ids = [entity_id for entity_id in ids if wiki.index.name_of(entity_id)]
    return next((e for e in ids if e.startswith(f"{proposal.category}/")), ids[0] if ids else None)


def _by_a_shorter_name(wiki: Wiki, proposal: Proposal) -> list[str]:
    """Another game, reviewed since this was planned, may have made "Oda" of its "Oda Brack"."""
    named = ((name_key(alias), e) for alias in proposal.aliases for e in wiki.index.named(alias))
    ids = {
        entity_id
        for key, entity_id in named
        if entity_id.startswith(f"{proposal.category}/")
        and name_key(wiki.index.name_of(entity_id) or "") == key
        and (listed := wiki.index.listed(entity_id))
        and listed.head.get("created_by_ingest") not in (None, proposal.source_id)
    }
    return [*ids] if len(ids) == 1 else []


def counterpart(wiki: Wiki, proposal: Proposal) -> OwnedFact | None:
    """The fact that a proposal repeats or contradicts, if it is still there."""
    if fact_id := proposal.contradicts or proposal.repeats:
        return wiki.index.fact(fact_id)
    # Another source that was pending at the same time may have said it since this was planned.
    entity = None if proposal.secret else wiki.index.entity(entity_of(wiki, proposal) or "")
    if entity is None:
        return None
    meaning = gist(proposal.text)
    for fact in entity.facts:
        if (
            gist(fact.text) == meaning
            and fact.status == proposal.status
            and not is_secret_fact(fact)
        ):
            return OwnedFact(entity.id, fact)
    return None


class Approval:
    def __init__(self, wiki: Wiki, draft: Draft, proposal: Proposal) -> None:
        self._wiki, self._draft, self._proposal = wiki, draft, proposal
        self._source_id = proposal.source_id
        self._entities = EntityDrafts(draft)
        self._waiting = SourcePaths(proposal.source_id).waiting

    def make(self, resolution: Resolution | None = None, *, automatic: bool = False) -> None:
        proposal = self._proposal
        entity_id = entity_of(self._wiki, proposal)
        other = counterpart(self._wiki, proposal)
        if other and not proposal.contradicts and resolution is None:
            self._cite_again(other)
            settle(self._draft, proposal, "approved", "cited")
            return
        entity = self._entities[entity_id] if entity_id else self._create()
        self._entities[entity.id] = entity
        suggested = proposal.aliases if automatic else ()
        self._add_aliases(entity.id, [proposal.entity, *proposal.confirmed_aliases, *suggested])
        date = None if entity.entity.date or proposal.secret else proposal.date
        if date and not self._wiki.context().calendar.fault(date):
            entity.set("date", date.data())
        fact = self._fact(entity.id, automatic)
        if other and resolution == "hearsay":
            fact.status, fact.status_reason = "hearsay", "It conflicts with an earlier fact."
        if other and resolution == "supersedes":
            fact.supersedes = [other.fact.id]
        if not entity.has_fact(fact.id):
            entity.add_fact(fact.data())
        settle(self._draft, proposal, "approved", fingerprint(entity.fact(fact.id)))
        if fact.supersedes and other:
            self._disprove(other)
        self._end_waits(proposal.entity, entity.id)

    def _add_aliases(self, entity_id: str, names: Sequence[str]) -> None:
        for name in (name for name in names if not self._wiki.index.named(name)):
            entity = self._entities[entity_id]
            entity.add_alias(name, self._source_id, secret=self._proposal.secret)

    def _create(self) -> EntityDraft:
        proposal = self._proposal
        self._wiki.refuse_if_broken(proposal.entity_id or proposal.entity)
        category = proposal.category or "concepts"
        return EntityDraft.create(self._draft, proposal.entity, category, self._source_id)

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
        if ids := self._wiki.index.named(linked.name):
            return ids[0]
        if not linked.create_as or name_key(linked.name) in self._wiki.pending.ignored_names():
            return None
        self._wiki.refuse_if_broken(linked.name)
        created = EntityDraft.create(self._draft, linked.name, linked.create_as, self._source_id)
        return created.id

    def _wait(self, link: Wait) -> None:
        waiting = self._draft.edit(self._waiting, Waiting)
        waiting["links"] = [*items(waiting, "links"), link.data()]

    def _end_waits(self, name: str, entity_id: str) -> None:
        """Gives facts that were approved before this entity existed their links to it."""
        links = self._wiki.folder.record(Waiting, self._waiting).links
        for link in (link for link in links if name_key(link.name) == name_key(name)):
            waiting = self._draft.edit(self._waiting)
            waiting["links"] = [other for other in waiting["links"] if other != link.data()]
            held = self._wiki.index.fact(link.fact)
            if held is None or held.entity_id == entity_id or entity_id in held.fact.about:
                continue
            holder = EntityDraft(self._draft, held.entity_id)
            holder.set_on_fact(
                link.fact, about=[*items(holder.fact(link.fact), "about"), entity_id]
            )
            if link.relation and not held.fact.relation:
                holder.set_on_fact(link.fact, relation=link.relation.data() | {"to": entity_id})

    def _cite_again(self, other: OwnedFact) -> None:
        holder = EntityDraft(self._draft, other.entity_id)
        cited = (self._proposal.citation, *self._proposal.also_cited)
        fresh = [citation.data() for citation in cited if citation not in other.fact.citations]
        earlier = items(holder.fact(other.fact.id), "also_cited")
        holder.set_on_fact(other.fact.id, also_cited=[*earlier, *fresh])

    def _disprove(self, other: OwnedFact) -> None:
        if other.fact.status != "disproven":
            EntityDraft(self._draft, other.entity_id).set_on_fact(
                other.fact.id,
                status="disproven",
                status_before=other.fact.status,
                status_since=None,
            )
