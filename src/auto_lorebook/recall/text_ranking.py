"""Ranks entities, notes, scenes and passages by words and meaning, on the scale that facts have."""

from collections.abc import Mapping

from auto_lorebook.index.fulltext import FullText, Kind
from auto_lorebook.lore.names import name_key
from auto_lorebook.recall.documents import PART_LABELS, Hit, document, entity_hit, parts
from auto_lorebook.recall.fact_ranking import RELATED
from auto_lorebook.recall.fact_ranking import VECTORS as VECTORS_IN_LORE
from auto_lorebook.recall.needs import Needs
from auto_lorebook.recall.passages import documents_in
from auto_lorebook.recall.query import Query
from auto_lorebook.wiki.view.canon import Canon

# For passages, beside 1 for the BM25 score of single words. See adr/0005-fuse-by-score.md.
PAIRS = 0.3
NEIGHBOURS = 0.1  # of the passages on either side
VECTORS = 35  # BM25 points for a cosine of 1
# Beside 1 for a fact. A long text meets more of any query, and a passage is unreviewed talk.
_WEIGHT: dict[Kind, float] = {"entity": 0.75, "note": 0.9, "scene": 0.7, "passage": 0.45}
# What is left of a score for each scene or passage above it, so that they never crowd facts out.
_NEXT = 0.75
_GRAPH = 0.2
_CANDIDATES = 200
_FILES_READ = 40  # of notes or scenes, since each must be parsed

Scored = tuple[float, Hit]


class TextRanking:
    def __init__(
        self, canon: Canon, query: Query, needs: Needs, limit: int, *, documents_only: bool = False
    ) -> None:
        self._canon, self._query, self._needs, self._limit = canon, query, needs, limit
        self._documents_only = documents_only
        self._text = FullText(canon.wiki.index)
        self._depth = max(_CANDIDATES, 3 * limit) * (1 if canon.view.is_whole else 25)

    def ranked(self, kind: Kind, cosines: Mapping[int, float]) -> list[Scored]:
        found = self._passages(cosines) if kind == "passage" else self._lore(kind, cosines)
        found.sort(key=lambda pair: -pair[0])
        step = _NEXT if kind in ("scene", "passage") else 1
        found = [
            (s * _WEIGHT[kind] * step ** min(at, 20), hit) for at, (s, hit) in enumerate(found)
        ]
        return self._with_graph(found) if kind == "entity" else found

    def _lore(self, kind: Kind, cosines: Mapping[int, float]) -> list[Scored]:
        """Scored by the words that the view has."""
        nearest = sorted(cosines, key=lambda n: -cosines[n])[: self._limit]
        hits = {n: document(self._canon, kind, n) for n in nearest if cosines[n] >= RELATED}
        hits |= self._matching(kind)
        found = []
        for n, hit in hits.items():
            if hit:
                met = self._needs.met(hit.findable, hit.entity_id)
                hit.evidence, hit.likeness = self._needs.evidence(met), max(cosines.get(n, 0), 0)
                share = self._needs.share(met) / (1 + len(hit.text) / 2000)
                found.append((share + VECTORS_IN_LORE * hit.likeness, hit))
        return found

    def _matching(self, kind: Kind) -> dict[int, Hit]:
        canon, needs, read = self._canon, self._needs, 0
        found: dict[int, Hit] = {}
        for n in self._text.scores(kind, needs.terms, self._depth):
            hits = parts(canon, kind, n) if kind in PART_LABELS else {n: document(canon, kind, n)}
            matching = {r: h for r, h in hits.items() if h and needs.touches(needs.met(h.text))}
            found |= matching
            most = self._limit + 5 if kind == "entity" else max(_FILES_READ, self._limit)
            if (read := read + bool(matching)) >= most:
                break
        return found

    def _with_graph(self, found: list[Scored]) -> list[Scored]:
        """Puts first an entity that is asked for by name alone, and adds those a step from it."""
        canon, needs = self._canon, self._needs
        scores = {hit.entity_id: (score, hit) for score, hit in found}
        for entity in canon.entities(needs.named):
            share = needs.share(needs.met("", entity.id))
            alone = share > 0.99 or name_key(self._query.text) in map(name_key, entity.names)
            score, hit = scores.get(entity.id, (0, entity_hit(entity)))
            scores[entity.id] = 3 if alone else max(score, _WEIGHT["entity"] * share), hit
            if not alone:
                continue
            ends = canon.targets(ref for fact in entity.facts for ref in fact.references)
            near = dict.fromkeys([*ends, *(holder for holder, _ in canon.about(entity.id))])
            for other in canon.entities(list(near)[: self._limit]):
                scores.setdefault(other.id, (_GRAPH * share, entity_hit(other)))
        return list(scores.values())

    def _passages(self, cosines: Mapping[int, float]) -> list[Scored]:
        scores = self._fused(self._by_words(), cosines)
        found: list[Scored] = []
        for n in sorted(scores, key=lambda n: -scores[n]):
            hit = document(self._canon, "passage", n)
            if hit and (kept := self._share_in_view(n, hit) or float(cosines.get(n, 0) >= RELATED)):
                hit.evidence = self._needs.evidence(self._needs.met(hit.text))
                found.append((scores[n] * kept, hit))
            if len(found) >= 2 * self._limit + 5:
                break
        if not found:
            return []
        # BM25 has no scale, so the best is worth as much of the query as it has.
        top, best = max(found, key=lambda pair: pair[0])
        worth = 0.2 + 0.8 * self._needs.share(self._needs.met(best.text))
        return [(score * worth / (top or 1), hit) for score, hit in found]

    def _by_words(self) -> dict[int, float]:
        canon, query, depth = self._canon, self._query, self._depth
        sources = None if canon.view.is_whole else [s.source_id for s in canon.sources()]
        if self._documents_only and not (sources := documents_in(canon)):
            return {}
        scores = self._text.scores("passage", query.terms, depth, sources)
        cheap = self._text.has_pairs("passage", query.terms)
        pairs = self._text.scores("passage", query.pairs, depth, sources) if cheap else {}
        scores = {n: score + PAIRS * pairs.get(n, 0) for n, score in scores.items()}
        # A scene runs on past the edges of one passage.
        beside = {n: scores.get(n - 1, 0) + scores.get(n + 1, 0) for n in scores}
        return {n: score + NEIGHBOURS * beside[n] for n, score in scores.items()}

    def _fused(self, lexical: dict[int, float], cosines: Mapping[int, float]) -> dict[int, float]:
        """Meaning can hardly move a strong match by words, nor one for a word or two."""
        best = max(lexical.values(), default=1)
        wanted = len(self._query.terms) - len(self._query.mended)
        weight = min(VECTORS / best, 0.7 * max(wanted, 1))
        nearest = sorted(cosines, key=lambda n: -cosines[n])[:_CANDIDATES]
        rows = dict.fromkeys([*lexical, *(n for n in nearest if cosines[n] >= RELATED)])
        return {n: lexical.get(n, 0) / best + weight * max(cosines.get(n, 0), 0) for n in rows}

    def _share_in_view(self, n: int, hit: Hit) -> float:
        """How much of a match is left once hidden words are gone. They must not find anything."""
        canon, whole = self._canon, self._text.passage(n)
        if not canon.view.audience or hit.text == whole.text:
            return 1
        seen, stored = (
            self._query.matched(f"{text} {canon.corrected(whole.source_id, text)}")
            for text in (hit.text, whole.text)
        )
        return len(seen) / max(len(stored), 1)
