"""Keeps track of what the talk is about, and of where the party stands."""

import re
from collections.abc import Sequence

from auto_lorebook.engines.offline import phrases, worth
from auto_lorebook.engines.offline.lexicon import Lexicon
from auto_lorebook.engines.offline.scene import Scene
from auto_lorebook.engines.offline.sentences import Sentence
from auto_lorebook.engines.offline.subjects import Subject, Use
from auto_lorebook.engines.offline.table import Table

FADING = 0.995  # what a town's namings still count for, one sentence later

_ARRIVES = re.compile(
    r"\b(?:way (?:\w+ )?(?:to|into|towards?|through)|enter(?:ing)?|entrance to|into|inside"
    r"|(?:outside|exterior|interior|outskirts|front|streets|center|sections) of|approach(?:ing)?"
    r"|(?:go|going|come|get|head|heading|back|off|over|welcome|brought) (?:up)?(?:to|towards?|on)"
    r"|arrive (?:at|in)|here (?:in|at)|reach|called|says)(?: the)?(?: (?:city|town|village) of)?$"
)
_ASIDE = re.compile(
    r"\b(?:than(?: \w+ of)?|like|from|unlike|as|by|past|beyond|around|over"
    r"|(?:north|south|east|west)\w* of|outside of)(?: the)?$"
)
_MOVES = re.compile(
    r"\byou (?:\w+ ){0,3}?(?:way|brought|head|enter|step|walk|exit|leave)\b(?: \w+){0,6}?"
    r" (?:to|into|towards?|out of|inside) (?:the|a|an|this|your)\b"
)
_NEARS = re.compile(
    r"\b(?:approach|enter|reach|into|inside|(?:interior|exterior|sight) of) (?:the|this)"
    r" ((?:\w+ ?){1,5})"
)
_SAME = {"town": "city", "village": "city", "inn": "tavern", "store": "shop", "tome": "book"}
_VAGUE = frozenset({"place", "area", "room", "spot", "building", "section", "portion", "home"})


class Focus:
    """`latest` holds the naming that each kind of tie goes back to."""

    def __init__(self, table: Table, scene: Scene, lexicon: Lexicon) -> None:
        self._table, self._scene, self._lexicon = table, scene, lexicon
        self.latest: dict[str, Use] = {}
        self._nouns: dict[Subject, set[str]] = {}
        self._by_noun: dict[str, Use] = {}
        self._fame: dict[Subject, tuple[float, int]] = {}

    def called(self, noun: str) -> Use | None:
        """What "the palace" or "this town" stands for by now."""
        return self._by_noun.get(_SAME.get(noun, noun))

    def hear(self, sentence: Sentence, uses: Sequence[Use]) -> None:
        narrated = self._table.narrates(sentence) and not sentence.quoted_at(1)
        if narrated and phrases.stranger(sentence.text, self._lexicon) is not None:
            self.latest.pop("person", None)
            self.latest.pop("speaker", None)
        if narrated and _MOVES.search(" ".join(sentence.words)):
            self.latest.pop("setting", None)
            self.latest.pop("thing", None)
        uses = [use for use in uses if not self._scene.is_regular(use.subject)]
        proper = [use for use in uses if not sentence.text[use.start : use.end].islower()]
        for use in proper:
            self._note_nouns(use)
        # Of several names, the first is most often what the sentence is about.
        for use in reversed(proper):
            if use.after.split()[:1] != ["s"]:
                self._note(use, sentence, narrated)
        if narrated:
            self._note_shorthand(sentence)

    def _note_shorthand(self, sentence: Sentence) -> None:
        """Once the party approaches "the palace", the walls and towers are the palace's."""
        found = _NEARS.search(" ".join(sentence.words))
        called = (self.called(noun) for noun in (found[1].split() if found else ()))
        if naming := next(filter(None, called), None):
            self.latest["setting"] = self.latest["thing"] = naming
            self.latest.pop("sequel", None)

    def _note(self, use: Use, sentence: Sentence, narrated: bool) -> None:
        person, told = use.subject.category == "characters", self._table.narrates(sentence)
        spoken = told and not narrated
        if use.subject.category == "locations" and _ARRIVES.search(use.before) and not spoken:
            self.latest["setting"] = use
        elif (_ASIDE.search(use.before) and phrases.named_as(use, self._lexicon) is None) or (
            worth.leans(sentence) and use.before.endswith((" in", " of", " with", " the"))
        ):
            return
        self.latest["person" if person else "thing"] = use
        self.latest["sequel" if told else "answer"] = use
        if told and person and phrases.introduces_self(use):
            self.latest["speaker"] = use

    def _note_nouns(self, use: Use) -> None:
        if use.subject not in self._nouns:
            self._nouns[use.subject] = _nouns_for(use.subject, self._lexicon)
        self._fame[use.subject] = self._fame_at(use.subject, use.sentence) + 1, use.sentence
        for noun in self._nouns[use.subject]:
            rival = self._by_noun.get(noun, use).subject
            # Other towns come up all the time, and "the town" is still the one most talked of.
            famed = self._fame_at(use.subject, use.sentence) >= self._fame_at(rival, use.sentence)
            if famed or noun != "city":
                self._by_noun[noun] = use

    def _fame_at(self, subject: Subject, number: int) -> float:
        fame, since = self._fame.get(subject, (0, number))
        return fame * FADING ** (number - since)


def _nouns_for(subject: Subject, lexicon: Lexicon) -> set[str]:
    """What a place, thing or group can be called for short."""
    if subject.category == "characters":
        return set()
    said: list[str | None] = [subject.name.lower().split()[-1]]
    for use in subject.uses:
        said += [phrases.defined_as(use, lexicon), phrases.described_as(use, lexicon)]
    fitting = {word for word in said if word and lexicon.kind(word) == subject.category}
    return {_SAME.get(word, word) for word in fitting - _VAGUE}
