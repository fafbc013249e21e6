"""Runs the pipeline's stages for a person, and says what each did."""

from collections.abc import Sequence
from functools import cached_property

import typer

from auto_lorebook.cli.asking import has_terminal
from auto_lorebook.cli.opening import refresh_pages, suggestion
from auto_lorebook.cli.output import fail, say, warn
from auto_lorebook.engines.protocol import Engine
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.extract import extract
from auto_lorebook.pipeline.gate import Gate
from auto_lorebook.pipeline.plan import plan
from auto_lorebook.pipeline.read import Read, Request
from auto_lorebook.pipeline.stages import standing
from auto_lorebook.review.session import Session
from auto_lorebook.wiki.wiki import Wiki


def chosen_sources(wiki: Wiki, name: str | None, step: str | None = None) -> list[SourceInfo]:
    """The named source; or else each one that is waiting for `step`, or for any step."""
    if name is not None:
        return [wiki.sources.find(name)]
    infos, problems = wiki.sources.all()
    waiting = []
    for info in infos:
        try:
            due = standing(wiki, info).step
        except LoreError as problem:
            warn(problem)
            continue
        waiting += [info] if due and step in (None, due) else []
    for unreadable in problems:
        warn(unreadable)
    if not waiting:
        say(f"No source is waiting for `{step or 'run'}`. See `auto-lorebook status`.")
    return waiting


def pending_proposals(wiki: Wiki, name: str | None) -> list[Proposal]:
    """In review order: source by source, in the order of the story."""
    waiting = wiki.pending.source_ids()
    if name is not None:
        source_ids = [name if name in waiting else wiki.sources.find(name).source_id]
    else:
        in_order = [info.source_id for info in wiki.sources.all()[0] if info.source_id in waiting]
        source_ids = list(dict.fromkeys([*in_order, *waiting]))
    proposals = []
    for source_id in source_ids:
        found, problems = wiki.pending.proposals(source_id)
        proposals += found
        for problem in problems:
            warn(problem)
    return proposals


class Driver:
    def __init__(self, ctx: typer.Context, wiki: Wiki, yes: bool = False) -> None:
        self._ctx, self._wiki, self._yes = ctx, wiki, yes

    @cached_property
    def _engine(self) -> Engine:
        from auto_lorebook.engines.offline.engine import OfflineEngine

        return OfflineEngine()

    def run(self, info: SourceInfo) -> None:
        """Every stage that is due, until one needs more than a person has given."""
        now = standing(self._wiki, info)
        if now.stale:
            say(f"{info.title}: {now.stale}.")
        if now.step is None:
            say(f"{info.title} is fully reviewed. There is nothing to do.")
        reading = now.step in ("read", "read --again")
        if reading and not self.read(info, Request(again=now.step != "read")):
            return
        if standing(self._wiki, info).step == "plan":
            self.plan(info)
        if standing(self._wiki, info).step == "extract":
            self.extract(info)
        if standing(self._wiki, info).step == "review":
            self.review(pending_proposals(self._wiki, info.source_id))

    def read(self, info: SourceInfo, request: Request) -> bool:
        """Returns whether the reading is approved."""
        job, gate = Read(self._wiki, info, request), Gate(self._wiki, info)
        if job.assignment:
            findings = job.run(self._engine)
            claims = counted(sum(len(segment.claims) for segment in findings.segments), "claim")
            found = f"{claims} in {counted(len(findings.segments), 'segment')}"
            say(
                ("Read ", "green"), (info.title, "bold"), f": {found} ({self._engine.name} engine)."
            )
            for warning in findings.warnings:
                warn(warning)
        elif not gate.is_due():
            say(f"{info.title} is read already. To read it afresh, add --again.")
            return True
        return self._pass_gate(gate)

    def _pass_gate(self, gate: Gate) -> bool:
        source_id = gate.info.source_id
        resume = suggestion(self._ctx, "run", source_id)
        if self._yes or not any(part.is_open for part in gate.parts()):
            gate.accept_all()
        elif has_terminal():
            from auto_lorebook.cli.screens.gate import GateScreen

            GateScreen(gate, lambda request: self._redo(gate.info, request)).run()
        elif any(part.state == "draft" for part in gate.parts()):
            raise LoreError(
                "The reading needs your decision, and there is no terminal to ask on. Run "
                f"`{resume}` in one, or add --yes to accept every segment."
            )
        left = [part for part in gate.parts() if part.is_open]
        if left:
            say(
                f"{counted(len(left), 'segment')} left to decide. Carry on with: ", (resume, "bold")
            )
        return not left

    def _redo(self, info: SourceInfo, request: Request) -> None:
        Read(self._wiki, info, request).run(self._engine)

    def plan(self, info: SourceInfo) -> None:
        made = plan(self._wiki, info, self._engine)
        new = sum(not route.entity_id for route in made.entities)
        entities = f"{counted(len(made.entities), 'entity')} ({new} new)"
        say(("Planned ", "green"), f"{counted(len(made.claims), 'claim')} about {entities}.")

    def extract(self, info: SourceInfo) -> None:
        proposals = extract(self._wiki, info)
        flagged = sum(bool(proposal.flags) for proposal in proposals)
        doubts = f", {flagged} flagged" if flagged else ""
        say(("Extracted ", "green"), f"{counted(len(proposals), 'proposal')}{doubts}.")

    def review(self, proposals: Sequence[Proposal]) -> None:
        session, faults = Session(self._wiki, proposals), []
        resume = suggestion(self._ctx, "review")
        if self._yes:
            faults = session.approve_unflagged()
        elif has_terminal():
            from auto_lorebook.cli.screens.review import ReviewScreen

            refresh_pages(self._wiki)
            ReviewScreen(self._wiki, session).run()
        else:
            raise LoreError(
                f"{counted(len(proposals), 'proposal')} to decide, and no terminal to ask on. Run "
                f"`{resume}` in one, or add --yes to approve all that are not flagged."
            )
        rejected = f" and rejected {n}" if (n := session.tally["rejected"]) else ""
        say(("Approved ", "green"), f"{counted(session.tally['approved'], 'fact')}{rejected}.")
        if left := len(session.queue) + len(session.put_off):
            why = "left for a person to look at" if self._yes else "left"
            say(f"{counted(left, 'proposal')} {why}. Carry on with: ", (resume, "bold"))
        for fault in faults:
            fail(fault)
        if faults:
            raise typer.Exit(1)

    def say_next(self, info: SourceInfo) -> None:
        if step := standing(self._wiki, info).step:
            say("Next: ", (suggestion(self._ctx, *step.split(), info.source_id), "bold"))
