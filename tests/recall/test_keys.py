import json
from pathlib import Path

import pytest
from support import cli

from auto_lorebook.lore.entity import Activation
from auto_lorebook.recall.keywords import KeywordScanner
from auto_lorebook.recall.messages import split_messages

# What SillyTavern 1.19.0 did with each entry, all in one book, at its default depth of 2.
CASES = json.loads((Path(__file__).parents[1] / "data/sillytavern-activation.json").read_bytes())
MORE_FORGIVING = {"underscore", "regex unescaped slash", "no keys", "curly apostrophe"}
TIMERS = {"delay 10"}


def fires(key, *messages, from_a_book=False, warnings=None):
    scanner = KeywordScanner(messages, 6, {} if warnings is None else warnings)
    return scanner.fires([key], Activation(), from_a_book)[0] is not None


def log(*said):
    rows = ({"name": "User", "is_user": True, "mes": m} if isinstance(m, str) else m for m in said)
    return "\n".join(map(json.dumps, rows))


def lore(text, *flags):
    found = cli("context", "--json", *flags, stdin=text).json
    return [entry["entity"] for entry in (*found["pinned"], *found["selected"])]


def take(book):
    Path("book.json").write_text(json.dumps(book))
    cli("import", "book.json", "--yes")


def card(*entries, **data):
    data = {"name": "Dr. Ila", "character_book": {"entries": list(entries)}} | data
    return {"spec": "chara_card_v2", "spec_version": "2.0", "data": data}


@pytest.mark.parametrize("view", [(), ("--as", "players")])
def test_an_imported_book_fires_as_in_sillytavern(table, view):
    take({"entries": {case["entry"]["uid"]: case["entry"] for case in CASES}})
    differing = {
        case["name"]
        for case in CASES
        if (case["entry"]["comment"] in lore(log(*case["chat"]), "--depth", 2, *view))
        != case["fires_in_sillytavern"]
    }
    assert differing == MORE_FORGIVING | TIMERS


def test_what_is_obeyed_goes_back_as_it_came(table):
    book = {"entries": {str(case["entry"]["uid"]): case["entry"] for case in CASES}}
    take(book)
    assert cli("export", "sillytavern").json == book
    # As the first release stored them.
    cli("entities", "set", "Q32x", "scan_depth=")
    cli("entities", "set", "Q30x", "enabled=true")
    assert cli("export", "sillytavern").json == book
    cli("entities", "set", "Q32x", "scan_depth=9")
    assert cli("export", "sillytavern").json["entries"]["32"]["scanDepth"] == 9
    assert "Q32x" in lore(log("bell", *"abcdefgh"))


@pytest.mark.parametrize(
    ("key", "yes", "no"),
    [
        ("/a[^]*z/", "a\nz", "z a"),
        ("/a[]|b/", "b", "a"),
        (r"/(?<user>ha)\k<user>/", "haha", "ha"),
        (r"/[\u{1F400}-\u{1F41F}]/u", "🐝", "u"),
        (r"/\uD83D\uDC1D/", "🐝", "🐜"),
        (r"/a\cJb/", "a\nb", "acJb"),
        (r"/\e\m\-\//", "em-/", "e-/"),
        ("/bell{e}/", "bell{e}", "belt"),
        ("/[[(]x/", "[x", "x"),
        (r"/\bAnna\b/", "我和Anna去", "Annals"),
        (r"/\bкот\b/", "мой кот", "скот"),
        (r"/\p{Script=Han}{2}/u", "北京", "北"),
        (r"/[\p{L}--[a-z]]/v", "é", "e"),
        ("/bell/y", "bell", "a bell"),
        ("/(?<=old |red )bell.{0,50000}$/", "old bell", "new bell"),
        ("/ship’s/", "ship’s", "ships"),
        ("Фёдор", "Федор ждёт", "Федора"),
        ("Семен", "Семё\u0301н", "Семь"),
        ("мой", "МОЙ", "мои"),
        ("ＡＢＣ", "abc", "abcd"),
        ("ギルド", "ｷﾞﾙﾄﾞへ", "キルト"),
        ("Éowyn", "Eowyn", "Eowyns"),
        ("Lodz", "Łódź", "Lod"),
        ("má", "MÁ", "ma"),
        ("İzmir", "izmir", "izmirli"),
        ("أحمد", "اَحمد", "محمد"),
        ("half-elf", "half\u2011elf", "half"),
        ("Gullwick", "Gull\u00adwick™", "Gull wick"),
    ],
)
def test_patterns_and_spellings(key, yes, no):
    warnings = {}
    assert (fires(key, yes, warnings=warnings), fires(key, no), warnings) == (True, False, {})


@pytest.mark.parametrize(
    "key",
    [
        "/((a{999}){999}){99}/",
        "/(?:[)]{200,}b){200,}?/",
        "/a{000000000099999999}/",
        "/" + "(" * 30 + "a" + ")+" * 30 + "/",
        "/(?x)(a{999}) {999}/",
        "/(a{999})(?#){999}/",
        "/(a{999}[[[(]]]){999}/v",
        "/a{0,99999999999999999999}/",
        r"/\u{FFFFFF}/u",
        "/a)(b/",
    ],
)
def test_a_pattern_that_cannot_be_afforded_or_read_is_warned_of(key):
    warnings = {}
    assert not fires(key, "ab", warnings=warnings)
    assert key in "".join(warnings)


def test_only_a_books_keys_take_endings():
    for key, text in [("Москв", "в Москве"), ("sea wolf", "sea wolfs"), ("ירושלים", "בירושלים")]:
        assert fires(key, text, from_a_book=True)
        assert not fires(key, text)
    assert not fires("ад", "надо", from_a_book=True)


def test_a_name_is_found_in_another_spelling(table):
    for slug, name in enumerate(["Царь Фёдор", "Пётр", "Семен", "ギルド"]):
        table.write(f"characters/c{slug}.yaml", f"entity: {name}\nfacts: [It is old {slug}.]\n")
    assert len(lore("царь Федор, Петр, Семён, ｷﾞﾙﾄﾞ")) == 4


def test_char_is_the_cards_name_and_is_exported_as_written(table):
    keys = {"Pet": "{{Char}}'s heron", "Wave": "/{{char}} waves/"}
    take(card(*({"name": name, "keys": [key], "content": name} for name, key in keys.items())))
    assert lore("Dr. Ila waves at Dr. Ila's heron.") == ["Pet", "Wave"]
    assert lore("Drs Ila waves.") == []
    rows = cli("export", "card-book").json["entries"]
    assert [row["keys"] for row in rows] == [[key] for key in keys.values()]


def test_a_log_names_both_sides_and_keeps_hidden_messages_out():
    messages = split_messages(
        log(
            {"name": "Wren", "is_user": True, "mes": "I greet Oda."},
            {"name": "Oda", "mes": "I bow to Wren."},
            {"name": "Oda", "is_system": True, "mes": "The bell."},
        )
    )
    for key in ("greet {{char}}", "bow to <USER>", r"/\x01{{user}}:[^\x01]*greet/"):
        assert fires(key, *messages)
    for key in ("bell", r"/\x01{{user}}:[^\x01]*bow/"):
        assert not fires(key, *messages)
    assert split_messages(log({"is_system": True, "mes": "The bell."})) == []


def test_a_card_loses_the_link_that_would_override_its_new_book(table):
    table.write("characters/odo.yaml", "entity: Odo\nfacts: [Odo tends the chapel.]\n")
    Path("ila.json").write_text(json.dumps(card(extensions={"world": "Old Woods", "fav": True})))
    done = cli("export", "card-book", "--into", "ila.json", "--output", "new.json")
    assert json.loads(Path("new.json").read_bytes())["data"]["extensions"] == {"fav": True}
    assert "Old Woods" in " ".join(done.err.split())
    assert "--into" not in done.err
    assert "--into" in cli("export", "card-book", "--spec", "v3").err


def test_a_v1_card_gains_the_tags_that_sillytavern_needs(table):
    Path("ila.json").write_text('{"name": "Ila", "first_mes": "Hail."}')
    cli("export", "card-book", "--into", "ila.json", "--output", "new.json")
    assert json.loads(Path("new.json").read_bytes())["data"]["tags"] == []
