"""Judging and editing each kind of proposal, and what other changes do to them meanwhile."""

import pytest
from proposed import propose, propose_game, propose_party, propose_story
from support import Terminal, cli

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.review import decisions as d
from auto_lorebook.review.session import Session


def pending(table, proposal_id, source="one"):
    return table.yaml(f".wiki-state/pending/{source}/proposals/{proposal_id}.yaml")


def decide(table, *decisions):
    with table.open() as wiki:
        session = Session(wiki, wiki.pending.everything())
        for decision in decisions:
            session.decide(decision)


def test_a_game_by_keyboard(table):
    propose_game(table)
    screen = Terminal("review").sees("Enter keep").press("\x1b[Bo", "adds no fact")
    screen.press("e\x15She keeps the light.\r", "keeps the light").settles()
    screen.press("\x1b", "Enter keep")
    screen.first_card().sees("Wren (new), played by ANNA").press("-2", "Edited").settles()
    screen.press("a", "Enter approve").press("o", "True until: Wren goes free.").settles()
    screen.press("a", "Enter approve").press("o", "a approve").sees("No longer true: Wren is held.")
    screen.press("v1\x15\r", "Edited").press("v", "The attribute").press(
        "Mood\rglad\r", "mood: glad"
    )
    screen.press("a", "They cross at dusk.").press("e It rains.\r", "water. It rains.")
    screen.press("s11\x15The boat\r", "The boat").press("-2", "Scenes (1)").press("aq")
    assert screen.ends() == 0
    assert table.names() == ["Arrival", "Gaol", "Maren Vale", "The Party", "Wren"]
    assert table.yaml("characters/maren-vale.yaml")["summary"] == "She keeps the light."
    assert cli("entities", "show", "Wren", "--json").json["now"] == {"mood": "glad"}
    assert table.said("Arrival") == ["Wren crosses the water. It rains."]
    assert [scene["name"] for scene in cli("scenes", "--json").json] == ["The boat"]


def test_a_contradiction_may_be_a_change(table):
    propose(table, "f-held", "Wren", "Wren is held.")
    cli("proposals", "approve", "f-held")
    propose(table, "f-free", "Wren", "Wren is free.", contradicts="f-held")
    assert Terminal("review").sees("4 old is no longer true").press("4q").ends() == 0
    assert [fact["former"] for fact in table.facts("Wren")] == [True, False]


def test_a_declined_alias_comes_by_no_other_proposal(table):
    propose(table, "f-1", "Maren Vale", "She rows.", aliases=["Maren", "Ma"])
    propose(table, "f-2", "Wren", "She hides.", about=[{"name": "Maren Vale", "aliases": ["Ma"]}])
    decide(table, d.DeclineAliases(("Ma",)), d.Approve(), d.Approve())
    assert [a["name"] for a in table.yaml("characters/maren-vale.yaml")["aliases"]] == ["Maren"]


@pytest.mark.parametrize("part", [("about", 0), ("about", 0, "name")])
def test_an_edit_that_leaves_nothing_is_refused(table, part):
    propose_party(table, about=[{"name": "Wren"}])
    before = table.files()
    with pytest.raises(LoreError, match=r"last member|cannot be empty"):
        decide(table, d.Revise(part, ""))
    assert table.files() == before


def test_a_new_name_reaches_the_party_and_the_scenes(table):
    propose(table, "f-1", "Wren", "She hides.", summary="A thief.")
    propose(table, "f-2", "Key", "It is taken.", sets={"holder": "Wren"})
    propose_party(table)
    propose_story(table)
    decide(table, d.Reroute("Robin", rest=True))
    assert pending(table, "f-1")["summary"] == "A thief."
    assert pending(table, "f-2")["sets"] == {"holder": "Robin"}
    assert pending(table, "f-party-one")["about"][0]["name"] == "Robin"
    assert pending(table, "f-story-one")["scenes"][1]["present"] == ["Robin"]


def test_a_summary_does_not_follow_a_fact_to_another_entity(table):
    propose(table, "f-1", "Wren", "She hides.", summary="A thief.")
    propose(table, "f-2", "Wren", "She runs.")
    decide(table, d.Reroute("Oda"), d.Approve())
    assert "summary" not in table.yaml("characters/oda.yaml")


def test_a_correction_reaches_every_new_field(table):
    for source in ("one", "two"):
        scenes = [{"name": "Marrow's boat", "summary": "Marrow rows.", "locator": "line 1"}]
        propose_story(table, "They meet Marrow.", source, scenes=scenes)
        more = {"sets": {"holder": "Marrow"}, "summary": "Marrow's key."}
        more["about"] = [{"name": f"Door {source}", "create_as": "item", "summary": "Marrow's."}]
        propose(table, "f-key-" + source, f"Key {source}", "It is taken.", source, **more)
    cli("review", "one", "--yes")
    cli("correct", "Marrow", "Maren", "--yes")
    cli("review", "--yes")
    told = cli("export", "json").out + cli("scenes", "--json").out
    assert "Marrow" not in told and "Maren's boat" in told
    assert cli("entities", "show", "Key one", "--json").json["now"] == {"holder": "Maren"}


def test_the_party_and_its_players_follow_a_rename(table):
    propose_party(table)
    cli("review", "--yes")
    propose_story(table)
    cli("entities", "new", "Arrival", "--category", "locations")
    for old, new in (("The Party", "Gulls"), ("Wren", "Robin"), ("Arrival", "Quay")):
        cli("entities", "rename", old, new, "--no-alias", "--yes")
    context = table.yaml(".wiki-context.yaml")
    assert context["party"] == "factions/gulls"
    assert context["recurring_speakers"][0]["character"] == "Robin"
    assert pending(table, "f-story-one")["entity"] == "Arrival"


@pytest.fixture
def drafts(table):
    """A relation, an account and a scene's summary, all awaiting review."""
    table.learn()
    cli("entities", "new", "Wren")
    table.fact = cli("facts", "add", "Wren", "She is the daughter of Maren Vale.").out.strip()
    cli("graph", "extend", code=1)
    cli("scenes", "add", "one", "--lines", "1", "--event", "Dusk", "--summary", "They came.")
    cli("timeline", "compile", "Dusk", code=1)
    cli("scenes", "add", "one", "--lines", "2-7", "--event", "Dusk", "--name", "Light")
    return table


def kinds(table):
    return list(dict.fromkeys(row["kind"] for row in table.proposals()))


def test_the_storys_drafts_are_proposals_that_hold_up_no_source(drafts):
    assert kinds(drafts) == ["account", "scene", "relation"]
    status = cli("status", "--json").json
    assert (status["sources"][0]["stage"], status["next"]) == ("done", "auto-lorebook review")
    cli("entities", "rename", "Maren Vale", "Oda", "--no-alias", "--yes")
    cli("review", "--yes")
    assert drafts.proposals() == [] and drafts.said("Dusk") == ["They came."]
    assert "completed" not in drafts.yaml("events/dusk.yaml")  # its account lacks the new scene
    assert "characters/oda" in cli("scenes", "show", "Light", "--json").out
    assert drafts.facts("Wren")[0]["relation"]["to"] == "characters/oda"
    cli("check")


def test_a_draft_lapses_with_what_it_was_made_from(drafts):
    account, scene = (row["id"] for row in drafts.proposals()[:2])
    cli("scenes", "edit", "Light", "--secret")
    cli("scenes", "edit", "Scene", "--summary", "They left.")
    cli("facts", "retract", drafts.fact, "--yes")
    assert [row for row in drafts.proposals() if row["entity"] in ("Wren", "Dusk")] == []
    for lapsed in (account, scene):
        assert "has changed" in cli("proposals", "approve", lapsed, code=1).err
