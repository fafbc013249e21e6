"""What the story's commands have drafted. A draft lapses when what it was made from changes."""

from collections.abc import Sequence
from functools import cached_property

from auto_lorebook.lore.entity import Entity, Scene
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.proposal import STORY, Proposal, scene_draft_id
from auto_lorebook.store.draft import Draft
from auto_lorebook.story import accounts, relation_proposals, scene_summaries
from auto_lorebook.wiki.entity_draft import EntityDrafts
from auto_lorebook.wiki.pending_edits import drop_proposal, save_proposal
from auto_lorebook.wiki.wiki import Wiki


class StoryDrafts:
    """It remembers the wiki's scenes, so make a new one after a change."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki

    @cached_property
    def scenes(self) -> dict[str, tuple[Entity, Scene]]:
        return {s.id: (event, s) for event in self._wiki.index.with_scenes() for s in event.scenes}

    def waiting(self, kind: str | None = None) -> list[Proposal]:
        drafts = self._wiki.pending.proposals(STORY)[0]
        return [each for each in drafts if kind in (None, each.kind) and self.holder(each)]

    def of_scene(self, scene: Scene) -> Proposal | None:
        found = self._wiki.pending.proposal(STORY, scene_draft_id(scene))
        return found if found and self.holder(found) else None

    def holder(self, proposal: Proposal) -> str | None:
        """The id of the entity that it would be written in, or None if it has lapsed."""
        if proposal.kind == "scene" and proposal.scenes:
            drafted = proposal.scenes[0]
            if drafted.id not in self.scenes:
                return None
            event, now = self.scenes[drafted.id]
            # A summary that was made while the scene was secret may tell its secrets.
            is_same = (drafted.locator, drafted.secret) == (now.locator, now.secret)
            return event.id if is_same else None
        holder = self._existing(proposal.entity_id)
        if holder and proposal.kind == "account":
            return holder if accounts.basis(self._wiki, holder) == proposal.basis else None
        if not (proposal.relation and proposal.facts):
            return None
        basis = proposal.facts[0].id
        is_there = basis in self.scenes or self._wiki.index.fact(basis)
        other = self._existing(proposal.relation.to)
        return holder if is_there and other not in (None, holder) else None

    def _existing(self, reference: str | None) -> str | None:
        entity_id = self._wiki.index.spellings().target(reference or "")
        return entity_id if entity_id and self._wiki.index.name_of(entity_id) else None

    def keep(self, draft: Draft, proposals: Sequence[Proposal]) -> None:
        """Saves them for review, and clears away those that have lapsed."""
        for old in self._wiki.pending.proposals(STORY)[0]:
            if not self.holder(old):
                drop_proposal(draft, STORY, old.id)
        for proposal in proposals:
            save_proposal(draft, proposal)

    def approve(self, draft: Draft, entities: EntityDrafts, proposal: Proposal) -> None:
        if not (holder := self.holder(proposal)):
            raise LoreError(
                f"What this {proposal.kind} was drafted from has changed. Reject it, or draft it "
                "again."
            )
        match proposal.kind:
            case "scene":
                scene_summaries.approve(self._wiki, entities[holder], proposal)
            case "account":
                accounts.approve(self._wiki, entities[holder], proposal)
            case _:
                relation_proposals.approve(self._wiki, draft, entities[holder], proposal)
        drop_proposal(draft, STORY, proposal.id)
