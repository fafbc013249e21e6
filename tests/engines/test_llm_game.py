"""A model reads games, and the wiki comes to know how things stand."""

import pytest
from model_server import claim, reading
from support import cli

FIRST = """\
GM: Tobin sits in the stockade at Gullwick, for a debt of forty gold.
GM: Wren, you have never left the valley.
ANNA: We promise to find the Drowned Bell for Maren.
GM: Maren takes your coin, and Tobin walks free.
GM: Far off you can see Skerry.
GM: You all bed down in Gullwick.
"""
SECOND = """\
GM: Wren, you ride out of the valley at last.
GM: You hand Maren the Drowned Bell.
GM: Tobin is no longer of this world.
"""
NAMES = [
    {"name": "Wren", "category": "characters", "played_by": "anna", "summary": "A thief."},
    {"name": "Tobin", "category": "characters"},
    {"name": "Maren", "category": "characters"},
    {"name": "Gullwick", "category": "locations"},
    {"name": "Skerry", "category": "locations", "importance": 2, "summary": "An island."},
]
SCENES = [
    {"first_turn": 1, "title": "The stockade", "summary": "Tobin was freed.", "present": ["Wren"]},
    {"first_turn": 5, "title": "Night", "summary": "They slept. Zorblax watched from Atlantis."},
]


def said(text, turn, subject, sentence, **more):
    quote = text.splitlines()[turn - 1].partition(": ")[2]
    return claim(turn, subject, sentence, quote, **more)


CLAIMS = [
    said(FIRST, 1, "Tobin", "Tobin is held in the stockade.", sets={"location": "the stockade"}),
    said(FIRST, 2, "Anna's character", "Anna's character has never left the valley."),
    said(FIRST, 3, "Find the bell", "The party is to find the Drowned Bell.", kind="thread"),
    said(FIRST, 4, "Tobin", "Tobin walks free.", kind="state", sets={"location": "Gullwick"}),
    said(FIRST, 6, "The Party", "The party beds down in Gullwick.", sets={"location": "Gullwick"}),
]
FREED = {
    "findings": [{"claim": "C4", "verdict": "ends", "other": "C1"}],
    "recap": "Tobin was freed.",
}


def play(table, server, source_id="one", text=FIRST, claims=CLAIMS, plan=FREED, names=NAMES):
    table.ingest(source_id, text)
    server.queue = [reading(*claims, names=names, segments=SCENES), plan]
    return cli("run", source_id, "--yes")


def show(name):
    return cli("entities", "show", name, "--json").json


def label(call, tag, words):
    return next(line.partition(":")[0] for line in call.section(tag) if words in line)


def test_one_run_gives_state_threads_the_party_and_the_story(table, server):
    play(table, server)
    assert (len(server.calls), table.proposals()) == (2, [])
    assert show("Tobin")["now"] == show("The Party")["now"] == {"location": "Gullwick"}
    assert [fact["former"] for fact in table.facts("Tobin")] == [True, False]
    assert "Wren has never left the valley." in table.said("Wren")
    assert table.yaml("threads/find-the-bell.yaml")["facts"][0]["sets"] == {"progress": "open"}
    assert table.yaml("locations/skerry.yaml")["summary"] == "An island."
    game = table.yaml("events/one.yaml")
    assert [scene["summary"] for scene in game["scenes"]] == ["Tobin was freed.", "They slept."]
    assert [fact["text"] for fact in game["facts"]] == ["Tobin was freed."]
    before = table.files()
    server.queue = [reading(*CLAIMS, names=NAMES, segments=SCENES)]
    cli("run", "one", "--again", "--yes")
    assert table.files() == before


def test_the_next_game_is_told_how_things_stand_and_changes_them(table, server):
    play(table, server)
    cli(
        "facts", "add", "Tobin", "Tobin has slipped away.", "--set", "location=Crabholm", "--secret"
    )

    def plan(call):
        pair = label(call, "claims", "rode out"), label(call, "facts", "never left")
        return {"findings": [{"claim": pair[0], "verdict": "ends", "other": pair[1]}]}

    claims = [
        said(SECOND, 1, "The Party", "The party rode out of the valley.", kind="event"),
        said(SECOND, 2, "Find the bell", "Maren has the Drowned Bell.", sets={"progress": "done"}),
        said(SECOND, 3, "Tobin", "Tobin is dead.", kind="state", sets={"state": "dead"}),
    ]
    play(table, server, "two", SECOND, claims, plan, NAMES[:3])
    asked = server.of("transcript")[-1]
    assert asked.section("party") == ["The Party", "Wren", "location: Gullwick"]
    assert asked.section("open_threads")[0].startswith("Find the bell: The party is to find")
    assert "Tobin (characters); location: Gullwick" in asked.section("known")
    assert "Crabholm" not in asked.prompt
    assert table.proposals() == []
    [valley] = [fact for fact in table.facts("Wren") if "valley" in fact["text"]]
    assert (valley["former"], valley["status"]) == (True, "authoritative")
    assert show("Tobin")["now"]["state"] == "deceased"
    assert show("Find the bell")["now"]["progress"] == "done"


def test_slight_claims_are_left_out_until_asked_for(table, server):
    ran = play(table, server, plan=FREED | {"slight": ["C1", "C99"]})
    assert "Left out 1 slight claim" in ran.err
    assert table.said("Tobin") == ["Tobin walks free."]
    cli("plan", "one", "--keep-all")
    cli("extract", "one")
    assert [proposal["text"] for proposal in table.proposals()] == [CLAIMS[0]["text"]]


def test_a_claim_that_ends_what_is_kept_is_never_slight(table, server):
    play(table, server, plan=FREED | {"slight": ["C4"]})
    assert show("Tobin")["now"] == {"location": "Gullwick"}


def test_a_thread_closes_when_another_claim_ends_its_latest_step(table, server):
    play(table, server, plan={"findings": [{"claim": "C4", "verdict": "ends", "other": "C3"}]})
    assert show("Find the bell")["now"] == {"progress": "done"}
    assert cli("threads", "list", "--json").json == []


def test_a_member_who_stayed_behind_is_away_until_a_scene_has_them(table, server):
    play(table, server)
    cli("party", "add", "Tobin")
    cli("facts", "add", "Tobin", "He stays.", "--set", "location=Skerry", "--source", "one")
    cli("facts", "add", "Wren", "She stays.", "--set", "location=Skerry", "--source", "one")
    moved = said(SECOND, 1, "The Party", "The party rides out.", sets={"location": "the hills"})
    play(table, server, "two", SECOND, [moved], {"findings": []}, [])
    assert "Tobin (last known at Skerry), Wren\n" in cli("brief").out


def test_a_small_part_is_minor_and_a_name_with_nothing_to_say_gets_no_page(table, server):
    parts = {"Tobin": 1, "Gullwick": 3, "Maren": 2}
    names = [name | {"importance": parts.get(name["name"], 2)} for name in NAMES]
    play(table, server, names=names)
    tiers = {row["entity"]: row["tier"] for row in cli("entities", "list", "--json").json}
    assert [tiers[name] for name in ("Tobin", "Skerry")] == ["minor", "minor"]
    assert [tiers[name] for name in ("Wren", "The Party", "Find the bell")] == ["major"] * 3
    assert "Maren" not in tiers


HARBOUR = """\
GM: Maren Vale founded the Tidewardens in Gullwick, with forty-five boats.
GM: Tobin owes two thousand gold in Skerry.
ANNA: Is Mollymauk with us?
GM: He is no longer of this world.
"""


@pytest.mark.parametrize(
    ("turn", "text", "flag"),
    [
        (1, "Maren Vale set the Tidewardens up with 45 vessels.", None),
        (2, "Tobin is 2,000 in debt.", None),
        (4, "Mollymauk is dead.", None),
        (1, "Maren Vale founded the Tidewardens with 54 boats.", 'does not give "54"'),
        (1, "Maren Vale founded the Tidewardens with 2,000 boats.", 'does not give "2,000"'),
        (1, "Tobin founded the Tidewardens.", "of Maren Vale, not of Tobin"),
        (1, "Maren Vale founded the Tidewardens in Skerry.", "of Gullwick, not of Skerry"),
    ],
)
def test_a_flag_is_for_a_wrong_name_place_or_figure_not_for_other_words(
    table, server, turn, text, flag
):
    people = ["Maren Vale", "Tobin", "Mollymauk"]
    names = [{"name": name, "category": "characters"} for name in people]
    names += [
        {"name": name, "category": "locations", "importance": 2} for name in ("Gullwick", "Skerry")
    ]
    subject = next(name for name in people if text.startswith(name))
    table.ingest("one", HARBOUR)
    server.queue = [reading(said(HARBOUR, turn, subject, text), names=names)]
    for stage in ("read", "plan", "extract"):
        cli(stage, "one", "--yes")
    [flags] = [proposal["flags"] for proposal in table.proposals() if proposal["text"] == text]
    assert flag in flags[0] if flag else not flags


def test_an_exchange_and_a_second_citation_each_keep_their_speakers(table, server):
    text = (
        "ANNA: Is Tobin your son?\nGM: Yes.\nBEN: Well, well.\nBEN: So Tobin is her boy, I say.\n"
    )
    claims = [
        claim(1, "Tobin", "Tobin is her son.", "Is Tobin your son? [2] GM: Yes.", last_turn=2),
        claim(4, "Tobin", "Tobin is her boy.", "So Tobin ... her boy"),
    ]
    table.ingest("one", text)
    repeats = {"findings": [{"claim": "C2", "verdict": "repeats", "other": "C1"}]}
    server.queue = [reading(*claims), repeats]
    cli("run", "one", "--yes")
    [fact] = table.facts("Tobin")
    assert [(c["speaker"], c["raw_transcript_span"]) for c in (fact, *fact["also_cited"])] == [
        ("ANNA, GM", "Is Tobin your son?\nGM: Yes."),
        ("BEN", "So Tobin is her boy"),
    ]
    cli("check")
    cli("sources", "set", "one", "--shared")
    cli("facts", "edit", fact["id"], "--secret")
    shown = cli("search", "well son", "--as", "players").out
    assert "Well, well" in shown
    assert "your son" not in shown


def test_flags_tell_a_description_from_an_invention_and_one_player_from_another(table, server):
    text = (
        "GM: A figure in black armor blocks the stair.\n"
        "ANNA: Wren grabs the little stone, and pockets it.\nBEN: Odo watches the door.\n"
    )
    claims = [
        said(text, 1, "The Black-Armoured Figure", "The Black-Armoured Figure blocks the stair."),
        said(text, 1, "The Pale Crimson Figure", "The Pale Crimson Figure is on the stair."),
        said(text, 2, "Odo", "Odo has a little stone."),
        said(text, 2, "Wren", "Wren pockets the stone."),
    ]
    names = [NAMES[0], {"name": "Odo", "category": "characters", "played_by": "BEN"}]
    play(table, server, text=text, claims=claims, plan={"findings": []}, names=names)
    flagged = {proposal["entity"] for proposal in table.proposals() if proposal["flags"]}
    assert flagged == {"The Pale Crimson Figure", "Odo"}


def test_flags_heed_the_summaries_of_the_scene_and_of_those_in_the_quote(table, server):
    talk = "GM: The rain goes on, and nobody has much to say about it.\n" * 80
    text = (
        f"GM: You come to Skerry, far from Gullwick.\n{talk}GM: Seals bask on the rocks here.\n"
        "GM: Tobin waves.\nGM: Maren has the key, she being the harbourmaster.\n"
    )
    right, wrong = "Seals bask on Skerry's rocks.", "Seals bask on Gullwick's rocks."
    claims = [said(text, 82, "Skerry", right), said(text, 82, "Gullwick", wrong)]
    claims += [said(text, 84, "Tobin", swapped := "Tobin is trusted as harbourmaster.")]
    maren = {"summary": "A harbourmaster.", "importance": 2}
    names = [name | maren if name["name"] == "Maren" else name for name in NAMES[1:]]
    scene = {"first_turn": 1, "title": "Landing", "summary": "They landed on Skerry."}
    table.ingest("one", text)
    server.queue = [reading(*claims, names=names, segments=[scene]), {"findings": []}]
    for stage in ("read", "plan", "extract"):
        cli(stage, "one", "--yes")
    assert {p["text"] for p in table.proposals() if p["flags"]} == {wrong, swapped}
