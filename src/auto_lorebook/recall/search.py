"""Search over entities, facts, notes and passages: words, meaning and the graph, fused by score."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log
from typing import TYPE_CHECKING

from auto_lorebook.index.fulltext import FullText, Kind
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key, words
from auto_lorebook.lore.source import moment_url
from auto_lorebook.recall.documents import Hit, document, entity_hit, fact_hit, paragraph_rows
from auto_lorebook.recall.ordering import present_before_past
from auto_lorebook.recall.passages import refresh_passages
from auto_lorebook.recall.query import KINDS, Query, parse_query
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import FactInView

if TYPE_CHECKING:
    from auto_lorebook.recall.semantic import Semantic

# Weights, beside 1 for the BM25 score of single words. See adr/0005-fuse-by-score.md.
PAIRS = 0.3
NEIGHBOURS = 0.1  # of the passages on either side
VECTORS = 35  # BM25 points for a cosine of 1
GRAPH = 0.25
# Approved lore outranks the talk that it came from.
_KIND_WEIGHT: dict[Kind, float] = {"entity": 0.9, "fact": 1.0, "note": 0.9, "passage": 0.8}
# Below this cosine, a text that shares no word with the query is not worth showing.
_RELATED = 0.25
_CANDIDATES = 200
_NOTES_READ = 40  # files, since each must be parsed


@dataclass
class Results:
    hits: list[Hit] = field(default_factory=list)
    signals: list[str] = field(default_factory=list)  # "words", "vectors", "graph"
    mended: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def search(
    canon: Canon,
    text: str,
    kinds: Sequence[Kind] = KINDS,
    limit: int = 10,
    semantic: "Semantic | None" = None,
) -> Results:
    if "passage" in kinds:
        refresh_passages(canon.wiki)
    query = parse_query(canon, text)
    results = Results(signals=["words"], mended=query.mended)
    try:
        cosines = {kind: semantic.likeness(kind, text) for kind in kinds} if semantic else {}
    except LoreError as error:
        cosines = {}
        results.notes.append(f"Vectors were not used. {error}")
    results.signals += ["vectors"] * bool(cosines) + ["graph"] * bool({"entity", "fact"} & {*kinds})
    ranker = _Ranker(canon, query, limit)
    scored = [pair for kind in kinds for pair in ranker.ranked(kind, cosines.get(kind, {}))]
    results.hits = present_before_past(canon, query, scored, limit)
    for hit in results.hits:
        hit.highlights = query.highlights(hit.text)
        if hit.cited and (source := canon.source(hit.cited.source_id)):
            hit.source_title, hit.link = source.title, moment_url(source, hit.cited.locator)
    return results


class _Ranker:
    def __init__(self, canon: Canon, query: Query, limit: int) -> None:
        self._canon, self._query, self._limit = canon, query, limit
        self._text = FullText(canon.wiki.index)

    def ranked(self, kind: Kind, cosines: dict[int, float]) -> list[tuple[float, Hit]]:
        lexical = self._lexical(kind)
        scores = self._fused(lexical, cosines)
        found: list[tuple[float, Hit]] = []
        for n in sorted(scores, key=lambda n: -scores[n]):
            hit = document(self._canon, kind, n)
            if hit and (
                kept := self._share_in_view(n, hit) or float(cosines.get(n, 0) >= _RELATED)
            ):
                found.append((scores[n] * kept * self._fullness(hit), hit))
            if len(found) >= 2 * self._limit + 5:
                break
        # BM25 is not comparable between kinds, so each is scaled by how much of the query it has.
        top = max(found, key=lambda pair: pair[0], default=(1, Hit(kind, "")))
        covered = len(self._query.matched(top[1].findable)) / max(self._wanted, 1)
        weight = _KIND_WEIGHT[kind] * (0.4 + 0.6 * min(covered, 1)) / (top[0] or 1)
        found = [(score * weight, hit) for score, hit in found]
        return found if kind in ("note", "passage") else self._with_graph(kind, found)

    def _fullness(self, hit: Hit) -> float:
        """BM25 ignores a word that half the rows have, which in a small wiki is any name."""
        return (
            1 if hit.passage else 1 + len(self._query.matched(hit.findable)) / max(self._wanted, 1)
        )

    @property
    def _wanted(self) -> int:
        return len(self._query.terms) - len(self._query.mended)

    def _lexical(self, kind: Kind) -> dict[int, float]:
        canon, query = self._canon, self._query
        whole = canon.view.is_whole
        sources = None if whole or kind != "passage" else [s.source_id for s in canon.sources()]
        depth = max(_CANDIDATES, 3 * self._limit) * (1 if whole else 25)
        scores = self._text.scores(kind, query.terms, depth, sources)
        if kind == "note":
            return self._paragraphs(scores)
        cheap = self._text.has_pairs(kind, query.terms)
        pairs = self._text.scores(kind, query.pairs, depth, sources) if cheap else {}
        scores = {n: score + PAIRS * pairs.get(n, 0) for n, score in scores.items()}
        if kind == "passage":  # a scene runs on past the edges of one passage
            beside = {n: scores.get(n - 1, 0) + scores.get(n + 1, 0) for n in scores}
            scores = {n: score + NEIGHBOURS * beside[n] for n, score in scores.items()}
        return scores

    def _paragraphs(self, files: dict[int, float]) -> dict[int, float]:
        """Scored by the words that the view has. A rarer word counts for more."""
        query, read = self._query, 0
        found: dict[int, str] = {}
        for n in files:
            rows = paragraph_rows(self._canon, n)
            matching = {row: text for row, text in rows.items() if query.matched(text)}
            found |= matching
            if (read := read + bool(matching)) >= max(_NOTES_READ, self._limit):
                break
        terms = {row: query.matched(text) for row, text in found.items()}
        counts = Counter(term for matched in terms.values() for term in matched)
        return {
            row: sum(log(1 + len(found) / counts[term]) for term in matched)
            / (1 + len(found[row]) / 2000)
            for row, matched in terms.items()
        }

    def _fused(self, lexical: dict[int, float], cosines: dict[int, float]) -> dict[int, float]:
        """Meaning can hardly move a strong match by words, nor one for a word or two."""
        best = max(lexical.values(), default=1)
        weight = min(VECTORS / best, 0.7 * max(self._wanted, 1))
        nearest = sorted(cosines, key=lambda n: -cosines[n])[:_CANDIDATES]
        rows = dict.fromkeys([*lexical, *(n for n in nearest if cosines[n] >= _RELATED)])
        return {n: lexical.get(n, 0) / best + weight * max(cosines.get(n, 0), 0) for n in rows}

    def _share_in_view(self, n: int, hit: Hit) -> float:
        """How much of a match is left once hidden words are gone. They must not find anything."""
        canon = self._canon
        if canon.view.is_whole or (hit.passage and not canon.view.audience):
            return 1
        text = hit.text
        if hit.fact:
            text = " ".join([text, *hit.fact.about])
        if not hit.passage:
            return float(bool(self._query.matched(text)))
        source_id, whole = hit.passage.source_id, self._text.passage(n).text
        if text == whole:
            return 1
        seen, stored = (
            self._query.matched(f"{t} {canon.corrected(source_id, t)}") for t in (text, whole)
        )
        return len(seen) / max(len(stored), 1)

    def _with_graph(self, kind: Kind, found: list[tuple[float, Hit]]) -> list[tuple[float, Hit]]:
        """Adds what is one step from an entity that the query names, and favours its own."""
        canon = self._canon
        scores = {(hit.entity_id, hit.fact and hit.fact.id): (score, hit) for score, hit in found}

        def lift(hit: Hit, amount: float) -> None:
            key = hit.entity_id, hit.fact and hit.fact.id
            said = len(self._query.matched(hit.findable)) / max(self._wanted, 1)
            score, hit = scores.get(key, (0.5 * said if hit.fact else 0, hit))
            scores[key] = score + amount, hit

        named = dict.fromkeys(
            mention.target for mention in canon.mentions(self._query.text.title())
        )
        for entity in filter(None, map(canon.entity, list(named)[:5])):
            others = canon.about(entity.id)
            if kind == "fact":
                for held in (*(FactInView(entity.id, own) for own in entity.facts), *others):
                    lift(fact_hit(canon, held), GRAPH)
                continue
            alone = name_key(self._query.text) in map(name_key, entity.names)
            share = len(words(entity.name)) / max(self._wanted, 1)
            lift(entity_hit(entity), 1 if alone else GRAPH * min(share, 1))
            ends = [canon.target(ref) for fact in entity.facts for ref in fact.references]
            near = dict.fromkeys([*filter(None, ends), *(holder for holder, _ in others)])
            for other in filter(None, map(canon.entity, list(near)[:20])):
                lift(entity_hit(other), GRAPH)
        return list(scores.values())
