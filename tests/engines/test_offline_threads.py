"""Whom the offline engine credits with what is told after a name has dropped out of the talk."""

from functools import cache

import pytest

from auto_lorebook.engines.offline.engine import OfflineEngine
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.lore.claim import Claim
from auto_lorebook.lore.names import words
from auto_lorebook.lore.transcript import Turn

CHAT = "ANNA: I count my arrows.\nGM: Fine.\n"
SCENES = [
    "GM: You make your way to the Gilded Eel Tavern.\n"
    "ANNA: I have heard of the Gilded Eel Tavern.\n"
    + 8 * CHAT
    + "GM: Old timber beams hold up a painted ceiling above a large stone hearth.",
    "GM: You arrive at the city of Kestrelmoor. Kestrelmoor is the capital of the north.\n"
    'GM: "We get our salt from the town of Dunmere."\n'
    + 8
    * CHAT
    + "GM: It is a city of ancient stone towers, famous for its glass domes and gardens.\n"
    "GM: The shed is a small wooden building with a thatched roof and a painted door.",
    "ANNA: Who are the Ashen Wardens?\n"
    'GM: "The Ashen Wardens? Hm."\nANNA: Go on.\n'
    'GM: "They are an ancient order of knights, known for guarding the northern roads."',
    "GM: You make your way to the Copperleaf Library. The Copperleaf Library is shut.\n"
    "GM: You make your way to the prison.\n"
    + 8 * CHAT
    + "GM: Iron gates and tall granite walls surround a plain square courtyard.",
]
IDLE = 130 * (
    "GM: You look over the barrel for a while, and then you put it down again and wait.\n"
    "ANNA: Can I keep the barrel, or is it nailed down?\n"
)


@cache
def claims() -> list[Claim]:
    text = "".join(f"{IDLE}{scene}\n" for scene in SCENES)
    turns = [Turn(said, who) for who, _, said in (x.partition(": ") for x in text.splitlines())]
    found = OfflineEngine().read(Assignment(turns))
    return [claim for segment in found.segments for claim in segment.claims]


def holding(phrase: str) -> list[Claim]:
    return [claim for claim in claims() if phrase in claim.text]


@pytest.mark.parametrize(
    ("phrase", "subject"),
    [
        ("timber beams", "Gilded Eel Tavern"),
        ("glass domes", "Kestrelmoor"),
        ("order of knights", "Ashen Wardens"),
    ],
)
def test_a_description_is_traced_to_its_subject(phrase: str, subject: str) -> None:
    assert [claim.subject for claim in holding(phrase)] == [subject]


def test_a_name_too_far_back_to_quote_is_flagged() -> None:
    (claim,) = holding("timber beams")
    assert claim.text == claim.quote
    assert claim.flags == ["The name comes earlier: check that this describes Gilded Eel Tavern."]


@pytest.mark.parametrize("phrase", ["thatched roof", "granite walls"])
def test_an_unnamed_building_is_not_the_last_named_place(phrase: str) -> None:
    assert not holding(phrase)


def test_no_word_is_invented() -> None:
    assert all(set(words(claim.text)) <= set(words(claim.quote)) for claim in claims())
