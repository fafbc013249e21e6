"""Chooses the passages worth proposing, each under one subject, and words them as claims."""

from collections import Counter
from collections.abc import Iterator, Sequence
from string import capwords

from auto_lorebook.engines.offline import stance, worth
from auto_lorebook.engines.offline.census import Census
from auto_lorebook.engines.offline.lexicon import Lexicon, fold
from auto_lorebook.engines.offline.passages import Passage, Passages
from auto_lorebook.engines.offline.relations import relation
from auto_lorebook.engines.offline.sentences import Script, Sentence
from auto_lorebook.engines.offline.spotting import shortness
from auto_lorebook.engines.offline.subjects import Subject, Use
from auto_lorebook.engines.offline.table import Table
from auto_lorebook.engines.offline.wording import tidy
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.lore.claim import Claim

WORDS_PER_CLAIM = 330  # of play; a four-hour game has 25,000 to 45,000 words
WORDS_PER_CLAIM_IN_NOTES = 40
FEWEST_ALLOWED = 60
TINY_SOURCE = 500  # words; anything said of a name in so few was meant to be kept
GOOD = 3.0  # the score that any passage is proposed at
FAIR = 0.8  # the score that a subject's best passage is proposed at
POOR = -0.7  # the same, for a name that is said once and would otherwise be lost


class _Picks:
    """The passages chosen so far. None overlaps or repeats another."""

    def __init__(self, script: Script, census: Census) -> None:
        self._script, self._census = script, census
        self._taken: set[int] = set()
        self._said: set[str] = set()
        self.passages: list[Passage] = []
        self.count: Counter[Subject] = Counter()
        self.named: set[Subject] = set()

    def take(self, passage: Passage) -> None:
        wording = " ".join(self._script.sentences[passage.use.sentence].words)
        if wording in self._said or not self._taken.isdisjoint(passage.sentences):
            return
        self._said.add(wording)
        self._taken.update(passage.sentences)
        self.passages.append(passage)
        self.count[passage.use.subject] += 1
        self.named.add(passage.use.subject)
        for number in passage.sentences:
            self.named.update(use.subject for use in self._census.uses.get(number, ()))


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
        chosen = sorted(self._choose(), key=lambda passage: passage.start)
        covered = {passage.use.subject for passage in chosen}
        return [self._claim(passage, covered) for passage in chosen]

    def _choose(self) -> list[Passage]:
        ranked = sorted(self._passages(), key=lambda passage: -passage.score)
        slack = 0.8 * self._effort + 0.7 * shortness(self._script) + self._notes
        slack += 1.5 * (self._script.size < TINY_SOURCE)
        picks = _Picks(self._script, self._census)
        for passage in ranked:
            if passage.score >= GOOD - slack + 0.05 * min(picks.count[passage.use.subject], 10):
                picks.take(passage)
        for passage in ranked:
            if passage.score >= FAIR - slack and not picks.count[passage.use.subject]:
                picks.take(passage)
        for passage in ranked:
            subject = passage.use.subject
            bar = POOR - 0.5 * (self._effort + min(len(subject.uses) - 1, 4))
            if passage.score >= bar and subject not in picks.named:
                picks.take(passage)
        return _best(picks.passages, self._allowance())

    def _allowance(self) -> int:
        size = sum(len(s.words) for s in self._script.sentences if self._is_assigned(s))
        share = WORDS_PER_CLAIM_IN_NOTES if self._notes else WORDS_PER_CLAIM
        return max(FEWEST_ALLOWED, size // share)

    def _is_assigned(self, sentence: Sentence) -> bool:
        return not self._job.passages or sentence.turn in self._turns

    def _passages(self) -> Iterator[Passage]:
        for passage in Passages(self._script, self._table, self._census, self._lexicon):
            sentences = [self._script.sentences[number] for number in passage.sentences]
            if self._is_assigned(sentences[0]):
                hits = self._hinted.intersection(word for s in sentences for word in s.words)
                yield passage._replace(score=passage.score + 1.5 * min(len(hits), 2))

    def _claim(self, passage: Passage, covered: set[Subject]) -> Claim:
        script, lexicon, use = self._script, self._lexicon, passage.use
        sentence = script.sentences[use.sentence]
        start, end = passage.start, passage.end
        first, last = script.turn_at(start), script.turn_at(end - 1)
        turns = script.turns[first : last + 1]
        uses = [
            other
            for number in passage.sentences
            for other in self._census.uses.get(number, ())
            if script.sentences[number].start + other.start >= start
        ]
        tie = relation(use, self._census.uses.get(use.sentence, ()), sentence, lexicon)
        about = [
            other
            for other in uses
            # A name with no claim of its own is best served by the passage that mentions it.
            if other.subject not in covered or self._tells_of(other, tie.to if tie else None)
        ]
        names = dict.fromkeys(other.subject.name for other in about)
        status, reason = stance.status(use, sentence, self._table, lexicon)
        doubts = [*filter(None, map(mishearing, [use, *about])), *(turn.doubt for turn in turns)]
        return Claim(
            text=tidy(self._recased(passage, uses), lexicon),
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

    def _recased(self, passage: Passage, uses: Sequence[Use]) -> str:
        """The quote, with capitals for its names where the source has none."""
        text = self._script.text[passage.start : passage.end]
        for use in () if self._script.cased else reversed(uses):
            shift = self._script.sentences[use.sentence].start - passage.start
            low, high = use.start + shift, use.end + shift
            text = text[:low] + capwords(text[low:high]) + text[high:]
        return text

    def _tells_of(self, use: Use, related: str | None) -> bool:
        if use.subject.name == related:
            return True
        return worth.link(use, self._lexicon) >= 1 - shortness(self._script)


def mishearing(use: Use) -> str | None:
    if use.key not in use.subject.misheard:
        return None
    return f'"{use.subject.spellings[use.key]}" may be a mishearing of "{use.subject.name}"'


def _best(passages: Sequence[Passage], allowed: int) -> list[Passage]:
    """The best passages that fit, with each subject's first ahead of anyone's second."""
    seen: set[Subject] = set()
    firsts: list[Passage] = []
    others: list[Passage] = []
    for passage in passages:
        (others if passage.use.subject in seen else firsts).append(passage)
        seen.add(passage.use.subject)
    return [*firsts, *others][:allowed]
