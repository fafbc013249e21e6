import csv
import json

import pytest
from exchange.books import card, charx, exported, imported, png, row, shown, world_info
from support import Terminal, cli

TEXT = "Öda rows the ferry.\n\nShe never sleeps."
CARD_ROW = {"keys": ["ferry", "a, b"], "content": TEXT, "name": "Ferry", "enabled": False}
BOOK = {"entries": [CARD_ROW]}
NOVELAI = {"text": TEXT, "displayName": "Ferry", "keys": ["ferry", "a, b"], "enabled": False}
ST = world_info(row("Ferry", TEXT, "ferry", "a, b", disable=True))
AGNAI = {"name": "Ferry", "entry": TEXT, "keywords": ["ferry", "a, b"], "enabled": False}
SHAPES = {
    "SillyTavern": ST,
    "Chub": {"is_creation": False} | world_info(row("", TEXT, "ferry", "a, b") | CARD_ROW),
    "character book": BOOK,
    "camelCase": {"entries": [CARD_ROW | {"insertionOrder": 100}]},
    "V3 lorebook": {"spec": "lorebook_v3", "data": BOOK},
    "Card V2": png(Chara=card(BOOK)),
    "Card V3": png(chara=card(None), ccv3=card(BOOK, 3)),
    "Character Card V3": charx(card(BOOK, 3), before=b"\xff\xd8\xff a picture"),
    "NovelAI lorebook": png(naidata={"lorebookVersion": 6, "entries": [NOVELAI]}),
    "NovelAI scenario": {"scenarioVersion": 1, "lorebook": {"entries": [NOVELAI]}},
    "NovelAI story": {"storyContainerVersion": 1, "content": {"lorebook": {"entries": [NOVELAI]}}},
    "Agnai": {"kind": "memory", "entries": [AGNAI]},
}


def is_the_ferry(table):
    ferry = shown("Ferry")
    found = ferry["category"], ferry["activation"]["keywords"], ferry["activation"]["enabled"]
    return table.said("Ferry") == [TEXT] and found == ("concepts", ["ferry", "a, b"], False)


@pytest.mark.parametrize("label", SHAPES)
def test_each_format_is_told_by_its_content(table, label):
    assert label in imported(SHAPES[label], name="download.bin").json["format"]
    assert is_the_ferry(table)
    assert cli("status", "--json").json["sources"][0]["stage"] == "imported"
    assert "text: |-\n" in table.text("concepts/ferry.yaml")
    cli("check")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_book_saved_again_is_the_same_book(table, encoding):
    text = json.dumps(ST, indent=1, ensure_ascii=False, sort_keys=True).replace("\n", "\r\n")
    imported(text.encode(encoding))
    assert is_the_ferry(table) and exported("sillytavern") == ST
    before = table.files()
    assert imported(ST, name="other.json").json["result"] == "unchanged"
    assert table.files() == before


def test_keys_and_settings_become_activation(table):
    settings = {"keysecondary": "night， fog", "selectiveLogic": "2", "caseSensitive": "true"}
    settings |= {"matchWholeWords": False, "order": 9000, "constant": None}
    imported(world_info(row("Bell", "@@depth 2\nIt tolls.", "/bell{1,2}/i", **settings)))
    activation = shown("Bell")["activation"]
    assert (activation["secondary"], activation["logic"]) == (["night", "fog"], "not_any")
    assert activation["case_sensitive"] and not activation["whole_words"]
    assert activation["position"] == 9000 and 50 < activation["priority"] < 80
    assert "- It tolls." in cli("context", "A BELL rang.").out
    assert "tolls" not in cli("context", "A bell rang in the fog.").out


def test_entries_with_no_title_or_one_title_stay_distinct(table):
    cli("entities", "new", "Oda")
    rows = [row("Oda", "A."), row("Oda", "A."), row("", "B.", "the fen"), {"content": "Mist lies."}]
    imported(world_info(*rows, {"key": []}, row("ODA!", "C.")), "--category", "items")
    names = ["Mist lies.", "Oda", "Oda (2)", "Oda (3)", "ODA! (4)", "The Fen", "Untitled"]
    assert table.names() == names and shown("The Fen")["category"] == "items"
    cli("check")
    cli("undo")
    assert table.names() == ["Oda"] and cli("sources", "list", "--json").json == []


def test_risu_folders_are_not_lore(table):
    folder = {"key": "\uf000folder:1", "mode": "folder", "comment": "NPCs", "content": ""}
    oda = {"key": "oda, /o{1,2}/", "comment": "Oda", "content": "Rows.", "folder": folder["key"]}
    imported([folder, oda | {"insertorder": 1}])
    assert table.names() == ["Oda"] and shown("Oda")["category"] == "characters"
    assert shown("Oda")["activation"]["keywords"] == ["oda", "/o{1,2}/"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (json.dumps(ST).encode()[:-30], "truncated"),
        (png(chara=card(BOOK))[:-40], "truncated"),
        (charx(card(BOOK))[:-40], "truncated"),
        (card(None), "no lorebook"),
        (png(), "no card"),
        (b"", "empty"),
        (b"Once upon a time", "not JSON"),
        ({"segments": []}, "not a lorebook"),
        ({"entries": [{"keys": ["a"], "body": "b"}]}, '"content"'),
        ({"entries": [CARD_ROW, 7]}, "entry 2"),
        ({"entries": [CARD_ROW | {"enabled": "maybe"}]}, 'entry 1: its "enabled" should be true'),
        (b'{"entries": ' + b"[" * 300 + b"]" * 300 + b"}", "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause_and_nothing_is_written(table, data, cause):
    before, refused = table.files(), imported(data, code=1).err
    assert "book.json" in refused and cause in refused and table.files() == before


FIRST = world_info(
    row("Oda", "Rows."), row("Fen", "Wet."), row("Bell", "Tolls."), row("Eel", "Slips.")
)
SECOND = world_info(
    row("Mill", "Turns."),
    row("Oda Brack", "Rows.", "Oda", order=5),
    row("Fen", "Dry.", "marsh"),
    row("Bell", "Rings."),
)


def test_a_changed_book_is_offered_as_an_update_or_as_new(table):
    imported(FIRST)
    before, asked = table.files(), imported(SECOND, code=1).err
    assert "Changed: Fen (keywords, text)" in asked and "Removed: Eel" in asked
    assert "--as-new" in asked and table.files() == before
    screen = Terminal("import", "book.json").sees("[u]pdate it").press("u")
    assert screen.ends() == 0 and table.names() == ["Bell", "Fen", "Mill", "Oda Brack"]
    assert exported("sillytavern") == SECOND
    cli("check")
    imported(FIRST, "--as-new")
    assert len(table.names()) == 8


def test_an_update_never_silently_replaces_a_hand_edit(table):
    imported(FIRST)
    cli("facts", "edit", table.facts("Fen")[0]["id"], "Very wet.")
    cli("facts", "add", "Eel", "It bites.")
    cli("entities", "set", "Oda", "pinned=true")
    cli("entities", "delete", "Bell", "--yes")
    assert set(imported(SECOND, "--yes").json["kept"]) == {"Fen", "Eel", "Bell"}
    assert table.said("Fen") == ["Very wet."] and table.said("Eel") == ["Slips.", "It bites."]
    assert shown("Fen")["activation"]["keywords"] == ["marsh"]
    assert shown("Oda Brack")["activation"]["pinned"] and "Bell" not in table.names()
    cli("undo")
    imported(SECOND, "--overwrite")
    assert table.said("Fen") == ["Dry."]


def test_another_book_of_the_same_file_name_is_no_update(table):
    imported(FIRST)
    assert imported(world_info(row("Moon", "Wanes.")), "--yes").json["result"] == "imported"
    assert len(table.names()) == 5


def test_an_import_can_be_rejected_and_made_again(table):
    source = imported(FIRST).json["source_id"]
    assert "was imported" in cli("read", source, code=1).err
    cli("facts", "add", "Eel", "It bites.")
    cli("reject-ingest", source, "--yes")
    assert table.names() == ["Eel"] and table.said("Eel") == ["It bites."]
    imported(FIRST)
    assert table.names() == ["Bell", "Eel", "Eel (2)", "Fen", "Oda"]
    cli("check")


def test_public_books_give_their_entries_and_come_back_whole(tmp_path, samples):
    forms = {"st": "sillytavern", "novelai": "novelai", "risu": "risu"}
    with (samples / "lorebooks/SOURCES.tsv").open(encoding="utf-8") as listing:
        listed = list(csv.DictReader(listing, delimiter="\t"))
    for book in listed:
        path, kind = samples / "lorebooks" / book["file"], book["file"].partition("_")[0]
        cli("wiki", "use", tmp_path / path.stem)
        fails = book["entries"] == "n/a" or "no_book" in path.name
        cli("import", path, code=int(fails))
        wanted = 0 if fails else int(book["entries"]) - 2 * (kind == "risu")
        assert len(cli("entities", "list", "--json").json) == wanted, path
        if wanted and path.suffix != ".charx":
            was, now = json.loads(path.read_bytes()), exported(forms.get(kind, "card-book"))
            was = was["data"]["character_book"] if kind == "card" else was
            was, now = (was, now["data"]) if kind == "risu" else (was["entries"], now["entries"])
            if "Native" in book["format"]:  # which gains the standard's required fields
                now = [{key: b[key] for key in a} for a, b in zip(was, now, strict=True)]
            assert now == was, path


def test_a_book_with_little_in_common_is_an_update_only_if_you_say_so(table):
    imported(world_info(row("Rules", "Magic costs."), row("Elves", "Tall."), row("Imps", "Short.")))
    cli("facts", "add", "Elves", "They hate iron.")
    other = world_info(row("Rules", "No magic."), row("Mars", "Red."), row("Venus", "Hot."))
    assert imported(other, "--yes").json["result"] == "imported"
    cli("undo")
    assert imported(other, "--update").json["removed"] == ["Imps"]
    assert table.said("Elves") == ["Tall.", "They hate iron."] and table.said("Mars") == ["Red."]


def test_an_update_shows_unused_fields_and_takes_a_change_of_case(table):
    imported(world_info(row("", "Rows.", "oda"), row("Fen", "Wet.")))
    newer = world_info(row("oda", "Rows."), row("Fen", "Wet.", probability=5))
    assert imported(newer, "--yes").json["changed"] == {"oda": ["name"], "Fen": ["probability"]}


def test_our_own_export_comes_back_with_no_double_and_no_secret_told(table):
    imported(world_info(row("Inn", "Warm."), row("Fen", "Wet.")))
    table.learn()
    cli("facts", "add", "Inn", "Run by eels.\nAnd newts.", "--secret")
    cli("entities", "set", "Gullwick", "secret=true")
    book, names = exported("sillytavern"), table.names()
    book["entries"]["1"]["content"] = "Dry."
    imported(book, "--update")
    assert table.names() == names and table.said("Inn") == ["Warm.", "Run by eels.\nAnd newts."]
    assert exported("sillytavern") == book
    cli("wiki", "use", "./other")
    imported(book)
    seen = cli("export", "markdown", "--as", "players").out
    assert "Warm." in seen and not any(word in seen for word in ("eels", "newts", "Gullwick"))


def test_a_merge_keeps_the_survivors_conditions_and_both_sets_of_keys(table):
    cli("entities", "new", "Mara")
    imported(world_info(row("Captain", "Sails.", "skipper", keysecondary=["ship"], disable=True)))
    cli("entities", "merge", "Captain", "Mara", "--yes")
    assert all("Sails." in cli("context", said).out for said in ("Mara", "the skipper"))
    assert "had activation" in table.text("characters/mara.yaml")
