"""Who is at the table, who narrates, and when the talk has left the game."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness, fold, is_past
from auto_lorebook.engines.offline.text.sentences import Script, Sentence
from auto_lorebook.lore.source import Speaker

ASIDE_GAP = 130  # words between two signs of one stretch of table talk
ASIDE_BRIDGE = 700  # words between two stretches of a long game that make them one
LONG_GAME = 10_000  # words
LONGEST_RECAP = 40  # sentences
LONGEST_INTERRUPTION = 6  # sentences
ASIDE_SIGNS = 4  # different signs that make a stretch

_FIRST_PERSON = frozenset({"i", "we", "us"})
_JOINT_LABEL = re.compile(r"\s*(?:[&,/+]|\band\b)\s*", re.IGNORECASE)


class _Sign(NamedTuple):
    position: int  # in words
    sentence: int
    term: str


class Speakers:
    def __init__(self, script: Script, speakers: Sequence[Speaker], lexicon: Lexicon) -> None:
        self._script, self._speakers, self._lexicon = script, speakers, lexicon
        self._said: Counter[str] = Counter()
        for sentence in script.sentences:
            if label := self.label(sentence):
                self._said[label] += len(sentence.words)
        self._narrators = self._find_narrators()
        self.characters = [speaker.character for speaker in speakers if speaker.character]
        self.people = self._find_people() - set(map(fold, self.characters))
        self.asides = _asides(script, lexicon)
        self.recap = self._find_recap()
        if self.recap and script.size > LONG_GAME:
            self._widen_preamble()

    def label(self, sentence: Sentence) -> str | None:
        return self._script.turns[sentence.turn].speaker

    def narrates(self, sentence: Sentence) -> bool:
        label = self.label(sentence)
        return not label or label in self._narrators

    def _find_recap(self) -> range:
        """The sentences in which the narrator tells the story so far."""
        sentences = self._script.sentences
        for first in range(len(sentences) // 6):
            if self._opens_recap(sentences[first : first + 5]):
                return self._monologue(first)
        return range(0)

    def _opens_recap(self, sentences: Sequence[Sentence]) -> bool:
        told = list(takewhile(self.narrates, sentences))
        parts = [word for sentence in told for word in sentence.words]
        if len(parts) < 45:
            return False
        chatter = self._lexicon.table_talk.found(parts[len(told[0].words) :])
        if self._lexicon.recap_cues.found(told[0].words):
            return len(chatter) < 2
        # With no cue, it is the first long stretch in the past tense with no "I" or "we" in it.
        past = sum(map(is_past, parts)) >= 0.06 * len(parts)
        return past and len(parts) > 80 and not chatter and _FIRST_PERSON.isdisjoint(parts)

    def _widen_preamble(self) -> None:
        """All before the recap is table talk, if announcements stop only just before it."""
        start = self.recap.start
        last = max((number for number in self.asides if number < start), default=None)
        if last is not None:
            between = sum(len(sentence.words) for sentence in self._script.sentences[last:start])
            self.asides.update(range(start if between <= ASIDE_BRIDGE else 0))
        self.asides.difference_update(self.recap)

    def _monologue(self, first: int) -> range:
        """What the narrator says from one sentence on, until the players have the floor."""
        last = first
        for number, sentence in enumerate(
            self._script.sentences[first : first + LONGEST_RECAP], first
        ):
            if number - last > LONGEST_INTERRUPTION:
                break
            if self.narrates(sentence) and len(sentence.words) > 10:
                last = number
        return range(first, last + 1)

    def character(self, label: str) -> str | None:
        return next((s.character for s in self._speakers if s.answers_to(label)), None)

    def _find_narrators(self) -> set[str]:
        if named := {label for label in self._said if self._is_game_master(label)}:
            return named
        ranked = self._said.most_common(2)
        if not ranked or self.character(ranked[0][0]):
            return set()
        unlabelled = self._script.size - self._said.total()
        runner_up = max(unlabelled, ranked[1][1] if len(ranked) > 1 else 0)
        return {ranked[0][0]} if ranked[0][1] >= 1.2 * runner_up else set()

    def _is_game_master(self, label: str) -> bool:
        roles = [speaker.role or "" for speaker in self._speakers if speaker.answers_to(label)]
        roles += re.split(r"[()\[\]]", label)
        return any(fold(role).removeprefix("the ") in self._lexicon.narrators for role in roles)

    def _find_people(self) -> set[str]:
        """The folded names of real people, whole and by first name."""
        names = [name for s in self._speakers for name in (s.name, s.label) if name]
        played = self._labels_of_characters()
        for label in self._said:
            if label not in played:
                names += _JOINT_LABEL.split(label.partition("(")[0])
        keys = {fold(name) for name in names} - {""}
        return keys | {key.split()[0] for key in keys if not self._lexicon.is_title(key.split()[0])}

    def _labels_of_characters(self) -> set[str]:
        """Chat logs and some scripts label a line with the character, whom the story then names."""
        turns = self._script.turns
        spoken = Counter(turn.speaker for turn in turns)
        chat = any(turn.place and turn.place[0] == "message" for turn in turns)
        told = Counter(
            word for s in self._script.sentences if self.narrates(s) for word in set(s.words)
        )
        played = set()
        for label in self._said:
            first = self._lexicon.untitled(fold(label)).partition(" ")[0]
            invented = chat or commonness(first) < 3
            if invented and told[first] >= 0.1 * spoken[label] and not _JOINT_LABEL.search(label):
                played.add(label)
        return played


def _asides(script: Script, lexicon: Lexicon) -> set[int]:
    """The numbers of the sentences that stand in announcements, adverts and breaks."""
    signs: list[_Sign] = []
    position = 0
    for number, sentence in enumerate(script.sentences):
        signs += [
            _Sign(position, number, term) for term in lexicon.table_talk.found(sentence.words)
        ]
        position += len(sentence.words)
    stretches = [
        run for run in _runs(signs, ASIDE_GAP) if len({sign.term for sign in run}) >= ASIDE_SIGNS
    ]
    if script.size > LONG_GAME:
        stretches = _runs([sign for run in stretches for sign in run], ASIDE_BRIDGE)
    return {n for run in stretches for n in range(run[0].sentence, run[-1].sentence + 1)}


def _runs(signs: list[_Sign], gap: int) -> list[list[_Sign]]:
    cuts = [n for n in range(1, len(signs)) if signs[n].position - signs[n - 1].position > gap]
    return [signs[low:high] for low, high in pairwise([0, *cuts, len(signs)]) if low < high]
