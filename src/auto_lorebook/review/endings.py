"""Which facts and proposals end which others, as a draft of decisions would leave that."""

from typing import TYPE_CHECKING

from auto_lorebook.lore.entity import BELIEVED, Fact
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.store.draft import items
from auto_lorebook.store.layout import SourcePaths, is_folder_name

if TYPE_CHECKING:
    from auto_lorebook.review.drafted import DraftedCanon


class Endings:
    def __init__(self, canon: "DraftedCanon") -> None:
        self._canon = canon
        self._drafted: dict[str, set[str]] = {}  # for each id, the new facts that end it
        self._pending: dict[str, list[Proposal]] = {}  # by source: those that end anything
        self._heirs: dict[str, str | None] = {}  # for decided proposals that became no fact

    def note(self, fact: Fact) -> None:
        for ended in fact.ends:
            self._drafted.setdefault(ended, set()).add(fact.id)

    def of(self, proposal: Proposal) -> list[str]:
        """What it ends, less the ids that name neither a fact nor a proposal of its source."""
        ids = filter(None, (self._heirs.get(ended, ended) for ended in proposal.ends))
        others = (ended for ended in dict.fromkeys(ids) if ended != proposal.id)
        return [i for i in others if self._canon.fact(i) or self.is_pending(proposal.source_id, i)]

    def is_pending(self, source_id: str, proposal_id: str) -> bool:
        path = SourcePaths(source_id).proposal(proposal_id)
        return is_folder_name(proposal_id) and self._canon.draft.exists(path)

    def _facts_ending(self, ended: str) -> list[str]:
        stored = (held.fact.id for held in self._canon.wiki.index.ending(ended))
        return sorted({*stored, *self._drafted.get(ended, ())})

    def _proposals_ending(self, ended: str, source_id: str) -> list[Proposal]:
        if source_id not in self._pending:
            self._pending[source_id] = self._canon.wiki.pending.ending_any(source_id)
        enders = (p for p in self._pending[source_id] if ended in p.ends)
        return [p for p in enders if self.is_pending(source_id, p.id)]

    def ids_ending(self, proposal: Proposal) -> list[str]:
        pending = self._proposals_ending(proposal.id, proposal.source_id)
        return [*self._facts_ending(proposal.id), *(ender.id for ender in pending)]

    def enders(self, ended: str) -> list[Fact]:
        facts = (held.fact for held in map(self._canon.fact, self._facts_ending(ended)) if held)
        return [fact for fact in facts if fact.is_believed]

    def had_ended(self, fact: Fact, claim: Proposal) -> bool:
        """Whether the fact was no longer true by the time of the claim."""
        pending = self._proposals_ending(fact.id, claim.source_id)
        enders: list[Fact | Proposal] = [p for p in pending if p.status in BELIEVED]
        return any(self._canon.comes_by(e, claim) for e in (*enders, *self.enders(fact.id)))

    def redirect(self, proposal: Proposal, heir: str | None) -> None:
        """Whatever ends a proposal that becomes no fact ends `heir` instead, or nothing."""
        canon, old = self._canon, proposal.id
        self._heirs[old] = heir

        def followed(ends: list[str], own: str) -> list[str]:
            ids = (heir if ended == old else ended for ended in ends)
            return [ended for ended in dict.fromkeys(ids) if ended and ended != own]

        for entity_id, fact in filter(None, map(canon.fact, self._facts_ending(old))):
            fact = fact.model_copy(update={"ends": followed(fact.ends, fact.id)})
            canon.entities[entity_id].set_on_fact(fact.id, ends=fact.ends)
            self.note(fact)
        for ender in self._proposals_ending(old, proposal.source_id):
            stored = canon.draft.edit(SourcePaths(ender.source_id).proposal(ender.id))
            ender.ends = stored["ends"] = followed(items(stored, "ends"), ender.id)
            if not ender.ends:
                del stored["ends"]
