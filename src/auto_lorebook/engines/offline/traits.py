"""Rescores the passages of a long game by how likely a game master is to keep them.

`data/keepers.json` holds a logistic model's weights, fitted to model-labelled passages. A change
to a trait needs a new fit.
"""

import json
import math
import re
from functools import cache
from importlib.resources import files

from auto_lorebook.engines.offline import phrases, worth
from auto_lorebook.engines.offline.census import Census
from auto_lorebook.engines.offline.choice import GOOD, names_in
from auto_lorebook.engines.offline.lexicon import Lexicon, commonness, is_past
from auto_lorebook.engines.offline.passages import Passage
from auto_lorebook.engines.offline.scene import Scene
from auto_lorebook.engines.offline.sentences import Script, Sentence
from auto_lorebook.engines.offline.table import Table

WORTH_ASKING = -1.3  # the log odds of being kept that count as a good score
SCALE = 1.5  # points of score for one of log odds
BANTER = 1.0  # log odds; opinions were too rare in the labels for the fit to weigh them
SURE = 4.2  # the score under which a subject that was only traced needs checking

_WORDING = {
    name: re.compile(rf"\b(?:{pattern})\b")
    for name, pattern in {
        "is a": r"(?:is|s|was|are|re) (?:\w+ly |not |very |just )*(?:an?|one of|where|known)",
        "is": r"is|was|it s|he s|she s",
        "perfect": r"(?:has|had|have|s) (?:\w+ly )?(?:been|\w+ed)",
        "in progress": r"(?:is|s|are|re) (?:\w+ly |just |now |still )*\w{2,}ing",
        "habit": r"always|usually|often|generally|mostly|most|every|known|used to|years?|months",
        "moment": r"now|currently|point|still|moment|immediately|begins?|then|back|again|already",
        "party acts": r"you (?:guys|all|make|go|get|find|manage|head|walk|are|re)|your way",
        "party sees": r"you (?:can |do )?see",
        "first person": r"i|me|my|we|us|our",
        "you": r"you|your",
        "future": r"will|ll|would|going to|if",
        "denial": r"t|not|no",
        "bearing": r"(?:north|south|east|west)\w*|miles|beneath|center",
    }.items()
}
_INTRODUCTIONS = phrases.defined_as, phrases.described_as, phrases.named_as
_OBLIQUE = re.compile(r"\b(?:of|to|from|than|with|towards?|at|on)(?: the)?$")
_GESTURE = re.compile(r"(?:and \w+ )?(?:\w+ly )?(?!was|has|does)\w{2,}(?:s|ing)\b")


@cache
def _weights() -> dict[str, float]:
    text = files(__package__).joinpath("data", "keepers.json").read_text(encoding="utf-8")
    return dict(json.loads(text))


class Traits:
    def __init__(
        self, script: Script, table: Table, scene: Scene, census: Census, lexicon: Lexicon
    ) -> None:
        self._script, self._table, self._scene = script, table, scene
        self._census, self._lexicon = census, lexicon

    def rescored(self, passage: Passage) -> Passage:
        """The shorter the source, the more the rules' own score counts."""
        weights = _weights()
        traits = self.of(passage)
        odds = weights["bias"] + sum(weights[name] * value for name, value in traits.items())
        odds -= BANTER * bool(traits["opinions"])
        fitted, share = GOOD + SCALE * (odds - WORTH_ASKING), self._scene.talk
        score = fitted if passage.tie else share * fitted + (1 - share) * passage.score
        doubt = passage.doubt
        if passage.tie and not doubt and score < SURE:
            doubt = f"The name comes earlier: check that this describes {passage.use.subject.name}."
        return passage._replace(score=score, doubt=doubt)

    def of(self, passage: Passage) -> dict[str, float]:
        text = "".join(self._script.text[low:high] for low, high in passage.kept)
        part = self._script.sentences[passage.use.sentence].reduced_to(text)
        return self._setting(passage) | self._aboutness(passage, part) | self._content(part)

    def _setting(self, passage: Passage) -> dict[str, float]:
        use = passage.use
        sentence = self._script.sentences[use.sentence]
        told = self._table.narrates(sentence)
        return {
            "voice": max(self._scene.voice(use.sentence), -2),
            "spoken": told and sentence.quoted_at(use.start),
            "recap": told and use.sentence in self._table.recap,
            "regular": self._scene.is_regular(use.subject),
            "person": use.subject.category == "characters",
            "place": use.subject.category == "locations",
            "first naming": (passage.naming or use).sentence == use.subject.uses[0].sentence,
        }

    def _aboutness(self, passage: Passage, part: Sentence) -> dict[str, float]:
        use = passage.use
        named = list(names_in(passage, self._script, self._census))
        others = {other.subject for other in named} - {use.subject}
        shared = {"other names": min(len(others), 3) / 2}
        if passage.tie:
            return shared | {f"tie {passage.tie}": 1, "gap": math.log1p(passage.gap) / 2}
        shared["rule score"] = max(min(passage.score, 7), -3) / 3
        if use not in named:
            return shared | {"implied": 1}
        written = self._script.sentences[use.sentence].text[use.start : use.end]
        leads = use.before in ("", "the")
        person = use.subject.category == "characters"
        return shared | {
            "link": worth.link(use, self._lexicon) / 2,
            "leads": leads,
            "oblique": bool(_OBLIQUE.search(use.before)),
            "introduced": any(noun(use, self._lexicon) for noun in _INTRODUCTIONS),
            "later name": named[0] is not use,
            "acts": person and bool(_GESTURE.match(use.after)),
            "lower case": written.islower(),
            "leans": worth.leans(part) and not phrases.introduces_self(use),
        }

    def _content(self, part: Sentence) -> dict[str, float]:
        lexicon, parts = self._lexicon, part.words
        lists = {
            "lasting verbs": lexicon.lasting_verbs,
            "lasting words": lexicon.lasting_words,
            "passing verbs": lexicon.passing_verbs,
            "passing words": lexicon.passing_words,
            "looks": lexicon.looks,
            "place looks": lexicon.place_looks,
            "opinions": lexicon.opinions,
        }
        said = " ".join(parts)
        return {
            **{name: min(len(set(terms.found(parts))), 3) / 2 for name, terms in lists.items()},
            **{name: bool(pattern.search(said)) for name, pattern in _WORDING.items()},
            "noise": min(worth.noise(part, lexicon), 4) / 2,
            "brevity": worth.brevity(parts),
            "length": min(len(parts), 60) / 30,
            "nouns": min(len({word for word in parts if lexicon.kind(word)}), 4) / 2,
            "past": min(sum(map(is_past, parts)), 4) / 2,
            "rare words": min(sum(2 < commonness(word) < 4.5 for word in parts), 6) / 3,
            "state": worth.is_state(part, lexicon),
        }
