"""Follows what the talk is about, to find what the narrator tells of it without the name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auto_lorebook.engines.offline import clauses, worth
from auto_lorebook.engines.offline.census import Census
from auto_lorebook.engines.offline.focus import Focus
from auto_lorebook.engines.offline.lexicon import Lexicon
from auto_lorebook.engines.offline.passages import Passage
from auto_lorebook.engines.offline.scene import Scene
from auto_lorebook.engines.offline.sentences import Script
from auto_lorebook.engines.offline.subjects import Use, implied
from auto_lorebook.engines.offline.table import Table

# Sentences from a naming to what may still tell of it, by how the two are tied.
REACH = {
    "person": 30,
    "thing": 12,
    "noun": 400,
    "setting": 90,
    "speaker": 25,
    "sequel": 3,
    "answer": 4,
}
NEAR = 6  # sentences; a name that is no further back is quoted too
ENOUGH = 24  # words, after which a description goes on in another claim
LONGEST = 70  # words

_OPENING = r"(?:(?:and|but|so|well|yeah|yes|no|oh|now|however|okay|you (?:do )?know|that) )*"
_PERSON = re.compile(rf"{_OPENING}(?:you (?:can )?see )?(?:he|she|his|her)\b")
_THING = re.compile(rf"{_OPENING}(it|its|they|their|this is|these are)\b")
_SPEAKER = re.compile(rf"{_OPENING}(?:i (?:am|m|was|have|ve|run|own|work|used)|my|it is my)\b")
_ACTS = re.compile(
    rf"{_OPENING}(?:(?:he|she) (?:\w+ly |just |kind of )?"
    r"(?!was|has|is|\w*seems|looks (?:to|about|like)|wears|lives|runs the|owns|works|knows|keeps)"
    r"(?:\w{2,}s|s (?:just |now )?\w+ing)\b"
    r"|you (?:guys |all )?(?!(?:can |do |also |now )*(?:see|know|recall|remember|ve heard)))"
)
_IS_A = re.compile(rf"{_OPENING}(?:it s|it is|this is) (?:not )?an? ((?:\w+\b ?){{1,3}})")
_DEFINITE = re.compile(r"\b(?:the|this) (?=(\w+)(?: (\w+))?)")
_INDOORS = frozenset(
    "bed building ceiling chamber door doorway floor house room shed table windows".split()
)


class Tie(NamedTuple):
    kind: str
    naming: Use


class Threads:
    def __init__(
        self, script: Script, table: Table, scene: Scene, census: Census, lexicon: Lexicon
    ) -> None:
        self._script, self._table, self._scene, self._lexicon = script, table, scene, lexicon
        self._sentences, self._uses = script.sentences, census.uses

    def __iter__(self) -> Iterator[Passage]:
        done, focus = 0, Focus(self._table, self._scene, self._lexicon)
        for number, sentence in enumerate(self._sentences):
            if number and self._script.is_parted(self._sentences[number - 1], sentence):
                focus = Focus(self._table, self._scene, self._lexicon)
            if number >= done and self._tells(number) and (tie := self._tie(number, focus)):
                run = self._run(number, tie)
                done = run.stop
                yield self._passage(tie, run)
            focus.hear(sentence, self._uses.get(number, ()))

    def _tells(self, number: int) -> bool:
        sentence = self._sentences[number]
        if not self._table.narrates(sentence) or worth.is_question(sentence):
            return False
        part = sentence.reduced_to(sentence.text[slice(*clauses.description(sentence.text))])
        return len(part.words) > 3 and worth.noise(part, self._lexicon) < 2.2

    def _tie(self, number: int, focus: Focus) -> Tie | None:
        uses = self._uses.get(number, ())
        if any(use.before in ("", "the") for use in uses):
            return None
        for kind, naming in self._ties(number, focus):
            if naming and number - naming.sentence <= REACH[kind]:
                named = any(use.subject is naming.subject for use in uses)
                tie = Tie(kind, naming)
                return tie if not named and self._fits(number, tie, focus) else None
        return None

    def _fits(self, number: int, tie: Tie, focus: Focus) -> bool:
        parts, subject, lexicon = self._sentences[number].words, tie.naming.subject, self._lexicon
        if subject.category == "characters":
            lore = lexicon.looks.found(parts) or lexicon.lasting_words.found(parts)
            return tie.kind != "sequel" or bool(lore)
        if focus.is_wide(subject) and not _INDOORS.isdisjoint(parts):
            return False
        elsewhere = any(use.subject.category == "locations" for use in self._uses.get(number, ()))
        return not (elsewhere and tie.kind == "setting")

    def _ties(self, number: int, focus: Focus) -> Iterator[tuple[str, Use | None]]:
        """What a sentence may go back to, likeliest first."""
        sentence, latest = self._sentences[number], focus.latest
        opening, spoken = " ".join(sentence.words[:14]), sentence.quoted_at(1)
        if _PERSON.match(opening):
            yield "person", None if _ACTS.match(opening) else latest.get("person")
            return
        if spoken and _SPEAKER.match(opening):
            yield "speaker", latest.get("speaker")
            return
        if found := _IS_A.match(opening):
            yield from (("noun", focus.said_to_be(noun)) for noun in found[1].split())
        if found := _THING.match(opening):
            yield from self._pronoun_ties(found[1], latest)
        for pair in _DEFINITE.findall(opening):
            yield from (("noun", focus.called(noun)) for noun in pair)
        if not spoken and len(set(self._lexicon.place_looks.found(sentence.words))) >= 2:
            yield "setting", latest.get("setting")
        if number not in self._uses:
            yield from self._nearby_ties(number, latest)

    def _pronoun_ties(self, word: str, latest: dict[str, Use]) -> Iterator[tuple[str, Use]]:
        if naming := latest.get("thing"):
            many = naming.subject.category == "factions" or naming.key.endswith("s")
            if many or not word.startswith("the"):
                yield "thing", naming

    def _nearby_ties(self, number: int, latest: dict[str, Use]) -> Iterator[tuple[str, Use]]:
        sentence = self._sentences[number]
        if sentence.words[0] in ("i", "we", "as") or _ACTS.match(" ".join(sentence.words)):
            return
        asked, told = latest.get("answer"), latest.get("sequel")
        if told and self._sentences[told.sentence].speech == sentence.speech:
            yield "sequel", told
        # A person who is asked about gets a "he" or a "she" in the answer.
        impersonal = asked and asked.subject.category != "characters"
        if asked and impersonal and worth.is_question(self._sentences[asked.sentence]):
            yield "answer", asked

    def _run(self, first: int, tie: Tie) -> range:
        last, size = first, len(self._sentences[first].words)
        while size < ENOUGH and last + 1 < len(self._sentences) and self._goes_on(last + 1, tie):
            size += len(self._sentences[last + 1].words)
            if size > LONGEST:
                break
            last += 1
        return range(first, last + 1)

    def _goes_on(self, number: int, tie: Tie) -> bool:
        before, sentence = self._sentences[number - 1 : number + 1]
        if sentence.speech != before.speech or sentence.quoted_at(1) != before.quoted_at(1):
            return False
        pronoun = _PERSON if tie.naming.subject.category == "characters" else _THING
        opening = " ".join(sentence.words[:6])
        leans = bool(pronoun.match(opening)) and worth.is_state(sentence, self._lexicon)
        return leans and self._tells(number) and worth.noise(sentence, self._lexicon) < 1

    def _passage(self, tie: Tie, run: range) -> Passage:
        first, last = self._sentences[run[0]], self._sentences[run[-1]]
        start = first.start + clauses.description(first.text)[0]
        end = last.start + clauses.description(last.text)[1]
        subject, gap = tie.naming.subject, run[0] - tie.naming.sentence
        use, kept = implied(subject, run[0], first), ((start, end),)
        if gap <= NEAR:
            quoted = range(tie.naming.sentence, run.stop)
            return Passage(0, use, quoted, kept, tie.naming, None, tie.kind, gap)
        doubt = f"The name comes earlier: check that this describes {subject.name}."
        return Passage(0, use, run, kept, None, doubt, tie.kind, gap)
