"""The offline engine matches names and claims only when the case is clear."""

import pytest

from auto_lorebook.engines.offline.engine import OfflineEngine
from auto_lorebook.engines.protocol import (
    Candidate,
    Comparison,
    KnownFact,
    PlanJob,
    UnmatchedName,
    Verdict,
)
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.entity import Category


def candidate(name: str, category: Category = "characters") -> Candidate:
    return Candidate(Name(name=name, category=category), facts=())


@pytest.mark.parametrize(
    ("stranger", "candidates", "answer"),
    [
        ("Maren", ["Bram Holt", "Maren Vale"], 1),
        ("Captain Maren Vale", ["Maren Vale"], 0),
        ("Captain Vale", ["Captain Maren Vale"], 0),
        ("Maren", ["Maren Vale", "Maren Holt"], None),
        ("Maren Holt", ["Maren Vale"], None),
        ("Holt", ["Bram Holt"], None),
        ("Lady Ashby", ["Lord Ashby"], None),
        ("Lady Ashby", ["Ashby Crane"], None),
        ("Karen Vale", ["Maren Vale"], None),
        ("Maren", [], None),
    ],
)
def test_identify(stranger: str, candidates: list[str], answer: int | None) -> None:
    asked = UnmatchedName(candidate(stranger), [candidate(name) for name in candidates])
    assert OfflineEngine().plan(PlanJob([asked])).same_as.get(0) == answer


def test_a_town_is_not_its_inn_nor_a_namesake() -> None:
    others = [candidate("Gullwick Inn", "locations"), candidate("Gullwick Jones")]
    asked = UnmatchedName(candidate("Gullwick", "locations"), others)
    assert not OfflineEngine().plan(PlanJob([asked])).same_as


@pytest.mark.parametrize(
    ("claim", "repeats"),
    [
        ("maren vale owes the miller forty gold", True),
        ("So Maren actually owes the miller forty gold!", True),
        ("Maren Vale owes the miller fifty gold.", False),
        ("Maren Vale never owes the miller forty gold.", False),
        ("Maren Vale owed the miller forty gold.", False),
        ("The miller owes Maren Vale forty gold.", False),
        ("Maren Vale owes the miller forty gold and a goat.", False),
    ],
)
def test_compare(claim: str, repeats: bool) -> None:
    texts = ["Maren Vale is dead.", "Maren Vale owes the miller forty gold."]
    facts = [KnownFact(text, "Maren Vale", text) for text in texts]
    answers = OfflineEngine().plan(PlanJob(claims=[Comparison("Maren Vale", claim, facts)]))
    assert answers.verdicts == ([Verdict(0, "repeats", facts[1])] if repeats else [])
