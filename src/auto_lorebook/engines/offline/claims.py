"""Chooses the passages worth proposing, each under one subject, and words them as claims."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auto_lorebook.engines.offline import stance, worth
from auto_lorebook.engines.offline.census import Census
from auto_lorebook.engines.offline.lexicon import Lexicon, fold
from auto_lorebook.engines.offline.relations import relation
from auto_lorebook.engines.offline.sentences import Script, Sentence
from auto_lorebook.engines.offline.spotting import SHORT_SOURCE
from auto_lorebook.engines.offline.subjects import Subject, Use
from auto_lorebook.engines.offline.table import Table
from auto_lorebook.engines.offline.wording import tidy
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.lore.claim import Claim

WORDS_PER_CLAIM = 330  # of play; a four-hour game has 25,000 to 45,000 words
WORDS_PER_CLAIM_IN_NOTES = 40
FEWEST_ALLOWED = 60
GOOD = 3.0  # the score that any passage is proposed at
PASSABLE = -0.5  # the score that a subject's only passage is proposed at
LONGEST_PASSAGE = 60  # words

_PRONOUNS = {
    "characters": frozenset({"he", "she", "his", "her"}),
    "factions": frozenset({"they", "their", "it", "its"}),
}
_NEUTER = frozenset({"it", "its"})
_POINTS_BACK = frozenset({"he", "she", "his", "her", "it", "they", "their", "which"})


class Passage(NamedTuple):
    score: float
    use: Use
    sentences: range


class Proposer:
    def __init__(
        self, job: Assignment, script: Script, table: Table, census: Census, lexicon: Lexicon
    ) -> None:
        self._job, self._script, self._table = job, script, table
        self._census, self._lexicon = census, lexicon
        advice = fold(f"{job.hint or ''} {job.focus or ''}").split()
        self._hinted = {word for word in advice if word not in lexicon.common_words}
        self._effort = min(job.attempt + bool(job.hint or job.focus), 3)
        self._turns = {turn for passage in job.passages for turn in passage}
        self._notes = script.punctuated and all(turn.speaker is None for turn in script.turns)
        self._notes &= all(turn.start is None for turn in script.turns)

    def claims(self) -> list[Claim]:
        """The claims, in the order of the source."""
        chosen = sorted(self._choose(), key=lambda passage: passage.sentences.start)
        return [self._claim(passage) for passage in chosen]

    def _choose(self) -> list[Passage]:
        ranked = sorted(self._passages(), key=lambda passage: -passage.score)
        slack = 0.8 * self._effort + 2.0 * (self._script.size < SHORT_SOURCE) + self._notes
        chosen: list[Passage] = []
        taken: set[int] = set()
        said: set[str] = set()
        count: Counter[Subject] = Counter()

        def take(passage: Passage) -> None:
            wording = " ".join(self._script.sentences[passage.use.sentence].words)
            if wording not in said and taken.isdisjoint(passage.sentences):
                chosen.append(passage)
                taken.update(passage.sentences)
                said.add(wording)
                count[passage.use.subject] += 1

        for passage in ranked:
            if passage.score >= GOOD - slack + 0.1 * min(count[passage.use.subject], 5):
                take(passage)
        for passage in ranked:
            if not count[passage.use.subject] and passage.score >= PASSABLE - 0.5 * self._effort:
                take(passage)
        return _best(chosen, self._allowance())

    def _allowance(self) -> int:
        size = sum(len(s.words) for s in self._script.sentences if self._is_assigned(s))
        share = WORDS_PER_CLAIM_IN_NOTES if self._notes else WORDS_PER_CLAIM
        return max(FEWEST_ALLOWED, size // share)

    def _is_assigned(self, sentence: Sentence) -> bool:
        return not self._job.passages or sentence.turn in self._turns

    def _passages(self) -> Iterator[Passage]:
        for number, uses in self._census.uses.items():
            sentence = self._script.sentences[number]
            if not self._is_assigned(sentence):
                continue
            base = worth.substance(sentence, self._lexicon)
            base += 1.0 if self._table.narrates(sentence) else -0.5
            base += 1.5 * min(len(self._hinted.intersection(sentence.words)), 2)
            base -= 4 * (number in self._table.asides)
            for place, use in enumerate(uses):
                span = self._span(use)
                if self._script.turns[self._script.sentences[span[-1]].turn].heading:
                    continue
                if sum(len(self._script.sentences[n].words) for n in span) < 3:
                    continue
                score = base + worth.link(use, self._lexicon) - 0.1 * place
                yield Passage(score + 0.7 * (span[-1] - number), use, span)

    def _span(self, use: Use) -> range:
        """A sentence, with those after it that go on about the same subject without naming it."""
        sentences = self._script.sentences
        first = last = use.sentence
        size = len(sentences[first].words)
        while last + 1 < len(sentences) and last - first < 2 and self._goes_on(use, last + 1):
            size += len(sentences[last + 1].words)
            if size > LONGEST_PASSAGE:
                break
            last += 1
        return range(first, last + 1)

    def _goes_on(self, use: Use, number: int) -> bool:
        before, sentence = self._script.sentences[number - 1 : number + 1]
        if sentence.speech != before.speech or worth.noise(sentence, self._lexicon) > 0.7:
            return False
        pronouns = _PRONOUNS.get(use.subject.category, _NEUTER)
        rivals = [
            other
            for other in self._census.uses[use.sentence]
            if other.subject is not use.subject and other.subject.category == use.subject.category
        ]
        return (
            sentence.words[0] in pronouns
            and not rivals
            and worth.substance(sentence, self._lexicon) >= 0.25
        )

    def _claim(self, passage: Passage) -> Claim:
        script, lexicon, use = self._script, self._lexicon, passage.use
        sentence = script.sentences[use.sentence]
        start = script.sentences[passage.sentences[0]].start
        end = script.sentences[passage.sentences[-1]].end
        first, last = script.turn_at(start), script.turn_at(end - 1)
        turns = script.turns[first : last + 1]
        uses = [other for n in passage.sentences for other in self._census.uses.get(n, ())]
        tie = relation(use, self._census.uses[use.sentence], sentence, lexicon)
        about = [other for other in uses if self._tells_of(other, tie.to if tie else None)]
        names = dict.fromkeys(other.subject.name for other in about)
        status, reason = stance.status(use, sentence, self._table, lexicon)
        doubts = [*filter(None, map(mishearing, [use, *about])), *(turn.doubt for turn in turns)]
        return Claim(
            text=tidy(script.text[start:end], lexicon),
            subject=use.subject.name,
            quote=script.text[start:end],
            first_turn=first,
            last_turn=last,
            about=[name for name in names if name != use.subject.name],
            relation=tie,
            section=stance.section(use, sentence, lexicon),
            status=status,
            status_reason=reason,
            secret=any(turn.secret for turn in turns),
            flags=[doubt for doubt in dict.fromkeys(doubts) if doubt],
            weight=round(passage.score, 2),
        )

    def _tells_of(self, use: Use, related: str | None) -> bool:
        if use.subject.name == related or len(use.subject.uses) <= 2:
            return True
        return worth.link(use, self._lexicon) >= (1 if self._script.size >= SHORT_SOURCE else 0)


def mishearing(use: Use) -> str | None:
    if use.key not in use.subject.misheard:
        return None
    return f'"{use.subject.spellings[use.key]}" may be a mishearing of "{use.subject.name}"'


def _best(passages: Sequence[Passage], allowed: int) -> list[Passage]:
    """The best passages that fit, with each subject's first ahead of anyone's second."""
    seen: set[Subject] = set()
    firsts, others = [], []
    for passage in passages:
        (others if passage.use.subject in seen else firsts).append(passage)
        seen.add(passage.use.subject)
    return [*firsts, *others][:allowed]
