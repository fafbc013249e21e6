"""What search knows of English: which words say little, and which may stand for each other."""

import re
from functools import cache
from pathlib import Path

from auto_lorebook.lore.names import words
from auto_lorebook.lore.wording import is_common, stem

# How well a related word stands in for the one that was said.
RELATED = 0.7

_FILLER = frozenset(
    "again ah all am any anybody anymore anyone anything anyway anywhere aren being can could "
    "couldn currently d did didn do does doesn doing don else even ever exactly hadn hasn haven "
    "having here hers herself hey himself hmm how if isn itself just ll m maybe might mine much "
    "must myself no nor not now oh ok okay one ones ours please re really remind shall should "
    "shouldn some somebody someone something somewhere still such t than theirs themselves then "
    "there these those too uh um ve very wasn weren what whatever when where whether while whom "
    "whose why will would wouldn yeah yes yet yours".split()
)
# They are in all talk, so one of them in a fact is no sign that the fact is meant.
_EVERYDAY = (
    "able actually against ago almost along already always another around ask away back bad "
    "because before best better between bit both bring call came check come cool day days down "
    "during each early either end enough every everybody everyone everything fine first five four "
    "fun game get give go going gone good got great guess guy half hand happen hard hear hello hi "
    "hour idea keep kind know last late later least leave left less let like little long look lot "
    "make many mean minute moment more morning most move name need never new next nice night "
    "nothing off old once only open other out over own part pass people person place play point "
    "pretty put quick quite ready real remember right roll run said same say second see seem set "
    "show side since sorry sort sound start stop stuff suppose sure take talk tell ten thank thing "
    "think though three through time today together told tomorrow tonight took toward try turn "
    "two under until up use wait walk want watch way week well went whole without work wrong"
)
# What answers a question that opens so.
_ANSWERING = {
    "where": "location located live home stay head north south east west near beneath outside "
    "missing lost",
    "how much": "gold silver copper platinum coin cost price pay paid reward",
    "how many": "two three four five six seven eight nine ten twelve dozen twenty hundred thousand",
    "how long": "year month week day hour since ago",
    "when": "year month week day night ago dawn morning tomorrow during",
    "why": "because reason",
    "is dead": "deceased",
    "who died": "deceased",
    "who has": "holder carry keep kept took gave stole stolen missing lost",
}
_ASKS = re.compile(
    r"(?:^|[.!?:,\"“]\s*)(?:wh(?:o|om|ose|at|ere|ich|en|y)|how|did)\b", re.IGNORECASE
)
WE = frozenset({"we", "us", "our", "ours", "party"})


def is_filler(word: str) -> bool:
    return is_common(word) or word in _FILLER


@cache
def _everyday() -> frozenset[str]:
    return frozenset(map(stem, _EVERYDAY.split()))


def is_everyday(term: str) -> bool:
    return term in _everyday()


def is_question(text: str) -> bool:
    """One that asks for something to be told, or that asks about the party."""
    return bool(_ASKS.search(text) or ("?" in text and WE.intersection(words(text))))


def answering(said: list[str]) -> list[list[str]]:
    """For each thing that a question asks, such as "where", the terms that an answer may have."""
    text = f" {' '.join(said)} "
    wanted = dict.fromkeys(terms for asked, terms in _ANSWERING.items() if f" {asked} " in text)
    return [list(map(stem, terms.split())) for terms in wanted]


@cache
def _groups() -> list[str]:
    text = Path(__file__).with_name("related_words.txt").read_text("utf-8")
    return [f" {line}" for line in text.splitlines() if line and not line.startswith("#")]


@cache
def _entries(group: str) -> list[set[str]]:
    return [set(map(stem, entry.strip().split("/"))) for entry in group.split(",")]


def related(term: str) -> dict[str, float]:
    """The terms that may stand for this one, itself among them, and how well each does."""
    # The stemmer keeps "grower" from "grow".
    doer = stem(term[:-2]) if term.endswith("er") else stem(f"{term.removesuffix('e')}er")
    found = (
        {doer: RELATED, term: 1.0} if len(term) > 3 < len(doer) and term.isalpha() else {term: 1.0}
    )
    start = term[:2]  # only groups that could hold it are stemmed
    for group in (g for g in _groups() if f" {start}" in g or f"/{start}" in g):
        entries = _entries(group)
        for entry in entries if any(term in entry for entry in entries) else ():
            strength = 1 if term in entry else RELATED
            found |= {other: max(strength, found.get(other, 0)) for other in entry}
    return found
