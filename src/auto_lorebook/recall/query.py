"""A query as terms. Quotes, stars and words such as NOT are only text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from auto_lorebook.index.fulltext import FullText, Kind
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import UNSPACED, name_key, word_spans, words
from auto_lorebook.lore.wording import is_common, particulars, stem, stems
from auto_lorebook.recall.vocabulary import is_everyday, is_filler
from auto_lorebook.wiki.view.canon import Canon

MAX_QUERY_WORDS = 300
LORE: tuple[Kind, ...] = ("entity", "fact", "note", "scene")  # what a person approved or wrote
KINDS: tuple[Kind, ...] = (*LORE, "passage")

_A_REAL_WORD = 3.0  # on the Zipf scale: once in a million words
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ASKING = frozenset("did do does how what when where why whom whose".split())


@dataclass
class Query:
    terms: list[str]  # stems; in a script without spaces, pairs of characters as well
    pairs: list[str]  # neighbouring words, which count for more when found together
    mended: dict[str, str] = field(default_factory=dict)  # a misspelt word, and the name's
    text: str = ""  # with those words mended
    typed: str = ""

    def paired(self, text: str) -> float:
        """The share of its pairs that a text has."""
        said = f" {' '.join(stems(text))} "
        return sum(f" {pair} " in said for pair in self.pairs) / (len(self.pairs) or 1)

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


def parse_query(canon: Canon, text: str, *, is_talk: bool = False) -> Query:
    """In talk, only a word that is written as a name is taken for a misspelt one."""
    said = words(text)
    if len(said) > MAX_QUERY_WORDS:
        raise LoreError(f"A query has at most {MAX_QUERY_WORDS} words. For more, use `context`.")
    capitalised = set(words(" ".join(particulars(text))))
    mended = _mended(canon, sorted(capitalised) if is_talk else said, capitalised)
    slight = {word for word in said if is_common(word) or word in _ASKING}
    terms = [stem(word) for word in said if word not in slight] or list(map(stem, said))
    terms += map(stem, mended.values())
    said = [mended.get(word, word) for word in said]
    pairs = [f"{stem(a)} {stem(b)}" for a, b in pairwise(said) if not {a, b} <= slight]
    joined = [pair for pair in pairs if len(_UNSPACED.findall(pair)) == 2 == len(pair) - 1]
    # One character of a longer word means little, so it is looked for only with its neighbour.
    terms = [term for term in terms if not any(term in pair for pair in joined)] + joined
    unique = list(dict.fromkeys(terms))
    pairs = [pair for pair in dict.fromkeys(pairs) if pair not in joined]
    return Query(unique, pairs, mended, " ".join(said), text)


def _mended(canon: Canon, said: Sequence[str], capitalised: set[str]) -> dict[str, str]:
    """For each word that no lore in view has, the word of a name that it is close to."""
    text, index = FullText(canon.wiki.index), canon.wiki.index
    unknown = [
        word
        for word in dict.fromkeys(said)
        if len(word) > 3 and not (is_filler(word) or is_everyday(stem(word)))
        if not _is_in_canon(canon, text, stem(word))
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
        found = next((name for name in fitting if name[0] == word[0] or len(word) > 4), None)
        if found and (word in capitalised or not _is_english(word)):
            mended[word] = found
    return mended


def _is_english(word: str) -> bool:
    """ "Speak" is no slip for "Peak". The lists are slow to load, so this is asked last."""
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en", "small") >= _A_REAL_WORD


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
