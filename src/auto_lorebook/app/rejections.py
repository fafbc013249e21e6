"""What has been rejected, retracted or ignored, and bringing it back for review."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from auto_lorebook.app.changes import apply
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.lore.errors import FileError, LoreError, NotFoundError, did_you_mean
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.wording import counted


@dataclass(frozen=True)
class Rejected:
    id: str  # for an ignored name, the name
    kind: Literal["proposal", "fact", "name"]
    source_id: str
    entity: str | None  # the earliest records do not say
    text: str | None = None
    locator: str | None = None


def rejections(work: Workspace, source: str | None = None) -> list[Rejected]:
    """Of one source, or of all in the order of the story."""
    wiki, found = work.wiki, list[Rejected]()
    source_ids = wiki.pending.decided_source_ids()
    if source is None:
        places = {info.source_id: n for n, info in enumerate(wiki.sources.all()[0])}
        source_ids.sort(key=lambda source_id: places.get(source_id, -1))
    else:
        source_ids = [source if source in source_ids else wiki.sources.find(source).source_id]
    for source_id in source_ids:
        try:
            decisions = wiki.pending.decisions(source_id)
        except FileError as problem:
            work.user.warn(problem)
            continue
        found += (Rejected(name, "name", source_id, name) for name in decisions.ignored_names)
        for key, old in decisions.rejected.items():
            kind: Literal["proposal", "fact"] = "fact" if key in decisions.approved else "proposal"
            found.append(Rejected(key, kind, source_id, old.entity, old.text, old.locator))
    return found


def restore_rejections(work: Workspace, wanted: Sequence[str]) -> list[Proposal]:
    """By id, or by an ignored name. Returns the proposals that now await review."""
    from auto_lorebook.engines.offline.engine import OfflineEngine
    from auto_lorebook.pipeline.restore import restore, stop_ignoring

    wiki, known = work.wiki, rejections(work)
    chosen = [_find(known, name) for name in wanted]
    names = {name_key(old.id) for old in chosen if old.kind == "name"}
    ids: dict[str, set[str]] = {i.source_id: set() for i in wiki.sources.all()[0] if names}
    for old in (old for old in chosen if old.kind != "name"):
        ids.setdefault(old.source_id, set()).add(old.id)
    draft, engine = (
        wiki.draft(f"Reconsider {counted(len(set(chosen)), 'rejection')}"),
        OfflineEngine(),
    )
    stop_ignoring(wiki, draft, names)
    proposals = [
        proposal
        for source_id, own in ids.items()
        for proposal in restore(wiki, draft, wiki.sources.info(source_id), engine, own, names)
    ]
    for proposal in proposals:
        work.user.say(f"  {proposal.id}  {proposal.entity}: {proposal.text}")
    if not apply(work, draft.change(), preview=work.dry_run):
        return []
    if names:
        work.user.say(
            "A source that was read while a name was ignored may say more of it. To find that, "
            "use `auto-lorebook run SOURCE --again`."
        )
    if proposals:
        waiting = counted(len(proposals), "proposal")
        work.user.say(f"{waiting} back for review. Next: {work.command('review')}")
    elif not names:
        work.user.say("The wiki says that already, so there is nothing to review.")
    return proposals


def _find(known: Sequence[Rejected], name: str) -> Rejected:
    """By `ID`, by `SOURCE/ID` where two sources have used one id, or by an ignored name."""
    claims = [old for old in known if old.kind != "name"]
    matches = [old for old in claims if name in (old.id, f"{old.source_id}/{old.id}")]
    if len(matches) > 1:
        options = " or ".join(f"{old.source_id}/{old.id}" for old in matches)
        raise LoreError(f'"{name}" could be {options}. Give one of those.')
    ignored = (old for old in known if old.kind == "name" and name_key(old.id) == name_key(name))
    if found := next(iter(matches), None) or next(ignored, None):
        return found
    raise NotFoundError(
        f'"{name}" is neither a rejected id nor an ignored name.'
        f"{did_you_mean(name, (old.id for old in known))} "
        "See `auto-lorebook proposals list --rejected`."
    )
