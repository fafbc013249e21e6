"""What approving any kind of proposal has in common: its entities, their names, and its record."""

from collections.abc import Iterable
from typing import Any

from auto_lorebook.lore.entity import MAX_SUMMARY, Category, Fact
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import (
    MINOR_TIER,
    Linked,
    Proposal,
    Wait,
    Waiting,
    fingerprint,
    mark,
)
from auto_lorebook.lore.source import WikiContext
from auto_lorebook.lore.wording import shortened
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.store.draft import items, place
from auto_lorebook.store.layout import CONTEXT, SourcePaths
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.pending_edits import record, settle


class Filing:
    def __init__(
        self, canon: DraftedCanon, proposal: Proposal, *, automatic: bool, aliases: bool
    ) -> None:
        self.canon, self.proposal, self.source_id = canon, proposal, proposal.source_id
        self._automatic, self._takes_aliases = automatic, aliases
        self._waiting = SourcePaths(proposal.source_id).waiting
        self._named: set[str] = set()  # the keys of names that it may have brought into the wiki

    def entity(self, category: Category = "concepts") -> EntityDraft:
        """The proposal's own entity, made if need be, with the names and summary that it gives."""
        proposal = self.proposal
        if not (entity_id := self.canon.entity_of(proposal)):
            self.canon.wiki.refuse_if_broken(proposal.entity_id or proposal.entity)
            is_minor = proposal.is_minor or proposal.kind == "name"
            entity_id = self._create(proposal.entity, proposal.category or category, is_minor)
        elif proposal.kind == "fact" and not (proposal.is_minor or proposal.secret):
            self._promote(entity_id)
        self._add_names(entity_id, [proposal.entity, *proposal.confirmed_aliases], proposal.aliases)
        standing = self.canon.entities[entity_id].data.get("summary")
        self._set_summary(entity_id, proposal.summary_over(standing))
        self._note_party(entity_id, proposal.entity)
        return self.canon.entities[entity_id]

    def target(self, linked: Linked) -> str | None:
        """The id of a linked entity, made if the link says to."""
        canon = self.canon
        if ids := canon.named(linked.name):
            entity_id = ids[0]
        elif linked.create_as and name_key(linked.name) not in canon.ignored_names:
            canon.wiki.refuse_if_broken(linked.name)
            entity_id = self._create(linked.name, linked.create_as, self.proposal.kind != "party")
            self._set_summary(entity_id, None if self.proposal.secret else linked.summary)
        else:
            return None
        self._add_names(entity_id, [linked.name], linked.aliases)
        self._note_party(entity_id, linked.name)
        return entity_id

    def _create(self, name: str, category: Category, is_minor: bool) -> str:
        created = self.canon.create(name, category, self.source_id)
        if is_minor and created.entity.created_by_ingest == self.source_id:
            created.set("activation", created.data.get("activation") or dict(MINOR_TIER))
            self.note(f"minor {created.id}")
        return created.id

    def _promote(self, entity_id: str) -> None:
        """One that a review made minor stops being so once a game gives it a real part."""
        entity = self.canon.entities[entity_id]
        if entity.data.get("activation") == MINOR_TIER:
            maker = entity.entity.created_by_ingest or ""
            if self.canon.wiki.sources.has(maker) and (
                f"minor {entity_id}" in self.canon.wiki.pending.decisions(maker).approved
            ):
                entity.set("activation", None)

    def _add_names(self, entity_id: str, names: list[str], suggested: Iterable[str]) -> None:
        for name in (*names, *(suggested if self._takes_aliases else ())):
            self.canon.add_alias(entity_id, name, self.source_id, secret=self.proposal.secret)
            self._named.add(name_key(name))

    def _set_summary(self, entity_id: str, summary: str | None) -> None:
        if summary := shortened(summary or "", MAX_SUMMARY - 1):
            entity = self.canon.entities[entity_id]
            self.note(mark("summary", summary), entity.data.get("summary"))
            entity.set("summary", summary)

    def _note_party(self, entity_id: str, name: str) -> None:
        if entity_id.startswith("factions/") and name_key(name) == "party":
            self.set_party(entity_id)

    def set_party(self, entity_id: str) -> None:
        context = self.canon.draft.edit(CONTEXT, WikiContext)
        if not context.get("party"):
            place(context, "party", entity_id, WikiContext.model_fields)

    def new_fact(self, **fields: Any) -> Fact:
        return Fact(
            **fields,
            approved_at=self.canon.wiki.now(),
            approved_by="auto" if self._automatic else None,
            created_by_ingest=self.source_id,
        )

    def add_fact(self, entity_id: str, fact: Fact) -> None:
        self.canon.add_fact(entity_id, fact)
        stored = self.canon.entities[entity_id].fact(fact.id)
        record(self.canon.draft, self.source_id, "approved", fact.id, fingerprint(stored))

    def note(self, written: str, replaced: str | None = None) -> None:
        """Puts something other than a fact on record as this source's, for `reject-ingest`."""
        record(self.canon.draft, self.source_id, "approved", written, replaced or "written")

    def wait(self, link: Wait) -> None:
        waiting = self.canon.draft.edit(self._waiting, Waiting)
        waiting["links"] = [*items(waiting, "links"), link.data()]

    def finish(self, outcome: str | None) -> None:
        """`outcome` goes on record for a proposal that has not become a fact of its own."""
        if outcome:
            settle(self.canon.draft, self.proposal, "approved", outcome)
        else:
            self.canon.draft.delete(SourcePaths(self.source_id).proposal(self.proposal.id))
        self._end_waits()

    def _end_waits(self) -> None:
        """Gives what was approved before these entities existed its links to them."""
        if not self.canon.draft.exists(self._waiting):
            return
        waiting = self.canon.draft.edit(self._waiting, Waiting)
        for link in Waiting.model_validate(waiting).links:
            if name_key(link.name) in self._named and (ids := self.canon.named(link.name)):
                waiting["links"] = [other for other in waiting["links"] if other != link.data()]
                if link.event and link.role:
                    self._join_scene(link.event, link.fact, link.role, link.name)
                else:
                    self._join_fact(link, ids[0])

    def _join_fact(self, link: Wait, entity_id: str) -> None:
        held = self.canon.fact(link.fact)
        if held is None or held.entity_id == entity_id or entity_id in held.fact.about:
            return
        holder = self.canon.entities[held.entity_id]
        holder.set_on_fact(link.fact, about=[*items(holder.fact(link.fact), "about"), entity_id])
        if link.relation and not held.fact.relation:
            holder.set_on_fact(link.fact, relation=link.relation.data() | {"to": entity_id})

    def _join_scene(self, event_id: str, scene_id: str, role: str, name: str) -> None:
        if not self.canon.exists(event_id):
            return
        event, person = self.canon.entities[event_id], self.canon.reference(name)
        for scene in items(event.data, "scenes"):
            there = [*items(scene, "present"), *items(scene, "mentioned")]
            if scene.get("id") == scene_id and person not in there:
                event.set_on_scene(scene_id, **{role: [*items(scene, role), person]})
