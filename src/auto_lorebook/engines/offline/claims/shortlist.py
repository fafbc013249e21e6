"""Chooses among scored passages: the good ones, then the fewest that name everyone else."""

from collections import Counter
from collections.abc import Iterator, Sequence

from auto_lorebook.engines.offline.claims.excerpts import Excerpt
from auto_lorebook.engines.offline.names.name_finder import SourceNames
from auto_lorebook.engines.offline.names.subjects import Subject, Use
from auto_lorebook.engines.offline.text.sentences import Script
from auto_lorebook.lore.names import words

GOOD = 3.0  # the score that any passage is proposed at
FAIR = 2.0  # the score that a subject's best passage is proposed at
POOR = -4.0  # the same, for a name that is said once and would otherwise be lost


def names_in(passage: Excerpt, script: Script, source_names: SourceNames) -> Iterator[Use]:
    """The namings in the words that a passage keeps."""
    for number in passage.sentences:
        for use in source_names.uses.get(number, ()):
            start = script.sentences[number].start + use.start
            if any(low <= start < high for low, high in passage.kept):
                yield use


class Shortlist:
    """No passage that is chosen overlaps or repeats another. `slack` lowers every bar."""

    def __init__(self, script: Script, source_names: SourceNames, slack: float) -> None:
        self._script, self._source_names, self._slack = script, source_names, slack
        self._taken: set[int] = set()
        self._said: set[str] = set()
        self._passages: list[Excerpt] = []
        self._count: Counter[Subject] = Counter()
        self._named: set[Subject] = set()

    def make(self, ranked: Sequence[Excerpt], allowed: int) -> list[Excerpt]:
        for passage in ranked:
            had = self._count[passage.use.subject]
            if passage.score >= GOOD - self._slack + 0.05 * min(had, 10):
                self._take(passage)
        for passage in ranked:
            if passage.score >= FAIR - 1.5 * self._slack and not self._count[passage.use.subject]:
                self._take(passage)
        self._name_the_rest(ranked)
        return _best(self._passages, allowed)

    def _name_the_rest(self, ranked: Sequence[Excerpt]) -> None:
        def merit(passage: Excerpt) -> float:
            return passage.score + 1.5 * min(len(self._names(passage) - self._named), 4)

        rest = [passage for passage in ranked if passage.use.subject not in self._named]
        for passage in sorted(rest, key=merit, reverse=True):
            subject = passage.use.subject
            bar = POOR - 0.5 * self._slack - 1.0 * min(len(subject.uses) - 1, 4)
            if passage.score >= bar and subject not in self._named:
                self._take(passage)

    def _names(self, passage: Excerpt) -> set[Subject]:
        return {use.subject for use in names_in(passage, self._script, self._source_names)}

    def _take(self, passage: Excerpt) -> None:
        wording = " ".join(words(self._script.text[slice(*passage.kept[0])]))
        places = [at for low, high in passage.kept for at in range(low, high)]
        if wording in self._said or not self._taken.isdisjoint(places):
            return
        self._said.add(wording)
        self._taken.update(places)
        self._passages.append(passage)
        self._count[passage.use.subject] += 1
        self._named |= {passage.use.subject, *self._names(passage)}


def _best(passages: Sequence[Excerpt], allowed: int) -> list[Excerpt]:
    """The best passages that fit, with each subject's first ahead of anyone's second."""
    seen: set[Subject] = set()
    firsts: list[Excerpt] = []
    others: list[Excerpt] = []
    for passage in passages:
        (others if passage.use.subject in seen else firsts).append(passage)
        seen.add(passage.use.subject)
    return [*firsts, *others][:allowed]
