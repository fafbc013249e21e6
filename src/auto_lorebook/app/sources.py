"""Describes a source, removes it, or takes back what it added."""

from collections import Counter

from auto_lorebook.app.changes import apply
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.curation.reject_ingest import reject_ingest
from auto_lorebook.curation.sources import describe_source, mark_source, remove_source
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.voices import remember_speakers


def describe(
    work: Workspace, source: str, given: SourceInfo, shared: bool | None, current: bool | None
) -> None:
    wiki = work.wiki
    info = wiki.sources.find(source)
    draft = wiki.draft(f"Describe {info.title}")
    describe_source(draft, info.source_id, given)
    labels = [speaker.label for speaker in given.context.speakers]
    mended = [speaker for speaker in info.context.speakers if speaker.label in labels]
    remember_speakers(draft, given.context.speakers, mended)
    mark_source(draft, info.source_id, shared, current)
    apply(work, draft.change())


def remove(work: Workspace, source: str) -> None:
    wiki = work.wiki
    info = wiki.sources.find(source)
    draft = wiki.draft(f"Remove {info.title}")
    remove_source(wiki, draft, info.source_id)
    question = f"Delete {info.title} ({info.source_id}), with its reading and proposals?"
    apply(work, draft.change(), question)


def reject(work: Workspace, source: str) -> None:
    """Takes out all that the source added."""
    from auto_lorebook.exchange.vaults.ledger import ledger_of
    from auto_lorebook.exchange.vaults.taking_back import take_back_notes, take_back_pictures

    wiki = work.wiki
    source_id = source if wiki.index.is_cited(source) else wiki.sources.find(source).source_id
    draft = wiki.draft(f"Reject the ingest {source_id}")
    ledger = ledger_of(wiki, source_id)
    notes = take_back_notes(wiki, draft, source_id, ledger) if ledger else 0
    removal = reject_ingest(wiki, draft, source_id)
    if ledger:
        pictures = take_back_pictures(wiki, draft, ledger.pictures.values())
        removal.removed += Counter(note=notes, picture=pictures)
    if removal.hand_edits:
        work.user.warn("Edited by hand, and about to be removed:")
        for edit in removal.hand_edits:
            work.user.say(f"  {edit}")
    removed = ", ".join(counted(number, noun) for noun, number in removal.removed.items())
    work.user.say(f"This removes {removed or 'no canon'}.")
    lost = counted(len(removal.hand_edits), "hand edit")
    if apply(work, draft.change(), f"Lose {lost}?" if removal.hand_edits else None):
        again = ("import", "FOLDER") if ledger else ("run", source_id)
        work.user.say(f"To start over: {work.command(*again)}")
