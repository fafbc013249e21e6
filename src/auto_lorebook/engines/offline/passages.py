"""Finds and scores the runs of sentences that could be proposed about each name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auto_lorebook.engines.offline import worth
from auto_lorebook.engines.offline.census import Census
from auto_lorebook.engines.offline.lexicon import Lexicon, commonness, fold, is_given_name
from auto_lorebook.engines.offline.sentences import Script, Sentence
from auto_lorebook.engines.offline.subjects import Subject, Use
from auto_lorebook.engines.offline.table import Table
from auto_lorebook.lore.names import name_key

LONGEST_PASSAGE = 70  # words

_PRONOUNS = {
    "characters": frozenset({"he", "she", "his", "her"}),
    "factions": frozenset({"they", "their", "it", "its"}),
}
_NEUTER = frozenset({"it", "its", "there"})
_POINTS_BACK = re.compile(
    r"(?:and |but )?(?:he|she|his|her|they|their|it|this (?:is|was)|which|one of them|i am|i m)\b"
)
_ARTICLE = re.compile(r"\bthe $", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:(?:And|So|Now),? )?(?:As|After|Upon|When|While|With|Once) (?:you|we|all|your|\w+ing)\b"
    r"[^,\"“]*, (?=(?:you|there|the|a|an|[A-Z]\w+)\b)"
)


class Passage(NamedTuple):
    score: float
    use: Use
    sentences: range
    start: int  # in `Script.text`
    end: int


class Passages:
    def __init__(self, script: Script, table: Table, census: Census, lexicon: Lexicon) -> None:
        self._script, self._table, self._lexicon = script, table, lexicon
        self._sentences, self._uses = script.sentences, census.uses

    def __iter__(self) -> Iterator[Passage]:
        topic: Subject | None = None
        for number, sentence in enumerate(self._sentences):
            uses = self._uses.get(number, [])
            if self._script.turns[sentence.turn].heading:
                topic = _topic(sentence, uses)
            elif not worth.is_question(sentence):
                yield from self._named_in(number, uses)
                if topic and not any(use.subject is topic for use in uses):
                    yield self._under_heading(topic, number)

    def _named_in(self, number: int, uses: list[Use]) -> Iterator[Passage]:
        base = self._base(number) if uses else 0
        links = [worth.link(use, self._lexicon) for use in uses]
        # A sentence that opens by telling of one name is not chiefly about a later one.
        if links and links[0] >= 2.5 and uses[0].before in ("", "the"):
            links = [min(link, links[0] - 0.5) if at else link for at, link in enumerate(links)]
        for place, use in enumerate(uses):
            span = self._span(use)
            size = sum(len(self._sentences[n].words) for n in span)
            if size - len(use.key.split()) < 2:
                continue
            more = [self._substance(n) for n in span if n != number]
            score = base + links[place] - 0.1 * place
            score += min(sum(0.6 + 0.5 * gain for gain in more if gain > 0), 2.5)
            score += 0.5 * worth.brevity(self._sentences[number].words) * bool(more)
            yield Passage(score, use, span, self._start(use, span), self._sentences[span[-1]].end)

    def _under_heading(self, topic: Subject, number: int) -> Passage:
        """What stands under a name's heading is about it, unless it starts with another name."""
        sentence = self._sentences[number]
        use = Use(topic, number, 0, 0, name_key(topic.name), "", fold(sentence.text))
        other = any(other.before in ("", "the") for other in self._uses.get(number, ()))
        score = self._base(number) + worth.brevity(sentence.words) + (0 if other else 3)
        return Passage(score, use, range(number, number + 1), sentence.start, sentence.end)

    def _base(self, number: int) -> float:
        score = self._substance(number) + 1.2 * (number in self._table.recap)
        score += 1.0 if self._table.narrates(self._sentences[number]) else -0.3
        return score - 5 * (number in self._table.asides)

    def _substance(self, number: int) -> float:
        return worth.substance(self._sentences[number], self._lexicon)

    def _span(self, use: Use) -> range:
        """A sentence, with the one that it leans on and those that go on about the same subject."""
        first = last = use.sentence
        if self._leans_back(use):
            first -= 1
        size = sum(len(self._sentences[n].words) for n in range(first, last + 1))
        for number in range(last + 1, min(last + 4, len(self._sentences))):
            size += len(self._sentences[number].words)
            if size > LONGEST_PASSAGE or not self._goes_on(use, number):
                break
            if self._substance(number) + worth.brevity(self._sentences[number].words) >= 0.25:
                last = number
        return range(first, last + 1)

    def _leans_back(self, use: Use) -> bool:
        """Whether "This is Maren" or "She runs the inn in Gullwick" needs the sentence before."""
        sentence, before = self._sentences[use.sentence], self._sentences[use.sentence - 1]
        if not use.sentence or before.speech != sentence.speech or not self._script.punctuated:
            return False
        if len(before.words) + len(sentence.words) > LONGEST_PASSAGE or worth.is_question(before):
            return False
        alone = len(sentence.words) <= len(use.key.split()) + 1
        leans = alone or _POINTS_BACK.match(" ".join(sentence.words[:4]))
        return bool(leans) and self._substance(use.sentence - 1) >= 0.25

    def _goes_on(self, use: Use, number: int) -> bool:
        sentence = self._sentences[number]
        if sentence.speech != self._sentences[use.sentence].speech or not self._script.punctuated:
            return False
        rivals = any(
            other.subject is not use.subject and other.subject.category == use.subject.category
            for other in self._uses[use.sentence]
            if use.before not in ("", "the")
        )
        if rivals or worth.noise(sentence, self._lexicon) > 0.9:
            return False
        opening = sentence.words[1:2] if sentence.words[0] in ("and", "but") else sentence.words[:1]
        return not _PRONOUNS.get(use.subject.category, _NEUTER).isdisjoint(opening)

    def _start(self, use: Use, span: range) -> int:
        """Where the quote starts: after an "As you step inside," that says nothing of the name."""
        sentence = self._sentences[span[0]]
        if not self._script.punctuated and worth.opens_statement(use, self._lexicon):
            return sentence.start + len(_ARTICLE.sub("", sentence.text[: use.start]))
        found = _LEAD_IN.match(sentence.text) if span[0] == use.sentence else None
        skip = found.end() if found else 0
        return sentence.start + (skip if skip <= self._uses[use.sentence][0].start else 0)


def _topic(heading: Sentence, uses: list[Use]) -> Subject | None:
    """Whom a heading names, if it is a name and no more than that."""
    if not uses or uses[0].before not in ("", "the") or uses[0].after[:1] not in ("", ","):
        return None
    subject = uses[0].subject
    unusual = any(commonness(word) < 3.5 or is_given_name(word) for word in heading.words)
    return subject if subject.known or len(subject.uses) > 1 or unusual else None
