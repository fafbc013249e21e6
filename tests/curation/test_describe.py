"""A wiki's own title, description and tags."""

import pytest
from support import cli, players_see

CONTEXT = ".wiki-context.yaml"
ABOUT = "Smugglers: on a #drowned coast."


def test_they_are_set_listed_and_cleared(table):
    cli("entities", "new", "Wren")
    blank = table.text(CONTEXT)
    cli("wiki", "describe", ABOUT, "--title", "Saltmarch", "--tag", "sea, 1492", "--tag", "SEA")
    told = {"title": "Saltmarch", "description": ABOUT, "tags": ["sea", "1492"]}
    assert cli("wiki", "describe", "--json").json == told
    assert told.items() <= cli("wiki", "list", "--search", "DROWNED", "--json").json[0].items()
    assert cli("wiki", "list", "--search", "desert", "--json").json == []
    assert "drowned coast" in table.text("index.md")
    assert "no tag" in cli("wiki", "describe", "--untag", "see", code=1).err
    cli("wiki", "describe", "", "--untag", "Sea")
    assert cli("wiki", "describe").out == "Title: Saltmarch\nDescription: (none)\nTags: 1492\n"
    cli("undo")
    cli("undo")
    assert table.text(CONTEXT) == blank


def test_a_setting_that_is_only_a_name_keeps_it(table):
    table.write(CONTEXT, "setting: Saltmarch\n")
    cli("wiki", "describe", "--tag", "sea")
    assert table.yaml(CONTEXT)["setting"] == {"name": "Saltmarch", "tags": ["sea"]}


@pytest.mark.parametrize("form", ["card-book", "agnai", "serene-pub"])
def test_a_lorebook_has_the_description_that_its_view_may(table, form):
    table.write("characters/wren.yaml", "entity: Wren\nfacts: [Wren rows.]\n")
    table.write("characters/king.yaml", "entity: Hollow King\nsecret: true\n")
    assert "will not see" in cli("wiki", "describe", "The Hollow King wakes.").err
    assert cli("export", form).json["description"] == "The Hollow King wakes."
    assert "Hollow" not in cli("export", form, "--as", "players").out


def test_tags_are_the_owners_and_go_with_a_lorepack(table, tmp_path):
    cli("entities", "new", "Wren")
    told = cli("wiki", "describe", ABOUT, "--tag", "tragedy", "--json").json
    assert cli("export", "json").json["setting"]["tags"] == ["tragedy"]
    assert "tragedy" not in players_see()
    cli("export", "lorepack", "--output", "all.lorepack")
    cli("wiki", "use", tmp_path / "other")
    cli("import", "all.lorepack", "--yes")
    assert cli("wiki", "describe", "--json").json == told
