"""Which words the offline engine keeps from the talk of a whole evening."""

from functools import cache

import pytest

from auto_lorebook.engines.offline.engine import OfflineEngine
from auto_lorebook.engines.protocol import Assignment, Findings
from auto_lorebook.lore.claim import Claim, Name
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
    *(10 * ["GM: You turn, and Brannoch nods."]),
    *(4 * ["GM: You think about Vessary again."]),
    "GM: You pick up some Plastirex there.\nANNA: I drop the Plastirex.",
    "GM: Marrowgate is slightly bigger than the old mining town.",
    "GM: Uncle Ogmund waves. You greet Uncle Ogmund, and Pell Tarbuck, and old Tarbuck's dog.\n"
    "GM: You recognise that this is your uncle Ogmund Tarbuck, who is the father of the mayor.",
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


def name(wanted: str) -> Name:
    return next(name for name in evening().names if name.name == wanted)


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Orsolya", "Orsolya, the harbour's oldest smuggler."),
        ("Kestrelmoor", "Kestrelmoor is the capital of the north."),
    ],
)
def test_the_action_around_a_description_leaves_the_text_only(subject: str, text: str) -> None:
    assert " you " in about(subject)[text].quote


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


def test_a_passing_mention_gives_a_flagged_name_and_no_fact() -> None:
    assert not about("Zarathel")
    assert name("Zarathel").flags == ["Nothing sure is said of this name."]
    assert "Zarathel" in name("Zarathel").quote


def test_a_name_that_is_said_all_evening_is_offered_without_a_fact() -> None:
    assert not about("Brannoch")
    assert (name("Brannoch").category, name("Brannoch").flags) == (
        "characters",
        name("Zarathel").flags,
    )


def test_a_category_with_nothing_to_show_it_is_flagged() -> None:
    assert name("Vessary").flags == ["This name's category is a guess."]


def test_a_word_that_is_seldom_said_may_be_no_name() -> None:
    assert name("Plastirex").flags == ['"Plastirex" may not be a name in the story.']


def test_only_a_sentence_that_tells_of_its_subject_goes_unflagged() -> None:
    assert not about("Kestrelmoor")["Kestrelmoor is the capital of the north."].flags
    assert [claim.flags for claim in about("Marrowgate").values()] == [
        ["This may be only a passing remark."]
    ]


def test_a_name_is_not_quoted_from_a_whisper_if_it_is_said_aloud() -> None:
    turns = [Turn("Hadrek is a spy.", "GM", secret=True), Turn("You wave at Hadrek.", "GM")]
    assert OfflineEngine().read(Assignment(turns)).names[0].quote == "You wave at Hadrek."


def test_a_surname_after_a_title_and_first_name_is_part_of_the_name() -> None:
    texts = [claim.text for claim in claims(evening())]
    assert "Uncle Ogmund Tarbuck is the father of the mayor." in texts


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
