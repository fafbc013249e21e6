"""Approving, rejecting and taking back each kind of proposal."""

import pytest
from proposed import SCENES, propose, propose_game, propose_party, propose_story
from support import cli, players_see

HELD = "Wren is held in the gaol."


def shown(name, *view):
    return cli("entities", "show", name, "--json", *view).json


def stored(table, path):
    return {fact["id"]: fact for fact in table.yaml(f"{path}.yaml")["facts"]}


def approve(*args):
    cli("proposals", "approve", *args)


def test_a_game_is_approved_whole(table):
    propose_game(table)
    rows = table.proposals()
    assert [row["kind"] for row in rows] == ["party", "name", "fact", "fact", "story"]
    assert (rows[3]["ends"], rows[3]["importance"], len(rows[4]["scenes"])) == (["f-held"], 3, 2)
    cli("review", "--yes")
    facts = stored(table, "characters/wren")
    assert facts["f-held"]["sets"] == {"location": "locations/gaol"}
    assert (facts["f-free"]["ends"], facts["f-free"]["importance"]) == (["f-held"], 3)
    assert shown("Wren")["now"] == {"location": "the road"}
    assert [shown(n)["summary"] for n in ("Wren", "Maren", "Gaol")] == [
        "A thief.",
        "A keeper.",
        "A cell.",
    ]
    assert table.said("Maren") == [] and table.said("Tobin") == ["Tobin is a member of the party."]
    context = table.yaml(".wiki-context.yaml")
    assert context["party"] == "factions/the-party"
    assert context["recurring_speakers"] == [{"label": "ANNA", "character": "Wren"}]
    game = table.yaml("events/arrival.yaml")
    first = game["scenes"][0]
    assert first["present"] == ["characters/wren"]
    assert first["mentioned"] == ["characters/maren-vale"]
    assert game["facts"][0]["drawn_from"] == [scene["id"] for scene in game["scenes"]]
    assert "Wren crosses the water." in players_see()
    cli("check")


def test_undo_and_reject_ingest_take_a_game_back(table):
    propose_game(table)
    cli("render")
    before = table.files()
    cli("review", "--yes")
    cli("undo", "--yes")
    assert table.files() == before
    cli("review", "--yes")
    assert "hand" not in cli("reject-ingest", "one", "--yes").err
    assert table.names() == []
    context = table.yaml(".wiki-context.yaml")
    assert not context.get("party") and not context.get("recurring_speakers")


def test_reject_ingest_keeps_a_summary_and_warns_of_a_scene_that_a_person_wrote(table):
    propose_game(table)
    cli("review", "--yes")
    cli("entities", "set", "Maren", "summary=Mine.")
    cli("scenes", "edit", "The piers", "--summary", "They sink.")
    warning = cli("reject-ingest", "one", "--yes").err
    assert 'the scene "The piers"' in warning and 'the scene "The ferry"' not in warning
    assert table.names() == ["Maren Vale"]


def test_each_kind_is_restored(table):
    propose_game(table)
    before = {row["id"]: row for row in table.proposals()}
    cli("proposals", "reject", *before)
    cli("proposals", "restore", *before)
    keys = ("kind", "entity", "text", "sets", "ends", "importance", "scenes")
    after = {row["id"]: [row[key] for key in keys] for row in table.proposals()}
    assert after == {id: [row[key] for key in keys] for id, row in before.items()}


def test_a_retracted_recap_and_membership_are_restored_as_what_they_were(table):
    propose_game(table)
    cli("review", "--yes")
    ids = ["f-story-one", table.facts("Tobin")[0]["id"]]
    for id in ids:
        cli("facts", "retract", id, "--yes")
    cli("proposals", "restore", *ids)
    cli("review", "--yes")
    assert len(stored(table, "events/arrival")["f-story-one"]["drawn_from"]) == 2
    assert table.facts("Tobin")[0]["relation"]["type"] == "member"


@pytest.mark.parametrize("first", ["approve", "reject"])
def test_a_rejected_proposal_is_ended_by_nothing(table, first):
    propose(table, "f-held", "Wren", HELD)
    propose(table, "f-free", "Wren", "Wren goes free.", ends=["f-held", "f-none", "../x"])
    steps = [("approve", "f-free"), ("reject", "f-held")]
    for step in steps if first == "approve" else steps[::-1]:
        cli("proposals", *step)
    assert "ends" not in stored(table, "characters/wren")["f-free"]


@pytest.mark.parametrize("order", [1, -1])
def test_ending_a_repeat_ends_the_fact_that_it_repeats(table, order):
    propose(table, "f-held", "Wren", HELD)
    approve("f-held")
    propose(table, "f-still", "Wren", HELD, "two")
    propose(table, "f-free", "Wren", "Wren goes free.", "two", ends=["f-still"], locator="line 9")
    approve(*["f-still", "f-free"][::order])
    assert [(f["id"], f["former"]) for f in table.facts("Wren")] == [
        ("f-held", True),
        ("f-free", False),
    ]


@pytest.mark.parametrize("ends", [["f-held"], []])
def test_what_comes_true_again_is_no_repeat(table, ends):
    propose(table, "f-held", "Wren", HELD, sets={"location": "gaol"})
    propose(table, "f-free", "Wren", "Wren goes free.", "two", sets={"location": "road"}, ends=ends)
    sets = {} if ends else {"location": "gaol"}
    propose(table, "f-again", "Wren", HELD, "week-3", repeats="f-held", sets=sets)
    approve("f-held", "f-free", "f-again")
    assert table.said("Wren") == [HELD, "Wren goes free.", HELD]


def test_a_repeat_gives_an_older_fact_only_what_that_said(table):
    propose(table, "f-held", "Wren", HELD)
    propose(table, "f-thief", "Wren", "Wren steals.")
    sets = {"location": "the Gaol", "mood": "sour"}
    propose(table, "f-still", "Wren", HELD, "two", sets=sets, ends=["f-thief"])
    approve("f-held", "f-thief", "f-still")
    held = stored(table, "characters/wren")["f-held"]
    assert held["sets"] == {"location": "the Gaol"} and "ends" not in held
    cli("reject-ingest", "two", "--yes")
    assert "sets" not in stored(table, "characters/wren")["f-held"]


@pytest.mark.parametrize(
    ("fields", "how", "status", "former"),
    [
        ({"contradicts": "f-held"}, ["--resolve", "ends"], "authoritative", True),
        ({"contradicts": "f-held", "ends": ["f-held"]}, [], "authoritative", True),
        ({"ends": ["f-held"]}, ["--resolve", "supersedes"], "disproven", False),
        ({"ends": ["f-held"]}, ["--resolve", "separate"], "authoritative", False),
    ],
)
def test_no_longer_true_or_never_was(table, fields, how, status, former):
    propose(table, "f-held", "Wren", HELD)
    approve("f-held")
    propose(table, "f-free", "Wren", "Wren goes free.", **fields)
    approve("f-free", *how)
    old = table.facts("Wren")[0]
    assert (old["status"], old["former"]) == (status, former)


def test_aliases_are_taken_unless_declined(table):
    propose(table, "f-1", "Maren Vale", "She rows.", aliases=["Maren"])
    propose(table, "f-2", "Wren Ash", "She hides.", aliases=["Wren"])
    approve("f-1")
    approve("f-2", "--no-aliases")
    assert table.said("Maren") == ["She rows."]
    assert "aliases" not in table.yaml("characters/wren-ash.yaml")


def test_secrets_stay_out_of_summaries_names_and_attributes(table):
    table.write("characters/oda.yaml", "entity: Oda\naliases: [{name: Zzmask, secret: true}]\n")
    propose(table, "f-1", "Oda", "Oda spies.", secret=True, summary="A zzspy.")
    propose(table, "f-2", "Zzvault", "Zzvault", kind="name", secret=True)
    propose(table, "f-3", "Key", "The key is taken.", sets={"holder": "Zzmask"})
    cli("review", "--yes")
    assert stored(table, "characters/key")["f-3"]["sets"] == {"holder": "Zzmask"}
    assert "summary" not in table.yaml("characters/oda.yaml")
    assert "zz" not in players_see().lower()
    cli("reject-ingest", "one", "--yes")
    assert table.names() == ["Oda"]


def test_a_member_joins_once_whatever_the_party_is_called(table):
    propose_party(table)
    cli("review", "--yes")
    cli("entities", "rename", "The Party", "The Gulls", "--yes")
    propose_party(table, "two", about=[{"name": "Wren"}, {"name": "Oda"}])
    cli("review", "--yes")
    assert table.names() == ["Oda", "The Gulls", "Tobin", "Wren"]
    assert len(table.facts("Wren")) == 1
    assert table.facts("Oda")[0]["relation"]["to"] == "factions/the-gulls"


def test_any_use_of_the_party_names_it(table):
    propose(
        table, "f-1", "Oda", "Oda hires them.", about=[{"name": "party", "create_as": "faction"}]
    )
    approve("f-1")
    assert table.yaml(".wiki-context.yaml")["party"] == "factions/party"


def test_games_of_one_title_have_an_event_each_and_one_recap(table):
    propose_story(table)
    propose_story(table, "They leave.", "two")
    approve("f-story-one", "f-story-two")
    propose_story(table, "They arrive.")
    approve("f-story-one")
    assert (table.said("Arrival"), table.said("Arrival (two)")) == (
        ["They arrive."],
        ["They leave."],
    )
    assert len(table.yaml("events/arrival.yaml")["scenes"]) == 2


def test_a_scene_gains_those_who_are_approved_after_it(table):
    propose_game(table)
    for id in ("f-story-one", "f-name", "f-party-one"):
        approve(id)
    first = table.yaml("events/arrival.yaml")["scenes"][0]
    assert first["present"] == ["characters/wren"]
    assert first["mentioned"] == ["characters/maren-vale"]


@pytest.mark.parametrize("fields", [{}, {"scenes": []}])
def test_a_secret_costs_the_recap_one_sentence(table, fields):
    propose(table, "f-0", "Oda", "Oda is a baker.")
    propose(table, "f-1", "Oda", "Oda poisoned the harbour well.", secret=True, flags=["Odd."])
    propose_story(table, "They land. Oda has poisoned the harbour well. They sleep.", **fields)
    cli("review", "--yes")
    assert "still undecided" in table.proposals()[-1]["flags"][0]
    approve("f-1")
    cli("review", "--yes")
    assert shown("Arrival", "--as", "players")["facts"][0]["text"] == "They land. They sleep."
    assert "poisoned" not in players_see()
    assert cli("search", "poisoned", "--as", "players", "--json", code=None).json == []


def test_claims_of_one_game_that_contradict_wait_for_a_person(table):
    propose(table, "f-2", "Wren", "Wren is a man.", contradicts="f-1")
    propose(table, "f-1", "Wren", "Wren is a woman.")
    cli("review", "--yes")
    assert [row["id"] for row in table.proposals()] == ["f-2"]


def test_a_story_may_have_scenes_and_no_recap(table):
    propose_story(table, "2 scenes.", section="overview")
    approve("f-story-one")
    assert table.said("Arrival") == [] and len(cli("scenes", "--json").json) == 2


def test_only_a_scene_that_the_recap_tells_of_can_hide_it(table):
    propose_story(table, scenes=[SCENES[0], SCENES[1] | {"secret": True}])
    approve("f-story-one")
    assert "crosses" in players_see() and "swim" not in players_see()
    cli("scenes", "edit", "The ferry", "--secret")
    assert "crosses" not in players_see()
