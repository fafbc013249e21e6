"""Where each source stands in the pipeline, what has gone stale, and what to run next."""

from dataclasses import dataclass
from typing import Literal

from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.frontmatter import split_page
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.sources import content_digest
from auto_lorebook.wiki.wiki import Wiki

# Opens the line that stands in a reading for a segment that could not be read.
FAILED = "> Failed:"

Stage = Literal["ingested", "reading", "read", "planned", "review", "done", "imported"]
Step = Literal["read", "read --again", "plan", "extract", "review"]


class Inputs(Record):
    """The digests that each stage's file keeps of what it was made from."""

    source_digest: str | None = None
    reading_digest: str | None = None
    corrections_digest: str | None = None
    plan_digest: str | None = None


@dataclass(frozen=True)
class SourceStatus:
    stage: Stage
    step: Step | None  # what moves it on, or mends it
    stale: str | None = None
    proposals: int = 0
    unread: int = 0  # segments that the engine failed on, which `read` tries again
    is_begun_elsewhere: bool = False  # git brought decisions, but it never carries proposals


def corrections_digest(wiki: Wiki, info: SourceInfo) -> str:
    return digest(repr(sorted(wiki.sources.corrections(info).pairs.items())))


def source_status(wiki: Wiki, info: SourceInfo) -> SourceStatus:
    if info.is_imported:
        return SourceStatus("imported", None)
    folder, paths = wiki.folder, SourcePaths(info.source_id)
    waiting = len(wiki.pending.ids(info.source_id))
    reading = folder.read(paths.reading)
    if wiki.pending.has_open_segments(info.source_id) or not (reading or waiting):
        started = folder.names(paths.segments)
        now = SourceStatus("reading" if started else "ingested", "read", None, waiting)
        read_from = folder.record(Inputs, paths.structure).source_digest
    else:
        now = _after_reading(wiki, info, content_digest(reading), waiting)
        front, body = split_page(Inputs, reading or b"", paths.reading)
        read_from = front.source_digest
        if unread := body.count(f"\n{FAILED}"):
            stale = now.stale or f"{counted(unread, 'segment')} could not be read"
            now = SourceStatus(now.stage, now.step or "read", stale, waiting, unread)
    if read_from and read_from != content_digest(wiki.sources.content(info)):
        return SourceStatus(
            now.stage, "read --again", "the source changed after it was read", waiting
        )
    return now


def _after_reading(wiki: Wiki, info: SourceInfo, reading: str, waiting: int) -> SourceStatus:
    folder, paths = wiki.folder, SourcePaths(info.source_id)
    planned = folder.record(Inputs, paths.plan)
    if not planned.reading_digest:
        return (
            SourceStatus("review", "review", None, waiting)
            if waiting
            else _idle(wiki, info, reading)
        )
    stage: Stage = "review" if waiting else "planned"
    if planned.reading_digest != reading and folder.exists(paths.reading):
        return SourceStatus(stage, "plan", "the reading changed after it was planned", waiting)
    are_new = planned.corrections_digest != corrections_digest(wiki, info)
    if are_new and not (waiting and _are_mended(wiki, info)):
        return SourceStatus(stage, "plan", "the corrections changed after it was planned", waiting)
    if not waiting:
        return SourceStatus(stage, "extract")
    extracted = folder.record(Inputs, paths.extraction).plan_digest
    if extracted != content_digest(folder.read(paths.plan)):
        return SourceStatus(stage, "extract", "the plan changed after it was extracted", waiting)
    return SourceStatus(stage, "review", None, waiting)


def _are_mended(wiki: Wiki, info: SourceInfo) -> bool:
    """Whether no correction is left to make in the proposals, as after `correct`."""
    mend = wiki.sources.corrections(info).apply
    proposals, _ = wiki.pending.proposals(info.source_id)
    return all(mend(text) == text for p in proposals for text in (p.entity, p.text))


def _idle(wiki: Wiki, info: SourceInfo, reading: str) -> SourceStatus:
    """A source with a reading, and neither a plan of ours nor a proposal."""
    decisions = wiki.pending.decisions(info.source_id)
    reviewed = decisions.reviewed
    if reviewed and reviewed != reading:
        return SourceStatus("done", "plan", "the reading changed after it was reviewed")
    # Earlier wikis keep no record of decisions: that a source has facts shows it was reviewed.
    recorded = decisions.drafted or decisions.approved
    if reviewed or (not recorded and wiki.index.is_cited(info.source_id)):
        return SourceStatus("done", None)
    return SourceStatus("read", "plan", is_begun_elsewhere=bool(decisions.approved))
