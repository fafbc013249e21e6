"""A person's notes and pictures follow their entity, and no edit brings out a hidden part."""

import io
import json
import sys
import zipfile

import pytest
import yaml
from PIL import Image
from support import Table, cli, players_see

MAREN, TOWN = "characters/maren-vale.notes.md", "locations/gullwick.notes.md"


def picture(colour="red"):
    Image.new("RGB", (4, 4), colour).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


@pytest.fixture
def wiki(table):
    table.write("characters/maren-vale.yaml", "entity: Maren Vale\naliases: [Lamp Widow]\n")
    table.write("characters/bram.yaml", "entity: Bram\n")
    table.write("characters/boss.yaml", "entity: Zzorvath\nsecret: true\n")
    table.write("locations/gullwick.yaml", "entity: Gullwick\nfacts: [It has piers.]\n")
    cli("render")
    return table


def edit(name, *flags, **more):
    return cli("entities", "edit", name, *flags, **more)


def test_the_editor_gets_the_real_file_and_undo_takes_the_edit_back(wiki, tmp_path, monkeypatch):
    assert "--append" in edit("Bram", code=1).err
    script = tmp_path / "editor.py"
    script.write_text("import sys\nopen(sys.argv[1], 'a').write('Hums [[Gulwick]].\\n')")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{script}"')
    wiki.write(MAREN, "Tall.\n\n")
    told = edit("Lamp Widow").err
    assert f"{MAREN}:3" in told
    assert "Hums" in wiki.text("characters/maren-vale.md")
    cli("undo", "--yes")
    assert wiki.text(MAREN) == "Tall.\n\n"


def test_appending_keeps_the_file_as_it_was_saved(wiki):
    wiki.write(MAREN, "\ufeff*  odd   list\r\n")
    edit("Maren Vale", "--append", "-", stdin="Café\nowner")
    edit("Maren Vale", "--append", "A zzspy.", "--secret")
    assert wiki.text(MAREN) == (
        "\ufeff*  odd   list\r\n\r\nCafé\r\nowner\r\n\r\n"
        "<!-- secret -->\r\nA zzspy.\r\n<!-- /secret -->\r\n"
    )
    wiki.write(MAREN, "%% never closed\n")
    edit("Maren Vale", "--append", "%%zzhush%%", code=None)
    assert "zz" not in players_see()


def test_a_portrait_is_copied_in_and_replaces_no_other_picture(wiki, tmp_path):
    wiki.write("assets/bram.png", picture("blue"))
    (tmp_path / "face.jpg").write_bytes(picture())
    (tmp_path / "text.png").write_text("no picture")
    assert "PNG" in edit("Bram", "--image", "text.png", code=1).err
    edit("Bram", "--image", "face.jpg")
    assert wiki.yaml("characters/bram.yaml")["image"] == "assets/bram-2.png"
    edit("Bram", "--image", "assets/bram.png")
    assert wiki.yaml("characters/bram.yaml")["image"] == "assets/bram.png"
    edit("Bram", "--no-image")
    assert "image" not in wiki.yaml("characters/bram.yaml")
    for _ in range(3):
        cli("undo", "--yes")
    assert [path for path in wiki.files() if "assets" in path] == ["assets/bram.png"]


def test_notes_saved_by_any_editor_reach_the_page_and_follow_new_names(wiki):
    wiki.write(MAREN, "Owes [[Odo]] money.\n")
    cli("entities", "list")
    assert "Owes" in wiki.text("characters/maren-vale.md")
    cli("entities", "new", "Odo")
    assert "odo.md" in wiki.text("characters/maren-vale.md")
    cli("check")


def test_a_vault_passes_check_and_what_leads_nowhere_does_not(wiki):
    wiki.write(".obsidian/app.json", "{}")
    wiki.write("Pasted image 1.png", picture())
    wiki.write("prep/Plans.md", "Mine.")
    wiki.write(MAREN, "![[Pasted image 1.png]] [[Plans]] [[gullwick|town]] [b](bram.md) `[[no]]`\n")
    cli("render")
    cli("check")
    front = yaml.safe_load(wiki.text("characters/maren-vale.md").split("---")[1])
    assert front == {"aliases": ["Maren Vale", "Lamp Widow"]}
    wiki.write(TOWN, "Fine.\n[[Brom]]\n![](../assets/gone.png)\n")
    wiki.write("items/old-oar.notes.md", wiki.text("characters/bram.md"))
    wiki.write("characters/bram.yaml", "entity: Bram\nimage: assets/none.png\n")
    cli("render")
    result = cli("check", "--json", code=1)
    faults = {(f["file"], f["line"]): f["problem"] for f in result.json}
    assert list(faults) == [("characters/bram.yaml", 2), ("items/old-oar.notes.md", 1)]
    assert 'entities new "Old Oar" --category items' in faults["items/old-oar.notes.md", 1]
    assert f'{TOWN}:2: the link to "Brom" leads nowhere. Did you mean "Bram"?' in result.err
    assert f"{TOWN}:3: the picture" in result.err


def test_notes_and_links_follow_a_rename_and_its_undo(wiki):
    links = (
        "[[Maren Vale]], [[maren-vale|her]], [[Maren Vale#Past]], [[Lamp Widow]], `[[Maren Vale]]`,"
        "\n[a](../characters/maren-vale.md#past) and Maren Vale.\n"
    )
    wiki.write(TOWN, links)
    wiki.write("characters/face.png", picture())
    wiki.write(MAREN, "![](face.png) [Bram](bram.md)\n")
    cli("entities", "rename", "Maren Vale", "Marin", "--category", "items", "--no-alias")
    assert wiki.text(TOWN) == (
        "[[Marin]], [[marin|her]], [[Marin#Past]], [[Lamp Widow]], `[[Maren Vale]]`,"
        "\n[a](../items/marin.md#past) and Maren Vale.\n"
    )
    moved = "items/marin.notes.md"
    assert wiki.text(moved) == "![](../characters/face.png) [Bram](../characters/bram.md)\n"
    cli("check")
    for path in (TOWN, moved):
        wiki.write(path, wiki.text(path) + "\nLater.\n")
    cli("undo", "--yes")
    assert wiki.text(TOWN) == f"{links}\nLater.\n"
    assert wiki.text(MAREN) == "![](face.png) [Bram](bram.md)\n\nLater.\n"
    assert not wiki.has(moved)


def test_notes_begun_after_a_rename_go_back_with_it(wiki):
    cli("entities", "rename", "Maren Vale", "Marin")
    wiki.write("characters/marin.notes.md", "New.\n")
    cli("undo", "--yes")
    assert wiki.text(MAREN) == "New.\n"
    cli("check")


def test_a_merge_keeps_both_texts_and_what_was_hidden(wiki):
    wiki.write(MAREN, "Tall.")
    wiki.write("characters/bram.notes.md", "---\nplan: zzplot\n---\nShort.\n")
    wiki.write("characters/boss.notes.md", "Zzgrim.\n")
    wiki.write("assets/zz.png", picture())
    edit("Zzorvath", "--image", "assets/zz.png")
    wiki.write(TOWN, "[[Bram]] fishes.\n\n[[boss|Someone]] zzlurks.\n")
    for name in ("Bram", "Zzorvath"):
        cli("entities", "merge", name, "Maren Vale", "--yes")
    assert all(word in wiki.text(MAREN) for word in ("Tall.", "Short.", "zzplot", "Zzgrim."))
    assert wiki.text(TOWN).startswith("[[Maren Vale]] fishes.")
    seen = players_see()
    assert all(word in seen for word in ("Tall.", "Short.", "fishes"))
    assert "zz" not in seen.lower()
    assert ".png" not in seen


@pytest.mark.parametrize(
    "command",
    [
        ["delete", "Zzorvath"],
        ["rename", "Zzorvath", "Other", "--no-alias"],
        ["rename", "Zzorvath", "--slug", "lich", "--category", "items"],
        ["merge", "Zzorvath", "Bram"],
    ],
    ids=" ".join,
)
def test_no_edit_of_a_hidden_entity_brings_out_a_paragraph_that_names_it(wiki, command):
    text = (
        "- Open.\n- Zzorvath rules.\n- [He](../characters/boss.md) zzwaits.\n\n[[boss]] zzeats.\n"
    )
    wiki.write(TOWN, text)
    cli("entities", *command, "--yes")
    assert "zz" not in players_see().lower()
    assert "Open." in players_see()
    cli("undo", "--yes")
    assert wiki.text(TOWN) == text


def test_notes_stay_hidden_when_a_fact_makes_their_entity_known(wiki):
    facts = "facts: [{text: He spies., secret: true}]"
    wiki.write("characters/odo.yaml", f"entity: Odo\ncreated_by_ingest: one\n{facts}\n")
    wiki.write("characters/odo.notes.md", "Zzprep.\n")
    wiki.write(TOWN, "Odo zzhides here.\n")
    told = cli("facts", "add", "Gullwick", "Its mayor is kind.", "--about", "Odo").err
    assert "zz" not in players_see().lower()
    assert "odo.notes.md" in told or "Odo" not in players_see()


def test_notes_go_with_a_deleted_entity_and_hold_up_a_rejected_one(table):
    table.learn()
    table.write(MAREN, "Mine.\n")
    assert "1 notes file" in cli("entities", "delete", "Maren Vale", "--yes").err
    assert not table.has(MAREN)
    cli("undo", "--yes")
    cli("reject-ingest", "one", "--yes")
    assert table.names() == ["Maren Vale"]
    assert table.text(MAREN) == "Mine.\n"


def test_correct_leaves_prose_alone_unless_asked(wiki):
    wiki.write(TOWN, "Bram rows for [[Bram]].\n")
    assert "--notes" in cli("correct", "Bram", "Brom", "--yes").err
    assert wiki.text(TOWN) == "Bram rows for [[Brom]].\n"
    cli("correct", "Bram", "Brom", "--notes")
    assert wiki.text(TOWN) == "Brom rows for [[Brom]].\n"


def branches(wiki, base, ours, theirs):
    cli("git", "setup")
    for step, text in enumerate((base, theirs, ours)):
        wiki.write(MAREN, text)
        wiki.git("add", "-A")
        wiki.git("commit", "-qm", "Write")
        if step < 2:
            wiki.git("checkout", "-q", *(["-"] if step else ["-b", "side"]))
    return wiki.git("merge", "side", "--no-edit", check=False).returncode


def test_git_keeps_what_both_branches_added_and_its_secrecy(wiki):
    base = "Tall.\n\n## Secrets\n\nZzone.\n"
    assert not branches(wiki, base, f"{base}\n## Looks\n\nGrey.\n", f"{base}\nZztwo.\n")
    assert "Zztwo." in wiki.text(MAREN)
    assert "Grey." in players_see()
    assert "Zz" not in players_see()


def test_git_stops_where_one_branch_opens_what_the_other_wrote_in(wiki):
    base = "## Secrets\n\nOne.\n\nTwo.\n\nThree.\n"
    assert branches(wiki, base, base.replace("Secrets", "Past"), base.replace("Three", "Zznew"))
    assert "Zz" not in players_see()


def test_two_wordings_of_a_line_conflict_and_check_says_so(wiki):
    assert branches(wiki, "Tall.\n", "Short.\n", "Huge.\n")
    assert "conflict" in cli("check", "--no-pages", code=1).out


def test_a_commit_takes_notes_and_their_pictures_and_nothing_else_of_a_vault(table):
    table.propose()
    cli("git", "setup")
    for key in ("name", "email"):
        table.git("config", f"user.{key}", "test@example.org")
    table.write("locations/gullwick.yaml", "entity: Gullwick\n")
    table.write(TOWN, "![[Pasted image 1.png]]\n")
    for path in ("Pasted image 1.png", "unused.png", ".obsidian/workspace.json"):
        table.write(path, picture())
    cli("review", "one", "--yes", "--commit")
    kept = set(table.git("ls-files").stdout.splitlines())
    assert {TOWN, "Pasted image 1.png"} <= kept
    assert not kept & {"unused.png", ".obsidian/workspace.json"}


def test_notes_reach_search_context_ask_and_lorebooks(wiki):
    filler = "".join(f"She mends net number {n} at dawn.\n\n" for n in range(60))
    wiki.write(MAREN, f"{filler}She hoards amber.\n\n%%The amber is cursed.%%\n")
    hits = cli("search", "amber", "--json").json
    assert {(hit["kind"], hit["entity"], hit["secret"]) for hit in hits} == {
        ("note", "Maren Vale", False),
        ("note", "Maren Vale", True),
    }
    assert cli("search", "cursed", "--json", "--as", "players").json == []
    found = cli("context", "Has Maren Vale any amber?", "--budget", "60", "--json").json
    assert "- She hoards amber." in found["text"]
    assert "Secret: The amber is cursed." in found["text"].replace("(Secret)", "Secret:")
    assert found["tokens"] <= 60
    assert "She hoards amber." in cli("ask", "Who hoards amber?", "--engine", "offline").out
    cli("export", "sillytavern", "--output", "book.json")
    assert "She hoards amber." in cli("export", "sillytavern", "--as", "players").out
    before = wiki.said("Maren Vale")
    cli("import", "book.json", "--yes")
    assert wiki.said("Maren Vale") == before


def packed(path):
    cli("export", "lorepack", "--output", path)
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("manifest.json"))


def test_a_pack_and_a_fork_carry_notes_and_the_pictures_that_they_use(wiki, tmp_path):
    assert packed("bare.lorepack")["format_version"] == 1
    files = {
        MAREN: b"%%![[map.png]]%%\n",
        "maps/map.png": picture(),
        "assets/b.png": picture("blue"),
    }
    for path, data in {**files, "assets/unused.png": picture()}.items():
        wiki.write(path, data)
    edit("Bram", "--image", "assets/b.png")
    manifest = packed("full.lorepack")
    assert manifest["format_version"] == 2
    assert "assets/unused.png" not in manifest["files"]
    cli("wiki", "fork", tmp_path / "fork")
    cli("wiki", "use", tmp_path / "other")
    cli("import", "full.lorepack", "--yes")
    for name in ("fork", "other"):
        assert files.items() <= Table(tmp_path / name).files().items()


def test_a_pack_uncovers_nothing_in_a_wiki_that_has_notes_and_pictures(wiki, tmp_path):
    wiki.write("assets/map.png", picture())
    wiki.write(MAREN, "Theirs.\n")
    wiki.write(TOWN, "![](../assets/map.png)\n")
    wiki.write("characters/boss.notes.md", "Qqgrim.\n")
    edit("Bram", "--image", "assets/map.png")
    packed("theirs.lorepack")
    cli("wiki", "use", tmp_path / "mine")
    mine = Table(tmp_path / "mine")
    mine.write("characters/maren-vale.yaml", "entity: Maren Vale\n")
    mine.write("characters/boss.yaml", "entity: Boss\n")
    mine.write(MAREN, "%%![[map.png]]%%\n")
    mine.write("assets/map.png", picture("black"))
    assert MAREN in cli("import", "theirs.lorepack", "--yes", "--json").json["kept"]
    theirs = mine.yaml("characters/bram.yaml")["image"]
    assert mine.files()[theirs] == picture()
    assert mine.text(TOWN) == f"![](../{theirs})\n"
    assert "Qqgrim" in mine.text("characters/boss.notes.md")
    assert "Qqgrim" not in players_see()
    assert cli("import", "theirs.lorepack", "--yes", "--json").json["added"] == []


def test_an_edit_says_how_much_the_players_see(wiki):
    assert "Players see all of these notes." in edit("Bram", "--append", "Tall.").err
    assert "see 1 of the 2 paragraphs" in edit("Bram", "--append", "A spy.", "--secret").err
    assert "Players see none of these notes." in edit("Zzorvath", "--append", "Grim.").err
