"""One sitting of review: a queue of proposals, each decision saved as it is made."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from auto_lorebook.lore.errors import ConflictError, FileError, LoreError
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.review import decisions as d
from auto_lorebook.review import together
from auto_lorebook.review.approval import absent_source, approve
from auto_lorebook.review.card import Card, Cards
from auto_lorebook.review.doubts import needs_a_person
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.review.edits import draft_edit
from auto_lorebook.review.labels import decided_label
from auto_lorebook.review.names import NewName, unasked
from auto_lorebook.store.draft import Draft
from auto_lorebook.wiki.pending_edits import finish_ingest, save_proposal
from auto_lorebook.wiki.wiki import Wiki


@dataclass(frozen=True)
class _Step:
    """How things stood before a decision."""

    label: str
    change_id: str | None
    queue: list[Proposal]
    put_off: list[Proposal]
    tally: Counter[str]


class Redrafter(Protocol):
    @property
    def takes_hints(self) -> bool: ...

    def redo(self, old: Proposal, hint: str | None) -> Proposal:
        """Another draft of a scene's summary or an event's account."""


class Session:
    def __init__(
        self, wiki: Wiki, proposals: Sequence[Proposal], redrafter: Redrafter | None = None
    ) -> None:
        self._wiki, self.redrafter = wiki, redrafter
        self._cards = Cards(wiki)
        self._steps: list[_Step] = []
        self._decided: list[Proposal] = []  # by the decision in hand
        self._places = {proposal.key: place for place, proposal in enumerate(proposals)}
        self.queue = list(proposals)
        self.put_off: list[Proposal] = []
        self.tally: Counter[str] = Counter()  # "approved" and "rejected"

    @property
    def steps(self) -> int:
        """How many things there are to undo."""
        return len(self._steps)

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

    def look_at(self, proposal: Proposal) -> tuple[Proposal, Card] | None:
        """Any proposal as it now stands on disk, and its card."""
        if not (fresh := self._reread(proposal)):
            return None
        others = [p for p in self.queue if p.group == fresh.group and p.key != fresh.key]
        return fresh, self._cards.card(fresh, others)

    def put_first(self, proposal: Proposal | None) -> None:
        """The others go back to their own order."""
        first = proposal.key if proposal else None
        self.queue.sort(key=lambda p: (p.key != first, self._places.get(p.key, -1)))

    def new_names(self) -> list[NewName]:
        """Those to ask about before any more of the first proposal's source is approved."""
        own = [p for p in self.queue if p.source_id == self.queue[0].source_id]
        return unasked(DraftedCanon(self._wiki), own)

    def decide_together(self, decision: d.Together) -> str:
        """One change, and one step to undo, however many proposals it decides."""
        before = self._wiki.last_change
        queue, put_off, tally = list(self.queue), list(self.put_off), self.tally.copy()
        try:
            with self._wiki.changing("") as draft:
                done = together.draft_together(DraftedCanon(self._wiki, draft), decision)
                draft.label = done.label
                self._finish_ingests(draft, [*done.approved, *done.rejected])
        except ConflictError:
            self.queue = self._fresh(self.queue)
            raise
        change_id = self._wiki.last_change if self._wiki.last_change != before else None
        self._steps.append(_Step(done.label, change_id, queue, put_off, tally))
        self.tally.update(approved=len(done.approved), rejected=len(done.rejected))
        gone = {proposal.key for proposal in (*done.approved, *done.rejected)}
        later = {proposal.key for proposal in done.later}
        self.put_off = [p for p in put_off if p.key not in gone]
        self.put_off += [p for p in queue if p.key in later - gone]
        self.queue = [p for p in queue if p.key not in gone | later]
        if not isinstance(decision, d.DecidePage):
            self.queue = self._fresh(self.queue)
        return done.label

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
                self._finish_ingests(draft, self._decided)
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

    def redo(self, hint: str | None = None) -> str:
        """Has the first proposal drafted again. The model is called before the wiki is locked."""
        if not self.redrafter:
            raise LoreError("There is no engine to draft it again.")
        new = self.redrafter.redo(self.queue[0], hint)
        return self.alongside(f"Redraft {new.entity}", lambda draft: save_proposal(draft, new))

    def undo(self) -> str:
        if not self._steps:
            raise LoreError("There is nothing to undo in this review.")
        step = self._steps[-1]
        if step.change_id:
            self._wiki.undo(step.change_id)
        self.queue, self.put_off, self.tally = step.queue, step.put_off, step.tally
        return f"Undone: {self._steps.pop().label}"

    def decide_all(self, decision: d.Approve | d.Reject) -> tuple[list[Proposal], list[LoreError]]:
        """Decides the whole queue in one change, writing each entity once.

        Returns what was decided, and the faults for which any others were put off. An automatic
        approval also puts off those that need a person.
        """
        decided: list[Proposal] = []
        faults: list[LoreError] = []
        runs: list[list[Proposal]] = [[]]
        for proposal in self.queue:
            if isinstance(decision, d.Approve) and (absent := absent_source(self._wiki, proposal)):
                faults.append(absent)
                self.put_off.append(proposal)
            else:
                runs[0].append(proposal)
        with self._wiki.journal.locked():
            while runs:
                run = runs.pop()
                try:
                    decided += self._decide_run(run, decision)
                except LoreError as fault:
                    if len(run) > 1:  # halving finds the proposal at fault, and spares the rest
                        runs += [run[len(run) // 2 :], run[: len(run) // 2]]
                    else:
                        faults.append(fault)
                        self.put_off += run
        self.queue, self._steps = [], []
        self.tally["approved" if isinstance(decision, d.Approve) else "rejected"] += len(decided)
        return decided, list({str(fault): fault for fault in faults}.values())

    def approve_unflagged(self) -> list[LoreError]:
        """What `--yes` does. Returns the faults that kept any other proposal from approval."""
        return self.decide_all(d.Approve(automatic=True))[1]

    def _decide_run(self, run: list[Proposal], decision: d.Approve | d.Reject) -> list[Proposal]:
        decided, doubtful = [], []
        with self._wiki.changing("") as draft:
            canon = DraftedCanon(self._wiki, draft)
            for proposal in self._fresh(run):
                if isinstance(decision, d.Reject):
                    together.reject_all(canon, [proposal])
                elif decision.automatic and needs_a_person(canon, proposal):
                    doubtful.append(proposal)
                    continue
                else:
                    approve(canon, proposal, decision)
                decided.append(proposal)
            draft.label = decided_label(isinstance(decision, d.Approve), decided)
            self._finish_ingests(draft, decided)
        self.put_off += doubtful
        return decided

    def _finish_ingests(self, draft: Draft, decided: Sequence[Proposal]) -> None:
        for source_id in {proposal.source_id for proposal in decided}:
            finish_ingest(self._wiki.pending, draft, source_id)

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
                return decided_label(True, self._decided)
            case d.Reject() | d.RejectRest() | d.IgnoreName():
                return self._reject(draft, proposal, decision)
        return draft_edit(self._wiki, draft, proposal, decision)

    def _approve(self, draft: Draft, first: Proposal, decision: d.Approve | d.ApproveRest) -> None:
        how = decision if isinstance(decision, d.Approve) else d.Approve()
        canon, self._decided = DraftedCanon(self._wiki, draft), [first]
        if isinstance(decision, d.ApproveRest):
            self._decided += [
                proposal
                for proposal in self._fresh(self._group(self.queue)[1:])
                if not needs_a_person(canon, proposal)
                and not absent_source(self._wiki, proposal)
                and all(new.key == first.group for new in unasked(canon, [proposal]))
            ]
        for proposal in self._decided:
            approve(canon, proposal, how)

    def _reject(self, draft: Draft, first: Proposal, decision: d.Decision) -> str:
        canon = DraftedCanon(self._wiki, draft)
        if isinstance(decision, d.IgnoreName):
            self._decided = self._group(self._wiki.pending.everything())
            together.ignore(canon, first.source_id, first.entity)
        else:
            rest = isinstance(decision, d.RejectRest)
            self._decided = self._fresh(self._group(self.queue)) if rest else [first]
        together.reject_all(canon, self._decided)
        if isinstance(decision, d.Reject):
            together.make_kept_names(canon, self._decided)
        if isinstance(decision, d.IgnoreName):
            return f"Never propose {first.entity}"
        return decided_label(False, self._decided)

    def _catch_up(self, decision: d.Decision) -> None:
        approved = isinstance(decision, d.Approve | d.ApproveRest)
        self.tally["approved" if approved else "rejected"] += len(self._decided)
        gone = {(proposal.source_id, proposal.id) for proposal in self._decided}
        self.queue = [p for p in self.queue if (p.source_id, p.id) not in gone]
        self.put_off = [p for p in self.put_off if (p.source_id, p.id) not in gone]
        if not self._decided:
            self.queue = self._fresh(self.queue)
