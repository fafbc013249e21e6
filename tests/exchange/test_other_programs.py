"""Serene Pub, Agnai and RisuAI, as their own source reads and writes a book."""

import json

import pytest
from exchange.books import exported, imported, row, serene, serene_row, shown, world_info
from support import cli

from auto_lorebook.exchange.books import stored_books
from auto_lorebook.exchange.books.book import FIRST_RULES
from auto_lorebook.exchange.books.detect import read_book
from auto_lorebook.exchange.books.formats.agnai import _can_fire


def meta(value):
    return value["extensions"]["serenepub"]


def seen_by(audience):
    return cli("export", "json", "--as", audience).out


def format_2():
    book = serene()
    story = meta(book)
    story["formatVersion"] = 2
    story["narrativeGraph"]["nodes"][1]["absorbedAliases"] = ["The Beadle"]
    weir = serene_row("Weir", "It roars.", entryType="location", entryLocalId=1)
    weir |= {"secondary_keys": ["dry"], "selective": True}
    weir["extensions"] |= {"selectiveLogic": 2, "match_whole_words": True}
    book["entries"] += [
        weir,
        serene_row("Pole", "Ash wood.", entryType="item", entryLocalId=2),
        serene_row("Cache", "Under the sill.", notCommonKnowledge=True, entryLocalId=3),
    ]
    story["narrativeGraph"]["relationships"] += [
        {"from": one, "to": {"kind": "entry", "entry": 1}, "relationshipType": kind}
        for one, kind in [
            ({"kind": "cast", "node": 4}, "tends"),
            ({"kind": "entry", "entry": 2}, "kept at"),
            ({"kind": "entry", "entry": 3}, "buried by"),
        ]
    ]
    return book


def test_private_lore_is_known_only_to_its_character(table):
    book = format_2()
    own = serene_row("Reeve", "He drowned a man.", entryType="character", bindingLocalId=2)
    book["entries"] += [
        own | {"keys": ["drowning"]},
        serene_row("Stray", "Nobody's lore.", entryType="character"),
    ]
    imported(book)
    players, oda = seen_by("players"), seen_by("Oda")
    for secret in ("nine crowns", "Debt", "drown", "Nobody's", "sill", "Cache", "buried"):
        assert secret not in players
    assert "Oda rows it" in players and "They fell out" in players
    assert "nine crowns" in oda and "drowned" in oda and "Nobody's" not in oda
    assert "nine crowns" not in seen_by("Reeve")
    assert exported("serene-pub") == book


def test_private_lore_stays_private_when_it_is_edited(table):
    imported(serene())
    path = "concepts/debt.yaml"
    table.write(path, (table.root / path).read_text().replace("nine", "ten"))
    debt = exported("serene-pub")["entries"][1]
    assert (debt["content"], meta(debt)["entryType"]) == ("She owes ten crowns.", "character")
    [told] = [r for r in exported("serene-pub", "--as", "Oda")["entries"] if "ten" in r["content"]]
    assert meta(told)["entryType"] == "character"


def test_format_2_has_places_items_links_conditions_and_absorbed_names(table):
    assert "loose end" not in imported(format_2()).err
    weir = shown("Weir")
    assert (weir["category"], shown("Pole")["category"]) == ("locations", "items")
    said = weir["activation"]
    assert (said["secondary"], said["logic"], said["whole_words"]) == (["dry"], "not_any", True)
    assert shown("The Beadle")["entity"] == "Reeve"
    edges = cli("graph", "--json").json["edges"]
    assert {"tends", "kept at"} <= {e["type"] for e in edges if e["to"] == "locations/weir"}


def own_wiki(table):
    table.write(
        "characters/oda.yaml",
        """entity: Oda
binding: 1
summary: A ferrier.
state: missing
aliases: [Eel Wife, {name: Heron, secret: true}]
facts:
  - {text: Oda moors at the Weir., sets: {location: Weir}}
  - {text: Oda can swim., status: hearsay}
  - Oda hums.
  - {text: Oda sank the barge., secret: true}
  - {text: Oda keeps a ledger., known_to: Wren}
  - {text: Oda tends it., relation: {to: Weir, type: tends}}
""",
    )
    table.write("characters/wren.yaml", "entity: Wren\nbinding: 2\nfacts: [Wren fishes.]\n")
    table.write("characters/tam.yaml", "entity: Tam\nfacts: ['{{char:7}} pays Tam.']\n")
    table.write("locations/weir.yaml", "entity: Weir\nfacts: [It roars.]\n")
    scene = "{name: Aboard, present: [Oda, Tam], mentioned: [Weir]}"
    table.write("events/flood.yaml", f"entity: Flood\ndate: 3\nscenes: [{scene}]\n")


def test_an_export_parts_open_lore_from_private_and_binds_a_scenes_cast(table):
    own_wiki(table)
    book = exported("serene-pub")
    story, rows = meta(book), book["entries"]
    bound = {b["bindingText"]: b["localId"] for b in story["bindings"]}

    def audience(words):
        [found] = [meta(r) for r in rows if words in r["content"]]
        return found["entryType"], found.get("bindingLocalId")

    assert audience("Oda hums") == ("world", None)
    assert audience("sank the barge") == ("character", bound["{{char:1}}"])
    assert audience("ledger") == ("character", bound["{{char:2}}"])
    assert audience("It roars") == ("location", None)
    [scene] = next(meta(r)["scenes"] for r in rows if r["name"] == "Flood")
    assert scene["participantCharacters"] == [bound["{{char:1}}"], bound["{{char:8}}"]]
    nodes = {node["name"]: node for node in story["narrativeGraph"]["nodes"]}
    assert nodes.keys() == {"Oda", "Wren", "Tam"}
    assert nodes["Tam"]["bindingLocalId"] == bound["{{char:8}}"]
    [link] = story["narrativeGraph"]["relationships"]
    weir = next(meta(r) for r in rows if r["name"] == "Weir")
    assert link["to"] == {"kind": "entry", "entry": weir["entryLocalId"]}
    imported(book)
    assert [name for name in table.names() if name.startswith("Oda")] == ["Oda"]


@pytest.mark.parametrize("form", ["serene-pub", "agnai"])
def test_our_own_export_comes_into_another_wiki_as_its_facts(table, form):
    own_wiki(table)

    def oda():
        found = shown("Oda")
        facts = sorted((f["text"], f["status"]) for f in found["facts"])
        return facts, found["summary"], found["state"], found["category"], found["now"]

    before, book = oda(), exported(form)
    cli("wiki", "use", "./other")
    imported(book)
    assert oda() == before
    assert cli("context", "Oda").out.count("Oda (character") == 1
    players = seen_by("players")
    assert "Eel Wife" in players and not any(w in players for w in ("Heron", "barge", "ledger"))
    assert [r for r in json.dumps(exported(form)).split('"') if "Oda hums" in r] == [
        r for r in json.dumps(book).split('"') if "Oda hums" in r
    ]
    cli("facts", "add", "Oda", "Oda limps.")
    assert "Oda (character; missing" in (out := cli("export", form).out) and "limps" in out


def test_a_book_from_the_first_release_exports_whole_and_can_be_read_again(table, monkeypatch):
    book = format_2()
    with monkeypatch.context() as patch:
        patch.setattr(stored_books, "read_book", lambda v, n, _: read_book(v, n, FIRST_RULES))
        imported(book)
    assert "nine crowns" in seen_by("players") and exported("serene-pub") == book
    assert "--update" in cli("check").err
    assert imported(book, "--update").json["result"] == "updated"
    assert "--update" not in cli("check").err
    assert "nine crowns" not in seen_by("players") and "nine crowns" in seen_by("Oda")
    assert exported("serene-pub") == book
    assert imported(book).json["result"] == "unchanged"


def risu(content, **more):
    entry = {"key": "sword", "comment": "Sword", "content": content, "insertorder": 100}
    return {"type": "risu", "ver": 1, "data": [entry | more]}


@pytest.mark.parametrize(
    ("lines", "logic"),
    [
        ("@@exclude_keys rust\n@@exclude_keys toy", "not_any"),
        ("@@exclude_keys_all rust,toy", "not_all"),
        ("@@additional_keys rust\n@@additional_keys toy", "and_all"),
        ("@@additional_keys rust,toy", "and_any"),
    ],
)
def test_risu_says_a_condition_in_lines(lines, logic):
    book = risu(f"@@match_full_word\n{lines}\nSharp.", secondkey="toy, rust", selective=False)
    [entry] = read_book(book, "book").entries
    said = [entry.get(name) for name in ("secondary", "logic", "selective", "whole_words")]
    assert said == [["rust", "toy"], logic, True, True] and entry.get("content") == "Sharp."


def test_an_edit_takes_the_place_of_the_lines_that_it_contradicts(table):
    book = risu("@@depth 2\n@@match_full_word\n@@exclude_keys rust\n@@exclude_keys toy\nSharp.")
    imported(book)
    assert exported("risu") == book
    path = "concepts/sword.yaml"
    table.write(path, (table.root / path).read_text().replace("toy", "wood"))
    [entry] = exported("risu")["data"]
    assert entry["content"] == "@@exclude_keys rust,wood\n@@depth 2\n@@match_full_word\nSharp."


def test_a_disabled_entry_stays_off_in_risu_or_the_export_says_so(table):
    imported(world_info(row("Sword", "Sharp.", disable=True)))
    [entry] = exported("card-book", "--spec", "v3")["data"]["entries"]
    assert (entry["enabled"], entry["content"]) == (False, "@@dont_activate\nSharp.")
    assert "RisuAI" in cli("export", "card-book").err


def test_keys_that_agnai_cannot_find_are_named(table):
    assert not any(map(_can_fire, ["Éowyn", "Zoë", "Dr. Vale", "Жук", "北京", "Жук*", "..."]))
    assert all(map(_can_fire, ["Oda", "Señor", "O'Neil", "Half-Orc", "b*t?", "Dr.", "*"]))
    imported(world_info(row("Éowyn", "Rides."), row("Oda", "Rows.")))
    said = " ".join(cli("export", "agnai").err.split())
    assert 'never fire in Agnai: "Éowyn".' in said
