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
    cli("render")
    before = chapel.files()
    assert "secret: true" in cli(*command, "--dry-run").out
    assert "now marked secret" in cli(*command, "--yes").err
    seen = players_see()
    assert not {"vampire.", "Zorvath", "lich.", "souls."} & set(seen.replace('"', " ").split())
    assert "tends the chapel" in seen
    cli("undo")
    assert chapel.files() == before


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


def test_what_is_said_of_a_secret_alias_is_secret(chapel):
    cli("entities", "merge", "Zorvath", "Wren", "--yes")
    cli("facts", "add", "Zorvath", "He hoards teeth.")
    chapel.learn(
        "one", "GM: He rules the deep.\nGM: Hush.\n", "- **Zorvath**: He rules the deep.\n"
    )
    assert {"He hoards teeth.", "He rules the deep."} <= set(chapel.said("Wren"))
    assert "teeth" not in players_see() and "deep" not in players_see()


def test_a_proposal_that_repeats_a_secret_waits_for_a_person(chapel):
    said = "Odo poisoned the old duke with nightshade."
    chapel.propose("one", f"GM: {said}\nGM: Hush.\n", f"- **Odo**: {said}\n")
    cli("facts", "add", "Odo", "He poisoned the duke, using nightshade.", "--secret")
    cli("review", "--yes")
    [waiting] = chapel.proposals()
    assert "repeats a secret" in waiting["flags"][0] and "nightshade" not in players_see()
    cli("proposals", "approve", waiting["id"])
    assert said in players_see()


def test_undoing_an_older_change_does_not_show_what_was_written_since(chapel):
    cli("timeline", "add", "Blood Rite", "--secret")
    cli("facts", "add", "Wren", "Wren led the Blood Rite.")
    cli("undo", "2")
    assert not chapel.has("events/blood-rite.yaml") and "Rite" not in players_see()


FACT = "entity: Odo\n{}facts:\n  - Odo sings.\n  - id: f\n    text: Odo is a {}.\n{}"
BOTH, VEILED = "    secret: true\n    known_to: [Wren]\n", "secret: true\n"


@pytest.mark.parametrize(
    "versions",
    [
        [("", "vampire", m) for m in (BOTH, "    secret: true\n", "    known_to: [Wren]\n")],
        [("", "vampire", f"    known_to: [{who}]\n") for who in ("Wren, Bram", "Wren", "Bram")],
        [("", "liar", BOTH), ("", "liar", ""), ("", "vampire", BOTH)],
        [(VEILED, "liar", ""), ("", "liar", ""), (VEILED, "liar", "  - He is a vampire.\n")],
        [
            (h, "vampire", "")
            for h in (f"{VEILED}visibility: hidden\n", VEILED, "visibility: hidden\n")
        ],
    ],
    ids=range(5),
)
def test_git_shows_nothing_that_both_branches_hid(table, versions):
    cli("git", "setup")
    for step, version in zip(("-B base", "-B ours", "-B theirs base"), versions, strict=True):
        table.git("checkout", *step.split())
        table.write("characters/odo.yaml", FACT.format(*version))
        table.git("add", "-A")
        table.git("commit", "-m", "Edit")
    assert "marked secret" in table.git("merge", "ours", "-m", "Merge").stderr
    assert "vampire" in table.text("characters/odo.yaml") and "vampire" not in players_see()
