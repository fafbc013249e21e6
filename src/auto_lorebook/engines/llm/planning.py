"""Asks, in batches, which names are one entity and which claims the wiki has heard before."""

from collections.abc import Callable, Sequence
from textwrap import shorten
from typing import TypeVar

from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.engines.llm.answers import Comparisons, Identities
from auto_lorebook.engines.protocol import Candidate, Comparison, UnmatchedName, Verdict
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.faults import CallError, StopError, TooLongError
from auto_lorebook.providers.model import Model, Question

T = TypeVar("T")
R = TypeVar("R")

MAX_BATCH_TOKENS = 6000
MAX_BATCH_ITEMS = 60
# Enough of a fact to tell who is meant.
_GLIMPSE = 140


def _in_batches(
    model: Model,
    items: Sequence[T],
    size: Callable[[T], int],
    ask: Callable[[Sequence[T]], list[R]],
) -> list[R]:
    room = min(MAX_BATCH_TOKENS, model.prompt_budget - 400)
    batches: list[list[T]] = []
    filled = 0
    for item in items:
        if not batches or filled + size(item) > room or len(batches[-1]) == MAX_BATCH_ITEMS:
            batches.append([])
            filled = 0
        batches[-1].append(item)
        filled += size(item)

    def answer(batch: Sequence[T]) -> list[R]:
        try:
            return ask(batch)
        except TooLongError:
            if len(batch) == 1:
                raise
        return answer(batch[: len(batch) // 2]) + answer(batch[len(batch) // 2 :])

    try:
        return [result for results in model.each(answer, batches) for result in results]
    except StopError:
        raise
    except CallError as error:
        raise LoreError(
            f"Planning failed. {error} Finished calls are saved: run this again, or plan with "
            "--engine offline."
        ) from None


def _described(candidate: Candidate) -> str:
    name = candidate.name
    aliases = f", also called {', '.join(name.aliases[:4])}" if name.aliases else ""
    said = " ".join(shorten(fact, _GLIMPSE, placeholder="…") for fact in candidate.facts)
    return one_line(f"{name.name} ({name.category}{aliases}): {said}")


def _unmatched_lines(number: int, unmatched: UnmatchedName) -> list[str]:
    options = (f"  {n}. {_described(c)}" for n, c in enumerate(unmatched.candidates, 1))
    return [f"New name {number}: {_described(unmatched.who)}", *options]


def identify(model: Model, unmatched_names: Sequence[UnmatchedName]) -> list[int | None]:
    def ask(batch: Sequence[UnmatchedName]) -> list[int | None]:
        lines = [line for n, s in enumerate(batch, 1) for line in _unmatched_lines(n, s)]
        user, reply = fenced("names", lines), 15 * len(batch)
        question = Question(prompt("identify"), user, Identities, reply, can_split=len(batch) > 1)
        said = {answer.name: answer.same_as or 0 for answer in model.ask(question).answers}
        return [
            said[n] - 1 if 1 <= said.get(n, 0) <= len(unmatched.candidates) else None
            for n, unmatched in enumerate(batch, 1)
        ]

    return _in_batches(
        model, unmatched_names, lambda s: tokens("".join(_unmatched_lines(0, s))), ask
    )


def compare(model: Model, comparisons: Sequence[Comparison]) -> list[Verdict | None]:
    def size(comparison: Comparison) -> int:
        return tokens("".join([comparison.claim, *comparison.facts])) + 12

    # By subject, so that a fact which bears on several claims is sent once.
    order = sorted(range(len(comparisons)), key=lambda at: comparisons[at].subject)
    ordered = [comparisons[at] for at in order]
    verdicts = _in_batches(model, ordered, size, lambda batch: _compare_batch(model, batch))
    return [verdict for _, verdict in sorted(zip(order, verdicts, strict=True))]


def _compare_batch(model: Model, batch: Sequence[Comparison]) -> list[Verdict | None]:
    numbers: dict[tuple[str, str], int] = {}
    lines: list[str] = []
    for subject in dict.fromkeys(comparison.subject for comparison in batch):
        own = [(n, c) for n, c in enumerate(batch, 1) if c.subject == subject]
        lines.append(f"# {one_line(subject)}")
        for fact in dict.fromkeys(fact for _, comparison in own for fact in comparison.facts):
            numbers[subject, fact] = len(numbers) + 1
            lines.append(f"F{len(numbers)}: {one_line(fact)}")
        lines += [f"C{n}: {one_line(comparison.claim)}" for n, comparison in own]
    user, reply = fenced("subjects", lines), 20 + 6 * len(batch)
    question = Question(prompt("compare"), user, Comparisons, reply, can_split=len(batch) > 1)
    facts = {number: key for key, number in numbers.items()}
    verdicts: list[Verdict | None] = [None] * len(batch)
    for finding in model.ask(question).findings:
        if 1 <= finding.claim <= len(batch) and finding.fact in facts:
            subject, fact = facts[finding.fact]
            if subject == batch[finding.claim - 1].subject:
                verdicts[finding.claim - 1] = Verdict(finding.verdict, fact)
    return verdicts
