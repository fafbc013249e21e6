"""Lists proposals, hands them to a person to review, and decides them by id."""

from collections.abc import Sequence
from typing import Any

from auto_lorebook.app.citing import Where, passage_at, warn_if_outgrown, with_quote
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.lore.errors import LoreError, NotFoundError, did_you_mean
from auto_lorebook.lore.proposal import STORY, Proposal
from auto_lorebook.lore.wording import counted
from auto_lorebook.review.adjustments import amend
from auto_lorebook.review.decisions import Amend, Approve, Reject
from auto_lorebook.review.doubts import flags_of, outdated_by
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.review.labels import noun_for
from auto_lorebook.review.links import following
from auto_lorebook.review.session import Redrafter, Session
from auto_lorebook.wiki.wiki import Wiki


def pending_proposals(work: Workspace, name: str | None) -> list[Proposal]:
    """In review order: source by source, in the order of the story; then the story's drafts."""
    wiki = work.wiki
    waiting = wiki.pending.source_ids()
    if name is not None:
        source_ids = [name if name in waiting else wiki.sources.find(name).source_id]
    else:
        in_order = [info.source_id for info in wiki.sources.all()[0] if info.source_id in waiting]
        source_ids = list(dict.fromkeys([*in_order, *waiting, STORY]))
    proposals = []
    for source_id in source_ids:
        found, problems = wiki.pending.proposals(source_id)
        if source_id == STORY:
            found = list(filter(DraftedCanon(wiki).entity_of, found))  # or it has lapsed
        proposals += found
        for problem in problems:
            work.user.warn(problem)
    return proposals


def proposals_json(wiki: Wiki, proposals: Sequence[Proposal]) -> list[dict[str, Any]]:
    canon = DraftedCanon(wiki)
    return [_row(canon, proposal) for proposal in proposals]


def _row(canon: DraftedCanon, proposal: Proposal) -> dict[str, Any]:
    entity_id = canon.entity_of(proposal)
    is_disputed = proposal.contradicts not in (None, *proposal.ends)
    conflict = [f"It contradicts {proposal.contradicts}."] if is_disputed else []
    drafted_for = proposal.source_id == STORY and canon.wiki.index.name_of(entity_id or "")
    usual = {"party": "factions", "story": "events"}.get(proposal.kind, "concepts")
    copied = {"speaker", "section", "status", "secret", "relation", "date", "match"}
    row = {
        "id": proposal.id,
        "source_id": proposal.cited_source or STORY,
        "entity": drafted_for or proposal.entity,
        "entity_id": entity_id,
        "aliases": list(dict.fromkeys([*proposal.confirmed_aliases, *proposal.aliases])),
        "category": entity_id.partition("/")[0] if entity_id else proposal.category or usual,
        "about": [linked.name for linked in proposal.about],
        "text": proposal.text,
        "quote": proposal.raw_transcript_span,
        "locator": proposal.locator,
        "flags": [*flags_of(canon, proposal), *conflict],
        **proposal.model_dump(mode="json", include={*copied, "repeats", "contradicts"}),
        **proposal.model_dump(mode="json", include={"kind", "sets", "importance", "scenes"}),
        "ends": canon.endings.of(proposal),
    }
    if proposal.stage:  # it has no quote, and scripts expect text here
        row |= {key: row[key] or "" for key in ("quote", "locator", "speaker")}
    return row


def review_proposals(
    work: Workspace, proposals: Sequence[Proposal], redrafter: Redrafter
) -> list[LoreError]:
    """The one review. Returns the faults that kept `--yes` from approving any."""
    session, user, faults = Session(work.wiki, proposals, redrafter), work.user, []
    resume = work.command("review")
    if user.yes:
        faults = session.approve_unflagged()
    elif user.is_present:
        work.refresh_pages()
        work.tell_notices()
        user.review(work, session)
    else:
        raise LoreError(
            f"{counted(len(proposals), 'proposal')} to decide, and no terminal to ask on. Run "
            f"`{resume}` in one, or add --yes to approve all that are not flagged."
        )
    rejected = f" and rejected {n}" if (n := session.tally["rejected"]) else ""
    undecided = {(p.source_id, p.id) for p in (*session.queue, *session.put_off)}
    decided = [p for p in proposals if (p.source_id, p.id) not in undecided]
    approved = counted(session.tally["approved"], noun_for(decided or proposals))
    user.say(f"Approved {approved}{rejected}.", "done")
    work.tell_notices()
    if user.yes:
        _warn_of_held_changes(work, session.put_off)
    if left := len(undecided):
        why = "left for a person to look at" if user.yes else "left"
        user.say(f"{counted(left, 'proposal')} {why}. Carry on with: {resume}")
    return faults


def _warn_of_held_changes(work: Workspace, held: Sequence[Proposal]) -> None:
    """A missing fact leaves a gap. A missing change, such as a revival, leaves the wiki wrong."""
    canon = DraftedCanon(work.wiki)
    for proposal in held:
        if old := outdated_by(canon, proposal):
            work.user.warn(
                f'The wiki still says "{old.text}" What changes that is waiting for review: '
                f'"{proposal.text}"'
            )


def decide_proposals(work: Workspace, ids: Sequence[str], decision: Approve | Reject) -> None:
    found = [_find(work.wiki, name) for name in dict.fromkeys(ids)]
    session = Session(work.wiki, sorted(found, key=lambda proposal: proposal.stage))
    verb = "Approved" if isinstance(decision, Approve) else "Rejected"
    decided, faults = session.decide_all(decision)
    for proposal in decided:
        work.user.say(f"{verb} {proposal.entity}: {proposal.text}", "done")
    work.tell_notices()
    if faults:
        *others, last = faults
        for fault in others:
            work.user.fail(fault)
        raise last


def edit_proposal(work: Workspace, name: str, text: str | None, where: Where | None) -> None:
    wiki = work.wiki
    with wiki.changing("") as draft:
        old = proposal = _find(wiki, name)
        if old.kind != "fact":
            raise LoreError(f"{name} is not a fact. Edit it in `{work.command('review')}`.")
        draft.label = f"Edit a proposal about {old.entity}"
        if where:
            proposal = with_quote(old, passage_at(work, old.source_id, where, {}))
        if text:
            peers = wiki.pending.proposals(old.source_id)[0]
            proposal = following(DraftedCanon(wiki), proposal, text, peers)
        amend(draft, proposal, Amend(text))
    work.user.say(f"Edited a proposal about {old.entity}.", "done")
    if text and not where:
        warn_if_outgrown(work, old.citation, old.text, text, ("proposals", "edit", name))


def _find(wiki: Wiki, name: str) -> Proposal:
    """By `ID`, or by `SOURCE/ID` where two sources have used one id."""
    known = [f"{s}/{i}" for s, i in wiki.pending.all_ids()]
    matches = [full for full in known if name in (full, full.partition("/")[2])]
    if len(matches) > 1:
        raise LoreError(f'"{name}" could be {" or ".join(matches)}. Give one of those.')
    if proposal := matches and wiki.pending.proposal(*matches[0].split("/")):
        return proposal
    hint = did_you_mean(name, (full.partition("/")[2] for full in known))
    raise NotFoundError(
        f'No undecided proposal has the id "{name}".{hint} See `auto-lorebook proposals list`.'
    )
