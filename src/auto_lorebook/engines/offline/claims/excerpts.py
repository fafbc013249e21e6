"""Finds and scores the runs of sentences that name a subject and could be proposed about it."""

from collections.abc import Iterator
from typing import NamedTuple

from auto_lorebook.engines.offline.claims import clauses, scoring
from auto_lorebook.engines.offline.claims.clauses import Span
from auto_lorebook.engines.offline.claims.surroundings import Surroundings
from auto_lorebook.engines.offline.names.name_finder import SourceNames
from auto_lorebook.engines.offline.names.subjects import Subject, Use, implied, surroundings
from auto_lorebook.engines.offline.text import phrases
from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness, is_given_name
from auto_lorebook.engines.offline.text.sentences import Script, Sentence

LONGEST_PASSAGE = 60  # words

_PRONOUNS = {
    "characters": frozenset({"he", "she", "his", "her"}),
    "factions": frozenset({"they", "their", "it", "its"}),
}
_NEUTER = frozenset({"it", "its"})


class Excerpt(NamedTuple):
    score: float
    use: Use
    sentences: range  # those that are quoted
    kept: tuple[Span, ...]  # the parts of `Script.text` that the claim is made of
    naming: Use | None = None  # the earlier naming that stands in for the first pronoun
    doubt: str | None = None


class Excerpts:
    def __init__(
        self, script: Script, scene: Surroundings, source_names: SourceNames, lexicon: Lexicon
    ) -> None:
        self._script, self._scene, self._lexicon = script, scene, lexicon
        self._sentences, self._uses = script.sentences, source_names.uses

    def __iter__(self) -> Iterator[Excerpt]:
        topic: Subject | None = None
        for number, sentence in enumerate(self._sentences):
            uses = self._uses.get(number, [])
            if self._script.turns[sentence.turn].heading:
                topic = _topic(sentence, uses)
            elif not scoring.is_question(sentence):
                yield from self._named_in(uses)
                if topic and not any(use.subject is topic for use in uses):
                    yield self._under_heading(topic, number)

    def _named_in(self, uses: list[Use]) -> Iterator[Excerpt]:
        for place, use in enumerate(uses):
            options = [self._scored(use, kept) for kept in self._excerpts(use)]
            score, kept = max(options, key=lambda option: option[0])
            passage = self._extended(Excerpt(score - 0.1 * place, use, _only(use), kept))
            size = sum(len(self._script.text[a:b].split()) for a, b in passage.kept)
            if size - len(use.key.split()) >= 2 or not self._script.text[slice(*kept[0])].isascii():
                yield passage

    def _excerpts(self, use: Use) -> Iterator[tuple[Span, ...]]:
        sentence = self._sentences[use.sentence]
        if self._script.punctuated:
            local: list[tuple[Span, ...]] = [((0, len(sentence.text)),)]
            local += clauses.excerpts(use, sentence.text, self._lexicon)
        else:
            opens = scoring.opens_statement(use, self._lexicon)
            local = [((clauses.name_start(use, sentence.text) * opens, len(sentence.text)),)]
        for spans in dict.fromkeys(local):
            yield tuple((sentence.start + low, sentence.start + high) for low, high in spans)

    def _scored(self, use: Use, kept: tuple[Span, ...]) -> tuple[float, tuple[Span, ...]]:
        whole = self._sentences[use.sentence]
        part = whole.reduced_to("".join(self._script.text[low:high] for low, high in kept))
        shift = whole.start - kept[0][0]
        before, after = surroundings(part, use.start + shift, use.end + shift)
        seen = use._replace(before=before, after=after)
        link = scoring.link(seen, self._lexicon)
        first = self._uses[use.sentence][0]
        # A sentence that opens by telling of one name is not chiefly about a later one.
        if first is not use and first.before in ("", "the") and first.start + shift >= 0:
            lead = scoring.link(first, self._lexicon)
            link = min(link, lead - 0.5) if lead >= 2.5 else link
        score = self._scene.value(seen, part, link)
        if part.text == whole.text:
            return score, kept
        # What is said of a name in passing reads better alone than in the story around it.
        alone = link >= 2.5 and len(whole.words) > 12 and len(part.words) > 3 and shift < 0
        return score - self._scene.cost_of_trimming + 1.5 * alone * self._scene.talk, kept

    def _under_heading(self, topic: Subject, number: int) -> Excerpt:
        """What stands under a name's heading is about it, unless it starts with another name."""
        sentence = self._sentences[number]
        use = implied(topic, number, sentence)
        other = any(other.before in ("", "the") for other in self._uses.get(number, ()))
        score = (
            self._scene.voice(number) + self._substance(number) + scoring.brevity(sentence.words)
        )
        return Excerpt(score + 3 * (not other), use, _only(use), ((sentence.start, sentence.end),))

    def _substance(self, number: int) -> float:
        return scoring.substance(self._sentences[number], self._lexicon)

    def _extended(self, passage: Excerpt) -> Excerpt:
        """A passage with the sentences that go on about its subject."""
        if not self._script.punctuated:
            return passage
        use, kept = passage.use, list(passage.kept)
        own = self._sentences[use.sentence]
        more = list(self._sequel(use)) if kept[-1][1] == own.end else []
        kept += [(self._sentences[n - 1].end, self._sentences[n].end) for n in more]
        gains = [self._substance(n) + scoring.brevity(self._sentences[n].words) for n in more]
        score = passage.score + min(sum(0.7 + 0.5 * max(gain, 0) for gain in gains), 2.5)
        score += self._scene.lack(use, own) * bool(gains)
        return Excerpt(score, use, range(use.sentence, use.sentence + len(more) + 1), tuple(kept))

    def _sequel(self, use: Use) -> Iterator[int]:
        size = len(self._sentences[use.sentence].words)
        for number in range(use.sentence + 1, min(use.sentence + 4, len(self._sentences))):
            sentence = self._sentences[number]
            size += len(sentence.words)
            if size > LONGEST_PASSAGE or not self._goes_on(use, sentence):
                return
            kin = self._lexicon.kinship.found(sentence.words[:5]) and len(sentence.words) < 7
            if not (kin or self._scene.is_telling(sentence)):
                return
            yield number

    def _goes_on(self, use: Use, sentence: Sentence) -> bool:
        if sentence.speech != self._sentences[use.sentence].speech:
            return False
        opening = sentence.words[1:2] if sentence.words[0] in ("and", "but") else sentence.words[:1]
        if phrases.introduces_self(use):
            return opening in (["i"], ["my"])
        rivals = any(
            other.subject is not use.subject and other.subject.category == use.subject.category
            for other in self._uses[use.sentence]
            if use.before not in ("", "the")
        )
        return not rivals and not pronouns(use.subject).isdisjoint(opening)


def pronouns(subject: Subject) -> frozenset[str]:
    return _PRONOUNS.get(subject.category, _NEUTER)


def _only(use: Use) -> range:
    return range(use.sentence, use.sentence + 1)


def _topic(heading: Sentence, uses: list[Use]) -> Subject | None:
    """Whom a heading names, if it is a name and no more than that."""
    if not uses or uses[0].before not in ("", "the") or uses[0].after[:1] not in ("", ","):
        return None
    subject = uses[0].subject
    unusual = any(commonness(word) < 3.5 or is_given_name(word) for word in heading.words)
    return subject if subject.known or len(subject.uses) > 1 or unusual else None
