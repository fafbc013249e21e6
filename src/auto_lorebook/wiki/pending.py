"""Proposals that await a person, and the record of those already decided."""

from contextlib import suppress

from pydantic import Field

from auto_lorebook.files.yaml_read import parse
from auto_lorebook.lore.entity import AnyCategory
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import STORY, Decisions, Proposal
from auto_lorebook.lore.record import Record, new_list
from auto_lorebook.store import layout
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.frontmatter import split_page
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.old_drafts import old_drafts, old_paths


class _NewEntity(Record):
    name: str
    category: AnyCategory
    aliases_suggested: list[str] = Field(default_factory=new_list)


class _PlanHead(Record):
    reading_digest: str | None = None
    # Earlier wikis keep a new entity's category and aliases here, not in the proposal.
    new_entities: list[_NewEntity] = Field(default_factory=new_list)


class _SegmentHead(Record):
    segment_status: str = "draft"


def _stems(names: list[str]) -> list[str]:
    return [name.removesuffix(".yaml") for name in names if name.endswith(".yaml")]


class Pending:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def source_ids(self) -> list[str]:
        return [name for name in self._folder.names(layout.PENDING) if self.ids(name)]

    def ids(self, source_id: str) -> list[str]:
        own = _stems(self._folder.names(SourcePaths(source_id).proposals))
        return [*own, *self._old_drafts()[0]] if source_id == STORY else own

    def all_ids(self) -> list[tuple[str, str]]:
        """Each proposal's source and id, the story's drafts included."""
        return [(s, i) for s in (*self.source_ids(), STORY) for i in self.ids(s)]

    def _old_drafts(self) -> tuple[dict[str, Proposal], list[FileError]]:
        found: dict[str, Proposal] = {}
        problems = []
        for path in old_paths(self._folder):
            try:
                found |= old_drafts(path, self._folder.read(path) or b"")
            except FileError as problem:
                problems.append(problem)
        return found, problems

    def proposal(self, source_id: str, proposal_id: str) -> Proposal | None:
        paths = SourcePaths(source_id)
        data = self._folder.read(paths.proposal(proposal_id))
        if data is None:
            old = self._old_drafts()[0].get(proposal_id) if source_id == STORY else None
            return old and old.model_copy(deep=True)
        proposal = parse(Proposal, data, paths.proposal(proposal_id))
        proposal.id, proposal.source_id = proposal_id, source_id
        if proposal.claim_group_id and not proposal.category:
            for new in self._folder.record(_PlanHead, paths.plan).new_entities:
                if new.name == proposal.entity:
                    proposal.category, proposal.aliases = new.category, new.aliases_suggested
        return proposal

    def proposals(self, source_id: str) -> tuple[list[Proposal], list[FileError]]:
        """A source's proposals in review order, and the faults of any that cannot be read."""
        found: list[Proposal] = []
        problems = self._old_drafts()[1] if source_id == STORY else []
        for proposal_id in self.ids(source_id):
            try:
                found += filter(None, [self.proposal(source_id, proposal_id)])
            except FileError as problem:
                problems.append(problem)
        found.sort(key=lambda p: (p.stage, p.rank, p.claim_group_id or ""))
        groups: dict[str, list[Proposal]] = {}
        for proposal in found:
            groups.setdefault(proposal.group, []).append(proposal)
        return [proposal for group in groups.values() for proposal in group], problems

    def ending_any(self, source_id: str) -> list[Proposal]:
        return [proposal for proposal in self._with_key(source_id, b"ends:") if proposal.ends]

    def secret(self, source_id: str) -> list[Proposal]:
        return [proposal for proposal in self._with_key(source_id, b"secret:") if proposal.secret]

    def _with_key(self, source_id: str, key: bytes) -> list[Proposal]:
        """Few have the key, and looking for it is much quicker than parsing them all."""
        found: list[Proposal] = []
        for proposal_id in self.ids(source_id):
            with suppress(FileError):  # listing the proposals reports it
                if key in (self._folder.read(SourcePaths(source_id).proposal(proposal_id)) or b""):
                    found += filter(None, [self.proposal(source_id, proposal_id)])
        return found

    def everything(self) -> list[Proposal]:
        return [p for s in (*self.source_ids(), STORY) for p in self.proposals(s)[0]]

    def planned_reading(self, source_id: str) -> str | None:
        return self._folder.record(_PlanHead, SourcePaths(source_id).plan).reading_digest

    def has_open_segments(self, source_id: str) -> bool:
        folder = SourcePaths(source_id).segments
        paths = (f"{folder}/{name}" for name in self._folder.names(folder) if name.endswith(".md"))
        heads = (
            split_page(_SegmentHead, self._folder.read(path) or b"", path)[0] for path in paths
        )
        return any(head.segment_status not in ("accepted", "skipped", "failed") for head in heads)

    def decisions(self, source_id: str) -> Decisions:
        return self._folder.record(Decisions, SourcePaths(source_id).decisions)

    def decided_source_ids(self) -> list[str]:
        return _stems(self._folder.names(layout.DECISIONS))

    def ignored_names(self) -> frozenset[str]:
        """The key of each name that is never to be proposed, from whichever source."""
        sources = self.decided_source_ids()
        return frozenset(name_key(n) for s in sources for n in self.decisions(s).ignored_names)
