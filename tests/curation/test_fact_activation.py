"""Keywords, a pin and a switch on a single fact."""

import json
from unittest.mock import ANY

import pytest
from support import cli, players_see

from auto_lorebook.exchange.books.formats import FORMATS
from auto_lorebook.files.yaml_merge import merge_data
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.wiki.view.canon import Canon

MAREN = """\
entity: Maren Vale
aliases: [{name: The Lamp Widow, secret: true}]
facts:
  - {id: plain, text: Maren keeps the lighthouse.}
  - id: keyed
    text: Maren trims the wick at dusk.
    activation: {keywords: [oil, Lamp Widow, Hollow King, smuggled brandy]}
  - {id: pinned, text: Maren never lies., activation: {pinned: true}}
  - {id: muted, text: Maren hums., activation: {enabled: false}}
  - {id: veiled, text: Maren has a cellar., activation: {keywords: Hollow King}}
  - {id: hush, text: Maren sells smuggled brandy., secret: true, activation: {pinned: true}}
"""


@pytest.fixture
def coast(table):
    table.write("characters/maren-vale.yaml", MAREN)
    table.write("characters/hollow-king.yaml", "entity: Hollow King\nsecret: true\n")
    return table


def test_a_view_has_only_the_keywords_that_give_nothing_away(coast):
    with coast.open() as wiki:
        everything = Canon(wiki).keyed_or_pinned()
        assert [held.fact.id for held in everything] == ["keyed", "pinned", "veiled", "hush"]
        players = Canon(wiki, View(PLAYERS))
        alone = {held.fact.id: held.fact.activation.data() for held in players.keyed_or_pinned()}
        assert alone == {"keyed": {"keywords": ["oil"]}, "pinned": {"pinned": True}}
        within = [fact.activation.data() for fact in players.find("Maren Vale").facts]
        assert within == [{}, *alone.values(), {"enabled": False}, {}]


@pytest.mark.parametrize(
    ("odd", "read"),
    [
        ("a ritual at dusk", {}),
        ("[1, 2]", {}),
        ("{cost: 3, 4: four}", {}),
        ("{keywords: {a: b}, enabled: on Tuesdays, pinned: true}", {"pinned": True}),
    ],
)
def test_a_wiki_that_used_the_key_for_something_else_still_opens(table, odd, read):
    text = f"entity: Wand\nfacts:\n  - {{id: glow, text: It glows., activation: {odd}}}\n"
    table.write("items/wand.yaml", text)
    cli("facts", "edit", "glow", "--section", "powers")
    assert odd in table.text("items/wand.yaml")
    with table.open() as wiki:
        assert Canon(wiki).find("Wand").facts[0].activation.data() == read
    edited = cli("facts", "edit", "glow", "--no-pin", code=0 if odd.startswith("{") else 1)
    assert odd.split(", pinned")[0].strip("{}") in table.text("items/wand.yaml"), edited


def settings(table, name="Maren Vale"):
    """By text, whatever is not at its default."""
    usual = {"keywords": [], "pinned": False, "enabled": True}.items()
    return {
        fact["text"]: {k: v for k, v in fact["activation"].items() if (k, v) not in usual}
        for fact in table.facts(name)
    }


def test_they_are_set_shown_and_cleared(coast):
    flags = "--keyword", "tide, /ebb,?s/i", "--keyword", "tide", "--pin", "--disable"
    new = cli("facts", "add", "Maren Vale", "Maren rows.", *flags).out.strip()
    own = {"keywords": ["tide", "/ebb,?s/i"], "pinned": True, "enabled": False}
    assert settings(coast)["Maren rows."] == own
    shown = " ".join(cli("entities", "show", "Maren Vale").out.split())
    assert f"Maren rows. [{new}] (disabled; pinned; keywords: tide, /ebb,?s/i)" in shown
    assert "Maren rows." in cli("search", "rows").out
    cli("facts", "edit", new, "--enable", "--keyword", "oars")
    assert settings(coast)["Maren rows."] == {"keywords": ["oars"], "pinned": True}
    cli("facts", "edit", new, "--no-pin", "--keyword", "")
    assert "activation" not in coast.yaml("characters/maren-vale.yaml")["facts"][-1]


def test_they_follow_a_move_a_merge_and_a_lorepack(coast, tmp_path):
    before = settings(coast)
    cli("entities", "new", "Keeper")
    cli("facts", "move", "pinned", "Keeper")
    cli("entities", "merge", "Maren Vale", "Keeper", "--yes")
    cli("export", "lorepack", "--output", "coast.lorepack")
    cli("wiki", "use", tmp_path / "other")
    cli("import", "coast.lorepack", "--yes")
    assert settings(coast, "Keeper") == before


def test_two_branches_may_each_change_a_setting():
    def side(**own):
        return {"facts": [{"id": "a", "text": "A.", **({"activation": own} if own else {})}]}

    sides = side(keywords=["x"]), side(pinned=True), side(keywords=["x", "y"], enabled=False)
    merged = side(pinned=True, keywords=["y"], enabled=False)
    assert merge_data(*sides, "items/a.yaml") == (merged, merged)


def test_a_list_is_searched_by_the_keywords_that_the_view_has(coast):
    def found(text, *view):
        return [
            e["entity"] for e in cli("entities", "list", "--search", text, *view, "--json").json
        ]

    cli("entities", "set", "Maren Vale", "keywords=beacon, Hollow King's spy")
    for text in ("Beacon", "oil"):
        assert found(text) == found(text, "--as", "players") == ["Maren Vale"]
    for text in ("spy", "hollow", "widow"):
        assert "Maren Vale" in found(text)
        assert found(text, "--as", "players") == []


def test_a_lorebook_gives_each_its_own_entry(coast):
    cli("facts", "add", "Maren Vale", "She fell.", "--set", "state=dead", "--disable")
    cli("facts", "add", "Maren Vale", "She moved.", "--set", "location=Skerry", "--disable")
    book = cli("export", "sillytavern", "--as", "players")
    assert [(e["key"], e["constant"], e["content"]) for e in book.json["entries"].values()] == [
        (["Maren Vale"], False, ANY),
        (["oil"], False, "Maren Vale (character)\nMaren trims the wick at dusk."),
        ([], True, "Maren Vale (character)\nMaren never lies."),
    ]
    assert sorted(book.json["entries"]["0"]["content"].split("\n")) == [
        "Maren Vale (character)",
        "Maren has a cellar.",
        "Maren keeps the lighthouse.",
        "Maren trims the wick at dusk.",
    ]
    assert "switched off" in book.err


@pytest.mark.parametrize("form", FORMATS)
def test_a_lorebook_comes_back_with_nothing_twice(coast, tmp_path, form):
    cli("entities", "set", "Maren Vale", "binding=1")
    before, files = settings(coast), coast.files()
    cli("export", form, "--output", "book.json")
    cli("import", "book.json", "--yes")
    assert coast.files() == files
    del before["Maren hums."]
    for name, book in (("second", "book.json"), ("third", "second.json")):
        cli("wiki", "use", tmp_path / name)
        cli("import", book, "--yes")
        assert coast.names() == ["Hollow King", "Maren Vale"]
        assert settings(coast) == before and len(coast.facts("Maren Vale")) == len(before)
        assert "brandy" not in players_see()
        cli("export", form, "--output", f"{name}.json")


@pytest.mark.parametrize("switch", ["--pin", "--disable", "--keyword=fare"])
def test_an_imported_entry_survives_the_round_trip(table, tmp_path, switch):
    text = "It costs a penny.\n\nIt sails at noon."
    entry = {"uid": 0, "key": ["boat"], "comment": "Ferry", "content": text}
    (tmp_path / "book.json").write_text(json.dumps({"entries": {"0": entry}}))
    cli("import", "book.json", "--yes")
    cli("facts", "edit", table.facts("Ferry")[0]["id"], switch)
    cli("facts", "add", "Ferry", "It leaks.", "--keyword", "bilge")
    before = settings(table, "Ferry")
    out = cli("export", "sillytavern", "--output", "again.json")
    assert ("penny" in (tmp_path / "again.json").read_text()) == (switch != "--disable"), out
    cli("import", "again.json", "--update", "--yes")
    assert table.names() == ["Ferry"] and len(table.facts("Ferry")) == 2
    assert settings(table, "Ferry") == before
    cli("wiki", "use", tmp_path / "other")
    cli("import", "again.json", "--yes")
    assert settings(table, "Ferry") == {k: v for k, v in before.items() if v.get("enabled", True)}


def test_a_facts_entry_that_has_lost_its_entity_stands_in_for_it(coast, tmp_path):
    book = cli("export", "sillytavern", "--as", "players").json
    del book["entries"]["0"]
    (tmp_path / "book.json").write_text(json.dumps(book))
    cli("wiki", "use", tmp_path / "other")
    cli("import", "book.json", "--yes")
    assert coast.said("Maren Vale") == ["Maren trims the wick at dusk.", "Maren never lies."]


def test_in_serene_pub_a_secret_fact_is_only_for_its_keepers(coast, tmp_path):
    coast.write("characters/wren.yaml", "entity: Wren\nbinding: 2\nfacts: [Wren rows.]\n")
    cli("entities", "set", "Maren Vale", "binding=1")
    cli("facts", "add", "Maren Vale", "She hoards brandy.", "--pin", "--known-to", "Wren")
    cli("export", "serene-pub", "--output", "book.json")
    rows = json.loads((tmp_path / "book.json").read_text())["entries"]
    told = [row["extensions"]["serenepub"] for row in rows if "brandy." in row["content"]]
    assert [meta["entryType"] for meta in told] == ["character", "character"]
    cli("wiki", "use", tmp_path / "other")
    cli("import", "book.json", "--yes")
    secrets = [fact["known_to"] for fact in coast.facts("Maren Vale") if fact["secret"]]
    assert secrets == [[], ["characters/wren"]]
