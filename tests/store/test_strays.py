"""An entity file in the wrong place is reported, and its secrets stay hidden meanwhile."""

import pytest
from support import cli

ZORVATH = "entity: Zorvath\nsecret: true\n"


@pytest.mark.parametrize(
    "path",
    [
        "characters/villains/zorvath.yaml",
        "characters/act 2/_gods/zorvath.YML",
        "characters/zorvath.yaml.txt",
        "characters/zorvath.YAML",
        "characters/zorvath.ymal",
        "characters/zorvath",
        "character/zorvath.yaml",
        "NPCs/old/zorvath.yaml",
        "zorvath.yaml",
    ],
)
def test_a_misplaced_entity_is_named_until_it_is_moved(table, path):
    table.write("characters/odo.yaml", "entity: Odo\nfacts: [Odo prays to Zorvath.]\n")
    cli("status")
    table.write(path, ZORVATH)
    assert f"{path}:1: " in cli("check", "--no-pages", code=1).out
    assert table.said("Odo") == ["Odo prays to Zorvath."]
    assert "Zorvath" not in cli("export", "markdown", "--as", "players", code=None).out
    (table.root / path).rename(table.root / "characters/moved.yaml")
    cli("check", "--no-pages")
    assert "Odo" in cli("export", "markdown", "--as", "players").out


def test_a_persons_other_files_are_left_in_peace_until_one_becomes_an_entity(table):
    for path in ("items/z.yaml.bak", "items/z.yaml~", "items/.trash/z.yaml", "templates/z.yaml"):
        table.write(path, ZORVATH)
    for path in ("mkdocs.yml", "items/art/credits.yaml", "items/notes.txt", "items/art/a.png"):
        table.write(path, b"site: mine \xff\n")
    assert cli("check", "--json").json == []
    table.write("items/art/credits.yaml", ZORVATH.encode("utf-16"))
    assert "Move it to items/credits.yaml" in cli("check", code=1).out
