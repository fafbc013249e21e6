"""Drafts changes to pending work: a decision on record, a name changed, an ingest finished."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from auto_lorebook.index.rows import EntityRow
from auto_lorebook.lore.entity import Citation, Fact
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.proposal import (
    MEMBERSHIP,
    STORY,
    Decisions,
    Linked,
    Proposal,
    Rejection,
    Waiting,
)
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.store.draft import Draft, items, place
from auto_lorebook.store.layout import SourcePaths, graphed_path, is_folder_name
from auto_lorebook.wiki.old_drafts import old_drafts, old_paths
from auto_lorebook.wiki.pending import Pending
from auto_lorebook.wiki.sources import content_digest


def _enter(draft: Draft, path: str, how: str, key: str, entry: object) -> None:
    decisions = draft.edit(path, Decisions)
    place(decisions, how, {**(decisions.get(how) or {}), key: entry}, Decisions.model_fields)


def record(draft: Draft, source_id: str, how: str, key: str, entry: object) -> None:
    _enter(draft, SourcePaths(source_id).decisions, how, key, entry)


def record_relation(draft: Draft, proposal: Proposal, how: str, entry: object) -> None:
    _enter(draft, graphed_path(proposal.facts[0].source_id), how, proposal.id, entry)


def settle(draft: Draft, proposal: Proposal, how: str, entry: object) -> None:
    drop_proposal(draft, proposal.source_id, proposal.id)
    record(draft, proposal.source_id, how, proposal.fact_id, entry)


def _rejection(claim: Proposal | Fact, **more: object) -> object:
    text = claim.text_source or claim.text
    fields = {"text": text, "locator": claim.locator, "status": claim.status, **more}
    changes = claim.model_dump(include={"sets", "ends", "importance"})
    return Rejection.model_validate(fields | changes).data()


def reject(draft: Draft, proposal: Proposal, ended_by: Sequence[str] = ()) -> None:
    """A summary or an account is only discarded, since it is drafted only when asked for."""
    if proposal.source_id == STORY:
        drop_proposal(draft, STORY, proposal.id)
        if (tie := proposal.relation) and proposal.facts:
            text = tie.worded(proposal.entity_id or proposal.entity, tie.to)
            record_relation(draft, proposal, "rejected", {"text": text})
        return
    more = proposal.model_dump(include={"entity", "category", "secret", "contradicts"})
    more["proposal"] = None if proposal.kind == "fact" else proposal
    settle(draft, proposal, "rejected", _rejection(proposal, **more, ended_by=list(ended_by)))


def never_again(draft: Draft, fact: Fact, holder: EntityRow) -> None:
    """Keeps a deleted fact from coming back when its source is read again."""
    source_id = fact.created_by_ingest
    if source_id and is_folder_name(source_id) and draft.exists(SourcePaths(source_id).info):
        is_hidden = holder.head.get("secret") or holder.head.get("visibility") == "hidden"
        secret = bool(is_hidden) or is_secret_fact(fact)
        more = {"entity": holder.name, "category": holder.category, "secret": secret}
        entry = _rejection(fact, **more, proposal=_proposal_for(fact, holder, secret))
        record(draft, source_id, "rejected", fact.id, entry)


def _proposal_for(fact: Fact, holder: EntityRow, secret: bool) -> Proposal | None:
    """What would give a recap or a membership again."""
    fields = fact.model_dump(include={"id", "text", "section", *Citation.model_fields})
    fields |= {"source_id": fact.created_by_ingest, "secret": secret}
    if fact.drawn_from and (game := holder.head.get("recap_of")):
        return Proposal(kind="story", entity=holder.name, recap_of=game, **fields)
    name = fact.text.removesuffix(MEMBERSHIP.format(""))
    if fact.relation and name != fact.text:
        return Proposal(kind="party", entity="The Party", about=[Linked(name=name)], **fields)
    return None


def save_proposal(draft: Draft, proposal: Proposal) -> None:
    draft.put(_path(draft, proposal.source_id, proposal.id), proposal)


def drop_proposal(draft: Draft, source_id: str, proposal_id: str) -> None:
    draft.delete(_path(draft, source_id, proposal_id))


def _path(draft: Draft, source_id: str, proposal_id: str) -> str:
    """Before any of the story's drafts is written, those of an earlier version get a file each."""
    paths = SourcePaths(source_id)
    for path in old_paths(draft.folder) if source_id == STORY else ():
        with suppress(FileError):  # it stays, and listing the proposals reports it
            if data := draft.read(path):
                for old in old_drafts(path, data).values():
                    draft.put(paths.proposal(old.id), old)
                draft.delete(path)
    return paths.proposal(proposal_id)


def rename_waiting(draft: Draft, source_id: str, rename: Callable[[str], str]) -> None:
    path = SourcePaths(source_id).waiting
    for link in items(draft.edit(path, Waiting), "links") if draft.exists(path) else ():
        link["name"] = rename(str(link["name"]))


def rewrite_pending(
    pending: Pending,
    draft: Draft,
    rename: Callable[[str], str],
    mend: Callable[[Proposal], object],
) -> int:
    """Renames links in all pending work, and lets `mend` change each proposal. Counts those."""
    changed = 0
    for proposal in pending.everything():
        mend(mended := proposal.renamed(rename))
        if mended != proposal:
            save_proposal(draft, mended)
            changed += 1
    for source_id in pending.source_ids():
        rename_waiting(draft, source_id, rename)
    return changed


def finish_ingest(pending: Pending, draft: Draft, source_id: str) -> None:
    """If the draft leaves a source no proposal, records it as reviewed and clears its drafts."""
    paths = SourcePaths(source_id)
    if source_id == STORY or draft.holds_any(paths.proposals):
        return
    reviewed = pending.planned_reading(source_id) or content_digest(draft.read(paths.reading))
    place(draft.edit(paths.decisions, Decisions), "reviewed", reviewed, Decisions.model_fields)
    is_current = reviewed == content_digest(draft.read(paths.reading))
    # Quotes drafted for a reading that has moved on since are still needed.
    if is_current and not pending.has_open_segments(source_id):
        draft.delete_tree(paths.pending)
    else:
        for path in (paths.plan, paths.extraction, paths.waiting):
            draft.delete(path)
