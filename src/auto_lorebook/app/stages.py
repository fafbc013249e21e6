"""Runs the pipeline's stages for a user, and says what each did."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext

from auto_lorebook.app.models import CostGuard, ModelOptions, introduce_offline
from auto_lorebook.app.proposals import pending_proposals, review_proposals
from auto_lorebook.app.story_drafts import Drafter
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.config.settings import Home
from auto_lorebook.engines.protocol import Findings
from auto_lorebook.lore.errors import LoreError, StoppedError
from auto_lorebook.lore.proposal import STORY, Proposal
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import locator
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.extract import extract
from auto_lorebook.pipeline.gaps import gap_warnings
from auto_lorebook.pipeline.gate import Gate
from auto_lorebook.pipeline.plan import save_plan, work_out_plan
from auto_lorebook.pipeline.read_stage import Read, Request
from auto_lorebook.pipeline.stages import source_status
from auto_lorebook.store.layout import SourcePaths


def chosen_sources(work: Workspace, name: str | None, step: str | None = None) -> list[SourceInfo]:
    """The named source; or else each one that is waiting for `step`, or for any step."""
    wiki, user = work.wiki, work.user
    if name is not None:
        return [wiki.sources.find_readable(name)]
    infos, problems = wiki.sources.all()
    waiting = []
    for info in infos:
        try:
            due = source_status(wiki, info).step
        except LoreError as problem:
            user.warn(problem)
            continue
        if due and step in (None, due):
            waiting.append(info)
    for unreadable in problems:
        user.warn(unreadable)
    if not waiting:
        user.say(f"No source is waiting for `{step or 'run'}`. See `auto-lorebook status`.")
    return waiting


def _kinds(proposals: Sequence[Proposal]) -> str:
    """Says why there are more proposals than there were claims."""
    kinds = Counter(proposal.kind for proposal in proposals)
    if kinds.keys() <= {"fact"}:
        return ""
    parts = [counted(kinds[kind], kind) for kind in ("fact", "name") if kinds[kind]]
    parts += (f"the {kind}" for kind in ("party", "story") if kinds[kind])
    return f" ({', '.join(parts)})"


class Stages:
    """Use it in a `with` block, which ends in a `StoppedError` if any part of the work failed."""

    def __init__(self, work: Workspace, options: ModelOptions) -> None:
        self._work, self._wiki, self._user = work, work.wiki, work.user
        self._guard = CostGuard(work.wiki, work.user, options)
        self._failed = self._has_finished_a_source = False

    def __enter__(self) -> "Stages":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._guard.__exit__()
        if self._failed and error is None:
            raise StoppedError

    def introduce_engine(self, infos: Sequence[SourceInfo]) -> None:
        """For one who has the offline engine without having asked for it."""
        is_due = any(source_status(self._wiki, info).stage == "ingested" for info in infos)
        if is_due and self._guard.options.engine is None and self._guard.model is None:
            introduce_offline(self._user, Home())

    def run(self, info: SourceInfo, *, again: bool = False) -> None:
        """Every stage that is due, until one needs more than a person has given."""
        if self.propose(info, again=again) and source_status(self._wiki, info).step == "review":
            self.review(pending_proposals(self._work, info.source_id))

    def propose(self, info: SourceInfo, *, again: bool = False) -> bool:
        """The stages that are due before review. Returns whether it got that far."""
        now = source_status(self._wiki, info)
        if now.stale:
            self._user.say(f"{info.title}: {now.stale}.")
        if now.is_begun_elsewhere:
            self._user.say(
                f"The review of {info.title} was begun in another clone. "
                "It is planned again here, leaving out what was decided there."
            )
        if again or now.unread or now.step in ("read", "read --again"):
            request = Request(again=again or now.step == "read --again")
            if not self.read(info, request, then_plans=True):
                return False
        elif now.step is None:
            self._user.say(f"{info.title} is fully reviewed. There is nothing to do.")
        if source_status(self._wiki, info).step == "plan":
            self.plan(info)
        elif self._guard.options.estimate:
            self._user.show(f"{info.title}: no calls are needed.")
        if self._guard.options.estimate:
            return False
        if source_status(self._wiki, info).step == "extract":
            self.extract(info)
        return True

    def read(self, info: SourceInfo, request: Request, *, then_plans: bool = False) -> bool:
        """Returns whether there is an approved reading."""
        job, gate = Read(self._wiki, info, request), Gate(self._wiki, info)
        if job.assignment:
            findings = self._find(info, job, then_plans)
            if findings is None:
                return False
            self._report(info, findings)
        elif self._guard.options.estimate:
            self._user.show(f"{info.title} is read already, so reading needs no calls.")
            return False
        elif not gate.is_due():
            self._user.say(f"{info.title} is read already. To read it afresh, add --again.")
        if gate.is_due():
            return self._pass_gate(gate, overview=then_plans)
        return self._wiki.folder.exists(SourcePaths(info.source_id).reading)

    def _find(self, info: SourceInfo, job: Read, then_plans: bool = False) -> Findings | None:
        engine, assignment = self._guard.engine, job.assignment
        assert assignment
        label = f"Reading {info.title}"
        findings = self._guard.spend(label, lambda: engine.read(assignment), then_plans=then_plans)
        if findings:
            job.save(findings, engine.name)
        return findings

    def _report(self, info: SourceInfo, findings: Findings) -> None:
        turns = self._wiki.sources.turns(info)
        if findings.segments:
            claims = counted(sum(len(segment.claims) for segment in findings.segments), "claim")
            found = f"{claims} in {counted(len(findings.segments), 'segment')}"
            engine = self._guard.engine.name
            self._done(f"Read {info.title}: {found} ({engine} engine).")
        for warning in (
            *findings.warnings,
            *gap_warnings(turns, findings.segments, self._command("read", info)),
        ):
            self._user.warn(warning)
        for failure in findings.failures:
            where = locator(turns[failure.turns.start : failure.turns.stop])
            self._user.fail(LoreError(f"Could not read {where} of {info.title}. {failure.reason}"))
        if findings.failures:
            self._failed = True
            self._user.say("The rest is saved. The same command tries only what failed.")

    def _pass_gate(self, gate: Gate, *, overview: bool) -> bool:
        resume = self._command("run", gate.info)
        if self._user.yes or not any(part.is_open for part in gate.parts()):
            gate.accept_all()
        elif self._user.is_present:
            self._user.pass_gate(gate, lambda request: self._redo(gate.info, request), overview)
        else:
            raise LoreError(
                "The reading needs your decision, and there is no terminal to ask on. Run "
                f"`{resume}` in one, or add --yes to accept every segment."
            )
        if left := sum(part.is_open for part in gate.parts()):
            self._user.say(f"{counted(left, 'segment')} left to decide. Carry on with: {resume}")
        return not left

    def _redo(self, info: SourceInfo, request: Request) -> None:
        self._guard.agreed = True  # by the key that asked for it
        findings = self._find(info, Read(self._wiki, info, request))
        if findings and findings.failures:
            raise LoreError(findings.failures[0].reason)

    def plan(self, info: SourceInfo, keep_all: bool = False) -> None:
        wiki, engine = self._wiki, self._guard.engine
        made = self._guard.spend(
            f"Planning {info.title}", lambda: work_out_plan(wiki, info, engine, keep_all)
        )
        if not made:
            return
        save_plan(wiki, info, made)
        claims = counted(len(made.claims), "claim")
        if made.closings:
            claims += f" ({made.closings} added to close a thread)"
        new = sum(not route.entity_id for route in made.entities)
        self._done(f"Planned {claims} about {counted(len(made.entities), 'entity')} ({new} new).")
        if made.passed_over:
            others = counted(made.passed_over, "claim")
            self._user.say(f"Left out {others} as said twice, ignored or decided before.")
        if made.left_out:
            self._user.say(
                f"Left out {counted(len(made.left_out), 'slight claim')}. To review those too: "
                f"{self._command('plan', info)} --keep-all"
            )

    def extract(self, info: SourceInfo) -> None:
        proposals = extract(self._wiki, info)
        flagged = sum(bool(proposal.flags) for proposal in proposals)
        doubts = f", {flagged} flagged" if flagged else ""
        self._done(f"Extracted {counted(len(proposals), 'proposal')}{_kinds(proposals)}{doubts}.")

    def review(self, proposals: Sequence[Proposal]) -> None:
        label = "Approve every unflagged proposal"
        with self._wiki.as_one_change(label) if self._user.yes else nullcontext():
            faults = review_proposals(self._work, proposals, Drafter(self._work, self._guard))
        for fault in faults:
            self._user.fail(fault)
        self._failed |= bool(faults)
        reviewed = {proposal.source_id for proposal in proposals} - {STORY}
        self._has_finished_a_source |= not all(map(self._wiki.pending.ids, reviewed))

    def _done(self, message: str) -> None:
        self._user.say(message, "done")
        self._work.tell_notices()

    def _command(self, step: str, info: SourceInfo) -> str:
        """Without `--by-hand`, it would go to whatever model is set up, and perhaps cost money."""
        folder = self._guard.options.by_hand
        route = ("--by-hand", str(folder)) if folder and step != "extract" else ()
        return self._work.command(*step.split(), self._wiki.sources.plain_name(info), *route)

    def sum_up(self) -> None:
        """After the last review of a game, the week goes on with the brief and the site."""
        wiki, command = self._wiki, self._work.command
        if not wiki.last_change or self._guard.options.estimate:
            return
        entities, facts = wiki.index.counts()
        size = f"{counted(entities, 'entity')} and {counted(facts, 'fact')}"
        self._user.say(f"{wiki.root} holds {size}.")
        if self._has_finished_a_source:
            self._user.say(f"Next, prepare the next game: {command('brief')}")
            self._user.say(f"Then update the players' site: {command('publish')}")

    def say_next(self, info: SourceInfo) -> None:
        if not self._guard.options.estimate and (step := source_status(self._wiki, info).step):
            self._user.say(f"Next: {self._command(step, info)}")
