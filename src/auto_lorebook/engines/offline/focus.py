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
LATE = 80  # characters into a sentence, where a name is seldom what it is about

_ARRIVES = re.compile(
    r"\b(?:way (?:\w+ )?(?:to|into|towards?|through)|enter(?:ing)?|entrance to|into|inside"
    r"|(?:outside|exterior|interior|outskirts|front|streets|center|sections) of|approach(?:ing)?"
    r"|(?:go|going|come|get|head|heading|back|off|over|welcome|brought) (?:up)?(?:to|towards?|on)"
    r"|arrive (?:at|in)|here (?:in|at)|reach|towards?|called|says)"
    r"(?: the)?(?: (?:city|town|village) of)?$"
)
_ASIDE = re.compile(
    r"\b(?:than(?: \w+ of)?|like|from|unlike|as|by|past|beyond|around|over"
    r"|(?:north|south|east|west)\w* of|outside of)(?: the)?$"
)
_TRAILS = re.compile(r"\b(?:in|of|with|on|at)(?: the)?$")
_MOVES = re.compile(
    r"\byou (?:\w+ ){0,3}?(?:way|brought|head|enter|step|walk|exit|leave)\b(?: \w+){0,6}?"
    r" (?:to|into|towards?|out of|inside) (?:the|a|an|this|your) ((?:\w+\b ?){1,3})"
)
_NEARS = re.compile(
    r"\b(?:approach|enter|reach|into|inside|(?:interior|exterior|sight) of) (?:the|this)"
    r" (?=((?:\w+\b ?){1,5}))"
)
_ENTERS = re.compile(r"\b(?:(?:step|steps|walk|way|entering|head) in(?:side)?|the interior)\b")
_OUTDOORS = ("city", "continent", "district", "ward", "valley", "lake", "kingdom", "bazaar")
_SAME = {"town": "city", "village": "city", "inn": "tavern", "store": "shop", "tome": "book"}
_VAGUE = frozenset({"place", "area", "room", "spot", "building", "section", "portion", "home"})


class Focus:
    """`latest` holds the naming that each kind of tie goes back to."""

    def __init__(self, table: Table, scene: Scene, lexicon: Lexicon) -> None:
        self._table, self._scene, self._lexicon = table, scene, lexicon
        self.latest: dict[str, Use] = {}
        self._errand: Use | None = None  # the last building that was named
        self._nouns: dict[Subject, set[str]] = {}
        self._by_noun: dict[str, Use] = {}
        self._fame: dict[Subject, tuple[float, int]] = {}

    def called(self, noun: str) -> Use | None:
        """What "the palace" or "this town" stands for by now."""
        return self._by_noun.get(_SAME.get(noun, noun))

    def said_to_be(self, noun: str) -> Use | None:
        """What the "it" of "it is a small town" stands for."""
        last = self.latest.get("thing")
        fits = last and _SAME.get(noun, noun) in self._nouns[last.subject]
        return last if fits else self.called(noun)

    def is_wide(self, subject: Subject) -> bool:
        """Whether a place is a district or more, and so not what a door or a table describes."""
        nouns = [*self._nouns[subject], subject.name.lower()]
        return subject.category == "locations" and any(noun.endswith(_OUTDOORS) for noun in nouns)

    def hear(self, sentence: Sentence, uses: Sequence[Use]) -> None:
        narrated = self._table.narrates(sentence) and not sentence.quoted_at(1)
        if narrated:
            self._meet(sentence)
            self._move(sentence)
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

    def _meet(self, sentence: Sentence) -> None:
        if phrases.stranger(sentence.text, self._lexicon) is not None:
            self.latest.pop("person", None)
            self.latest.pop("speaker", None)

    def _move(self, sentence: Sentence) -> None:
        """Going "to the cellar" leaves a named place, but going "to the door" does not."""
        found = _MOVES.search(" ".join(sentence.words))
        nouns = found[1].split() if found else []
        if any(self._lexicon.kind(noun) == "locations" and noun not in _VAGUE for noun in nouns):
            self.latest.pop("setting", None)
            self.latest.pop("thing", None)

    def _note_shorthand(self, sentence: Sentence) -> None:
        """Once the party approaches "the palace", the walls and towers are the palace's."""
        neared = " ".join(_NEARS.findall(" ".join(sentence.words)))
        called = map(self.called, neared.split())
        if naming := next(filter(None, called), None):
            self.latest["setting"] = self.latest["thing"] = naming
            self.latest.pop("sequel", None)
        elif _ENTERS.search(" ".join(sentence.words)) and self._errand:
            self.latest["setting"] = self.latest["thing"] = self._errand

    def _note(self, use: Use, sentence: Sentence, narrated: bool) -> None:
        person, told = use.subject.category == "characters", self._table.narrates(sentence)
        spoken = told and not narrated
        if use.subject.category == "locations" and _ARRIVES.search(use.before) and not spoken:
            self.latest["setting"] = use
        elif self._is_incidental(use, sentence):
            return
        self.latest["person" if person else "thing"] = use
        self.latest["sequel" if told else "answer"] = use
        if told and person and phrases.introduces_self(use):
            self.latest["speaker"] = use

    def _is_incidental(self, use: Use, sentence: Sentence) -> bool:
        """Whether a name only places or compares something else, as in "older than Gullwick"."""
        if _ASIDE.search(use.before):
            return phrases.named_as(use, self._lexicon) is None
        return bool(_TRAILS.search(use.before)) and (worth.leans(sentence) or use.start > LATE)

    def _note_nouns(self, use: Use) -> None:
        if use.subject not in self._nouns:
            self._nouns[use.subject] = _nouns_for(use.subject, self._lexicon)
        named = use.subject.category == "locations" and not _ASIDE.search(use.before)
        if named and not self.is_wide(use.subject):
            self._errand = use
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
