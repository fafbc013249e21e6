"""One sitting of review: a queue of proposals, each decision saved as it is made."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from auto_lorebook.lore.errors import ConflictError, FileError, LoreError
from auto_lorebook.lore.proposal import Decisions, Proposal
from auto_lorebook.lore.wording import counted
from auto_lorebook.review import adjustments
from auto_lorebook.review import decisions as d
from auto_lorebook.review.approval import Approval, counterpart
from auto_lorebook.review.card import Card, Cards
from auto_lorebook.store.draft import Draft, items, place
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.pending_edits import finish_ingest, reject
from auto_lorebook.wiki.wiki import Wiki


@dataclass(frozen=True)
class _Step:
    """How things stood before a decision."""

    label: str
    change_id: str | None
    queue: list[Proposal]
    put_off: list[Proposal]
    tally: Counter[str]


class Session:
    def __init__(self, wiki: Wiki, proposals: Sequence[Proposal]) -> None:
        self._wiki = wiki
        self._cards = Cards(wiki)
        self._steps: list[_Step] = []
        self._decided: list[Proposal] = []  # by the decision in hand
        self.queue = list(proposals)
        self.put_off: list[Proposal] = []
        self.tally: Counter[str] = Counter()  # "approved" and "rejected"

    def current(self) -> Proposal | None:
        """The first proposal as it now stands on disk, passing any that were decided elsewhere."""
        while self.queue:
            if fresh := self._reread(self.queue[0]):
                self.queue[0] = fresh
                return fresh
            del self.queue[0]
        return None

    def card(self) -> Card | None:
        proposal = self.current()
        return self._cards.card(proposal, self._group(self.queue)[1:]) if proposal else None

    def needs_a_person(self, proposal: Proposal) -> bool:
        return bool(proposal.flags or (proposal.contradicts and counterpart(self._wiki, proposal)))

    def decide(self, decision: d.Decision) -> str:
        """Applies a decision to the first proposal, and says what it did."""
        before = self._wiki.last_change
        queue, put_off, tally = list(self.queue), list(self.put_off), self.tally.copy()
        if isinstance(decision, d.Later):
            self.put_off.append(self.queue.pop(0))
            label = "Left for later"
        else:
            with self._wiki.changing("") as draft:
                label = draft.label = self._draft(draft, decision)
                for source_id in {proposal.source_id for proposal in self._decided}:
                    finish_ingest(self._wiki.pending, draft, source_id)
            self._catch_up(decision)
        change_id = self._wiki.last_change if self._wiki.last_change != before else None
        self._steps.append(_Step(label, change_id, queue, put_off, tally))
        return label

    def alongside(self, label: str, edit: Callable[[Draft], object]) -> str:
        """Makes some other change from within the review, so that its undo key covers that too."""
        before, queue = self._wiki.last_change, list(self.queue)
        with self._wiki.changing(label) as draft:
            edit(draft)
        change_id = self._wiki.last_change if self._wiki.last_change != before else None
        self._steps.append(_Step(label, change_id, queue, list(self.put_off), self.tally.copy()))
        self.queue = self._fresh(self.queue)
        return label

    def undo(self) -> str:
        if not self._steps:
            raise LoreError("There is nothing to undo in this review.")
        step = self._steps[-1]
        if step.change_id:
            self._wiki.undo(step.change_id)
        self.queue, self.put_off, self.tally = step.queue, step.put_off, step.tally
        return f"Undone: {self._steps.pop().label}"

    def approve_unflagged(self) -> list[LoreError]:
        """What `--yes` does. Returns the faults that kept any other proposal from approval."""
        faults: dict[str, LoreError] = {}
        while proposal := self.current():
            try:
                doubtful = self.needs_a_person(proposal)
                self.decide(d.Later() if doubtful else d.Approve(automatic=True))
            except ConflictError:
                continue  # someone else got there first: look at it again, if it is still there
            except FileError as fault:
                faults[str(fault)] = fault
                self.decide(d.Later())
            self._steps.clear()
        return list(faults.values())

    def _reread(self, proposal: Proposal) -> Proposal | None:
        try:
            return self._wiki.pending.proposal(proposal.source_id, proposal.id)
        except FileError:
            return None

    def _fresh(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        return [fresh for proposal in proposals if (fresh := self._reread(proposal))]

    def _group(self, among: Sequence[Proposal]) -> list[Proposal]:
        return [proposal for proposal in among if proposal.group == self.queue[0].group]

    def _draft(self, draft: Draft, decision: d.Decision) -> str:
        """Runs under the lock, so what it reads cannot be decided twice."""
        self._decided = []
        proposal = self._reread(self.queue[0])
        if proposal is None:
            raise ConflictError("That proposal was decided in another review just now.")
        if proposal != self.queue[0]:
            self.queue[0] = proposal
            raise ConflictError("That proposal was changed just now. Look at it again.")
        match decision:
            case d.Approve() | d.ApproveRest():
                self._approve(draft, proposal, decision)
                return f"Approve {counted(len(self._decided), 'fact')} about {proposal.entity}"
            case d.Reject() | d.RejectRest() | d.IgnoreName():
                return self._reject(draft, proposal, decision)
        return self._adjust(draft, proposal, decision)

    def _approve(self, draft: Draft, first: Proposal, decision: d.Approve | d.ApproveRest) -> None:
        how = decision if isinstance(decision, d.Approve) else d.Approve()
        if first.contradicts and counterpart(self._wiki, first) and not how.resolution:
            raise LoreError("This contradicts the wiki. Say which holds, or reject it.")
        self._decided = [first]
        if isinstance(decision, d.ApproveRest):
            rest = self._fresh(self._group(self.queue)[1:])
            self._decided += [proposal for proposal in rest if not self.needs_a_person(proposal)]
        for proposal in self._decided:
            Approval(self._wiki, draft, proposal).make(how.resolution, automatic=how.automatic)

    def _reject(self, draft: Draft, first: Proposal, decision: d.Decision) -> str:
        wiki = self._wiki
        if isinstance(decision, d.IgnoreName):
            self._decided = self._group(wiki.pending.everything())
            record = draft.edit(SourcePaths(first.source_id).decisions, Decisions)
            names = [*items(record, "ignored_names"), first.entity]
            place(record, "ignored_names", names, Decisions.model_fields)
        else:
            rest = isinstance(decision, d.RejectRest)
            self._decided = self._fresh(self._group(self.queue)) if rest else [first]
        for proposal in self._decided:
            reject(draft, proposal)
        if isinstance(decision, d.IgnoreName):
            return f"Never propose {first.entity}"
        return f"Reject {counted(len(self._decided), 'proposal')} about {first.entity}"

    def _adjust(self, draft: Draft, first: Proposal, decision: d.Decision) -> str:
        wiki = self._wiki
        if isinstance(decision, d.Amend):
            adjustments.amend(draft, first, decision)
            changed = next((k for k, value in vars(decision).items() if value is not None), "text")
            what = {"text": "wording", "secret": "secrecy"}.get(changed, changed)
            return f"Set the {what} of a proposal about {first.entity}"
        pending = wiki.pending.proposals(first.source_id)[0]
        group = [first, *(proposal for proposal in self._group(pending) if proposal != first)]
        match decision:
            case d.Reroute(name, rest):
                moved = group if rest else [first]
                adjustments.reroute(
                    wiki, draft, moved, [p for p in pending if p not in moved], name
                )
                return f"Move {counted(len(moved), 'proposal')} from {first.entity} to {name}"
            case d.Recategorise(category):
                adjustments.recategorise(wiki, draft, group, category)
                return f"Move {first.entity} to {category}"
            case d.ConfirmAlias(names):
                adjustments.confirm_aliases(wiki, draft, group, names)
                return f"{first.entity} is also called {', '.join(names)}"
        raise AssertionError(decision)

    def _catch_up(self, decision: d.Decision) -> None:
        approved = isinstance(decision, d.Approve | d.ApproveRest)
        self.tally["approved" if approved else "rejected"] += len(self._decided)
        gone = {(proposal.source_id, proposal.id) for proposal in self._decided}
        self.queue = [p for p in self.queue if (p.source_id, p.id) not in gone]
        self.put_off = [p for p in self.put_off if (p.source_id, p.id) not in gone]
        if not self._decided:
            self.queue = self._fresh(self.queue)
