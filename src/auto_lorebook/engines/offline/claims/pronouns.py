"""Finds what is said of a subject without naming it: by pronoun, in a portrait, or as "I"."""

import re
from collections.abc import Callable, Iterator

from auto_lorebook.engines.offline.claims import clauses, scoring
from auto_lorebook.engines.offline.claims.excerpts import (
    LONGEST_PASSAGE,
    Excerpt,
    pronouns,
)
from auto_lorebook.engines.offline.claims.surroundings import Surroundings
from auto_lorebook.engines.offline.names.name_finder import SourceNames
from auto_lorebook.engines.offline.names.subjects import Subject, Use, implied
from auto_lorebook.engines.offline.text import phrases
from auto_lorebook.engines.offline.text.lexicon import Lexicon
from auto_lorebook.engines.offline.text.sentences import Script
from auto_lorebook.engines.offline.text.speakers import Speakers
from auto_lorebook.lore.names import name_key

PRONOUN_REACH = 5  # sentences from a name to a pronoun for it
THREAD_REACH = 12  # sentences from a name to the last of them
PORTRAIT_REACH = 70  # sentences from a stranger's description to their name

_OWN_PAST = re.compile(
    r"(?:well |so |yeah |and )?(?:i (?:grew up|was (?:born|raised|trained)|used to (?:live|work)"
    r"|(?:come|came|hail)(?: up| down)? from|(?:am|m) from|served|trained)"
    r"|my (?:mother|father|parents|family|sister|brother|wife|husband) (?:was|were|died|lives?))\b"
)


class Pronouns:
    def __init__(
        self,
        script: Script,
        table: Speakers,
        scene: Surroundings,
        source_names: SourceNames,
        lexicon: Lexicon,
    ) -> None:
        self._script, self._table, self._scene, self._lexicon = script, table, scene, lexicon
        self._sentences, self._uses = script.sentences, source_names.uses
        self._subjects = source_names.subjects

    def __iter__(self) -> Iterator[Excerpt]:
        if self._script.punctuated and not self._script.is_notes:
            for uses in self._uses.values():
                yield from self._after(uses)
            yield from filter(None, map(self._portrait, self._subjects))
            yield from self._own_pasts()

    def _after(self, uses: list[Use]) -> Iterator[Excerpt]:
        """What the narrator goes on to say of the last one named, perhaps to answer a question."""
        for use in uses:
            kin = {u.subject for u in uses if pronouns(u.subject) == pronouns(use.subject)}
            if len(kin) == 1 and not self._scene.is_regular(use.subject) and _is_topic(use):
                yield from self._thread(use)

    def _thread(self, use: Use) -> Iterator[Excerpt]:
        last = use.sentence
        for number in self._following(use.sentence, THREAD_REACH):
            if number - last <= PRONOUN_REACH and self._refers(use.subject, number):
                run = self._run(number, lambda n: self._refers(use.subject, n))
                yield self._passage(use, run, 2.65 - 0.25 * (number - last))
                last = number
            if self._changes_topic(use.subject, number):
                return

    def _changes_topic(self, subject: Subject, number: int) -> bool:
        named = (use.subject for use in self._uses.get(number, ()))
        if any(pronouns(other) == pronouns(subject) for other in named):
            return True
        person = subject.category == "characters"
        return person and self._is_narration(number) and self._has_stranger(number)

    def _following(self, number: int, reach: int) -> Iterator[int]:
        for later in range(number + 1, min(number + reach + 1, len(self._sentences))):
            if self._script.is_parted(self._sentences[later - 1], self._sentences[later]):
                return
            yield later

    def _refers(self, subject: Subject, number: int) -> bool:
        sentence = self._sentences[number]
        if sentence.words[0] not in pronouns(subject) or not self._table.narrates(sentence):
            return False
        return self._scene.is_telling(sentence) and self._fits(subject, number)

    def _fits(self, subject: Subject, number: int) -> bool:
        """Whether an "it" is said to be the subject's kind of thing, as most are not."""
        parts = self._sentences[number].words
        if subject.category == "characters":
            return True
        placed = subject.category == "locations" and scoring.is_placed(" ".join(parts[1:]))
        nouns = (word for word in parts[:10] if word not in self._lexicon.lasting_verbs)
        return placed or subject.category in map(self._lexicon.kind, nouns)

    def _has_stranger(self, number: int) -> bool:
        return phrases.stranger(self._sentences[number].text, self._lexicon) is not None

    def _is_narration(self, number: int) -> bool:
        sentence = self._sentences[number]
        spoken = sentence.quoted_at(1) or scoring.is_question(sentence)
        return self._table.narrates(sentence) and not spoken

    def _run(self, first: int, goes_on: Callable[[int], bool]) -> range:
        size, last = len(self._sentences[first].words), first
        for number in self._following(first, 2):
            size += len(self._sentences[number].words)
            same = self._sentences[number].speech == self._sentences[first].speech
            if size > LONGEST_PASSAGE or not same or not goes_on(number):
                break
            last = number
        return range(first, last + 1)

    def _passage(self, naming: Use, run: range, bonus: float) -> Excerpt:
        first, last = self._sentences[run[0]], self._sentences[run[-1]]
        lore = max(scoring.substance(self._sentences[n], self._lexicon) for n in run)
        score = self._scene.voice(run[0]) + bonus + min(lore, 1.5) + 0.4 * (len(run) - 1)
        end = last.start + clauses.statement_end(last.text, min(25, len(last.text)))
        use = implied(naming.subject, run[0], first)
        return Excerpt(score, use, range(naming.sentence, run.stop), ((first.start, end),), naming)

    def _portrait(self, subject: Subject) -> Excerpt | None:
        """How the narrator describes a stranger just before they give their name."""
        if subject.category != "characters" or self._scene.is_regular(subject):
            return None
        told = (u for u in subject.uses if self._table.narrates(self._sentences[u.sentence]))
        naming = next((use for use in told if self._presents(use)), None)
        first = self._portrait_start(naming) if naming else None
        if naming is None or first is None:
            return None
        run = self._portrait_run(first)
        opening, last = self._sentences[first], self._sentences[run[-1]]
        start = opening.start + (phrases.stranger(opening.text, self._lexicon) or 0)
        at = max(start - last.start, 0)
        end = last.start + clauses.statement_end(last.text, min(at + 20, len(last.text)))
        score = self._scene.voice(first) + 2.6 + 0.3 * min(sum(map(self._looks, run)), 5)
        doubt = f"The name comes later: check that this describes {subject.name}."
        return Excerpt(score, implied(subject, first, opening), run, ((start, end),), None, doubt)

    def _presents(self, use: Use) -> bool:
        named = phrases.named_as(use, self._lexicon) is not None
        sentence = self._sentences[use.sentence]
        bare = sentence.quoted_at(use.start) and not (use.before or use.after) and " " in use.key
        return phrases.introduces_self(use) or named or bare or use.before.endswith("this is")

    def _portrait_start(self, naming: Use) -> int | None:
        met = 0
        for number in range(naming.sentence - 1, max(naming.sentence - PORTRAIT_REACH, 0) - 1, -1):
            if self._script.is_parted(self._sentences[number], self._sentences[number + 1]):
                return None
            if any(self._is_rival(use, naming) for use in self._uses.get(number, ())):
                return None
            if self._is_narration(number) and self._has_stranger(number):
                if sum(map(self._looks, self._portrait_run(number))) >= 2:
                    return number
                met += 1
            if met > 2:
                return None
        return None

    def _is_rival(self, use: Use, naming: Use) -> bool:
        """Whether someone else is named who could be the one described."""
        other = use.subject is not naming.subject and use.subject.category == "characters"
        return other and (self._presents(use) or use is use.subject.uses[0])

    def _portrait_run(self, first: int) -> range:
        return self._run(first, lambda n: self._looks(n) > 0 and not self._has_stranger(n))

    def _looks(self, number: int) -> int:
        found = self._lexicon.looks.found(self._sentences[number].words)
        return len(set(found)) * self._is_narration(number)

    def _own_pasts(self) -> Iterator[Excerpt]:
        """What players say of their characters' lives, where the source says who plays whom."""
        by_key = {key: subject for subject in self._subjects for key in subject.spellings}
        for number, sentence in enumerate(self._sentences):
            label = self._table.label(sentence)
            if label and _OWN_PAST.match(" ".join(sentence.words[:6])):
                subject = by_key.get(name_key(self._table.character(label) or ""))
                if subject and scoring.noise(sentence, self._lexicon) < 1:
                    use, span = implied(subject, number, sentence), (sentence.start, sentence.end)
                    yield Excerpt(4.5, use, range(number, number + 1), (span,))


def _is_topic(use: Use) -> bool:
    """Whether a pronoun could go back to this naming, as it cannot in "Maren's cat"."""
    return use.after.split()[:1] != ["s"] and not use.after.startswith(", you")
