"""A query as terms. Quotes, stars and words such as NOT are only text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from auto_lorebook.index.fulltext import FullText, Kind
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import UNSPACED, name_key, word_spans, words
from auto_lorebook.lore.wording import is_common, stem, stems
from auto_lorebook.wiki.view.canon import Canon

MAX_QUERY_WORDS = 300
KINDS: tuple[Kind, ...] = ("entity", "fact", "note", "passage")

_UNSPACED = re.compile(f"[{UNSPACED}]")
_ASKING = frozenset("did do does how what when where why whom whose".split())


@dataclass
class Query:
    terms: list[str]  # stems; in a script without spaces, pairs of characters as well
    pairs: list[str]  # neighbouring words, which count for more when found together
    mended: dict[str, str] = field(default_factory=dict)  # a misspelt word, and the name's
    text: str = ""  # with those words mended

    def matched(self, text: str) -> set[str]:
        said = f" {' '.join(stems(text))} "
        return {term for term in self.terms if f" {term} " in said}

    def highlights(self, text: str) -> list[tuple[int, int]]:
        wanted = {word for term in self.matched(text) for word in term.split()}
        spans: list[tuple[int, int]] = []
        for word, (start, end) in zip(stems(text), word_spans(text), strict=True):
            if word in wanted:
                joins = spans and not text[spans[-1][1] : start].strip(" ")
                spans.append((spans.pop()[0] if joins else start, end))
        return spans


def parse_query(canon: Canon, text: str) -> Query:
    said = words(text)
    if len(said) > MAX_QUERY_WORDS:
        raise LoreError(f"A query has at most {MAX_QUERY_WORDS} words. For more, use `context`.")
    mended = _mended(canon, said)
    slight = {word for word in said if is_common(word) or word in _ASKING}
    terms = [stem(word) for word in said if word not in slight] or list(map(stem, said))
    terms += map(stem, mended.values())
    said = [mended.get(word, word) for word in said]
    pairs = [f"{stem(a)} {stem(b)}" for a, b in pairwise(said) if not {a, b} <= slight]
    joined = [pair for pair in pairs if len(_UNSPACED.findall(pair)) == 2 == len(pair) - 1]
    # One character of a longer word means little, so it is looked for only with its neighbour.
    terms = [term for term in terms if not any(term in pair for pair in joined)] + joined
    unique = list(dict.fromkeys(terms))
    return Query(
        unique, [p for p in dict.fromkeys(pairs) if p not in joined], mended, " ".join(said)
    )


def _mended(canon: Canon, said: Sequence[str]) -> dict[str, str]:
    """For each word that no lore in view has, the word of a name that it is close to."""
    text, index = FullText(canon.wiki.index), canon.wiki.index
    unknown = [
        word
        for word in dict.fromkeys(said)
        if len(word) > 3 and not is_common(word) and not _is_in_canon(canon, text, stem(word))
    ]
    if not unknown:
        return {}
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    known, mended = sorted(index.name_words()), {}
    for word in unknown:
        # A word that a source really uses is less likely a slip.
        used = not canon.view.audience and text.count("passage", stem(word))
        slips = 1 if len(word) < 6 or used else 2
        near = process.extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=None)
        fitting = (name for name, _, _ in near if name != word and _is_a_name(canon, text, name))
        if found := next((name for name in fitting if name[0] == word[0] or len(word) > 4), None):
            mended[word] = found
    return mended


def _is_in_canon(canon: Canon, text: FullText, term: str) -> bool:
    if canon.view.is_whole:
        return any(text.count(kind, term) for kind in ("entity", "fact", "note"))
    files = (canon.notes(text.notes_owner(n)) for n in text.scores("note", [term], 50))
    if any(term in stems(said.text) for notes in files if notes for said in notes.paragraphs):
        return True
    entities = (canon.entity(text.entity_id(n)) for n in text.scores("entity", [term], 50))
    facts = (canon.fact(text.fact(n)) for n in text.scores("fact", [term], 200))
    return any(e and term in stems(e.description) for e in entities) or any(
        held and term in stems(held.fact.text) for held in facts
    )


def _is_a_name(canon: Canon, text: FullText, word: str) -> bool:
    entities = (canon.entity(text.entity_id(n)) for n in text.scores("entity", [stem(word)], 50))
    return any(word in name_key(name).split() for e in entities if e for name in e.names)
