"""What a later game does to an entity's summary and tier, and what `--yes` leaves out of date."""

from proposed import propose
from support import GAME, cli


def game(table, source_id, claim, summary):
    names = f"## Names\n\n- **Gullwick** (locations): — {summary}\n"
    table.learn(source_id, f"{GAME}GM: {claim}\n", f"- **Gullwick**: {claim}\n\n{names}")


def summary(table):
    return table.yaml("locations/gullwick.yaml").get("summary")


def test_a_fuller_summary_replaces_an_engines_and_a_poorer_one_does_not(table):
    game(table, "one", "Gullwick smells of tar.", "A town.")
    assert summary(table) == "A town."
    game(table, "two", "Gullwick sells eels.", "A fishing town on stone piers.")
    game(table, "three", "Gullwick floods in spring.", "A wet town.")
    assert summary(table) == "A fishing town on stone piers."
    cli("reject-ingest", "two", "--yes")
    assert summary(table) == "A town."


def test_a_summary_does_not_come_back_from_a_source_that_was_taken_back(table):
    game(table, "one", "Gullwick smells of tar.", "A town.")
    game(table, "two", "Gullwick sells eels.", "A fishing town on stone piers.")
    cli("reject-ingest", "one", "--yes")
    cli("reject-ingest", "two", "--yes")
    assert summary(table) is None


def test_a_persons_summary_stands(table):
    game(table, "one", "Gullwick smells of tar.", "A town.")
    cli("entities", "set", "Gullwick", "summary=Home.")
    game(table, "two", "Gullwick sells eels.", "A fishing town on stone piers.")
    assert summary(table) == "Home."


def tiers():
    return {row["entity"]: row["tier"] for row in cli("entities", "list", "--json").json}


def test_a_small_part_is_minor_until_a_game_makes_more_of_it(table):
    gaol = {"name": "Gaol", "create_as": "locations"}
    propose(table, "f-1", "Wren", "Wren is held.", about=[gaol])
    propose(table, "f-2", "Hob", "Hob keeps the keys.", is_minor=True)
    propose(table, "f-3", "Pike", "Pike", kind="name", summary="A guard.")
    cli("review", "--yes")
    assert tiers() == {"Wren": "major", "Gaol": "minor", "Hob": "minor", "Pike": "minor"}
    cli("entities", "set", "Wren", "tier=minor")
    propose(table, "f-4", "Wren", "Wren escapes.", "two")
    propose(table, "f-5", "Hob", "Hob leads the revolt.", "two")
    propose(table, "f-6", "Pike", "Pike yawns.", "two", is_minor=True)
    propose(table, "f-7", "Gaol", "The gaol hides a door.", "two", secret=True)
    cli("review", "--yes")
    assert tiers() == {"Wren": "minor", "Gaol": "minor", "Hob": "major", "Pike": "minor"}


def test_taking_an_ingest_back_removes_its_minor_entities(table):
    propose(table, "f-1", "Hob", "Hob keeps the keys.", is_minor=True)
    cli("review", "--yes")
    cli("reject-ingest", "one", "--yes")
    assert table.names() == []


def test_yes_says_when_it_approves_a_death_and_holds_back_the_revival(table):
    doubt = {"flags": ["A doubt."]}
    propose(table, "f-1", "Wren", "Wren is ill.", sets={"state": "ill"}, locator="line 2", **doubt)
    propose(table, "f-2", "Wren", "Wren drowns.", sets={"state": "deceased"})
    propose(
        table, "f-3", "Wren", "Wren rises.", sets={"state": "active"}, locator="line 9", **doubt
    )
    propose(table, "f-4", "Hob", "Hob is held.")
    propose(table, "f-5", "Pike", "Pike frees Hob.", ends=["f-4"], **doubt)
    propose(table, "f-6", "Pike", "Pike is tall.", **doubt)
    warnings = [line for line in cli("review", "--yes").err.splitlines() if "still says" in line]
    assert [warning.split('"')[1::2] for warning in warnings] == [
        ["Wren drowns.", "Wren rises."],
        ["Hob is held.", "Pike frees Hob."],
    ]


def test_the_list_gives_each_proposal_its_quote_and_flags(table):
    propose(table, "f-1", "Wren", "Wren is held.", speaker="GM", flags=["A doubt."])
    assert [line.strip() for line in cli("proposals", "list").out.splitlines()[2:]] == [
        "GM: “Gullwick is built on eleven stone piers.”",
        "! A doubt.",
    ]
