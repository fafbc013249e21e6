"""Takes rejections back, and proposes their claims afresh. No model is called."""

from collections.abc import Collection

from auto_lorebook.engines.protocol import Engine
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.entity import fact_id
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Decisions, Proposal, Rejection
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.pipeline.extract import Extractor
from auto_lorebook.pipeline.plan import plan_of, routed_claims, undecided_claims
from auto_lorebook.pipeline.reading_claims import PlannedClaim, guess_subject
from auto_lorebook.pipeline.reading_file import Reading, load_approved
from auto_lorebook.pipeline.routing import Router
from auto_lorebook.pipeline.stages import source_status
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.store.layout import SourcePaths, is_folder_name
from auto_lorebook.store.skeleton import keep_pending_ignored
from auto_lorebook.wiki.entity_draft import EntityDrafts
from auto_lorebook.wiki.pending_edits import save_proposal
from auto_lorebook.wiki.wiki import Wiki

_UNRECORDED = "Nothing records whom this was about, or whether it was secret."


def stop_ignoring(wiki: Wiki, draft: Draft, names: Collection[str]) -> None:
    """`names` are keys, here and below."""
    for source_id in wiki.pending.decided_source_ids():
        if any(name_key(n) in names for n in wiki.pending.decisions(source_id).ignored_names):
            record = draft.edit(SourcePaths(source_id).decisions, Decisions)
            kept = [n for n in items(record, "ignored_names") if name_key(str(n)) not in names]
            record["ignored_names"] = kept
            if not kept:
                del record["ignored_names"]


def restore(
    wiki: Wiki,
    draft: Draft,
    info: SourceInfo,
    engine: Engine,
    ids: Collection[str],
    names: Collection[str],
) -> list[Proposal]:
    """Proposes the source's rejected claims with these ids, and all that it says of these names."""
    paths, decisions = SourcePaths(info.source_id), wiki.pending.decisions(info.source_id)
    router, ignored = Router(wiki), wiki.pending.ignored_names() - set(names)
    reading = load_approved(wiki.folder, info.source_id) or Reading()
    read = {claim.id: claim for claim in routed_claims(wiki, info, reading, router, ignored)}

    def is_named(claim: PlannedClaim) -> bool:
        return bool(
            {name_key(claim.subject), name_key(router.route(claim.subject).name)} & {*names}
        )

    rejected = {
        key: _claim(router, info, key, rejection, read.get(key), key in decisions.approved)
        for key, rejection in decisions.rejected.items()
        if not rejection.proposal
    }
    whole = {
        key: old.proposal
        for key, old in decisions.rejected.items()
        if old.proposal
        and (key in ids or (old.proposal.group in names and key not in decisions.approved))
    }
    # Ignoring a name rejected its proposals. It retracted no fact.
    taken = {
        key: claim
        for key, claim in rejected.items()
        if key in ids or (is_named(claim) and key not in decisions.approved)
    }
    waiting = wiki.pending.ids(info.source_id)
    undecided = undecided_claims(wiki, info, [*read.values()]) if names and read else []
    passed_over = [claim for claim in undecided if claim.id not in waiting and is_named(claim)]
    if not (taken or whole or passed_over):
        return []
    if source_status(wiki, info).step in ("plan", "extract"):
        if not (taken or whole or draft.exists(paths.plan)):
            return []  # its own plan will have them
        # Deciding a lone proposal would record the whole source as reviewed.
        raise LoreError(
            f"{info.title} is part-way through its stages. Run `auto-lorebook run "
            f"{info.source_id}` first."
        )
    plan = plan_of(wiki, engine, router, [*taken.values(), *passed_over])
    proposals = Extractor(wiki, info, plan).all(plan.claims)
    for proposal in proposals:
        if old := decisions.rejected.get(proposal.id):
            proposal.sets, proposal.ends = old.sets or proposal.sets, old.ends or proposal.ends
            proposal.importance = old.importance
            if old.contradicts:
                proposal.contradicts, proposal.repeats = old.contradicts, None
    proposals += whole.values()
    for proposal in proposals:
        proposal.adjusted = True  # or a new extraction would remove it
        if info.is_imported:  # a book's entries have no quotes to doubt
            proposal.match, proposal.flags = (
                "exact",
                [f for f in proposal.flags if f == _UNRECORDED],
            )
        save_proposal(draft, proposal)
    entities = EntityDrafts(draft)
    for proposal in proposals:
        old = decisions.rejected.get(proposal.id)
        for ender in old.ended_by if old else ():
            _end_again(wiki, entities, draft, proposal, ender)
    _forget(draft, paths, {*taken, *whole})
    keep_pending_ignored(draft)
    return proposals


def _end_again(
    wiki: Wiki, entities: EntityDrafts, draft: Draft, restored: Proposal, ender: str
) -> None:
    """Rejecting it took its id out of the `ends` of a fact or of another proposal."""
    path = SourcePaths(restored.source_id).proposal(ender)
    if held := wiki.index.fact(ender):
        holder = entities[held.entity_id]
        ends = [*items(holder.fact(ender), "ends"), restored.id]
        holder.set_on_fact(ender, ends=list(dict.fromkeys(ends)))
    elif is_folder_name(ender) and draft.exists(path):
        stored = draft.edit(path)
        stored["ends"] = list(dict.fromkeys([*items(stored, "ends"), restored.id]))


def _claim(
    router: Router,
    info: SourceInfo,
    key: str,
    rejection: Rejection,
    read: PlannedClaim | None,
    was_fact: bool,
) -> PlannedClaim:
    """The reading's own claim, if that is still there, with what the rejection recorded of it."""
    mend = router.wiki.sources.corrections(info).apply
    claim = read or PlannedClaim(text=mend(rejection.text), locator=rejection.locator)
    claim.id = key if is_folder_name(key) else fact_id(info.source_id, claim.text)
    if rejection.entity:
        claim.subject, claim.status = mend(rejection.entity), rejection.status
        claim.secret |= rejection.secret
        router.add(Name(name=claim.subject, category=rejection.category or "concepts"))
    elif was_fact or not read:
        named = iter(router.mentioned(claim.text))
        claim.subject = claim.subject or next(named, None) or guess_subject(claim.text)
        claim.flags.append(_UNRECORDED)
    return claim


def _forget(draft: Draft, paths: SourcePaths, keys: Collection[str]) -> None:
    record = draft.edit(paths.decisions, Decisions) if keys else {}
    for how in (how for how in ("approved", "rejected") if record.get(how)):
        record[how] = {key: entry for key, entry in record[how].items() if str(key) not in keys}
        if not record[how]:
            del record[how]
