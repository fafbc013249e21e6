"""What a query asks for, word by word, and how much of that a text gives."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log, sqrt

from auto_lorebook.index.fulltext import FullText
from auto_lorebook.lore.names import words
from auto_lorebook.lore.wording import stem, stems
from auto_lorebook.recall.query import Query
from auto_lorebook.recall.short_names import short_names, things_meant
from auto_lorebook.recall.vocabulary import WE, answering, is_everyday, is_filler, related
from auto_lorebook.wiki.view.canon import Canon

MOST_NAMED = 5
_ENOUGH = 2
# An everyday word counts for this share of a rare one, and so does a word such as "where".
EVERYDAY = 0.4
ASKING = 0.3
# How well a fact meets a name that its entity does not have, by pointing at one that does.
POINTING = 0.85
# How well a fact meets the "where" of "Where is Wren?" if it is somebody else's.
ASIDE = 0.6

Met = list[float]  # for each need, from 0 to 1


@dataclass
class Need:
    weight: float  # 1 for a rare word
    terms: dict[str, float]  # those that meet it, and how well
    entity_id: str | None = None  # whose name it is part of
    is_telling: bool = False  # it says what the talk is about
    is_hint: bool = False  # such as "where" or "we", which alone find nothing


class Needs:
    def __init__(self, canon: Canon, query: Query) -> None:
        self.index = FullText(canon.wiki.index)  # which remembers what it has counted
        names = _names(canon, query)
        self.named = list(dict.fromkeys(names.values()))[:MOST_NAMED]
        self.party_id: str | None = None  # if the query speaks of it without naming it
        said = words(query.text)
        slight = {stem(word) for word in said if is_filler(word)} - names.keys()
        slight |= set(map(stem, query.mended))
        terms = [term for term in query.terms if term not in slight] or query.terms
        self.all = [self._need(term, names) for term in terms]
        self.terms = list(dict.fromkeys(term for need in self.all for term in need.terms))
        self.all += [Need(ASKING, dict.fromkeys(some, 1), is_hint=True) for some in answering(said)]
        if WE.intersection(said) and (party_id := canon.party_id) not in self.named:
            is_alone = not any(need.is_telling for need in self.all) and len(self.all) > len(terms)
            weight = 1 if is_alone else ASKING  # as in "Where are we?"
            self.all.append(Need(weight, {stem("party"): 1}, party_id, is_alone, not is_alone))
            self.party_id = party_id
        self._asks_of_names = all(need.entity_id or need.is_hint for need in self.all)
        self.total = sum(need.weight for need in self.all) or 1
        self._has_pairs = any(" " in term for term in terms)
        self._by_term: dict[str, list[tuple[int, float]]] = {}
        for at, need in enumerate(self.all):
            for term, strength in need.terms.items():
                self._by_term.setdefault(term, []).append((at, strength))

    def _need(self, term: str, names: dict[str, str]) -> Need:
        if entity_id := names.get(term):
            # A name is one thing, however many words it has, and it is never beside the point.
            size = sum(other == entity_id for other in names.values())
            return Need(max(self._rarity(term), 0.8) / sqrt(size), {term: 1}, entity_id, True)
        rarity = self._rarity(term)
        terms = {
            other: strength * min(self._rarity(other) / rarity, 1)
            for other, strength in related(term).items()
        }
        is_telling = not is_everyday(term)
        return Need(rarity if is_telling else rarity * EVERYDAY, terms, None, is_telling)

    def _rarity(self, term: str) -> float:
        """The same for a word in no fact as in a few, so that it tells nothing of a secret."""
        return log(1 + 300 / max(self.index.count("fact", term), 3)) / log(101)

    def met(self, text: str, holder: str | None = None, pointed_at: Collection[str] = ()) -> Met:
        said = stems(text)
        if self._has_pairs:
            said += [f"{a} {b}" for a, b in pairwise(said)]
        met = [0.0] * len(self.all)
        for term in self._by_term.keys() & said:
            for at, strength in self._by_term[term]:
                met[at] = max(met[at], strength)
        for at, need in enumerate(self.all):
            if need.entity_id and need.entity_id == holder:
                met[at] = 1
            elif need.entity_id and (met[at] or need.entity_id in pointed_at):
                met[at] = POINTING
            elif need.is_hint and self._asks_of_names and holder not in self.named:
                met[at] *= ASIDE
        return met

    def share(self, met: Iterable[float]) -> float:
        """From 0 to 1."""
        return sum(need.weight * m for need, m in zip(self.all, met, strict=True)) / self.total

    def touches(self, met: Sequence[float]) -> bool:
        """Whether more is met than hints."""
        return any(m and not need.is_hint for need, m in zip(self.all, met, strict=True))

    def goes_further(self, first: Met, second: Met) -> bool:
        """Whether the second meets something that the first left open, beyond an everyday word."""
        rows = zip(self.all, first, second, strict=True)
        return any(b > a + 0.3 for need, a, b in rows if need.is_telling or need.is_hint)

    def leads_from_a_name(self, met: Met) -> bool:
        """Whether a name is met and something else too, as with "Wren's aunt"."""
        found = [need for need, m in zip(self.all, met, strict=True) if m]
        has_more = any(need.is_telling and not need.entity_id for need in found)
        return has_more and any(need.entity_id for need in found)

    def evidence(self, met: Iterable[float]) -> float:
        """From 0 to 1 or so. A long speech is about several things, so a few rare words will do."""
        pairs = zip(self.all, met, strict=True)
        told = sum(need.weight * m for need, m in pairs if need.is_telling)
        return told / max(min(self.total, _ENOUGH + log(1 + self.total)), _ENOUGH)


def _names(canon: Canon, query: Query) -> dict[str, str]:
    """The terms that are words of a name, and whose it is."""
    text = query.text.title()
    named = [(text[start:end], target) for start, end, target in canon.mentions(text)]
    named += short_names(canon, " ".join([query.typed, *query.mended.values()])).items()
    named += things_meant(canon, query.text).items()
    found: dict[str, str] = {}
    for name, target in named:
        for word in (word for word in words(name) if not is_filler(word)):
            found.setdefault(stem(word), target)
    return found
