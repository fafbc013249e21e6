"""Decides which names a source holds, joins them to the wiki's, and finds every use of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from auto_lorebook.engines.offline import phrases
from auto_lorebook.engines.offline.categories import categorise, takes_article
from auto_lorebook.engines.offline.lexicon import Lexicon, commonness, fold, is_given_name
from auto_lorebook.engines.offline.rarity import RareWords
from auto_lorebook.engines.offline.sentences import Script
from auto_lorebook.engines.offline.sounds import SoundIndex
from auto_lorebook.engines.offline.spotting import SHORT_SOURCE, Capitals, Sighting
from auto_lorebook.engines.offline.subjects import Subject, Use, surroundings
from auto_lorebook.engines.offline.table import Table
from auto_lorebook.engines.offline.variants import Variants
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.names import NameFinder, name_key, word_spans

ENOUGH_EVIDENCE = 2.0

_ALSO_CALLED = re.compile(
    r"(?:, )?(?:(?:who )?is )?(?:also |better |otherwise )?(?:known as|called|aka|nicknamed)(?: the)?"
)
_CALL_THEM = re.compile(r"\b(?:calls?|called|knows?) (?:him|her)(?: as)?(?: the)?$")
_NOT_A_NAME_AFTER = re.compile(r"\b(?:cast|casts|casting|use|using|a|an|like|my|your)$")


class Census:
    """`subjects` in order of appearance, and their `uses` by sentence."""

    def __init__(self, job: Assignment, script: Script, table: Table, lexicon: Lexicon) -> None:
        self._job, self._script, self._table, self._lexicon = job, script, table, lexicon
        self._wiki = {name_key(a): name for name in reversed(job.known) for a in name.aliases}
        self._wiki |= {name_key(name.name): name for name in reversed(job.known)}
        self._written: dict[str, Counter[str]] = defaultdict(Counter)
        self._owners: dict[str, str] = {}
        self._misheard: set[str] = set()
        self._capitals = Capitals(script, lexicon) if script.cased else None
        self._collect((self._capitals or RareWords(script, lexicon)).sightings())
        self._collect_known()
        counts = Counter({key: written.total() for key, written in self._written.items()})
        variants = Variants(counts, self._owners, lexicon)
        drafts = self._subjects(variants)
        people = [s for s in drafts if s.category == "characters" and not takes_article(s)]
        variants.join_nicknames(key for subject in people for key in subject.spellings)
        for one, other in self._said_to_be_one(drafts):
            variants.join(one, other)
        self.subjects = [s for s in self._subjects(variants) if self._is_wanted(s)]
        self.uses = _by_sentence(self.subjects)

    def _collect(self, sightings: Iterable[Sighting]) -> None:
        for _, written in sightings:
            key = name_key(written)
            if key in self._wiki or self._may_name(key):
                self._written[key][written] += 1

    def _may_name(self, key: str) -> bool:
        lexicon, parts = self._lexicon, key.split()
        if len(key) < 2 or lexicon.never_a_name(key) or key in self._table.people:
            return False
        if all(map(lexicon.is_title, parts)) or (len(parts) == 1 and key in lexicon.kinship):
            return False
        return parts[0] not in self._table.people or commonness(parts[-1]) > 9

    def _collect_known(self) -> None:
        """Adds the wiki's names and the players' characters, however the source writes them."""
        finder = NameFinder()
        for key in [*self._wiki, *map(name_key, self._table.characters)]:
            finder.add(self._findable(key), key)
        squashed = {key.replace(" ", ""): key for key in self._wiki}
        sounds = SoundIndex(self._wiki)
        for sentence in self._script.sentences:
            for start, end, key in finder.find(sentence.text):
                if key not in self._written:
                    self._written[key][sentence.text[start:end]] += 1
            for at, pair in enumerate(pairwise(sentence.words)):
                if self._may_be_split(pair, squashed, sounds):
                    spans = word_spans(sentence.text)
                    self._written[" ".join(pair)][
                        sentence.text[spans[at][0] : spans[at + 1][1]]
                    ] += 1
        for key in self._written:
            exact = key if key in self._wiki else squashed.get(key.replace(" ", ""))
            titled = self._lexicon.untitled(key) in self._wiki
            if match := exact or (None if titled else sounds.nearest(key)):
                self._owners[key] = self._wiki[match].name
                self._misheard.update(() if exact else [key])

    def _may_be_split(
        self, pair: tuple[str, str], squashed: dict[str, str], sounds: SoundIndex
    ) -> bool:
        """Whether two plain words are a name of the wiki's: "tide wardens", "marrow vail"."""
        if not squashed or any(len(w) < 3 or w in self._lexicon.common_words for w in pair):
            return False
        if "".join(pair) in squashed:
            return " ".join(pair) not in self._wiki and min(map(commonness, pair)) < 4.5
        odd = not self._script.cased and max(map(commonness, pair)) < 4
        return odd and sounds.nearest(" ".join(pair)) is not None

    def _findable(self, key: str) -> str:
        """A key as `NameFinder` takes it: in lower case only if it needs no capital to be a name."""
        return key if not self._script.cased or commonness(key) < 2 else key.upper()

    def _subjects(self, variants: Variants) -> list[Subject]:
        finder, by_key = NameFinder(), {}
        subjects = [self._subject(keys) for keys in variants.groups()]
        for subject in subjects:
            for key in subject.spellings:
                finder.add(self._findable(key), key)
                by_key[key] = subject
        for number, sentence in enumerate(self._script.sentences):
            for start, end, key in finder.find(sentence.text):
                if self._is_use(key, sentence.text, start, end):
                    around = surroundings(sentence, start, end)
                    by_key[key].uses.append(Use(by_key[key], number, start, end, key, *around))
        for subject in subjects:
            if not subject.known:
                subject.category = categorise(subject, self._lexicon)
        return [subject for subject in subjects if subject.uses]

    def _is_use(self, key: str, text: str, start: int, end: int) -> bool:
        if key in self._lexicon.common_words:
            # Will, in the wiki, is not meant by "Will you come?"
            following = fold(text[end : end + 12]).partition(" ")[0]
            return self._script.cased and (start > 1 or following in ("is", "was", "has", "s"))
        if self._capitals and text[start:end].islower() and key not in self._owners:
            return commonness(key) < 3
        return True

    def _subject(self, keys: list[str]) -> Subject:
        spellings = {key: self._written[key].most_common(1)[0][0] for key in keys}
        misheard = self._misheard.intersection(keys)
        if owner := next((self._owners[key] for key in keys if key in self._owners), None):
            name: Name = self._wiki[name_key(owner)]
            return Subject(owner, name.category, True, spellings, misheard)
        return Subject(spellings[max(keys, key=self._fullness)], spellings=spellings)

    def _fullness(self, key: str) -> tuple[int, int, int]:
        """Ranks spellings for a page's title: the full name, then the one most used."""
        core = self._lexicon.untitled(key).split()
        size = 1 if "the" in core[1:2] else min(len(core), 3)
        return size, self._written[key].total(), len(key)

    def _said_to_be_one(self, subjects: list[Subject]) -> Iterator[tuple[str, str]]:
        """Pairs from "Maren, known as the Lamp Widow" and "They call her the Lamp Widow"."""
        uses = [use for row in _by_sentence(subjects).values() for use in row]
        for at, use in enumerate(uses[1:], 1):
            earlier = uses[at - 1]
            if earlier.sentence == use.sentence:
                between = self._script.sentences[use.sentence].text[earlier.end : use.start]
                if _ALSO_CALLED.fullmatch(fold(between)):
                    yield use.key, earlier.key
            elif _CALL_THEM.search(use.before):
                near = [u for u in uses[max(0, at - 6) : at] if u.sentence == use.sentence - 1]
                people = [u for u in near if u.subject.category == "characters"]
                if len(people) == 1 and self._table.narrates(self._script.sentences[use.sentence]):
                    yield use.key, people[0].key

    def _is_wanted(self, subject: Subject) -> bool:
        ignored = self._job.ignored
        if name_key(subject.name) in ignored:
            return False
        if subject.known or any(name_key(c) in subject.spellings for c in self._table.characters):
            return True
        if ignored.intersection(subject.spellings):
            return False
        return self._evidence(subject) >= ENOUGH_EVIDENCE

    def _evidence(self, subject: Subject) -> float:
        """How sure it is that a name belongs to the story."""
        uses = [use for use in subject.uses if use.sentence not in self._table.asides]
        if len(uses) * 2 < len(subject.uses) and len(uses) < 5:
            return 0
        sentences, lexicon = self._script.sentences, self._lexicon
        told = sum(self._table.narrates(sentences[use.sentence]) for use in uses)
        key = name_key(subject.name)
        evidence = min(len(uses) - 1, 4) * 0.5 + min(told, 2) * 0.5 + bool(told) * 0.7
        evidence += 0.7 * (commonness(key) < 2.5) + 0.4 * (" " in key or is_given_name(key))
        evidence += any(
            phrases.named_as(use, lexicon) is not None or phrases.described_as(use, lexicon)
            for use in uses
        )
        evidence += 0.5 * (" " in key and any(map(lexicon.kind, key.split())))
        evidence -= 3 * sum(bool(_NOT_A_NAME_AFTER.search(u.before)) for u in uses) / len(uses)
        if self._capitals and " " not in key and commonness(key) > 3:
            evidence -= 2.5 * (self._capitals.lower[key] > self._capitals.upper[key])
            evidence -= 0.5 * (not is_given_name(key))
        hinted = set(fold(f"{self._job.hint or ''} {self._job.focus or ''}").split())
        evidence += 3 * hinted.issuperset(lexicon.untitled(key).split())
        return evidence + 1.5 * (self._script.size < SHORT_SOURCE) + 0.5 * min(self._job.attempt, 2)


def _by_sentence(subjects: list[Subject]) -> dict[int, list[Use]]:
    rows: dict[int, list[Use]] = {}
    uses = (use for subject in subjects for use in subject.uses)
    for use in sorted(uses, key=lambda use: (use.sentence, use.start)):
        rows.setdefault(use.sentence, []).append(use)
    return rows
