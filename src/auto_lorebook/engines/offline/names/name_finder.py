"""Decides which names a source holds, joins them to the wiki's, and finds every use of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from auto_lorebook.engines.offline.names.capitals import Capitals
from auto_lorebook.engines.offline.names.categories import categorise
from auto_lorebook.engines.offline.names.evidence import Judge
from auto_lorebook.engines.offline.names.known import KnownNames, findable
from auto_lorebook.engines.offline.names.rare_words import RareWords
from auto_lorebook.engines.offline.names.subjects import Subject, Use, surroundings
from auto_lorebook.engines.offline.names.variants import Variants
from auto_lorebook.engines.offline.text.lexicon import Lexicon, commonness, fold, is_given_name
from auto_lorebook.engines.offline.text.sentences import Script
from auto_lorebook.engines.offline.text.speakers import Speakers
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.lore.names import NameFinder, name_key

_ALSO_CALLED = re.compile(
    r"(?:(?:who )?is )?(?:also |better |otherwise )?(?:known as|called|aka|nicknamed)(?: the)?"
)
_CALL_THEM = re.compile(r"\b(?:calls?|called|knows?) (?:him|her)(?: as)?(?: the)?$")
# "A smith in Gullwick known as Tam" does not rename Gullwick.
_PLACED = re.compile(r"\b(?:in|of|from|at|near|to)(?: the)?$")


class SourceNames:
    """`subjects` in order of appearance, and their `uses` by sentence."""

    def __init__(self, job: Assignment, script: Script, table: Speakers, lexicon: Lexicon) -> None:
        self._script, self._table, self._lexicon = script, table, lexicon
        capitals = Capitals(script, lexicon) if script.cased else None
        self._known = KnownNames(job.known, table.characters, script, lexicon)
        self._written: dict[str, Counter[str]] = defaultdict(Counter)
        self._collect((capitals or RareWords(script, lexicon)).sightings())
        self._matches = {key: m for key in self._written if (m := self._known.match(key))}
        self._drop_accidents()
        subjects = self._subjects(self._variants().groups())
        judge = Judge(job, script, table, capitals, lexicon)
        self.subjects = [subject for subject in subjects if judge.wants(subject)]
        self.uses = _by_sentence(self.subjects)
        for subject in self.subjects:
            subject.doubt = judge.doubt(subject)
            subject.stands_alone = not subject.known and judge.wants(subject, alone=True)

    def _collect(self, sightings: Iterable[str]) -> None:
        for written in sightings:
            key = name_key(written)
            if key in self._known or self._may_name(key):
                self._written[key][written] += 1
        for written in self._known.sightings():
            if name_key(written) not in self._written:
                self._written[name_key(written)][written] += 1

    def _drop_accidents(self) -> None:
        """Forgets a phrase said once, in which a familiar name merely stands beside a capital."""
        for key, written in list(self._written.items()):
            parts = key.split()
            if written.total() == 1 and len(parts) == 2 and key not in self._matches:
                first, last = (self._written.get(part, Counter()).total() for part in parts)
                surname = commonness(parts[1]) < 3 or is_given_name(parts[1]) or last > 0
                fits = (surname or self._lexicon.kind(parts[1])) and "-" not in min(written)
                titled = self._lexicon.is_title(parts[0]) or is_given_name(parts[0])
                if (first >= 4 and not fits) or (last >= 4 and not first and not titled):
                    del self._written[key]

    def _variants(self) -> Variants:
        drafts = self._subjects([[key] for key in self._written])
        counts = Counter({key: len(draft.uses) for draft in drafts for key in draft.spellings})
        categories = {key: draft.category for draft in drafts for key in draft.spellings}
        owners = {key: match.name.name for key, match in self._matches.items()}
        variants = Variants(counts, categories, owners, self._lexicon)
        for one, other in self._said_to_be_one(drafts):
            variants.join(one, other)
        return variants

    def _may_name(self, key: str) -> bool:
        lexicon, parts = self._lexicon, key.split()
        if len(key) < 2 or lexicon.never_a_name(key) or key in self._table.people:
            return False
        if all(map(lexicon.is_title, parts)) or (len(parts) == 1 and key in lexicon.kinship):
            return False
        return parts[0] not in self._table.people

    def _subjects(self, groups: list[list[str]]) -> list[Subject]:
        finder, by_key = NameFinder(), {}
        subjects = [self._subject(keys) for keys in groups]
        for subject in subjects:
            for key in subject.spellings:
                finder.add(findable(key, self._script), key)
                by_key[key] = subject
        for number, sentence in enumerate(self._script.sentences):
            for start, end, key in self._namings(finder, sentence.text):
                around = surroundings(sentence, start, end)
                by_key[key].uses.append(Use(by_key[key], number, start, end, key, *around))
        for subject in subjects:
            if not subject.known:
                subject.category = categorise(subject, self._lexicon)
        return [subject for subject in subjects if subject.uses]

    def _namings(self, finder: NameFinder, text: str) -> list[tuple[int, int, str]]:
        found: list[tuple[int, int, str]] = []
        for start, end, key in finder.find(text):
            # In "Uncle Tam Holt", once "Uncle Tam" is found, "Holt" is the rest of that name.
            if (
                found
                and self._script.cased
                and text[found[-1][1] : start] == " "
                and " " not in key
            ):
                found[-1] = found[-1][0], end, found[-1][2]
            elif self._is_use(key, text, start, end):
                found.append((start, end, key))
        return found

    def _is_use(self, key: str, text: str, start: int, end: int) -> bool:
        if key in self._lexicon.common_words:
            # Will, in the wiki, is not meant by "Will you come?"
            following = fold(text[end : end + 12]).partition(" ")[0]
            return self._script.cased and (start > 1 or following in ("is", "was", "has", "s"))
        if self._script.cased and text[start:end].islower() and key not in self._matches:
            return commonness(key) < 3
        return True

    def _subject(self, keys: list[str]) -> Subject:
        spellings = {key: self._written[key].most_common(1)[0][0] for key in keys}
        matches = {key: self._matches[key] for key in keys if key in self._matches}
        if not matches:
            return Subject(spellings[max(keys, key=self._fullness)], spellings=spellings)
        name = next(iter(matches.values())).name
        misheard = {key for key, match in matches.items() if not match.exact}
        return Subject(name.name, name.category, True, spellings, misheard)

    def _fullness(self, key: str) -> tuple[int, ...]:
        """Ranks spellings for a page's title: the full name, then the one most used."""
        core = self._lexicon.untitled(key).split()
        size = 1 if "the" in core[1:2] else min(len(core), 2)
        complete = len(core) > 2 and self._lexicon.kind(core[-1]) is not None
        return size, len(core) <= 4, complete, self._written[key].total(), len(key)

    def _said_to_be_one(self, subjects: list[Subject]) -> Iterator[tuple[str, str]]:
        """Pairs from "Maren, known as the Lamp Widow" and "They call her the Lamp Widow"."""
        uses = [use for row in _by_sentence(subjects).values() for use in row]
        for at, use in enumerate(uses[1:], 1):
            earlier = uses[at - 1]
            if earlier.sentence == use.sentence:
                between = self._script.sentences[use.sentence].text[earlier.end : use.start]
                if _ALSO_CALLED.fullmatch(fold(between)) and not _PLACED.search(earlier.before):
                    yield use.key, earlier.key
            elif _CALL_THEM.search(use.before):
                near = [u for u in uses[max(0, at - 6) : at] if u.sentence == use.sentence - 1]
                people = [u for u in near if u.subject.category == "characters"]
                if len(people) == 1 and self._table.narrates(self._script.sentences[use.sentence]):
                    yield use.key, people[0].key


def _by_sentence(subjects: list[Subject]) -> dict[int, list[Use]]:
    rows: dict[int, list[Use]] = {}
    uses = (use for subject in subjects for use in subject.uses)
    for use in sorted(uses, key=lambda use: (use.sentence, use.start)):
        rows.setdefault(use.sentence, []).append(use)
    return rows
