"""Importing a vault again, and taking one back."""

import shutil
from pathlib import Path

import pytest
from exchange.vaults import ODA, VAULT, bring, entity, for_players, picture, write
from support import cli

from auto_lorebook.exchange.vaults.merging import merged

NOTES = "characters/oda.notes.md"


def changed(old, new):
    return {"NPCs/Oda.md": VAULT["NPCs/Oda.md"].replace(old, new)}


def test_the_same_vault_changes_nothing_whatever_was_done_since(table):
    cli("entities", "new", "Oda")
    bring(VAULT, "--show", "NPCs")
    table.replace(NOTES, "[ ] Tar", "[x] Tar")
    cli("entities", "rename", "Oda", "Oda Brück", "--yes")
    cli("entities", "delete", "Eelers", "--yes")
    before = table.files()
    assert (bring({})["result"], table.files()) == ("unchanged", before)


def test_a_changed_note_updates_around_what_was_written_here(table):
    bring(VAULT)
    table.write(NOTES, f"Above.\n\n{ODA.replace('[ ] Tar', '[x] Tar')}\nBelow.\n")
    write(changed("Elf\nstatus: dead", "Imp") | {"Files/oda.png": picture("blue")})
    Path("vault/NPCs/Oda.md").write_text(
        Path("vault/NPCs/Oda.md").read_text().replace("2 cp", "3 cp")
    )
    assert "--update" in cli("import", "vault", code=1).err
    report = bring({}, "--update")
    assert (report["changed"], report["kept"]) == ({"Oda": ["text", "race", "state"]}, {})
    ours = ODA.replace("[ ] Tar", "[x] Tar").replace("2 cp", "3 cp")
    assert table.text(NOTES) == f"Above.\n\n{ours}\nBelow.\n"
    assert entity("Oda")["now"] == {"location": "The Fen", "race": "Imp"}
    assert table.files()["assets/oda.png"] == picture("blue")


@pytest.mark.parametrize(("flag", "price"), [("--update", "9 cp"), ("--overwrite", "3 cp")])
def test_a_line_that_both_changed_stays_unless_overwritten(table, flag, price):
    bring(VAULT)
    table.replace(NOTES, "2 cp", "9 cp")
    report = bring(changed("2 cp", "3 cp"), flag)
    assert table.text(NOTES) == ODA.replace("2 cp", price)
    assert report["kept"] == ({"Oda": ["text"]} if flag == "--update" else {})


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [
        ("x\na\nB\nc\ny", "A\nb\nc\nd", "x\nA\nB\nc\nd\ny"),
        ("x\nfirst a\nb\nc", "z\na\nb\nc", "x\nz\nfirst a\nb\nc"),
        ("a\nc", "a\nb\nC", "a\nC"),
    ],
)
def test_lines_are_merged(ours, theirs, result):
    assert merged("a\nb\nc", ours, theirs) == (result, False)


def test_a_new_line_is_not_shown_for_want_of_its_heading(table):
    bring(VAULT)
    table.replace(NOTES, "## Secrets\n", "")
    assert bring(changed("A smuggler.", "A smuggler.\nA spy."), "--update")["kept"]
    assert "spy" not in for_players()


def test_an_edited_note_can_be_hidden_and_shown_again(table):
    cli("entities", "new", "Oda")
    table.write(NOTES, "Mine.\n")
    bring(VAULT)
    table.replace(NOTES, "She rows", "She sculls")
    before = table.text(NOTES)
    bring({}, "--hide", "NPCs")
    seen = for_players()
    assert "Mine." in seen and not any(word in seen for word in ("sculls", "Elf", "Old Oda"))
    bring({}, "--show", "NPCs")
    assert table.text(NOTES) == before
    assert all(word in for_players() for word in ("sculls", "Elf", "Old Oda"))


def test_a_note_that_moves_keeps_its_entity_and_one_that_goes_takes_it_unless_edited(table):
    bring(VAULT)
    table.write("threads/find-the-oar.notes.md", "- [x] Dredge\n- [ ] Return it\n")
    for gone in ("Quests/Find the oar.md", "GM/Eel King.md"):
        Path("vault", gone).unlink()
    shutil.move("vault/NPCs", "vault/People")
    report = bring({}, "--update")
    assert (report["added"], report["removed"]) == ([], ["Eel King"])
    assert list(report["kept"]) == ["Find the oar"] and not table.has("assets/king.png")
    assert table.text(NOTES) == ODA and "Dredge" in table.text("threads/find-the-oar.notes.md")


def test_one_note_of_a_vault_is_not_added_twice(table):
    bring(VAULT)
    write(changed("2 cp", "3 cp"))
    cli("import", "vault/NPCs/Oda.md")
    assert table.text(NOTES) == ODA.replace("2 cp", "3 cp")


def test_undo_and_reject_ingest_take_it_back(table):
    cli("entities", "new", "Oda")
    table.write(NOTES, "Mine.\n")
    cli("render")
    before = table.files()

    def canon():
        return {k: v for k, v in table.files().items() if not k.startswith(("sources", ".wiki-s"))}

    bring(VAULT)
    cli("undo")
    assert table.files() == before
    was, source = canon(), bring({})["source_id"]
    assert "reject-ingest" in cli("sources", "remove", source, "--yes", code=1).err
    cli("reject-ingest", source)
    assert canon() == was
    assert (bring({})["source_id"], table.text(NOTES)) == (source, f"Mine.\n\n{ODA}")


def test_what_was_written_under_its_secrets_stays_and_stays_hidden(table):
    source = bring(VAULT)["source_id"]
    table.write(NOTES, f"Above.\n\n{ODA}And a spy.\n")
    table.write("concepts/eel-king.notes.md", "He waits.\n\nFor a spy.\n")
    cli("reject-ingest", source, "--yes")
    assert table.names() == ["Eel King", "Oda"] and "spy" not in for_players()
    assert table.text(NOTES) == "Above.\n\n<!-- secret -->\nAnd a spy.\n<!-- /secret -->\n"


def test_scripts_still_find_a_vaults_prose_among_the_facts(table):
    bring({"Pack.md": "It is made of sealskin.\n\n%%It is cursed.%%\n"}, "--players", "all")
    for view, secrets in (("gm", [False, True]), ("players", [False])):
        [exported] = cli("export", "json", "--as", view).json["entities"]
        shown = cli("entities", "show", "Pack", "--as", view, "--json").json
        for facts in (exported["facts"], shown["facts"]):
            assert facts[0]["text"] == "It is made of sealskin."
            assert [fact["secret"] for fact in facts] == secrets
    assert cli("entities", "show", "Pack").out.count("sealskin") == 1
