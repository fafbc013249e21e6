"""Deleting and recategorising several entities in one change."""

import pytest
from support import cli, players_see

FILES = {
    "concepts/heron.yaml": """\
entity: Heron
tags: [ship]
facts:
  - {id: tows, text: It tows the Petrel., relation: {to: concepts/petrel, type: tows}}
  - {id: new, text: It is green., supersedes: [mid], status: disproven, status_before: hearsay}
""",
    "concepts/heron.notes.md": "Tows [it](petrel.md).\n",
    "concepts/petrel.yaml": """\
entity: Petrel
aliases: [{name: Grey Ghost, secret: true}]
tags: [ship]
facts:
  - {id: mid, text: It is blue., supersedes: [old], status: disproven, status_before: hearsay}
  - {id: hush, text: It carries smuggled brandy., secret: true, about: [concepts/heron]}
""",
    "concepts/petrel.notes.md": "Follows [[concepts/heron]].\n",
    "concepts/nightjar.yaml": "entity: Nightjar\ntags: [ship]\nsecret: true\nfacts: [Black.]\n",
    "characters/wren.yaml": """\
entity: Wren
facts:
  - id: sails
    text: Wren sails both.
    about: [concepts/heron, concepts/petrel]
    sets: {location: concepts/heron, berth: concepts/petrel}
  - {id: saw, text: Wren saw the Nightjar., known_to: [concepts/heron], about: [Grey Ghost]}
  - {id: old, text: The hull is red., status: disproven, status_before: hearsay}
  - {id: last, text: The hull is grey., supersedes: [new]}
""",
    "characters/wren.notes.md": "[[concepts/heron]] and [[concepts/petrel]]\n",
    "events/race.yaml": """\
entity: Race
scenes: [{id: start, name: Start, present: [concepts/heron, concepts/petrel, characters/wren]}]
""",
}
SHIPS = "Heron", "Nightjar", "Petrel"


@pytest.fixture
def fleet(table):
    for path, text in FILES.items():
        table.write(path, text)
    reading = (
        "## [lines 1-2] Ships\n\n- **Heron**: The Heron has two masts. [line 1]\n"
        "- **Petrel**: The Petrel is older than the Heron. [line 2]\n"
    )
    said = "GM: The Heron has two masts.\nGM: The Petrel is older than the Heron.\n"
    assert len(table.propose("one", said, reading)) == 2
    cli("entities", "duplicates", "--dismiss", "Heron", "Petrel")
    cli("render")
    return table


def test_moving_many_is_moving_each_and_one_undo_takes_it_back(fleet):
    before, seen = fleet.files(), players_see()
    moved = cli("entities", "move", "--tag", "ship", "--to", "item", "--yes")
    assert "concepts/heron.yaml → items/heron.yaml" in moved.err
    assert players_see().count("items/") == seen.count("concepts/") > 0
    assert "Nightjar" not in players_see() and "brandy" not in players_see()
    cli("check")
    together = fleet.files()
    cli("undo")
    assert fleet.files() == before
    for name in SHIPS:
        cli("entities", "rename", name, "--category", "items")
    assert fleet.files() == together


def test_deleting_many_leaves_nothing_that_points_at_them(fleet):
    before = fleet.files()
    gone = cli("entities", "delete", *SHIPS, "heron", "--yes")
    assert "3 entities" in gone.err and "2 pending proposals" in gone.err
    assert fleet.names() == ["Race", "Wren"] and not fleet.proposals()
    sails, _, _, last = fleet.yaml("characters/wren.yaml")["facts"]
    assert "about" not in sails and sails["sets"] == {"location": "Heron", "berth": "Petrel"}
    assert last["supersedes"] == ["old"]
    assert fleet.yaml("events/race.yaml")["scenes"][0]["present"] == ["characters/wren"]
    assert "Nightjar" not in players_see()
    cli("check")
    cli("undo")
    assert fleet.files() == before


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["delete"], 2, "either names"),
        (["delete", "Heron", "--tag", "ship", "-y"], 2, "either names"),
        (["delete", "--category", "concepts", "--search", "", "-y"], 2, "empty"),
        (["delete", "--tag", "boat", "-y"], 1, "No entity fits"),
        (["delete", "Heron", "Albatross", "-y"], 1, "Albatross"),
        (["delete", "--tag", "ship"], 1, "--yes"),
        (["delete", "--tag", "ship", "--dry-run"], 0, "dry run"),
        (["move", "--tag", "ship", "--to", "items"], 1, "--yes"),
        (["move", "--tag", "ship", "--to", "concepts"], 0, "Nothing would change"),
        (["move", "Heron", "Race", "--to", "items"], 1, "has scenes"),
        (["move", "concepts/heron", "factions/heron", "--to", "items"], 1, "one name"),
        (["move", "Petrel", "concepts/heron", "--to", "factions"], 1, "exists already"),
    ],
)
def test_it_is_all_or_nothing(table, words, code, said):
    for path, text in FILES.items():
        table.write(path, text)
    if "concepts/heron" in words:
        table.write("factions/heron.yaml", "entity: Heron\n")
    cli("render")
    before = table.files()
    assert said in cli("entities", *words, code=code).err
    assert table.files() == before


def test_a_deletion_says_what_else_goes(table):
    table.write("items/oar.yaml", "entity: Oar\nfacts: [It is long.]\n")
    assert "Deleting Oar removes 1 fact too." in cli("entities", "delete", "Oar", "--dry-run").err
