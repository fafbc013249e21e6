"""Weighs whether a name belongs to the story, rather than to a joke, an advert or the rules."""

import re
from collections.abc import Sequence

from auto_lorebook.engines.offline.claims import scoring
from auto_lorebook.engines.offline.names.capitals import Capitals, shortness
from auto_lorebook.engines.offline.names.categories import is_clear
from auto_lorebook.engines.offline.names.subjects import Subject, Use
from auto_lorebook.engines.offline.text import phrases
from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness, is_given_name
from auto_lorebook.engines.offline.text.sentences import Script
from auto_lorebook.engines.offline.text.speakers import Speakers
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.lore.claim import GUESSED_CATEGORY
from auto_lorebook.lore.names import name_key, words

ENOUGH = 2.0  # the evidence at which a name counts
ALONE = 0.15  # how much more it needs in a long game, to be offered with no fact
SURE = 3.0  # the evidence at which it needs no flag

_NOT_A_NAME_AFTER = re.compile(r"\b(?:cast|casts|casting|use|using|a|an|like|my|your)$")
_PLACED = re.compile(r"\b(?:from|in|near|back to)$")


class Judge:
    def __init__(
        self,
        job: Assignment,
        script: Script,
        table: Speakers,
        capitals: Capitals | None,
        lexicon: Lexicon,
    ) -> None:
        self._ignored, self._script, self._table = job.ignored, script, table
        self._capitals, self._lexicon = capitals, lexicon
        self._characters = set(map(name_key, table.characters))
        self._hinted = set(words(f"{job.hint or ''} {job.focus or ''}"))
        self._bar = ENOUGH - 1.5 * shortness(script) - 0.5 * min(job.attempt, 2)

    def wants(self, subject: Subject, alone: bool = False) -> bool:
        key = name_key(subject.name)
        if key in self._ignored:
            return False
        if subject.known:
            return True
        if not self._ignored.isdisjoint(subject.spellings):
            return False
        hinted = self._hinted.issuperset(self._lexicon.untitled(key).split())
        if hinted or not self._characters.isdisjoint(subject.spellings):
            return True
        uses = self._in_play(subject)
        recalled = any(use.sentence in self._table.recap for use in uses)
        if len(uses) * 2 <= len(subject.uses) and len(uses) < 8 and not recalled:
            return False
        if self._only_opens_sentences(key, uses):
            return False
        margin = ALONE * (1 - shortness(self._script)) if alone else 0
        return self._evidence(subject) >= self._bar + margin

    def doubt(self, subject: Subject) -> str | None:
        """A short source has little idle talk to guard against, and little evidence to give."""
        if subject.known or not self._characters.isdisjoint(subject.spellings):
            return None
        short = shortness(self._script)
        if not self._in_play(subject) or self._evidence(subject) < SURE - 2.5 * short:
            return f'"{subject.name}" may not be a name in the story.'
        if not is_clear(subject, self._lexicon, short):
            return GUESSED_CATEGORY
        return None

    def _in_play(self, subject: Subject) -> list[Use]:
        return [use for use in subject.uses if use.sentence not in self._table.asides]

    def _evidence(self, subject: Subject) -> float:
        return self._from_uses(self._in_play(subject)) + self._from_spelling(name_key(subject.name))

    def _from_uses(self, uses: Sequence[Use]) -> float:
        sentences = [self._script.sentences[use.sentence] for use in uses]
        told = sum(map(self._table.narrates, sentences))
        evidence = 0.5 * min(len(uses) - 1, 4) + 0.5 * min(told, 2) + 0.7 * bool(told)
        evidence += max(map(self._introduction, uses))
        evidence += 0.5 * any(use.sentence in self._table.recap for use in uses)
        evidence += 0.4 * any(scoring.link(use, self._lexicon) >= 1.5 for use in uses[:10])
        evidence += 0.3 * any(_PLACED.search(use.before) for use in uses)
        chatter = sum(bool(self._lexicon.table_talk.found(s.words)) for s in sentences)
        misused = sum(bool(_NOT_A_NAME_AFTER.search(use.before)) for use in uses)
        return evidence - (2 * chatter + 3 * misused) / len(uses)

    def _introduction(self, use: Use) -> int:
        if phrases.defined_as(use, self._lexicon):
            return 2
        named = phrases.named_as(use, self._lexicon) is not None
        return int(named or bool(phrases.described_as(use, self._lexicon)))

    def _only_opens_sentences(self, key: str, uses: Sequence[Use]) -> bool:
        """Whether a word owes its capital to a full stop, as a rare noun in a list may."""
        if not self._capitals or " " in key or self._capitals.upper[key] or len(uses) > 1:
            return False
        heading = self._script.turns[self._script.sentences[uses[0].sentence].turn].heading
        bare = uses[0].after.partition(" ")[0] in ("", "and", "of", "in", "on", "everywhere")
        return bare and not (heading or uses[0].before or is_given_name(key))

    def _from_spelling(self, key: str) -> float:
        evidence = 0.7 * (commonness(key) < 2.5)
        if " " in key:
            evidence += 0.3 * (self._lexicon.untitled(key) != key)
            return evidence + 0.4 + 0.5 * any(map(self._lexicon.kind, key.split()))
        if self._capitals and commonness(key) > 3:
            evidence -= 2.5 * (self._capitals.lower[key] > self._capitals.upper[key])
            evidence -= 0.5 * (not is_given_name(key))
        return evidence + 0.4 * is_given_name(key)
