"""Attributes, and facts that are no longer true, as each view works them out."""

import pytest
from support import cli

GUSTAV = """\
entity: Gustav
facts:
  - id: freed
    text: The party paid his debt.
    sets: {location: locations/trostenwald, occupation: pedlar}
    ends: [held]
    source_id: two
  - id: held
    text: Gustav is held in the stockade.
    sets: {location: Stockade, cell: 7}
    source_id: one
"""


@pytest.fixture
def town(table):
    for source, date in (("one", "2026-01-01"), ("two", "2026-02-01")):
        table.ingest(source, f"GM: Game {source}.\nGM: Hush.\n", "--date", date)
    table.write("characters/gustav.yaml", GUSTAV)
    table.write("locations/stockade.yaml", "entity: Stockade\n")
    table.write("locations/trostenwald.yaml", "entity: Trostenwald\n")
    return table


def stands(*view):
    shown = cli("entities", "show", "Gustav", "--json", *view).json
    return shown["now"], [fact["id"] for fact in shown["facts"] if fact["former"]]


FREE = {"location": "Trostenwald", "occupation": "pedlar"}, ["held"]
HELD = {"location": "Stockade", "cell": "7"}, []


def test_the_latest_fact_in_the_story_gives_the_value(town):
    assert stands() == stands("--as", "players") == FREE
    assert stands("--until", "one") == HELD
    cli("check", "--no-pages")


@pytest.mark.parametrize(
    "flags", [["--secret"], ["--status", "hearsay"], ["--status", "disproven"]]
)
def test_a_change_that_is_not_seen_or_believed_changes_nothing(town, flags):
    cli("facts", "edit", "freed", *flags)
    assert stands("--as", "players") == HELD


def test_retracting_either_fact_leaves_the_other_sound(town):
    cli("facts", "retract", "freed")
    assert stands() == HELD
    cli("undo")
    cli("facts", "retract", "held")
    assert stands() == (FREE[0], [])
    cli("check")


def test_a_secret_death_and_a_hidden_place_stay_secret(town):
    town.write("locations/lair.yaml", "entity: Lair\nsecret: true\n")
    cli("facts", "add", "Gustav", "He was strangled.", "--set", "State=dead", "--secret")
    cli("facts", "add", "Gustav", "He went away.", "--set", "location=Lair")
    shown = cli("entities", "show", "Gustav", "--json").json
    assert (shown["state"], shown["now"]["location"]) == ("deceased", "Lair")
    assert stands("--as", "players") == FREE
    seen = cli("entities", "show", "Gustav", "--json", "--as", "players").out.lower()
    assert "lair" not in seen and "deceased" not in seen


def test_a_value_follows_its_entity_and_outlives_it(town):
    cli("entities", "rename", "Trostenwald", "Trost", "--no-alias")
    assert stands()[0]["location"] == "Trost"
    cli("entities", "delete", "Trost", "--yes")
    assert stands()[0]["location"] == "Trost"
    cli("check")


def test_an_entitys_own_state_is_the_start(town):
    town.write("characters/gustav.yaml", "entity: Gustav\nstate: missing\n")
    assert stands() == ({"state": "missing"}, [])
    cli("facts", "add", "Gustav", "He was found.", "--set", "state=active")
    assert cli("entities", "show", "Gustav", "--json").json["state"] == "active"


def test_keys_that_a_wiki_used_for_something_else_do_not_stop_it_opening(town):
    town.write(".wiki-context.yaml", "party: [Wren, Bram]\n")
    odd = "{text: He sings., sets: two, ends: {year: 3}, importance: high}"
    town.write("characters/gustav.yaml", f"entity: Gustav\nfacts: [{odd}]\n")
    assert stands() == ({}, [])
