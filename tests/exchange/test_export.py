import itertools
import json
import zipfile
from pathlib import Path

import pytest
from exchange.books import (
    card,
    charx,
    exported,
    imported,
    png,
    row,
    saved,
    serene,
    shown,
    world_info,
)
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import cli

from auto_lorebook.exchange.books.formats import FORMATS

_WIKIS = itertools.count()

words = st.sampled_from(
    ["", "Oda", "oda ", "北京", "e\u0301", "a, b", "/x{1,2}/i", "b*t?", "\ud83d"]
)
texts = st.text(max_size=20) | st.sampled_from(
    ["@@depth 4\nHi", " A\r\n\r\n  b: #c ", "{{char:1}}"]
)
key_lists = st.lists(words, max_size=3)
numbers = st.integers(-5, 900) | st.just(2.5) | st.none()
flags = st.booleans() | st.none()
anything = st.recursive(
    st.none() | st.integers() | texts,
    lambda inner: st.dictionaries(words, inner, max_size=2),
    max_leaves=3,
)


def rows(required, **optional):
    row = st.fixed_dictionaries(required, optional={"x-unknown": anything, **optional})
    return st.lists(row, min_size=1, max_size=4)


BOOKS = {
    "sillytavern": rows(
        {"key": key_lists, "content": texts},
        comment=words,
        keysecondary=key_lists,
        selective=flags,
        selectiveLogic=st.integers(0, 3),
        order=numbers,
        disable=flags,
        constant=flags,
        caseSensitive=flags,
        sticky=numbers,
    ).map(lambda found: world_info(*found)),
    "card-book": rows(
        {"keys": key_lists, "content": texts},
        name=words,
        comment=words,
        enabled=flags,
        priority=numbers,
        insertion_order=numbers,
        extensions=anything,
    ).map(lambda found: {"entries": found, "scan_depth": 3}),
    "novelai": rows(
        {"keys": key_lists, "text": texts},
        displayName=words,
        forceActivation=flags,
        contextConfig=st.fixed_dictionaries({"budgetPriority": numbers, "prefix": texts}),
    ).map(lambda found: {"lorebookVersion": 5, "entries": found}),
    "agnai": rows(
        {"keywords": key_lists, "entry": texts}, name=words, weight=numbers, priority=numbers
    ).map(lambda found: {"kind": "memory", "name": "Fens", "entries": found}),
    "risu": rows(
        {"key": key_lists.map(",".join), "content": texts},
        comment=words,
        secondkey=words,
        selective=flags,
        mode=st.sampled_from(["normal", "constant"]),
    ).map(lambda found: {"type": "risu", "ver": 1, "data": found}),
    "serene-pub": rows({"keys": key_lists, "content": texts}, name=words, use_regex=flags).map(
        lambda found: {"entries": found, "extensions": {"serenepub": {"version": 1}}}
    ),
}


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_a_round_trip_keeps_every_field_and_shows_an_edit(form, data):
    book = data.draw(BOOKS[form])
    Path("home/config.yaml").unlink(missing_ok=True)  # or it would list every example's wikis
    cli("wiki", "use", f"./wiki{next(_WIKIS)}")
    added = imported(book).json["added"]
    assert exported(form) == book
    cli("facts", "add", added[0], "It is haunted.")
    cli("entities", "set", added[0], "keywords=ghost")
    other = data.draw(st.sampled_from(list(FORMATS)))
    cli("entities", "set", "--all", "enabled=true", "--yes")
    edited = exported(other)
    cli("wiki", "use", f"./wiki{next(_WIKIS)}")
    again = imported(edited).json["added"]
    assert len(again) == len(added)
    assert shown(again[0])["facts"][0]["text"].endswith("It is haunted.")
    assert shown(again[0])["activation"]["keywords"] == ["ghost"]


def test_an_edit_changes_only_its_own_field_in_both_of_chubs_halves(table):
    both = row("Oda", "@@depth 2\nRows.", keys=["Oda"], name="Oda", enabled=True, order=7, sticky=3)
    imported({"name": "Fens", "is_creation": False} | world_info(both))
    cli("entities", "rename", "Oda", "Oda Brack")
    cli("entities", "set", "Oda", "enabled=false", "priority=70")
    cli("facts", "edit", table.facts("Oda")[0]["id"], "Sails.")
    changed = {"comment": "Oda Brack", "name": "Oda Brack", "content": "@@depth 2\nSails."}
    changed |= {"enabled": False, "disable": True, "order": 140}
    assert exported("sillytavern") == {"name": "Fens", "is_creation": False} | world_info(
        both | changed
    )


def test_sillytavern_gets_no_extra_key_and_no_stale_copy(table):
    book = world_info(row("Oda", "Rows.")) | {"originalData": {"old": 1}}
    imported(book | {"note": "mine"})
    assert exported("sillytavern") == book
    cli("entities", "new", "Wren")
    assert list(exported("sillytavern")) == ["entries"]


def test_what_another_format_cannot_carry_is_listed(table):
    oda = row("Oda", "Rows.", "a, b", sticky=3, depth=4, keysecondary=["fog"], mood="grim")
    imported(world_info(oda, row("Fen", "Wet.", disable=True)))
    risu = cli("export", "risu")
    assert [entry["comment"] for entry in risu.json["data"]] == ["Oda"]
    for loss in ("disabled entries", "keys with a comma", "sticky (1 entry)", "mood"):
        assert loss in risu.err
    assert "depth" not in risu.err and "secondary keys" in cli("export", "novelai").err
    book = cli("export", "card-book", "--spec", "v3")
    first = book.json["data"]["entries"][0]
    assert (first["extensions"]["sticky"], first["use_regex"], first["selective"]) == (
        3,
        False,
        True,
    )
    assert "sticky" not in book.err


def test_entries_made_from_facts_are_compact_and_keyed_by_aliases(table):
    table.learn()
    cli("facts", "add", "Maren Vale", "She is a witch.", "--status", "hearsay")
    cli("facts", "add", "Maren Vale", "She is young.", "--status", "disproven")
    cli("facts", "add", "Maren Vale", "She smuggles.", "--secret")
    [maren] = exported("sillytavern", "--as", "players", "--category", "characters")[
        "entries"
    ].values()
    assert maren["key"] == ["Maren Vale", "the Lamp Widow", "Lamp Widow"]
    lines = maren["content"].split("\n")
    assert lines[0] == "Maren Vale (character; also called the Lamp Widow)"
    assert lines[-1] == "(Hearsay) She is a witch." and len(lines) == 5
    book = exported("sillytavern")
    cli("wiki", "use", "./other")
    imported(book)
    assert shown("the Lamp Widow")["id"] == "characters/maren-vale"


def test_a_view_gets_no_field_that_could_hold_a_secret(table):
    rows = row("Oda", "Rows.", note="A smuggler.", sticky=3), row("Eel", "Waits.")
    imported(world_info(*rows) | {"originalData": {"entries": ["Waits."]}})
    cli("entities", "set", "Eel", "secret=true")
    seen = cli("export", "sillytavern", "--as", "players")
    assert "smuggler" not in seen.out and "Waits" not in seen.out
    assert seen.json["entries"]["0"]["sticky"] == 3 and "cannot vouch" in seen.err


@pytest.mark.parametrize(
    "pack", [lambda c: c, lambda c: png(ccv3=c), lambda c: charx(c, b"\xff\xd8\xff")]
)
def test_a_book_goes_into_a_card_which_keeps_the_rest(table, pack):
    table.learn()
    cli("export", "card-book", "--into", saved(pack(card(None, 3)), "oda"), "--output", "out")
    if zipfile.is_zipfile("out"):
        with zipfile.ZipFile("out") as archive:
            assert archive.read("assets/face.png") == b"a face"
            assert json.loads(archive.read("card.json"))["data"]["first_mes"] == "Hail."
    assert Path("out").read_bytes()[:1] == Path("oda").read_bytes()[:1]
    cli("wiki", "use", "./other")
    result = cli("import", "out", "--json").json
    assert (result["format"], result["entries"]) == ("Character Card V3", 3)


def test_serene_pub_brings_bindings_history_scenes_and_a_graph(table):
    imported(serene())
    assert table.said("Ferry") == ["Oda rows it for {{char:2}}."]
    assert (shown("Ferry")["category"], shown("Old Tom")["state"]) == ("locations", "missing")
    assert shown("Debt")["facts"][0]["about"] == ["characters/oda"]
    [event], [scene] = cli("timeline", "--json").json, cli("scenes", "--json").json
    assert (event["when"], event["text"], event["completed"]) == ("March 12", "The crossing.", True)
    assert scene["present"] == ["characters/oda"]
    [edge] = cli("graph", "--json").json["edges"]
    assert (edge["to"], edge["status"], edge["event"]) == (
        "characters/reeve",
        "broken",
        event["id"],
    )
    cli("check")
    assert exported("serene-pub") == serene()
    bare = exported("serene-pub", "--no-bindings", "--no-graph")
    assert bare["entries"][0]["content"].startswith("Oda rows")
    assert "narrativeGraph" not in bare["extensions"]["serenepub"]
    assert bare["extensions"]["serenepub"]["bindings"] == []


def test_serene_pub_takes_edits_and_a_wiki_of_our_own(table):
    cli("entities", "new", "Wren")
    cli("bindings", "link", "1", "Wren")
    assert "{{char:1}} is {{char:3}} here" in imported(serene()).err
    cli("graph", "add", "Wren", "Oda", "--type", "niece")
    cli("graph", "edit", "Oda", "Reeve", "--reason", "eels")
    cli("scenes", "edit", "Aboard", "--summary", "They swam.")
    cli("timeline", "add", "Flood", "--date", "3", "--text", "{{char:1}} was born.")
    book = exported("serene-pub")
    tie = book["extensions"]["serenepub"]["narrativeGraph"]["relationships"][0]
    assert (tie["reason"], tie["sceneLocalId"]) == ("eels", 9)
    before = cli("graph").out, table.names()
    cli("wiki", "use", "./other")
    imported(book)
    assert (cli("graph").out, table.names()) == before
    assert (
        table.said("Ferry")[0].startswith("Oda rows") and "Wren was born." in table.said("Flood")[0]
    )
    assert cli("scenes", "--json").json[0]["summary"] == "They swam."


def test_keys_that_rule_an_entry_out_never_become_keys_that_call_it(table):
    imported(world_info(row("Sword", "Sharp.", keysecondary=["rusty"], selectiveLogic=2)))
    risu = cli("export", "risu")
    [entry] = risu.json["data"]
    assert (entry["secondkey"], entry["content"]) == ("", "@@exclude_keys rusty\nSharp.")


def test_an_export_does_not_overwrite_a_card(table):
    path = saved(png(chara=card(None)), "oda.png")
    assert "--into" in cli("export", "card-book", "--output", path, code=1).err
    assert Path(path).read_bytes() == png(chara=card(None))


def test_a_books_name_cannot_give_a_hidden_name_away(table):
    table.write(".wiki-context.yaml", "setting: The Return of Zorvath\n")
    table.write("characters/zorvath.yaml", "entity: Zorvath\nsecret: true\n")
    assert exported("agnai")["name"] == "The Return of Zorvath"
    assert "Zorvath" not in cli("export", "agnai", "--as", "players").out


def test_a_relation_that_few_know_of_goes_to_serene_pub_as_secret(table):
    cli("entities", "new", "Wren")
    fact = "{text: Oda pays Wren., known_to: Wren, relation: {to: Wren, type: patron}}"
    table.write("characters/oda.yaml", f"entity: Oda\nfacts: [{fact}]\n")
    graph = exported("serene-pub")["extensions"]["serenepub"]["narrativeGraph"]
    assert [edge["visibility"] for edge in graph["relationships"]] == ["secret"]
