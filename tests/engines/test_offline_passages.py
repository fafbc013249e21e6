"""Which words the offline engine keeps from the talk of a whole evening."""

from functools import cache

import pytest

from auto_lorebook.engines.offline.engine import OfflineEngine
from auto_lorebook.engines.protocol import Assignment, Findings
from auto_lorebook.lore.claim import Claim
from auto_lorebook.lore.names import words
from auto_lorebook.lore.source import Speaker
from auto_lorebook.lore.transcript import Turn

ADVERT = "GM: Our sponsor this episode has a discount code on their website.\n" * 12
RECAP = """\
GM: Last time, you had crossed the salt flats and reached the town of Dunmere, where the wells \
had failed and the herds had scattered. You traded the mule for water, and you were followed for \
two days by riders who never showed themselves. You camped under the walls and waited for dawn.
"""
SCENES = [
    "GM: As you guys walk down the hill, you wave to Orsolya, the harbour's oldest smuggler, "
    "and you keep going.",
    "GM: You take the stairs, and you look out at Kestrelmoor, which is the capital of the north.",
    "GM: If you turn around and you find that Quillon is a spy for the crown, roll for it. "
    "Quillon nods. Quillon waves.",
    "GM: Hadrek is a retired ferryman.\nANNA: Any family?\n"
    "GM: He had a daughter who died in the war twenty years ago.",
    "GM: You make your way to the Gilded Eel Tavern.\nANNA: I go in.\n"
    "GM: It is a tall timber building with a thatched roof and no windows.",
    "GM: At the desk you see a stout woman with grey hair and a leather apron.\nANNA: Hello.\n"
    'GM: "I am Ysmay Corrow."',
    "GM: Zarathel shrugs. You pass Zarathel on the stairs. Zarathel waves.",
    "ANNA: Dunmere is a nice town!",
    "ANNA: I grew up in a lighthouse on the northern coast.\nGM: Wrenna, you wake first.",
    *(
        f"GM: Fort {a}{b} is a ruined castle {n} miles north of the {b} river."
        for n, (a, b) in enumerate(
            zip("BCDFGHJKLMNPRSTVWZ", 6 * ["ulvane", "ixby", "ornamund"], strict=True)
        )
    ),
]
IDLE = 24 * (
    "GM: You look over the barrel for a while, and then you put it down again and wait.\n"
    "ANNA: Can I keep the barrel, or is it nailed down?\n"
)


def script(text: str) -> list[Turn]:
    lines = (line.partition(": ") for line in text.splitlines())
    return [Turn(said, speaker) for speaker, _, said in lines]


@cache
def evening() -> Findings:
    turns = script(ADVERT + RECAP + "".join(f"{IDLE}{scene}\n" for scene in SCENES))
    anna = Speaker(label="ANNA", character="Wrenna")
    return OfflineEngine().read(Assignment(turns, speakers=[anna]))


def claims(found: Findings) -> list[Claim]:
    return [claim for segment in found.segments for claim in segment.claims]


def about(name: str) -> dict[str, Claim]:
    return {claim.text: claim for claim in claims(evening()) if claim.subject == name}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Orsolya", "Orsolya, the harbour's oldest smuggler."),
        ("Kestrelmoor", "Kestrelmoor is the capital of the north."),
    ],
)
def test_the_action_around_a_description_leaves_the_text_only(name: str, text: str) -> None:
    assert " you " in about(name)[text].quote


def test_a_condition_is_never_trimmed_into_a_fact() -> None:
    assert not any(text.startswith("Quillon is a spy") for text in about("Quillon"))


def test_an_answer_by_pronoun_is_quoted_from_the_name_on() -> None:
    claim = about("Hadrek")["Hadrek had a daughter who died in the war twenty years ago."]
    assert claim.quote.startswith("Hadrek is a retired ferryman.")
    assert not claim.flags


def test_a_place_is_described_after_the_party_arrives() -> None:
    assert any("thatched roof" in text for text in about("Gilded Eel Tavern"))


def test_a_portrait_before_the_name_is_flagged() -> None:
    claim = about("Ysmay Corrow")["A stout woman with grey hair and a leather apron."]
    assert "Ysmay Corrow" in claim.flags[0]


def test_a_players_own_past_goes_to_her_character() -> None:
    assert about("Wrenna")["I grew up in a lighthouse on the northern coast."].status == (
        "trustworthy"
    )


def test_an_opinion_is_not_proposed() -> None:
    assert about("Dunmere") and not any("nice" in text for text in about("Dunmere"))


def test_a_passing_mention_is_flagged_and_comes_last() -> None:
    assert [claim.flags for claim in about("Zarathel").values()] == [["Only a passing mention."]]
    assert "Zarathel" in [name.name for name in evening().names[-2:]]


def test_no_word_is_invented() -> None:
    assert all(set(words(claim.text)) <= set(words(claim.quote)) for claim in claims(evening()))


def test_the_recap_is_a_segment_by_itself_and_no_scene() -> None:
    before, recap, play = evening().segments[:3]
    assert (before.title, recap.title[:7]) == ("Table talk", "Recap: ")
    assert [bool(s.present or s.mentioned) for s in (before, recap, play)] == [False, False, True]


def test_a_pronoun_does_not_reach_into_a_whisper() -> None:
    turns = [Turn("Hadrek is a ferryman.", "GM"), Turn("He was born a prince.", "GM", secret=True)]
    found = claims(OfflineEngine().read(Assignment(turns)))
    assert [(claim.text, claim.secret) for claim in found] == [("Hadrek is a ferryman.", False)]


def test_a_lord_is_not_his_son() -> None:
    said = "Lord Ashby rules the coast. Tam Ashby is a spy. They say Ashby owns the mint."
    found = OfflineEngine().read(Assignment([Turn(said)]))
    assert {name.name for name in found.names} == {"Lord Ashby", "Tam Ashby"}
