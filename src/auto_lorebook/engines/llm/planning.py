"""Asks which names are one entity, how claims stand to what is known, and for the game's recap.

It is one question where that fits a prompt, so that a person who carries prompts by hand makes
one trip.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.engines.llm.answers import PlanReply
from auto_lorebook.engines.llm.grounding import supported_sentences
from auto_lorebook.engines.protocol import (
    Candidate,
    KnownFact,
    PlanAnswers,
    PlanJob,
    UnmatchedName,
    Verdict,
)
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import slugify
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import key_words, shortened, tokens
from auto_lorebook.providers.faults import CallError, StopError, TooLongError
from auto_lorebook.providers.model import Model, Question

MAX_BATCH_TOKENS = 16_000
_GLIMPSE = 110  # enough of a fact to tell who is meant
_LONGEST_FACT = 220


@dataclass
class _Batch:
    """Part of a job: its names, claims and scenes, by their places in it."""

    names: list[int] = field(default_factory=list)
    claims: list[int] = field(default_factory=list)
    scenes: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.names) + len(self.claims) + len(self.scenes)

    def halves(self) -> list["_Batch"]:
        items = [(kind, at) for kind, places in vars(self).items() for at in places]
        halves = [_Batch(), _Batch()]
        for number, (kind, at) in enumerate(items):
            getattr(halves[2 * number >= len(items)], kind).append(at)
        return halves


def _described(candidate: Candidate) -> str:
    name = candidate.name
    aliases = f", also called {', '.join(name.aliases[:4])}" if name.aliases else ""
    said = " ".join(shortened(fact, _GLIMPSE) for fact in candidate.facts)
    return one_line(f"{name.name} ({name.category}{aliases}): {said}")


def _line(label: str, subject: str, text: str, note: str) -> str:
    whose = "" if subject.lower() in text.lower() else f"{subject}: "
    aside = f"({note}) " if note else ""
    return one_line(f"{label}: {aside}{whose}{shortened(text, _LONGEST_FACT)}")


class _Planner:
    def __init__(self, model: Model, job: PlanJob) -> None:
        self._model, self._job = model, job
        self._room = min(MAX_BATCH_TOKENS, model.prompt_budget - tokens(prompt("plan")) - 300)

    def answers(self) -> PlanAnswers:
        job = self._job
        # By subject, so that claims which bear on each other stay together when a batch is cut.
        claims = sorted(range(len(job.claims)), key=lambda at: job.claims[at].subject)
        if len(claims) < 2 and not any(claim.facts for claim in job.claims):
            claims = []
        whole = _Batch([*range(len(job.names))], claims, [*range(len(job.scenes))])
        found = PlanAnswers()
        for answers in self._model.each(self._answered, self._fitting(whole)):
            for part in answers:
                found.same_as |= part.same_as
                found.verdicts += part.verdicts
                found.slight |= part.slight
                found.recap = f"{found.recap}\n\n{part.recap}".strip()
        return found

    def _fitting(self, batch: _Batch) -> list[_Batch]:
        if len(batch) > 1 and tokens(self._asked(batch)[0]) > self._room:
            return [part for half in batch.halves() for part in self._fitting(half)]
        return [batch] if batch else []

    def _asked(self, batch: _Batch) -> tuple[str, list[KnownFact]]:
        job = self._job
        claims = [job.claims[at] for at in sorted(batch.claims)]
        facts = sorted(
            {f for claim in claims for f in claim.facts}, key=lambda f: (f.subject, f.id)
        )
        known = [_line(f"F{n}", f.subject, f.text, f.note) for n, f in enumerate(facts, 1)]
        new = [_line(f"C{n}", c.subject, c.text, c.note) for n, c in enumerate(claims, 1)]
        user = fenced("names", _name_lines([job.names[at] for at in batch.names]))
        user += fenced("scenes", [job.scenes[at] for at in batch.scenes])
        return user + fenced("facts", known) + fenced("claims", new), facts

    def _answered(self, batch: _Batch) -> list[PlanAnswers]:
        user, facts = self._asked(batch)
        size = 30 + 8 * len(batch) + (250 if batch.scenes else 0)
        label = f"{slugify(self._job.title)[:40]}-plan" if self._job.title else "plan"
        question = Question(
            prompt("plan"), user, PlanReply, size, can_split=len(batch) > 1, label=label
        )
        try:
            reply = self._model.ask(question)
        except TooLongError:
            if len(batch) == 1:
                raise
            return [part for half in batch.halves() for part in self._answered(half)]
        return [self._checked(batch, facts, reply)]

    def _checked(self, batch: _Batch, facts: Sequence[KnownFact], reply: PlanReply) -> PlanAnswers:
        """No number in a reply is trusted."""
        found, places = PlanAnswers(), dict(enumerate(sorted(batch.claims), 1))
        for same in reply.same:
            if 1 <= same.name <= len(batch.names):
                at = batch.names[same.name - 1]
                if 1 <= (same.candidate or 0) <= len(self._job.names[at].candidates):
                    found.same_as[at] = (same.candidate or 0) - 1
        for finding in reply.findings:
            claim, other = places.get(_number(finding.claim)), _number(finding.other)
            is_claim = finding.other.strip().upper().startswith("C")
            if claim is not None and is_claim and places.get(other, claim) != claim:
                found.verdicts.append(Verdict(claim, finding.verdict, places[other]))
            elif claim is not None and not is_claim and 1 <= other <= len(facts):
                found.verdicts.append(Verdict(claim, finding.verdict, facts[other - 1]))
        found.slight = {places[n] for n in map(_number, reply.slight) if n in places}
        told = " ".join(self._job.scenes[at] for at in batch.scenes)
        kept = (supported_sentences(p, key_words(told)) for p in reply.recap.split("\n") if told)
        found.recap = "\n\n".join(filter(None, kept))
        return found


def _number(label: str) -> int:
    return int(re.sub(r"\D", "", label)[:9] or 0)


def _name_lines(names: Sequence[UnmatchedName]) -> list[str]:
    """Each entity is described only once, however many names it is a candidate for."""
    lines, described = [], set[str]()

    def told(candidate: Candidate) -> str:
        is_new = candidate.name.name not in described
        described.add(candidate.name.name)
        return _described(candidate) if is_new else one_line(candidate.name.name)

    for number, unmatched in enumerate(names, 1):
        lines.append(f"New name {number}: {told(unmatched.who)}")
        lines += [f"  {n}. {told(other)}" for n, other in enumerate(unmatched.candidates, 1)]
    return lines


def plan(model: Model, job: PlanJob) -> PlanAnswers:
    try:
        return _Planner(model, job).answers()
    except StopError:
        raise
    except CallError as error:
        raise LoreError(
            f"Planning failed. {error} Finished calls are saved: run this again, or plan with "
            "--engine offline."
        ) from None
