"""Ranks facts by how much of a query each meets, alone or one step on from another fact.

The index only offers candidates. Every score is worked out from a fact as the view has it, so a
hidden fact can neither be found nor lead to another.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from auto_lorebook.lore.entity import ORDINARY
from auto_lorebook.recall.documents import Hit, document
from auto_lorebook.recall.needs import Met, Needs
from auto_lorebook.recall.query import Query
from auto_lorebook.wiki.view.canon import Canon

# How many facts are read: by their words or meaning, for a named entity, and for one a step away.
_BY_WORDS, _OF_NAMED, _OF_NEAR = 60, 60, 25
_FIRST_STEPS, _MOST_NEAR = 6, 8
# What is left of what a first step met, for a fact that meets more, and for one that does not.
STEP, IDLE_STEP = 0.8, 0.6
VECTORS = 1.0
PAIRS = 0.05
# Below this cosine, a text that shares no word with the query is not worth showing.
RELATED = 0.25


@dataclass
class _Candidate:
    hit: Hit
    met: Met
    involved: list[str]  # its entity, then those that it points at
    extra: float  # for all but the needs
    best: Met  # with a first step, if one helps


class FactRanking:
    def __init__(
        self, canon: Canon, query: Query, needs: Needs, cosines: Mapping[int, float]
    ) -> None:
        self._canon, self._query, self._needs, self._cosines = canon, query, needs, cosines
        self._index = needs.index
        self._by_words = self._index.scores("fact", needs.terms, 5000)
        self._read: dict[int, _Candidate | None] = {}

    def ranked(self, limit: int) -> list[tuple[float, Hit]]:
        cosines = self._cosines
        self._take(self._by_words, max(_BY_WORDS, 2 * limit))
        self._take(sorted(cosines, key=lambda n: -cosines[n]), max(_BY_WORDS, limit))
        for entity_id in self._needs.named:
            self._take(self._rows_of(entity_id), max(_OF_NAMED, limit))
        if self._needs.party_id:
            self._take(self._rows_of(self._needs.party_id), _OF_NEAR)
        self._take_second_steps()
        for found in (best := self._best_first()):
            found.hit.evidence = self._needs.evidence(found.best)
        return [(self._score(found), found.hit) for found in best]

    def _score(self, found: _Candidate) -> float:
        return self._needs.share(found.best) + found.extra

    def _best_first(self) -> list[_Candidate]:
        found = (
            candidate
            for n, candidate in self._read.items()
            if candidate
            and (self._needs.touches(candidate.best) or self._cosines.get(n, 0) >= RELATED)
        )
        return sorted(found, key=lambda candidate: -self._score(candidate))

    def _take_second_steps(self) -> None:
        """For "Where does Wren's aunt live?", one fact says who she is, and another where."""
        needs, near = self._needs, set[str]()
        for first in self._best_first()[:_FIRST_STEPS]:
            if all(first.met):
                continue
            mentioned = (mention.target for mention in self._canon.mentions(first.hit.text))
            for entity_id in dict.fromkeys([*first.involved, *mentioned]):
                is_one_more = entity_id not in near and len(near) >= _MOST_NEAR
                if is_one_more or entity_id in (*needs.named, needs.party_id):
                    continue
                near.add(entity_id)
                for second in self._take(self._rows_of(entity_id), _OF_NEAR):
                    if second is not first and self._is_about(second, entity_id):
                        joined = self._joined(first.met, second.met)
                        second.best = max(second.best, joined, key=needs.share)

    def _is_about(self, found: _Candidate, entity_id: str) -> bool:
        """The index may link them by a name that this view does not know."""
        return entity_id in found.involved or any(
            mention.target == entity_id for mention in self._canon.mentions(found.hit.text)
        )

    def _joined(self, first: Met, second: Met) -> Met:
        if self._needs.goes_further(first, second):
            kept = STEP
        else:  # it may answer in other words, if the query led to the first step from a name
            kept = IDLE_STEP if self._needs.leads_from_a_name(first) else 0
        return [max(kept * a, b) for a, b in zip(first, second, strict=True)]

    def _rows_of(self, entity_id: str) -> list[int]:
        rows = self._index.facts_of(self._canon.stored_id(entity_id))
        return sorted(rows, key=lambda n: (-self._cosines.get(n, 0), -self._by_words.get(n, 0)))

    def _take(self, rows: Iterable[int], most: int) -> list[_Candidate]:
        return list(islice(self._candidates(rows), most))

    def _candidates(self, rows: Iterable[int]) -> Iterator[_Candidate]:
        for n in rows:
            if n not in self._read:
                self._read[n] = self._candidate(n)
            if found := self._read[n]:
                yield found

    def _candidate(self, n: int) -> _Candidate | None:
        canon = self._canon
        hit = document(canon, "fact", n)
        if not (hit and hit.fact and hit.entity_id):
            return None
        fact = hit.fact
        pointed_at = canon.targets(fact.references)
        said = [hit.findable, *fact.about, *fact.sets, *fact.sets.values()]
        said += [fact.relation.type or ""] if fact.relation else []
        met = self._needs.met(" ".join(said), hit.entity_id, pointed_at)
        hit.likeness = max(self._cosines.get(n, 0), 0)
        extra = VECTORS * hit.likeness + PAIRS * self._query.paired(hit.text)
        extra += 0.02 * (fact.importance - ORDINARY) + 0.03 / (1 + len(hit.text) // 80)
        return _Candidate(hit, met, [hit.entity_id, *pointed_at], extra, met)
