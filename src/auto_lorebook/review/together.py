"""Drafts what one key decides about several proposals: a page of names, or a page of facts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from auto_lorebook.lore.entity import Fact, fact_id
from auto_lorebook.lore.errors import ConflictError
from auto_lorebook.lore.proposal import Decisions, Proposal
from auto_lorebook.lore.wording import counted
from auto_lorebook.review import adjustments, names
from auto_lorebook.review import decisions as d
from auto_lorebook.review.approval import approve
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.review.labels import decided_label
from auto_lorebook.review.links import unlinked
from auto_lorebook.store.draft import items, place
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.pending_edits import reject
from auto_lorebook.wiki.view.retelling import Secrets


@dataclass
class Outcome:
    label: str = ""
    approved: list[Proposal] = field(default_factory=list)
    rejected: list[Proposal] = field(default_factory=list)
    later: list[Proposal] = field(default_factory=list)


def reject_all(canon: DraftedCanon, proposals: Sequence[Proposal]) -> None:
    for proposal in proposals:
        reject(canon.draft, proposal, canon.endings.ids_ending(proposal))
        canon.endings.redirect(proposal, None)


def ignore(canon: DraftedCanon, source_id: str, name: str) -> None:
    record = canon.draft.edit(SourcePaths(source_id).decisions, Decisions)
    place(record, "ignored_names", [*items(record, "ignored_names"), name], Decisions.model_fields)


def make_kept_names(canon: DraftedCanon, rejected: Sequence[Proposal]) -> None:
    """A name that was kept outlives the last of its facts. A thread is nothing without one."""
    for proposal in (p for p in rejected if p.kind == "fact" and p.category != "threads"):
        source_id = proposal.source_id
        if canon.entity_of(proposal) or proposal.group not in names.kept_names(canon, source_id):
            continue
        own = [p for p in canon.wiki.pending.proposals(source_id)[0] if p.group == proposal.group]
        if not any(canon.endings.is_pending(source_id, other.id) for other in own):
            bare = {"id": fact_id(source_id, f"name {proposal.entity}"), "kind": "name"}
            secret = any(other.secret for other in own)
            approve(canon, proposal.model_copy(update=bare | {"secret": secret}), d.Approve())


def decide_page(canon: DraftedCanon, page: d.DecidePage) -> Outcome:
    """A proposal stays undecided if the others on its page give it something new to look at."""
    outcome = Outcome(rejected=list(page.reject), later=list(page.later))
    reject_all(canon, page.reject)
    hidden = [p for p in page.approve if p.secret and p.kind == "fact"]
    secrets = Secrets(
        [Fact(text=p.text, raw_transcript_span=p.raw_transcript_span) for p in hidden],
        canon.wiki.index.spellings().mentions,
    )
    for proposal in page.approve:
        retells = not proposal.secret and secrets.are_retold_by(proposal.text)
        if not (retells or canon.is_disputed(proposal) or names.unasked(canon, [proposal])):
            approve(canon, proposal, d.Approve())
            outcome.approved.append(proposal)
    make_kept_names(canon, page.reject)
    if outcome.approved:
        also = f", and reject {len(page.reject)}" if page.reject else ""
        outcome.label = decided_label(True, outcome.approved) + also
    elif page.reject:
        outcome.label = decided_label(False, page.reject)
    else:
        outcome.label = f"Left {len(page.later)} for later"
    return outcome


def decide_names(canon: DraftedCanon, page: d.DecideNames, pending: Sequence[Proposal]) -> Outcome:
    """Dropping a name rejects what is said of it, and takes it out of others' links."""
    dropped = {new.key for new in (*page.drop, *page.ignore)}
    outcome = Outcome(later=[proposal for new in page.later for proposal in new.proposals])
    bare = [p for new in page.keep for p in new.own if p.kind == "name"]
    for proposal in (proposal for proposal in pending if not proposal.stage):
        changed = unlinked(proposal, dropped)
        for new in (new for new in page.keep if proposal in new.proposals):
            changed = names.in_category(changed, new.key, new.category)
        if proposal.group in dropped or (proposal.kind == "party" and not changed.about):
            outcome.rejected.append(proposal)
        elif proposal in bare:
            outcome.approved.append(changed)
        else:
            names.save_changed(canon, proposal, changed)
    reject_all(canon, outcome.rejected)
    for new in page.ignore:
        ignore(canon, new.proposals[0].source_id, new.name)
    for new in page.keep:
        names.keep(canon, new)
    for proposal in outcome.approved:
        approve(canon, proposal, d.Approve())
    outcome.label = f"Keep {counted(len(page.keep), 'name')}"
    outcome.label += f", and drop {len(dropped)}" if dropped else ""
    return outcome


def draft_together(canon: DraftedCanon, decision: d.Together) -> Outcome:
    """Runs under the lock, and only if the proposals are still as the person saw them."""
    for seen in decision.proposals:
        if canon.wiki.pending.proposal(seen.source_id, seen.id) != seen:
            raise ConflictError("One of these was changed or decided just now. Look again.")
    if isinstance(decision, d.DecidePage):
        return decide_page(canon, decision)
    pending = canon.wiki.pending.proposals(decision.proposals[0].source_id)[0]
    if isinstance(decision, d.DecideNames):
        return decide_names(canon, decision, pending)
    new = decision.new
    if decision.same_as is not None:
        names.same_as(canon, new, decision.same_as, pending)
        return Outcome(f"{new.name} is {decision.same_as}")
    if decision.category:
        for proposal in pending:
            changed = names.in_category(proposal, new.key, decision.category)
            names.save_changed(canon, proposal, changed)
        return Outcome(f"Move {new.name} to {decision.category}")
    adjustments.decline_aliases(canon.draft, pending, decision.declined)
    return Outcome(f"Decline {', '.join(decision.declined)}")
