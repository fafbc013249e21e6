"""Words the chosen passages as claims, each under one subject."""

from collections.abc import Iterator, Sequence
from string import capwords

from auto_lorebook.engines.offline.claims import clauses, scoring, stance
from auto_lorebook.engines.offline.claims.excerpts import Excerpt, Excerpts
from auto_lorebook.engines.offline.claims.pronouns import Pronouns
from auto_lorebook.engines.offline.claims.relations import relation
from auto_lorebook.engines.offline.claims.shortlist import GOOD, shortlist
from auto_lorebook.engines.offline.claims.surroundings import Surroundings
from auto_lorebook.engines.offline.names.capitals import shortness
from auto_lorebook.engines.offline.names.name_finder import SourceNames
from auto_lorebook.engines.offline.names.subjects import Subject, Use
from auto_lorebook.engines.offline.text import phrases
from auto_lorebook.engines.offline.text.lexicon import Lexicon, fold
from auto_lorebook.engines.offline.text.sentences import Script, Sentence
from auto_lorebook.engines.offline.text.speakers import Speakers
from auto_lorebook.engines.offline.text.tidying import finished, tidy, with_name
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.lore.claim import Claim

WORDS_PER_CLAIM = 330  # of play; a four-hour game has 25,000 to 45,000 words
WORDS_PER_CLAIM_IN_NOTES = 40
FEWEST_ALLOWED = 60
TINY_SOURCE = 500  # words; anything said of a name in so few was meant to be kept
OPENING = 4  # words that may stand before a name in a sentence that is about it
SLIGHT = "This may be only a passing remark."


class Proposer:
    def __init__(
        self,
        job: Assignment,
        script: Script,
        table: Speakers,
        source_names: SourceNames,
        lexicon: Lexicon,
    ) -> None:
        self._job, self._script, self._table = job, script, table
        self._source_names, self._lexicon = source_names, lexicon
        self._scene = Surroundings(script, table, lexicon)
        advice = fold(f"{job.hint or ''} {job.focus or ''}").split()
        self._hinted = {word for word in advice if word not in lexicon.common_words}
        self._turns = {turn for passage in job.passages for turn in passage}
        effort = min(job.attempt + bool(job.hint or job.focus), 3)
        self._slack = 0.8 * effort + 0.7 * shortness(script) + script.is_notes
        self._slack += 1.5 * (script.size < TINY_SOURCE)

    def claims(self) -> list[Claim]:
        """The claims, in the order of the source."""
        ranked = sorted(self._passages(), key=lambda passage: -passage.score)
        chosen = shortlist(ranked, self._script, self._slack)[: self._allowance()]
        covered = {passage.use.subject for passage in chosen}
        return [self._claim(passage, covered) for passage in sorted(chosen, key=self._quoted)]

    def telling(self, subject: Subject) -> Sentence | None:
        """The sentence that best shows what a name is. A whisper would make a secret of it."""

        def merit(use: Use) -> tuple[bool, float]:
            sentence = self._script.sentences[use.sentence]
            score = self._scene.value(use, sentence, scoring.link(use, self._lexicon))
            return not self._script.turns[sentence.turn].secret, score

        uses = [u for u in subject.uses if self._is_assigned(self._script.sentences[u.sentence])]
        return self._script.sentences[max(uses, key=merit).sentence] if uses else None

    def _allowance(self) -> int:
        size = sum(len(s.words) for s in self._script.sentences if self._is_assigned(s))
        share = WORDS_PER_CLAIM_IN_NOTES if self._script.is_notes else WORDS_PER_CLAIM
        return max(FEWEST_ALLOWED, size // share)

    def _is_assigned(self, sentence: Sentence) -> bool:
        return not self._job.passages or sentence.turn in self._turns

    def _passages(self) -> Iterator[Excerpt]:
        script, scene, names, lexicon = self._script, self._scene, self._source_names, self._lexicon
        named = Excerpts(script, scene, names, lexicon)
        for passage in (*named, *Pronouns(script, self._table, scene, names, lexicon)):
            sentences = [script.sentences[number] for number in passage.sentences]
            if self._is_assigned(sentences[0]):
                hits = self._hinted.intersection(word for s in sentences for word in s.words)
                yield passage._replace(score=passage.score + 1.5 * min(len(hits), 2))

    def _quoted(self, passage: Excerpt) -> tuple[int, int]:
        """Whole sentences, so that a reviewer sees what was trimmed."""
        if not self._script.punctuated:
            return passage.kept[0][0], passage.kept[-1][1]
        sentences = self._script.sentences
        return sentences[passage.sentences[0]].start, sentences[passage.sentences[-1]].end

    def _claim(self, passage: Excerpt, covered: set[Subject]) -> Claim:
        script, lexicon, use = self._script, self._lexicon, passage.use
        sentence = script.sentences[use.sentence]
        start, end = self._quoted(passage)
        first, last = script.turn_at(start), script.turn_at(end - 1)
        turns = script.turns[first : last + 1]
        uses = list(self._names_in(passage))
        beside = [other for other in uses if other.sentence == use.sentence]
        tie = relation(use, beside, sentence, lexicon)
        about = [
            other
            for other in uses
            # A name with no claim of its own is best served by the passage that mentions it.
            if other.subject not in covered or self._tells_of(other, tie.to if tie else None)
        ]
        names = dict.fromkeys(other.subject.name for other in about)
        status, reason = stance.status(use, sentence, self._table, lexicon)
        label = self._table.label(sentence)
        doubts = [*map(mishearing, [passage.naming or use, *about]), *(t.doubt for t in turns)]
        doubts.append(passage.doubt or self._slightness(passage))
        return Claim(
            text=self._text(passage, uses),
            subject=use.subject.name,
            quote=script.text[start:end],
            first_turn=first,
            last_turn=last,
            about=[name for name in names if name != use.subject.name],
            relation=tie,
            section=stance.section(use, sentence, lexicon),
            status=status,
            status_reason=reason,
            speaker=label if label != turns[0].speaker else None,
            secret=any(turn.secret for turn in turns),
            flags=[doubt for doubt in dict.fromkeys(doubts) if doubt],
            weight=round(passage.score, 2),
        )

    def _slightness(self, passage: Excerpt) -> str | None:
        """In a long game, a sentence that does not say what its subject is must prove more."""
        use, talk = passage.use, self._scene.talk
        named_at = self._script.sentences[use.sentence].start + use.start
        is_buried = len(self._script.text[passage.kept[0][0] : named_at].split()) > OPENING
        bar = GOOD if phrases.defined_as(use, self._lexicon) is not None else GOOD + 1.5 * talk
        is_slight = passage.score < bar - 1.5 * self._slack or (is_buried and talk > 0.5)
        return SLIGHT if is_slight else None

    def _names_in(self, passage: Excerpt) -> Iterator[Use]:
        """The namings in the words that a passage keeps."""
        for number in passage.sentences:
            for use in self._source_names.uses.get(number, ()):
                start = self._script.sentences[number].start + use.start
                if any(low <= start < high for low, high in passage.kept):
                    yield use

    def _text(self, passage: Excerpt, uses: Sequence[Use]) -> str:
        kept = "".join(self._recased(low, high, uses) for low, high in passage.kept)
        text = tidy(kept, self._lexicon)
        if naming := passage.naming:
            said = self._script.sentences[naming.sentence].text
            text = with_name(text, said[clauses.name_start(naming, said) : naming.end])
        whole = passage.kept[-1][1] == self._quoted(passage)[1] and not kept.endswith("--")
        return text if whole else finished(text)

    def _recased(self, start: int, end: int, uses: Sequence[Use]) -> str:
        """A part of the source, with capitals for its names where it has none."""
        text = self._script.text[start:end]
        for use in () if self._script.cased else reversed(uses):
            shift = self._script.sentences[use.sentence].start - start
            low, high = use.start + shift, use.end + shift
            if low >= 0:
                text = text[:low] + capwords(text[low:high]) + text[high:]
        return text

    def _tells_of(self, use: Use, related: str | None) -> bool:
        if use.subject.name == related:
            return True
        return scoring.link(use, self._lexicon) >= 1 - shortness(self._script)


def mishearing(use: Use) -> str | None:
    if use.key not in use.subject.misheard:
        return None
    return f'"{use.subject.spellings[use.key]}" may be a mishearing of "{use.subject.name}"'
