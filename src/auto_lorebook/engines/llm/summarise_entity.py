"""Has a model write entities' summaries, and checks each sentence against the facts it cites.

Several entities share a call. Their facts are numbered in one run, so the numbers that a sentence
cites say whose it is.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.engines.llm.answers import FoundSentence, Paragraph
from auto_lorebook.engines.llm.grounding import UNSURE, check_support, hedged
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.summary import CitedSentence, Ground, Subject
from auto_lorebook.lore.wording import key_words, tokens
from auto_lorebook.providers.faults import CallError
from auto_lorebook.providers.model import Model, Question

Outcome = list[CitedSentence] | str  # a summary, or why there is none

# A summary rewords its facts more freely than an answer does.
_SUPPORT = 0.25
_BATCH = 12  # entities
_REPLY_TOKENS = 150  # for each
_FRAME_TOKENS = 100  # for each: its name, its tags, and what was wrong with a first try
_PAST = re.compile(r"\b(former\w*|once|was|were|had|used to|until|no longer|previous\w*)\b", re.I)


def _row(number: int, ground: Ground) -> str:
    labels = ["(formerly)"] if ground.is_past else []
    if ground.fact.status in UNSURE:
        labels.append(f"({ground.fact.status})")
    return " ".join([f"{number}.", *labels, one_line(ground.fact.text)])


def _sizes(grounds: Sequence[Ground]) -> Iterator[int]:
    return (tokens(_row(0, ground)) + 2 for ground in grounds)


def _room(model: Model) -> int:
    return model.prompt_budget - tokens(prompt("prose"))


def fitting(model: Model, grounds: Sequence[Ground]) -> int:
    """How many of the facts, from the first, fit one prompt."""
    room = _room(model) - _FRAME_TOKENS
    return sum(size <= room for size in accumulate(_sizes(grounds)))


def summarise_all(model: Model, subjects: Sequence[Subject]) -> list[Outcome]:
    """One for each. Those whose summary fails its check are asked for once more, together."""
    outcomes: list[Outcome] = ["None of its facts fits a prompt."] * len(subjects)
    faults = {at: "" for at, subject in enumerate(subjects) if subject.grounds}

    def ask(batch: list[int]) -> dict[int, str]:
        try:
            results = _summarise(
                model, [subjects[at] for at in batch], [faults[at] for at in batch]
            )
        except CallError as error:
            for at in batch:
                outcomes[at] = str(error)
            return {}
        for at, result in zip(batch, results, strict=True):
            is_bad = isinstance(result, str)
            outcomes[at] = f"The model's reply could not be used: {result}." if is_bad else result
        return {at: r for at, r in zip(batch, results, strict=True) if isinstance(r, str)}

    for _ in range(2):
        if faults:
            again = model.each(ask, list(_batches(model, subjects, list(faults))))
            faults = {at: fault for some in again for at, fault in some.items()}
    return outcomes


def _batches(model: Model, subjects: Sequence[Subject], due: list[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    used = 0
    for at in due:
        size = sum(_sizes(subjects[at].grounds)) + _FRAME_TOKENS
        if batch and (len(batch) == _BATCH or used + size + _REPLY_TOKENS > _room(model)):
            yield batch
            batch, used = [], 0
        batch.append(at)
        used += size + _REPLY_TOKENS
    yield batch


def _summarise(model: Model, subjects: Sequence[Subject], faults: Sequence[str]) -> list[Outcome]:
    firsts = list(accumulate((len(subject.grounds) for subject in subjects[:-1]), initial=1))
    user = ""
    for (entity, grounds), first, fault in zip(subjects, firsts, faults, strict=True):
        user += fenced("entity", [f"{entity.name} ({entity.category})"])
        user += fenced("refused", [fault[:240]] if fault else [])
        user += fenced("facts", [_row(n, ground) for n, ground in enumerate(grounds, first)])

    def judge(reply: Paragraph) -> list[Outcome]:
        own: list[list[FoundSentence]] = [[] for _ in subjects]
        at = 0
        for sentence in reply.sentences:
            if sentence.facts:  # or it counts against the summary that it stands in
                at = max(bisect_right(firsts, sentence.facts[0]) - 1, 0)
            own[at].append(sentence)
        return list(map(_judged, subjects, firsts, own))

    def check(reply: Paragraph) -> None:
        """A reply with nothing good in it is repaired, and never cached."""
        problems = [outcome for outcome in judge(reply) if isinstance(outcome, str)]
        if len(problems) == len(subjects):
            raise ValueError("; ".join(problems[:3]))

    reply_tokens = _REPLY_TOKENS * len(subjects) + 100
    reply = model.ask(Question(prompt("prose"), user, Paragraph, reply_tokens, check=check))
    return judge(reply) if reply.sentences else [[] for _ in subjects]  # blank in an estimate


def _judged(subject: Subject, first: int, sentences: Sequence[FoundSentence]) -> Outcome:
    numbered = dict(enumerate(subject.grounds, first))
    try:
        summary = [_checked(subject, numbered, sentence) for sentence in sentences]
    except ValueError as problem:
        return str(problem)
    return summary or f"it has no sentence about {subject.entity.name}"


def _checked(subject: Subject, numbered: dict[int, Ground], found: FoundSentence) -> CitedSentence:
    entity, text = subject.entity, one_line(found.text)
    if not found.facts or not numbered.keys() >= set(found.facts):
        raise ValueError(f'"{text}" must cite facts of {entity.name}, and no others')
    cited = [numbered[number] for number in dict.fromkeys(found.facts)]
    support = " ".join([*entity.names, entity.category, *(fact.text for fact, _ in cited)])
    check_support(text, support, [name for name in entity.names if name in text], _SUPPORT)
    borrowed = key_words(text) - key_words(support)
    for fact, _ in subject.grounds:
        # Or a rumour could pass for fact by going uncited.
        if len(borrowed & key_words(fact.text)) >= (1 if fact.status in UNSURE else 2):
            raise ValueError(f'"{text}" draws on "{one_line(fact.text)[:60]}", so must cite it')
    if any(is_past for _, is_past in cited) and not _PAST.search(text):
        text = f"Formerly: {text}"
    statuses = [fact.status for fact, _ in cited]
    return CitedSentence(text=hedged(text, statuses), facts=[fact.id for fact, _ in cited])
