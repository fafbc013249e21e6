"""Search over everything in a view: each kind is ranked on its own, and then all together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from auto_lorebook.index.fulltext import Kind
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import moment_url
from auto_lorebook.recall.documents import Hit
from auto_lorebook.recall.fact_ranking import FactRanking
from auto_lorebook.recall.needs import Needs
from auto_lorebook.recall.ordering import present_before_past
from auto_lorebook.recall.passages import refresh_passages
from auto_lorebook.recall.query import KINDS, parse_query
from auto_lorebook.recall.text_ranking import TextRanking
from auto_lorebook.wiki.view.canon import Canon

if TYPE_CHECKING:
    from auto_lorebook.recall.semantic import Semantic

_PASSAGES_WAIT = (
    "Passages were searched by words alone, since their vectors take minutes to make. "
    "One search with --kind passage makes them."
)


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
    *,
    is_talk: bool = False,
) -> Results:
    """With `is_talk`, the text was said in a chat, and passages come from documents alone."""
    if "passage" in kinds:
        refresh_passages(canon.wiki)
    query = parse_query(canon, text, is_talk=is_talk)
    results = Results(signals=["words"], mended=query.mended)
    # A chat must not stop to embed every transcript for the sake of a few documents.
    embedded = [kind for kind in kinds if not (is_talk and kind == "passage")]
    cosines = _cosines(text, embedded, semantic, results) if semantic else {}
    if {"entity", "fact"} & {*kinds}:
        results.signals.append("graph")
    needs = Needs(canon, query)
    texts = TextRanking(canon, query, needs, limit, documents_only=is_talk)
    scored = []
    for kind in kinds:
        if kind == "fact":
            scored += FactRanking(canon, query, needs, cosines.get(kind, {})).ranked(limit)
        else:
            scored += texts.ranked(kind, cosines.get(kind, {}))
    results.hits = present_before_past(canon, query, scored, limit)
    for hit in results.hits:
        hit.highlights = query.highlights(hit.text)
        if hit.cited and (source := canon.source(hit.cited.source_id)):
            hit.source_title, hit.link = source.title, moment_url(source, hit.cited.locator)
    return results


def _cosines(
    text: str, kinds: Sequence[Kind], semantic: "Semantic", results: Results
) -> dict[Kind, dict[int, float]]:
    try:
        cosines = {kind: semantic.likeness(kind, text) for kind in kinds}
    except LoreError as error:
        results.notes.append(f"Vectors were not used. {error}")
        return {}
    results.signals.append("vectors")
    if "passage" in kinds and semantic.passages_wait:
        results.notes.append(_PASSAGES_WAIT)
    return cosines
