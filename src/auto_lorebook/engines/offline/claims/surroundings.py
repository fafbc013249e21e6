"""Weighs a sentence by where it stands: who says it, and whether in a recap, a fight or banter."""

import re
from itertools import accumulate

from auto_lorebook.engines.offline.claims import scoring
from auto_lorebook.engines.offline.names.capitals import shortness
from auto_lorebook.engines.offline.names.subjects import Subject, Use
from auto_lorebook.engines.offline.text import phrases
from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness
from auto_lorebook.engines.offline.text.sentences import Script, Sentence
from auto_lorebook.engines.offline.text.speakers import Speakers

NEARBY = 12  # sentences either side
REGULAR = 20  # namings of one character that mark a member of the party

_CALL = re.compile(r", (?:you|your|as you|make|roll|what|go ahead)\b|$")


class Surroundings:
    """The longer the source, the more of it is idle talk, and the more a sentence must prove."""

    def __init__(self, script: Script, table: Speakers, lexicon: Lexicon) -> None:
        self._sentences, self._table, self._lexicon = script.sentences, table, lexicon
        self.talk = (1 - shortness(script)) * (not script.is_notes)
        self.cost_of_trimming = 2.0 - 1.8 * self.talk
        dice = (bool(lexicon.dice_talk.found(s.words)) for s in self._sentences)
        self._dice = [0, *accumulate(dice)]
        self._regulars: dict[Subject, bool] = {}

    def is_regular(self, subject: Subject) -> bool:
        """Whether a character is one of the party, who act all evening and are seldom described."""
        if subject not in self._regulars:
            hailed = sum(map(self._is_called_on, subject.uses))
            often = len(subject.uses) >= REGULAR
            self._regulars[subject] = subject.category == "characters" and hailed > 2 - 2 * often
        return self._regulars[subject]

    def _is_called_on(self, use: Use) -> bool:
        sentence = self._sentences[use.sentence]
        told = self._table.narrates(sentence) and not sentence.quoted_at(use.start)
        return told and bool(_CALL.match(use.after)) and bool(use.after or use.before[-1:] == ",")

    def voice(self, number: int) -> float:
        table = self._table
        score = 1.0 if table.narrates(self._sentences[number]) else -0.3 - 1.5 * self.talk
        if number in table.recap:
            return score
        last = min(number + NEARBY, len(self._sentences))
        distraction = 0.3 * max(self._dice[last] - self._dice[max(number - NEARBY, 0)] - 2, 0)
        return score - self.talk * min(distraction, 2) - 5 * (number in table.asides)

    def value(self, use: Use, sentence: Sentence, link: float) -> float:
        """The score of a sentence, or a part of one, as a claim about the name that it uses."""
        score = self.voice(use.sentence) + scoring.substance(sentence, self._lexicon) + link
        # A player who says what someone is has mostly just been told so.
        score += 1.5 * self.talk * (link >= 4 and self.voice(use.sentence) < 0)
        doubts = 1.5 * (scoring.leans(sentence) and not phrases.introduces_self(use))
        doubts += 3 * bool(self._lexicon.opinions.found(sentence.words))
        doubts += 2 * self.is_regular(use.subject)
        # A person who opens a sentence is mostly doing something.
        doubts += 0.9 * (use.subject.category == "characters" and link < 2.5)
        # In a long game, a sentence that only mentions a name is no fact about it.
        doubts += 5 * (link < 1.5)
        return (
            score - self.talk * doubts - self.lack(use, sentence) + scoring.brevity(sentence.words)
        )

    def lack(self, use: Use, sentence: Sentence) -> float:
        """What a sentence loses for saying next to nothing besides the name."""
        name, lexicon = use.key.split(), self._lexicon
        news = [w for w in sentence.words if w not in name and w not in lexicon.common_words]
        weight = sum(
            1.5 if lexicon.kind(word) in ("characters", "factions") else commonness(word) < 5.6
            for word in news
            if len(word) > 2 and word not in _EMPTY
        )
        short = scoring.brevity(sentence.words)
        return (1 - self.talk) * short + self.talk * 1.3 * max(0, 2 - weight)

    def is_telling(self, sentence: Sentence) -> bool:
        """Whether a sentence that opens with a pronoun says what is so, not what is going on."""
        if scoring.noise(sentence, self._lexicon) > 0.9:
            return False
        if self.talk and self._lexicon.opinions.found(sentence.words):
            return False
        lore = scoring.substance(sentence, self._lexicon) + scoring.brevity(sentence.words)
        if not self.talk:
            return lore >= 0.25
        return lore >= 0 and len(sentence.words) > 6 and scoring.is_state(sentence, self._lexicon)


_EMPTY = frozenset(
    "named called known name guy man woman person fellow figure place spot thing friend".split()
)
