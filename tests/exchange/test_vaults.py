"""What the notes of a vault become."""

from pathlib import Path

import pytest
from exchange.vaults import ODA, VAULT, bring, entity, for_players, picture, write
from support import Terminal, cli, needs_posix


def test_the_writing_arrives_whole_and_shows_once(table):
    report = bring(VAULT)
    assert (report["result"], report["entries"], len(report["added"])) == ("imported", 6, 6)
    assert table.text("characters/oda.notes.md") == ODA
    assert table.text("locations/the-fen.notes.md") == (
        "Wet. See [her](../characters/oda.md).\n\n![A map](../assets/fen%20map.png)\n"
    )
    assert table.files()["assets/fen map.png"] == VAULT["Files/fen map.png"]
    assert table.yaml("characters/oda.yaml")["image"] == "assets/oda.png"
    now = entity("Old Oda", "--as", "players")["now"]
    assert now == {"state": "deceased", "location": "The Fen", "race": "Elf"}
    assert [f["relation"]["type"] for f in entity("Oda")["facts"] if f["relation"]][-1] == "member"
    [thread] = cli("threads", "list", "--all", "--json").json
    assert (thread["entity"], thread["kind"], thread["progress"]) == (
        "Find the oar",
        "quest",
        "done",
    )
    page = table.text("characters/oda.md").partition("\n[^")[0]
    assert [page.count(said) for said in ("She rows", "Elf", "Tar the hull", "Eelers]")] == [1] * 4
    assert "Location:" not in table.text("locations/the-fen.md")
    assert table.text("threads/find-the-oar.md").count("[Eelers]") == 1
    cli("check")


def test_a_note_joins_the_entity_that_it_is_about_after_its_notes(table):
    cli("entities", "new", "Oda Brück", "--alias", "Oda")
    table.write("characters/oda-bruck.notes.md", "Mine.")
    report = bring(VAULT)
    assert report["joined"] == ["characters/oda-bruck"] and "Oda" not in table.names()
    assert table.text("characters/oda-bruck.notes.md") == f"Mine.\n\n{ODA}"
    assert "(../characters/oda-bruck.md)" in table.text("locations/the-fen.notes.md")
    assert entity("Old Oda")["now"]["race"] == "Elf"


def test_namesakes_both_arrive_and_links_and_pictures_find_the_right_one(table):
    bring(
        {
            "NPCs/Heron.md": "A clerk. ![[face.png|90]]",
            "NPCs/face.png": picture("red"),
            "Ships/Heron.md": "A barge. ![[face.png|90]]",
            "Ships/face.png": picture("blue"),
            "Ships/Log.md": "[[Heron]], [[NPCs/Heron#Past|him]]\n\n| a |\n|-|\n| [[Heron]] |",
            "Secrets/Heron.md": "A spy.",
        }
    )
    assert table.names() == ["Heron", "Heron (Ships)", "Log"]
    assert table.text("items/log.notes.md") == (
        "[[Heron (Ships)|Heron]], [[Heron#Past|him]]\n\n| a |\n|-|\n| [[Heron (Ships)\\|Heron]] |\n"
    )
    assert table.text("items/heron-ships.notes.md") == "A barge. ![[face-2.png|90]]\n"
    assert table.files()["assets/face-2.png"] == picture("blue")
    assert "A spy." in table.text("characters/heron.notes.md")
    assert "A clerk." in for_players() and "spy" not in for_players()


def test_names_and_categories(table):
    bring(
        {
            "personnages/soeur-elodie.md": "# Sœur Élodie\n\nElle garde le phare.",
            "Orte/202401.md": "---\ntitle: Salzheim\n---\nEin Hafen.",
            "Player Notes/Tidespeech.md": "A language.",
            "Party Loot/Key.md": "# Uses\nOpens.\n# Past\nLost.",
            "NPCs/Gull Isle/index.md": "---\ntitle: Gull Isle\n---\n# Gull Isle\n",
            "Places/Gull Isle.md": "# Gull Isle\nBasalt.",
            "Lugares/Puerto/index.md": "Viejo.",
        }
    )
    assert {e["entity"]: e["category"] for e in cli("export", "json").json["entities"]} == {
        "Sœur Élodie": "characters",
        "Salzheim": "locations",
        "Tidespeech": "concepts",
        "Key": "items",
        "Gull Isle": "locations",
        "Puerto": "locations",
    }
    assert table.text("characters/sœur-elodie.notes.md") == "Elle garde le phare.\n"
    assert table.text("items/key.notes.md").startswith("# Uses")


def test_what_is_left_out_is_named_and_a_dry_run_writes_nothing(table):
    before = table.files()
    write(
        {
            "Pack.md": "---\ngold: 12\nlastSync: x\nstats: {str: 8}\n---\n`= this.gold` gold"
            "`BUTTON[add]`\n\n## All\n```dataview\nLIST\n```\n\n## Map\n![[huge.png]] ![[no.png]]",
            "Plan.md": "---\nexcalidraw-plugin: parsed\n---\nvats ^a1",
            "Rules.pdf": b"%PDF",
            "Web.canvas": "{}",
            "huge.png": picture(0, (9000, 9000), "1"),
            "spare.png": picture("red"),
            "Templates/NPC.md": "<% tp.file.title %>",
        }
    )
    told = cli("import", "vault", "--dry-run")
    assert table.files() == before
    names = "Plan.md Rules.pdf Web.canvas huge.png no.png spare.png Templates lastsync plugins"
    assert [name for name in names.split() if name not in told.out + told.err] == []
    assert bring({})["added"] == ["concepts/pack"]
    assert [fact["text"] for fact in table.yaml("concepts/pack.yaml")["facts"]] == ["Gold: 12"]
    assert table.text("concepts/pack.notes.md") == (
        "12 gold\n\n## Map\n![[huge.png]] ![[no.png]]\n\n```yaml\nstats:\n  str: 8\n```\n"
    )


@needs_posix
def test_no_picture_is_read_from_outside_the_vault(table):
    write({"out.png": picture("red")}, ".")
    write({"A.md": f"![](../out.png) ![]({Path('out.png').resolve()}) ![[link.png]]"})
    Path("vault/link.png").symlink_to(Path("out.png").resolve())
    assert bring({})["pictures"] == []


@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        ("", "Eelers Oda Fen oar"),
        ("--players all", "Eelers Oda Fen oar prep"),
        ("--players none", ""),
        ("--show places --show NPCs/Oda.md", "Oda Fen"),
        ("--hide NPCs", "Eelers Fen oar"),
    ],
)
def test_flags_say_what_players_see(table, flags, shown):
    report = bring(VAULT, *flags.split())
    assert [path[:-3].replace("/", " ").split()[-1] for path in report["shown"]] == shown.split()
    seen = for_players()
    said = {"Eelers": "trap eels", "Oda": "Pay first", "oar": "Dredge", "prep": "ambush"}
    assert {key for key in said if said[key] in seen} == said.keys() & shown.split()
    assert not any(word in seen for word in ("Eel King", "smuggler", "waits", "king.png"))


def test_a_misspelt_folder_is_refused(table):
    write(VAULT)
    assert 'Did you mean "Quests"' in cli("import", "vault", "--hide", "Qests", code=1).err
    assert table.names() == []


def test_a_terminal_asks_and_no_is_the_default(table):
    write(VAULT)
    screen = Terminal("import", "vault").sees("May players see these notes?")
    screen.process.send("\r")
    screen.sees("Players would see 0 of its 6 notes").sees("Go ahead?").process.send("\r")
    screen.sees("Done")
    assert cli("entities", "list", "--as", "players", "--json").json == []
    assert bring({}, "--show", "Factions")["result"] == "updated"
    assert "trap eels" in for_players() and "Pay first" not in for_players()


def test_a_hidden_note_hides_only_itself(table):
    table.write(
        "characters/oda.yaml",
        "entity: Oda\nstate: missing\nfacts:\n  - Oda fears the Grey Lady of the Weir.\n",
    )
    table.write("characters/oda.notes.md", "She hums by the Sluice.\n")
    table.write("characters/wren.yaml", "entity: Wren\nfacts: [Wren sings.]\n")
    table.write("characters/ann.yaml", "entity: Ann\n")
    table.write("characters/ann.notes.md", "Ann is a marsh doppel.\n")
    before = cli("export", "json", "--as", "players").json["entities"]
    front = "---\naliases: [{}]\nrace: Marsh doppel\nimage: x.png\ntags: [mole]\n"
    front += "summary: A plant.\n---\n"
    notes = {
        "Oda.md": front.format("Grey Lady") + "A spy.\n<!-- /secret -->\nStill a spy.",
        "Wren.md": front.format("Nightjar") + "A spy.",
        "Weir.md": "A spy's door.",
        "Sluice.md": "A spy's drop.",
        "x.png": picture("red"),
    }
    bring(notes, "--players", "none")
    after = cli("export", "json", "--as", "players").json["entities"]
    assert [e for e in after if e["category"] == "characters"] == before
    seen = for_players().lower()
    assert [w for w in ("spy", "race", "nightjar", "mole", "plant", "assets/") if w in seen] == []
    assert entity("Nightjar")["now"] == {"race": "Marsh doppel"}
    assert all(w in table.text("characters/oda.notes.md") for w in ("doppel", "x.png", "Grey Lady"))


def test_a_shown_note_does_not_unmask_anyone(table):
    table.write(
        "characters/oda.yaml",
        "entity: Oda\naliases: [{name: Nightjar, secret: true}]\nfacts: [Hi.]",
    )
    bring({"Nightjar.md": "---\nrace: Doppel\n---\nA spy."}, "--players", "all")
    assert "A spy." in table.text("characters/oda.notes.md")
    assert "spy" not in for_players() and "Doppel" not in for_players()


def test_notes_mark_secrets_in_many_ways(table):
    texts = [
        "She is a spy #secret",
        "#gm-only\n\nA spy.",
        "## DM's Notes\nA spy.",
        "> [!warning]- Not yet\n> A spy.",
        "**Secret:** a spy.",
        "- Secrets\n\t- A spy.",
        "She is ||a spy||.",
        "| Who | GM notes |\n|-|-|\n| Oda | a spy |",
        "```ad-secret\nA spy.\n```",
        "---\ndg-publish: false\n---\nA spy.",
        "---\ndraft: true\n---\nA spy.",
        "---\ngm_notes: a spy\n---\n",
        "---\nrole: clerk %%a spy%%\n---\n",
        "---\nplot: {secret: a spy}\n---\n",
        "---\nrole: [a spy\n---\nA spy.",
        "secret:: a spy",
    ]
    notes = {f"Note{number}.md": text for number, text in enumerate(texts)}
    bring(notes | {"_GM/Zed.md": "A spy.", "Hidden Valley.md": "---\nage: 34\n---\nIt is green."})
    for found in cli("export", "json").json["entities"]:
        assert ("spy" in str(found)) == (found["entity"] != "Hidden Valley")
    assert "spy" not in for_players() and "It is green." in for_players()
