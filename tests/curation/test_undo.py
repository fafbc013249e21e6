"""A change can be taken back after later edits to its files, and those edits stay."""

import pytest
from support import cli

ODO, WREN = "characters/odo.yaml", "characters/wren.yaml"
TYPED = """\
entity: Odo   # the priest
tags: [chapel]
state: missing
facts:
  - {id: key, text: The key is under the font.}
  - Odo sings.  # badly
  - {id: cat, text: Odo has a cat.}
"""


@pytest.fixture
def pair(table):
    table.write(ODO, TYPED)
    table.write(WREN, "entity: Wren\nfacts:\n  - Wren rows.\n")
    table.write("items/bell.yaml", "entity: Bell\nfacts:\n  - {text: It rings., about: [Odo]}\n")
    return table


def test_a_merge_is_undone_round_later_edits_to_the_survivor(pair):
    cli("entities", "merge", "Odo", "Wren", "--yes")
    cli("facts", "add", "Wren", "Wren swims.")
    cli("facts", "add", "Bell", "It is cracked.")
    pair.replace(WREN, "Wren rows.", "Wren sculls.  # fast")
    pair.replace(WREN, "missing", "deceased")
    cli("undo", "3")
    assert pair.text(ODO) == TYPED
    assert pair.text(WREN).startswith("entity: Wren\nstate: deceased\nfacts:\n  - Wren sculls.  #")
    assert pair.said("Wren") == ["Wren sculls.", "Wren swims."]
    assert "badly" not in pair.text(WREN)
    assert [fact["about"] for fact in pair.facts("Bell")] == [["Odo"], []]
    cli("check")


def test_a_moved_fact_goes_back_as_it_now_is(pair):
    cli("entities", "merge", "Odo", "Wren", "--yes")
    cli("facts", "edit", pair.facts("Wren")[2]["id"], "Odo hums.", "--secret")
    cli("facts", "retract", "cat", "--yes")
    cli("facts", "move", "key", "Bell")
    cli("undo", "4")
    assert [(fact["text"], fact["secret"]) for fact in pair.facts("Odo")] == [("Odo hums.", True)]
    assert (pair.said("Wren"), len(pair.said("Bell"))) == (["Wren rows."], 2)
    cli("check")


def test_a_rename_is_undone_with_what_was_added_under_the_new_name(pair):
    cli("entities", "rename", "Odo", "Otto")
    cli("facts", "add", "Otto", "He prays.")
    cli("undo", "2")
    assert pair.text(ODO).startswith(TYPED)
    assert (pair.names(), pair.said("Odo")[-1]) == (["Bell", "Odo", "Wren"], "He prays.")


def test_a_retracted_fact_returns_to_its_place(pair):
    cli("facts", "retract", "key", "--yes")
    cli("facts", "add", "Odo", "He prays.")
    cli("undo", "2")
    assert pair.said("Odo")[::3] == ["The key is under the font.", "He prays."]


def test_the_approval_that_made_an_entity_is_undone_and_the_next_one_stands(table):
    first, second = table.propose()[:2]
    for proposal in (first, second):
        cli("proposals", "approve", proposal["id"])
    cli("undo", "2")
    assert table.said("Maren Vale") == [second["text"]]
    assert table.proposals()[0]["id"] == first["id"]
    assert list(table.yaml(".wiki-state/decisions/one.yaml")["approved"]) == [second["id"]]


@pytest.mark.parametrize(
    "commands",
    [
        ["facts edit key One.", "facts edit key Two."],
        ["entities rename Odo Otto", "entities rename Otto Oda"],
        ["entities new Cy", "facts add Cy Rows."],
        ["entities delete Wren --yes", "entities new Wren --alias Reed"],
        ["entities new Cy", "facts add Wren Rows. --about Cy"],
    ],
    ids=" then ".join,
)
def test_an_undo_that_cannot_keep_a_later_edit_is_refused(pair, commands):
    for command in commands:
        cli(*command.split())
    before = pair.files()
    assert "characters/" in cli("undo", "2", code=1).err
    assert pair.files() == before


def test_an_undo_round_a_later_fact_does_not_show_that_fact(pair):
    cli("entities", "set", "Wren", "secret=true")
    cli("facts", "add", "Wren", "She is the spy.")
    cli("undo", "2")
    assert "spy" not in cli("export", "markdown", "--as", "players").out


def test_an_undo_leaves_no_fact_resting_on_one_that_has_gone(pair):
    cli("facts", "add", "Wren", "Wren swims.")
    swims = pair.facts("Wren")[-1]["id"]
    pair.write(WREN, pair.text(WREN) + f"  - {{text: Wren is wet., drawn_from: {swims}}}\n")
    assert f"points at {swims}" in cli("undo", code=1).err
