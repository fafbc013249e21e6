"""An edit shows and hides only what was asked for, and says what it kept hidden."""

import pytest
from support import cli, players_see

from auto_lorebook.wiki.entity_draft import EntityDraft


@pytest.fixture
def chapel(table):
    table.write(
        "characters/odo.yaml",
        "entity: Odo\nsummary: A servant of Zorvath.\nfacts:\n"
        "  - {id: tends, text: Odo tends the chapel., about: [Zorvath]}\n"
        "  - {id: vampire, text: Odo is a vampire., known_to: [Wren]}\n"
        "  - {id: prays, text: Odo prays to Zorvath.}\n",
    )
    table.write("characters/wren.yaml", "entity: Wren\nfacts: [{id: rows, text: Wren rows.}]\n")
    table.write(
        "characters/zorvath.yaml",
        "entity: Zorvath\nvisibility: hidden\nfacts: [{id: souls, text: He eats souls.}]\n",
    )
    return table


def test_a_command_that_knows_nothing_of_secrecy_cannot_reveal(chapel):
    with chapel.open() as wiki:
        with wiki.changing("Careless") as draft:
            EntityDraft(draft, "characters/zorvath").set("visibility", None)
        assert "now marked secret" in wiki.notices[0]
    assert "Zorvath" not in players_see()
    assert chapel.yaml("characters/zorvath.yaml")["facts"] == [
        {"id": "souls", "text": "He eats souls."}
    ]


@pytest.mark.parametrize(
    "command",
    [
        ["entities", "delete", "Wren"],
        ["facts", "edit", "vampire", "--known-to", ""],
        ["facts", "edit", "prays", "Odo prays to a lich."],
        ["facts", "move", "souls", "Wren"],
        ["entities", "merge", "Zorvath", "Wren"],
        ["entities", "new", "Zorvath", "--category", "items"],
    ],
)
def test_what_would_come_out_is_marked_and_the_command_says_so(chapel, command):
    before = chapel.files()
    assert "secret: true" in cli(*command, "--dry-run").out
    assert "now marked secret" in cli(*command, "--yes").err
    seen = players_see()
    assert not {"vampire.", "Zorvath", "lich.", "souls."} & set(seen.replace('"', " ").split())
    assert "tends the chapel" in seen
    cli("undo")
    assert {p: d for p, d in chapel.files().items() if p.endswith(".yaml")} == before


def test_a_merge_does_not_tell_whom_a_public_fact_is_also_about(chapel):
    cli("entities", "merge", "Zorvath", "Wren", "--yes")
    cli("entities", "rename", "Wren", "Wren Ashby")
    shown = [
        cli("entities", "show", "Wren", "--json", "--as", who).json["related_facts"]
        for who in ("gm", "players")
    ]
    assert [[fact["id"] for fact in facts] for facts in shown] == [["tends"], []]
    cli("check")


def test_a_deleted_secrets_name_stays_hidden_until_a_person_says(chapel):
    said = cli("entities", "delete", "Zorvath", "--yes").err
    assert "Zorvath" not in players_see()
    [record] = (chapel.root / ".wiki-state/decisions/secrets").iterdir()
    assert record.name in said
    record.unlink()
    assert "servant of Zorvath" in players_see()


@pytest.mark.parametrize(
    "command",
    [
        ["facts", "move", "rows", "Zorvath"],
        ["entities", "merge", "Wren", "Zorvath"],
        ["entities", "rename", "Wren", "Wren of Zorvath"],
        ["entities", "rename", "Zorvath", "The Chapel"],
    ],
)
def test_an_edit_that_would_hide_what_is_public_is_refused(chapel, command):
    chapel.replace("characters/odo.yaml", "the chapel", "the Chapel")
    before = chapel.files()
    assert "would hide from the players" in cli(*command, "--yes", code=1).err
    assert chapel.files() == before


def test_what_is_asked_for_is_done(chapel):
    cli("facts", "edit", "vampire", "--known-to", "Odo")
    assert "vampire" in players_see("--as", "Odo")
    cli("facts", "edit", "vampire", "--no-secret", "--known-to", "")
    cli("entities", "set", "Zorvath", "visibility=normal")
    assert all(word in players_see() for word in ("vampire", "prays to Zorvath", "souls"))
    cli("entities", "set", "Wren", "secret=true")
    assert "rows" not in players_see()
    cli("undo")
    assert "rows" in players_see()


def test_a_secret_does_not_pass_to_another_hidden_character(chapel):
    chapel.write("characters/qorvax.yaml", "entity: Qorvax\nsecret: true\n")
    cli("facts", "move", "souls", "Qorvax")
    assert "souls" not in players_see("--as", "Qorvax")
