"""The segment gate. Once every segment is accepted or skipped, it writes `reading.md`."""

from collections.abc import Collection
from typing import Literal

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.read_stage import drafted_marks
from auto_lorebook.pipeline.reading_file import (
    Part,
    approved_text,
    load_approved,
    load_draft,
    save_part,
)
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.sources import content_digest
from auto_lorebook.wiki.wiki import Wiki


class Gate:
    def __init__(self, wiki: Wiki, info: SourceInfo) -> None:
        self._wiki, self.info = wiki, info
        self._paths = SourcePaths(info.source_id)
        self._made: list[str] = []

    def parts(self) -> list[Part]:
        return load_draft(self._wiki.folder, self.info.source_id).parts

    def is_due(self) -> bool:
        """Whether `reading.md` has yet to be written from the draft."""
        parts = self.parts()
        written = self._wiki.folder.exists(self._paths.reading)
        return any(part.is_open for part in parts) or bool(parts and not written)

    def decide(self, segment_ids: Collection[str], state: Literal["accepted", "skipped"]) -> None:
        wiki, source_id = self._wiki, self.info.source_id
        verb = "Accept" if state == "accepted" else "Skip"
        label = f"{verb} {counted(len(segment_ids), 'segment')} of {self.info.title}"
        with wiki.changing(label) as draft:
            reading = load_draft(wiki.folder, source_id)
            for part in reading.open_parts:
                if part.id in segment_ids:
                    part.front.segment_status = state
                    save_part(draft, source_id, part)
            if reading.parts and not reading.open_parts:
                earlier = load_approved(wiki.folder, source_id)
                reading.preface = earlier.preface if earlier else ""
                sidecar = wiki.sources.sidecar(source_id)
                draft.write(self._paths.reading, approved_text(self.info, reading, sidecar))
                if marks := drafted_marks(wiki, self.info, reading):
                    draft.edit(self._paths.decisions)["drafted"] = " ".join(sorted(marks))
                if self._is_reviewed_already(draft):
                    draft.delete_tree(self._paths.pending)
        self._made += filter(None, [wiki.last_change])

    def _is_reviewed_already(self, draft: Draft) -> bool:
        """Reading a finished source again may give the very same reading."""
        reviewed = self._wiki.pending.decisions(self.info.source_id).reviewed
        under_way = draft.exists(self._paths.plan) or draft.holds_any(self._paths.proposals)
        return reviewed == content_digest(draft.read(self._paths.reading)) and not under_way

    def undo(self) -> None:
        """Takes back this gate's latest decision."""
        if not self._made:
            raise LoreError("There is nothing to undo.")
        self._wiki.undo(self._made[-1])
        self._made.pop()

    def accept_all(self) -> None:
        self.decide([part.id for part in self.parts() if part.state == "draft"], "accepted")

    def rewrite(self, segment_id: str, body: str) -> None:
        with self._wiki.changing(f"Edit {segment_id} of {self.info.title}") as draft:
            for part in self.parts():
                if part.id == segment_id and part.body != body:
                    part.front.segment_status = "draft"
                    save_part(draft, self.info.source_id, Part(part.front, body))
                    self._made.clear()
