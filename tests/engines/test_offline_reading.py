"""What the offline engine finds in invented games and notes."""

from collections.abc import Sequence
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auto_lorebook.engines.offline.engine import OfflineEngine
from auto_lorebook.engines.protocol import Assignment, Findings
from auto_lorebook.lore.claim import Claim, Name
from auto_lorebook.lore.entity import SECTIONS, Relation
from auto_lorebook.lore.names import words
from auto_lorebook.lore.source import Speaker, WikiContext
from auto_lorebook.lore.transcript import Turn

GAME = """\
GM: Maren Vale has kept the lighthouse at Gullwick for thirty years.
GM: The fishers just call her the Lamp Widow.
ANNA: Can I roll insight? Also, who ordered the pizza?
GM: Anna, make a Wisdom check. Ben, you can cast Misty Step as a bonus action.
GM: Um, so Gullwick is, uh, a fishing town on nine stone piers.
GM: Maren founded the Tidewardens after the great flood.
GM: Rumour has it that the Drowned Bell rings before every shipwreck.
BEN: I bet Maren is a vampire.
GM: Éowa Thrän, daughter of Maren Vale, carries the key to the sea vault.
GM: He spits. "The Tidewardens murdered my brother."
GM: The Night of Lanterns is held each year on the first autumn tide.
"""
MAREN = Name(name="Maren Vale", category="characters")


def script(text: str) -> list[Turn]:
    lines = (line.partition(": ") for line in text.splitlines())
    return [Turn(said, speaker) for speaker, _, said in lines]


def notes(*lines: str) -> list[Turn]:
    return [Turn(line.lstrip("# "), heading=line.startswith("#")) for line in lines]


def cues(*lines: str) -> list[Turn]:
    return [Turn(line, start=3.0 * n, end=3.0 * n + 3) for n, line in enumerate(lines)]


def long_game(scenes: int, lore: str = "") -> list[Turn]:
    """Scenes of some 1,100 words, each with a vocabulary unlike the one before."""
    things = ["lantern", "barrel", "saddle", "anvil", "kettle", "ladder", "plough", "curtain"]
    turns = []
    for scene in range(scenes):
        thing = things[scene % len(things)]
        turns += script(lore.format(scene=scene))
        turns += 50 * script(
            f"GM: You look over the {thing} for a while, and then you put it down again.\n"
            f"ANNA: Can I keep the {thing}?"
        )
    return turns


def read(turns: Sequence[Turn], **options: Any) -> Findings:
    """Reads a source, and checks what must hold of any findings."""
    found = OfflineEngine().read(Assignment(turns, **options))
    covered = [n for s in found.segments for n in range(s.first_turn, s.last_turn + 1)]
    assert covered == [n for run in options.get("passages", [range(len(turns))]) for n in run]
    for segment in found.segments:
        assert segment.title
        for claim in segment.claims:
            assert segment.first_turn <= claim.turns[0] <= claim.turns[-1] <= segment.last_turn
            assert claim.quote in " ".join(turns[n].text for n in claim.turns)
            assert set(words(claim.text)) <= set(words(claim.quote))
            assert claim.section in SECTIONS
            related = [claim.relation.to] if claim.relation else []
            assert {claim.subject, *claim.about, *related} <= names(found).keys()
    return found


def claims(found: Findings) -> list[Claim]:
    return [claim for segment in found.segments for claim in segment.claims]


def names(found: Findings) -> dict[str, Name]:
    return {name.name: name for name in found.names}


def saying(found: Findings, phrase: str) -> Claim:
    (claim,) = (claim for claim in claims(found) if phrase in claim.quote)
    return claim


def test_names_get_categories_and_players_and_rules_are_left_out() -> None:
    assert {name.name: name.category for name in read(script(GAME)).names} == {
        "Maren Vale": "characters",
        "Éowa Thrän": "characters",
        "Gullwick": "locations",
        "Tidewardens": "factions",
        "Drowned Bell": "items",
        "Night of Lanterns": "events",
    }


def test_the_subject_with_most_to_say_leads_and_has_her_other_names() -> None:
    first = read(script(GAME)).names[0]
    assert (first.name, set(first.aliases)) == ("Maren Vale", {"Maren", "Lamp Widow"})


def test_filler_leaves_the_text_but_not_the_quote() -> None:
    claim = saying(read(script(GAME)), "nine stone piers")
    assert claim.text == "Gullwick is a fishing town on nine stone piers."
    assert claim.quote == "Um, so Gullwick is, uh, a fishing town on nine stone piers."


@pytest.mark.parametrize(
    ("phrase", "status"),
    [
        ("kept the lighthouse", "authoritative"),
        ("every shipwreck", "hearsay"),
        ("murdered my brother", "hearsay"),
        ("a vampire", "speculation"),
    ],
)
def test_status_follows_who_says_it(phrase: str, status: str) -> None:
    claim = saying(read(script(GAME)), phrase)
    assert claim.status == status
    assert bool(claim.status_reason) == (status != "authoritative")
    assert not claim.flags


def test_a_passage_is_proposed_once_with_its_relation() -> None:
    found = read(script(GAME))
    founding, daughter = saying(found, "founded"), saying(found, "daughter")
    assert (founding.subject, founding.about) == ("Maren Vale", ["Tidewardens"])
    assert founding.relation == Relation(to="Tidewardens", type="founder")
    assert daughter.subject == "Éowa Thrän"
    assert daughter.relation == Relation(to="Maren Vale", type="daughter")


def test_a_sentence_that_goes_on_about_the_subject_joins_the_claim() -> None:
    said = "This is Captain Ysolt. She commands the town watch."
    assert [c.text for c in claims(read(script(f"GM: {said} Roll initiative.")))] == [said]


def test_secrets_and_doubts_come_from_the_turn() -> None:
    turns = [
        Turn("Dunmere is a ruined city.", secret=True),
        Turn("Theron is dead.", doubt="the recording is silent here"),
    ]
    assert [(c.secret, c.flags) for c in claims(read(turns))] == [
        (True, []),
        (False, ["the recording is silent here"]),
    ]


def test_a_sound_alike_of_a_known_name_is_flagged_and_is_no_alias() -> None:
    found = read(
        script("GM: Marrow Vail owns a grey boat.\nGM: Maren Vale is dead."), known=[MAREN]
    )
    assert found.names == [MAREN.model_copy(update={"weight": found.names[0].weight})]
    assert [bool(claim.flags) for claim in claims(found)] == [True, False]
    assert "Marrow Vail" in found.segments[0].doubts[0]


def test_a_known_name_keeps_the_wikis_spelling_and_category() -> None:
    known = [Name(name="The Tidewardens", category="concepts")]
    found = read(script("GM: The tide wardens collect a toll from every boat."), known=known)
    assert [(n.name, n.category) for n in found.names] == [("The Tidewardens", "concepts")]
    assert not claims(found)[0].flags


def test_a_known_name_that_is_a_word_needs_to_be_meant() -> None:
    known = [Name(name="Will", category="characters"), Name(name="Hope", category="characters")]
    found = read(notes("Will you ever learn.", "We hope so.", "Will is the miller."), known=known)
    assert [claim.text for claim in claims(found)] == ["Will is the miller."]


@pytest.mark.parametrize(
    "people",
    [("Lord Ashby", "Lady Ashby"), ("Tamsin Holt", "Bram Holt"), ("Maren Vale", "Maren Holt")],
)
def test_two_people_stay_two(people: tuple[str, str]) -> None:
    found = read(notes(f"{people[0]} rules the coast.", f"{people[1]} is a spy."))
    assert set(names(found)) == set(people)


def test_a_nickname_and_a_slip_are_aliases() -> None:
    found = read(
        notes(
            "Bartholomew is a smith.",
            "The forge belongs to Bartholomew, who owes the crown.",
            "Everyone trusts Bartholomew.",
            "They say Bartholemew lost an eye.",
            "The children love Bart, and Bart loves them.",
        )
    )
    assert [(n.name, set(n.aliases)) for n in found.names] == [
        ("Bartholomew", {"Bart", "Bartholemew"})
    ]


def test_an_ignored_name_is_never_used() -> None:
    found = read(script(GAME), ignored=frozenset({"maren vale", "tidewardens"}))
    assert not {"Maren Vale", "Maren", "Lamp Widow", "Tidewardens"} & names(found).keys()
    assert "Gullwick" in names(found)


def test_a_character_is_an_entity_and_her_player_is_not() -> None:
    game = script("GM: Dana is a great host. Wren was born in a lighthouse.\nS1: Wren is a thief.")
    found = read(game, speakers=[Speaker(label="S1", name="Dana", character="Wren")])
    assert list(names(found)) == ["Wren"]
    assert saying(found, "thief").status == "trustworthy"


def test_a_chat_label_may_be_the_character() -> None:
    game = script("Thorgrim: I knock twice.\nGM: Thorgrim is the last heir of a drowned king.")
    assert list(names(read(game))) == ["Thorgrim"]


def test_a_wiki_extends_the_word_lists() -> None:
    game = notes("Zephyr Strike is a fine trick.", "Orlo is a skyhold.")
    lists = {"rules_terms": ["Zephyr Strike"], "locations": ["skyhold"], "title": ["Jarl"]}
    found = read(game, context=WikiContext(word_lists=lists))
    assert [(name.name, name.category) for name in found.names] == [("Orlo", "locations")]
    assert found.warnings == ['word_lists: there is no list called "title". Did you mean "titles"?']


def test_headings_cut_segments_and_name_the_subject() -> None:
    found = read(notes("# Tamsin Holt", "Owes the miller forty gold.", "# Loot", "Iron is cheap."))
    assert [segment.title for segment in found.segments] == ["Tamsin Holt", "Loot"]
    assert [(c.subject, c.text) for c in claims(found)] == [
        ("Tamsin Holt", "Owes the miller forty gold.")
    ]


def test_a_sentence_crosses_caption_cues() -> None:
    found = read(cues("Good. Dunmere is a mining", "town under the cliffs.", "Roll for it."))
    assert [(c.text, c.turns) for c in claims(found)] == [
        ("Dunmere is a mining town under the cliffs.", range(2))
    ]


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_captions_without_case_or_punctuation(case: Any) -> None:
    found = read(cues(case("okay so you reach the gate gullwick"), case("is a town on nine piers")))
    assert [(name.name, name.category) for name in found.names] == [("Gullwick", "locations")]
    assert claims(found)[0].text.lower() == "gullwick is a town on nine piers"


def test_names_in_other_scripts() -> None:
    assert "Мария Иванова" in names(read(notes("Мария Иванова живёт у моря.")))
    known = [Name(name="林黛玉", category="characters")]
    assert claims(read(notes("林黛玉住在海边。好。"), known=known))[0].quote == "林黛玉住在海边。"


def test_a_language_without_case_is_not_all_names() -> None:
    assert not read(notes("שלום עולם גדול מאוד")).names


def test_adverts_name_nothing() -> None:
    advert = script(
        "GM: Our sponsor this episode is Dicevault. Dicevault is a shop that sells fine boxes.\n"
        "GM: Use the discount code on their website."
    )
    found = read(advert + long_game(2, "GM: Dunmere is a mining town."))
    assert list(names(found)) == ["Dunmere"]


def test_a_long_game_is_cut_at_its_scenes_and_its_claims_are_capped() -> None:
    lore = "\n".join(f"GM: Dunmere is a town that owns {n}{{scene}} mines." for n in range(1, 9))
    turns = long_game(28, lore)
    found = read(turns)
    assert 15 <= len(found.segments) <= 30
    assert 60 <= len(claims(found)) <= 150
    assert found == read(turns)


def test_passages_are_one_segment_each() -> None:
    found = read(script(GAME), passages=[range(4, 6), range(8, 9)])
    assert [len(segment.claims) for segment in found.segments] == [2, 1]


def test_a_hint_lowers_the_bar() -> None:
    turns = long_game(16) + script("ANNA: We should ask about the Brass Heron some day.")
    last = [range(len(turns) - 5, len(turns))]
    assert not claims(read(turns, passages=last))
    assert list(names(read(turns, passages=last, hint="the brass heron"))) == ["Brass Heron"]


PIECES = [
    *GAME.split(),
    "...",
    "--",
    '"',
    "(laughs)",
    "İ",
    "ß",
    "é",
    "e\u0301",
    "林",
    "*",
    "[[",
    "?",
]
TURNS = st.builds(
    Turn,
    text=st.lists(st.sampled_from(PIECES), max_size=50).map(" ".join),
    speaker=st.sampled_from([None, "GM", "ANNA"]),
    start=st.sampled_from([None, 1.0]),
    heading=st.sampled_from([False, False, False, True]),
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(TURNS, max_size=8), st.booleans())
def test_any_turns_give_sound_findings(turns: list[Turn], known: bool) -> None:
    read(turns, known=[MAREN] * known)


def test_a_late_recap_does_not_make_table_talk_of_the_game_before_it() -> None:
    advert = "GM: Our sponsor this episode has a discount code on their website."
    recap = "GM: Last time you were here, " + "the road was long and the rain had soaked you. " * 6
    early = [*long_game(1), *script("GM: Dunmere is a mining town."), *long_game(1)]
    assert "Dunmere" in names(read([*script(advert), *early, *script(recap), *long_game(14)]))
