"""What a person types into a generated page is kept, and nothing else is."""

import os
import re
import shutil

import pytest
from pages import campaign
from PIL import Image
from support import Table, built_once, cli, players_see

from auto_lorebook.pages import render
from auto_lorebook.pages.page_files import MARKER

MAREN, PAGE = "characters/maren-vale.yaml", "characters/maren-vale.md"
NOTES = "characters/maren-vale.notes.md"
BELL = """\
entity: The Bell
summary: It hangs near {{char:1}}.
aliases: [{name: Old Tom, secret: true}]
tags: [bronze, 1.10]
state: missing
facts:
  - {text: "It rings for Maren Vale.\\nTwice!", status: hearsay, section: old_legends}
  - {text: It is a crab., status: disproven, status_reason: Ben looked.}
  - {text: "It lies [under] the *piers*.", about: [Gullwick], secret: true}
"""
FLOOD = """\
entity: The Flood
date: {year: 1492, month: 3}
scenes:
  - {name: Dusk, source_id: one, locator: "0:01:00", summary: Wet., present: [Maren Vale]}
"""
ODD = """\
entity: Oddment
facts:
  - {text: It moved., sets: {location: locations/gone-place, holder: ""}, source_id: two}
  - {text: It was here., relation: {to: Gullwick, type: in}, known_to: [Wren], source_id: one}
  - text: "Oddment → Bram: enemy, broken (a truce)"
    relation: {to: Bram, type: enemy, status: broken, reason: a truce, event: events/one}
    source_id: two
"""


@pytest.fixture
@built_once
def wiki(table):
    table.learn()
    cli("bindings", "link", "1", "Maren Vale")
    info = "sources/one/info.yaml"
    table.write(info, table.text(info) + "source_url: https://youtu.be/abc?x=1\n")
    table.write("items/bell.yaml", BELL)
    table.write("events/flood.yaml", FLOOD)
    cli("render")
    return table


def forget(table):
    """As in a copy of the wiki, or one whose pages an earlier version wrote."""
    for folder in ("cache", "history"):
        shutil.rmtree(table.root / ".wiki-state" / folder)


def asides(table):
    kept = re.compile(r"\.(old|notes)\.md$")
    return {path: data.decode() for path, data in table.files().items() if kept.search(path)}


def save(table):
    table.git("add", "-A")
    table.git("commit", "-qm", "Save")


@pytest.mark.parametrize("is_forgotten", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        ["render"],
        ["entities", "list"],
        ["facts", "add", "Maren Vale", "She sings."],
        ["entities", "rename", "Maren Vale", "Marin"],
        ["entities", "merge", "Maren Vale", "Gullwick", "--yes"],
        ["entities", "delete", "Maren Vale", "--yes"],
    ],
    ids=" ".join,
)
def test_typed_lines_and_only_those_move_to_the_notes(wiki, command, is_forgotten):
    [cat] = (line for line in wiki.text(PAGE).split("\n") if line.startswith("She keeps"))
    changed = cat.replace("grey ", "")
    wiki.replace(PAGE, cat, f"{changed}\n- Maren Vale keeps the lighthouse.")
    wiki.write(PAGE, wiki.text(PAGE) + "\n## Mine\n\n![](map.png)\n---\n")
    if is_forgotten:
        forget(wiki)
    assert "moved to characters/maren-vale.notes.md" in cli(*command).err
    cli("render")
    typed = "She keeps a cat.\n- Maren Vale keeps the lighthouse.\n\n## Mine\n\n![](map.png)\n---\n"
    if "delete" in command:
        cli("undo", "--yes")
    assert list(asides(wiki).values()) == [typed]


def test_the_contents_page_is_kept_too_and_an_earlier_note_is_not_overwritten(wiki):
    for name in ("Ann", "Bo"):
        wiki.write("index.md", wiki.text("index.md").replace("\n", "\r\n") + f"Ask {name}.\r\n")
        cli("entities", "new", name)
    assert asides(wiki) == {"index.old.md": "Ask Ann.\n", "index.old.old.md": "Ask Bo.\n"}


def test_even_a_bare_name_is_kept_where_only_a_person_can_have_added_it(wiki):
    wiki.write(PAGE, wiki.text(PAGE) + "**Maren Vale**?\n")
    cli("render")
    assert list(asides(wiki).values()) == ["**Maren Vale**?\n"]


def test_a_changed_row_of_the_infobox_is_kept_though_it_has_only_our_words(wiki):
    wiki.replace("items/bell.md", "missing", "deceased")
    cli("render")
    assert "deceased" in asides(wiki)["items/bell.notes.md"]


def test_a_page_saved_while_it_is_being_rendered_is_kept(wiki, monkeypatch):
    real, notes = render._page_text, ["Just in time.\n"]

    def racing(*args):
        if notes and args[-1] == PAGE.removesuffix(".md"):
            wiki.write(PAGE, wiki.text(PAGE) + notes.pop())
        return real(*args)

    monkeypatch.setattr(render, "_page_text", racing)
    wiki.replace(MAREN, "text: She keeps a grey cat.", "text: She sings.")
    with wiki.open() as opened:
        render.render_all(opened)
    assert list(asides(wiki).values()) == ["Just in time.\n"]
    assert "She sings." in wiki.text(PAGE)
    assert "moved to characters/maren-vale.notes.md" in opened.notices[0]


def test_untouched_pages_are_known_for_ours_with_no_record_and_in_another_layout(wiki, monkeypatch):
    forget(wiki)
    monkeypatch.setattr(render, "_page_text", lambda *_: f"{MARKER}\nAll new.\n")
    assert len(cli("render", "--json").json["changed"]) == 7
    assert asides(wiki) == {}


def test_no_wording_of_any_kind_of_page_is_taken_for_typing(table, server, monkeypatch):
    campaign.build(table)
    table.write("items/odd.yaml", ODD)
    cli("render", "--prose")
    forget(table)
    table.write("games/two.md", table.text("games/two.md") + "\nBring dice.\n")
    monkeypatch.setattr(render, "_page_text", lambda *_: f"{MARKER}\nAll new.\n")
    cli("render")
    assert asides(table) == {"events/two.notes.md": "Bring dice.\n"}


def test_a_hand_edit_of_the_yaml_is_not_taken_for_typing(wiki):
    wiki.replace("items/bell.yaml", "It is a crab.", "Nobody knows.")
    shutil.rmtree(wiki.root / ".wiki-state/cache")
    cli("render")
    forget(wiki)
    for page in wiki.root.glob("*/*.md"):
        os.utime(page, (1, 1))
    wiki.replace("items/bell.yaml", "Nobody knows.", "Nobody knows yet.")
    wiki.replace(MAREN, "She keeps a grey cat.", "Dogs fear her.")
    cli("render")
    assert asides(wiki) == {}


def test_what_git_brings_and_merges_is_not_taken_for_typing_but_a_committed_note_is(wiki, tmp_path):
    cli("git", "setup")
    save(wiki)
    wiki.git("checkout", "-qb", "side")
    wiki.replace("items/bell.yaml", "It is a crab.", "Nobody knows.")
    cli("facts", "add", "Gullwick", "It smells.")
    save(wiki)
    wiki.git("checkout", "-q", "-")
    wiki.replace("items/bell.yaml", "lies [under]", "sleeps by")
    cli("facts", "add", "Gullwick", "It floods.")
    wiki.write(PAGE, wiki.text(PAGE) + "A note.\n")
    save(wiki)
    wiki.git("merge", "side", "--no-edit")
    wiki.git("clone", "-q", ".", tmp_path / "clone")
    cli("wiki", "use", tmp_path / "clone")
    clone = Table(tmp_path / "clone")
    (clone.root / "events/flood.yaml").unlink()
    cli("render")
    assert asides(clone) == {"characters/maren-vale.notes.md": "A note.\n"}


def test_a_pull_that_stops_at_a_conflict_moves_no_text_and_rewrites_no_page(wiki, tmp_path):
    cli("git", "setup")
    wiki.write("locations/gullwick.notes.md", "Home of [[Maren Vale]].\n")
    cli("render")
    save(wiki)
    wiki.git("clone", "-q", ".", tmp_path / "clone")
    for table, summary in ((Table(tmp_path / "clone"), "A wrecker."), (wiki, "A keeper.")):
        cli("wiki", "use", table.root)
        cli("entities", "set", "Maren Vale", f"summary={summary}")
        save(table)
    wiki.git("pull", "--no-rebase", tmp_path / "clone", check=False)
    stopped = wiki.git("status", "--porcelain").stdout
    assert "UU characters/maren-vale.yaml" in stopped
    cli("status")
    assert wiki.git("status", "--porcelain").stdout == stopped
    wiki.git("checkout", "--ours", "characters/maren-vale.yaml")
    cli("render")
    assert list(asides(wiki)) == ["locations/gullwick.notes.md"]
    assert "wrecker" not in wiki.text("index.md") + wiki.text(PAGE)


BLOCKS = """\
| Stat | Value |
|:--|:--|
| Gullwick | Maren Vale |
| AC | 12 |

---

- [ ] ask about the oil
  - Gullwick

```statblock
hp: 9

ac: 12
```
"""


@pytest.fixture
def plain(table):
    table.learn()
    return table


def test_whole_blocks_keep_their_form_and_are_shown_once(plain):
    cli("git", "setup")
    plain.write(PAGE, f"{plain.text(PAGE)}\n{BLOCKS}")
    before = plain.files()
    for command in (
        ["entities", "list", "--as", "players"],
        ["facts", "add", "Gullwick", "Wet.", "--dry-run"],
    ):
        assert "moved" not in cli(*command).err
    assert plain.files() == before
    assert "has moved" in cli("status").err
    assert asides(plain) == {NOTES: BLOCKS}
    assert plain.text(PAGE).count("ask about the oil") == 1
    assert "ask about the oil" in players_see()
    assert "moved" not in cli("render").err
    cli("check")


def test_a_row_typed_into_a_table_of_the_notes_comes_with_its_head(plain):
    cli("entities", "edit", "Maren Vale", "--append", BLOCKS)
    plain.replace(PAGE, "| AC | 12 |", "| AC | 12 |\n| HP | 30 |")
    cli("status")
    assert re.fullmatch(
        r"\n\| Stat.*\n\|.*\n\| HP \| 30 \|\n", plain.text(NOTES).removeprefix(BLOCKS)
    )


@pytest.mark.parametrize(
    "secret",
    [
        ["facts", "add", "Maren Vale", "She is a spy.", "--secret"],
        ["facts", "add", "Gullwick", "It is doomed.", "--secret", "--about", "Maren Vale"],
        ["facts", "add", "Maren Vale", "She serves Qorvax."],
        ["entities", "edit", "Maren Vale", "--append", "%%She is a spy.%%"],
        ["entities", "set", "Maren Vale", "secret=true"],
    ],
    ids=" ".join,
)
def test_what_is_typed_beside_a_secret_stays_secret(plain, secret):
    plain.write("characters/qorvax.yaml", "entity: Qorvax\nsecret: true\n")
    cli(*secret, "--yes")
    plain.write(PAGE, plain.text(PAGE) + "\nZzone.\n\n<!-- /secret -->\n\nZztwo.\n")
    assert "beside secrets" in cli("status").err
    cli("entities", "set", "Maren Vale", "secret=false", "--yes")
    assert "Zztwo." in plain.text(NOTES)
    assert "Zz" not in players_see()


def test_notes_that_a_page_showed_are_not_taken_for_typing_in_a_clone(plain, tmp_path):
    cli("git", "setup")
    Image.new("RGB", (2, 2)).save(plain.root / "her map.png")
    old = "Rows to [[Gullwick|the town]] daily.\n\n> [!secret] Past\n> She was a pirate.\n"
    cli(
        "entities",
        "edit",
        "Maren Vale",
        "--append",
        f"{old}\n%%Or a spy.%%\n\n![[her map.png|99]]\n\n{BLOCKS}",
    )
    save(plain)
    plain.write(NOTES, "All new.\n")
    save(plain)
    plain.git("clone", "-q", ".", tmp_path / "clone")
    cli("wiki", "use", tmp_path / "clone")
    cli("render")
    assert asides(Table(tmp_path / "clone")) == {NOTES: "All new.\n"}


def test_in_a_large_wiki_typed_text_waits_until_its_page_is_written_or_goes(plain, monkeypatch):
    monkeypatch.setattr("auto_lorebook.app.workspace._WORTH_WATCHING", 1)
    plain.write(PAGE, plain.text(PAGE) + "\nMine.\n")
    assert "moved" not in cli("status").err
    cli("entities", "rename", "Maren Vale", "Marin")
    assert asides(plain) == {"characters/marin.notes.md": "Mine.\n"}
