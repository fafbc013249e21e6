"""Foundry VTT's journals, imported and read as a source."""

import json
from pathlib import Path

import pytest
from exchange.vaults import entity, for_players
from support import cli

from auto_lorebook.readers.detect import read_document

ODA, ROCK, CULT = "odaBrack00000001", "gullRock00000001", "theCult000000001"


def page(name, html, level=-1, **more):
    text = {"format": 1, "content": html}
    return {"name": name, "type": "text", "text": text, "ownership": {"default": level}} | more


def entry(key, name, *pages, level=2, **more):
    return {"_id": key, "name": name, "pages": pages, "ownership": {"default": level}} | more


WORLD = [
    {"_id": "folderPeople0001", "name": "Personnages", "type": "JournalEntry", "folder": None},
    entry(
        ODA,
        "Oda Brück",
        page(
            "Overview",
            f"<p><b>Oda </b>rows to @UUID[Compendium.m.lore.JournalEntry.{ROCK}]{{the rock}}.</p>"
            '<section class="secret" id="secret-1"><h1>Truth</h1><p>She is HUSH1.</p></section>'
            '<section class="secret revealed"><p>She sings.</p></section>'
            '<ul><li><p>Oars</p></li><li>Knife <span class="secret">HUSH2</span></li></ul>'
            "<table><tr><th>Fare</th><th>To</th></tr><tr><td>2 gp</td>"
            f"<td>@UUID[JournalEntry.{ROCK}]{{out}}</td></tr>"
            '<tr><td>9 gp</td><td><section class="secret">HUSH3</section></td></tr></table>',
        ),
        page("HUSH4", "<p>HUSH5</p>", 0),
        page("Limited", "<p>HUSH6</p>", 1),
        folder="folderPeople0001",
    ),
    entry(
        "placesAll0000001",
        "Places",
        page("Gull Rock", f"<p>Home of @UUID[JournalEntry.{ODA}].</p>", _id=ROCK),
        page("HUSH7 Cave", "<p>HUSH8</p>", 0),
    ),
    entry(CULT, "HUSH9 Cult", page("Rites", "<p>HUSH0</p>", 2), level=0),
]


def as_db(records):
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)


def saved(layout):
    if layout == "folder":
        Path("pack").mkdir()
        for record in WORLD:
            Path("pack", f"{record['_id']}.json").write_text(json.dumps(record))
        return "pack"
    if layout == "db":
        Path("folders.db").write_text(as_db(WORLD[:1]))
        Path("journal.db").write_text(as_db(WORLD[1:]), "utf-16", newline="\r\n")
        return "journal.db"
    adventure = {"name": "Tides", "folders": WORLD[:1], "journal": WORLD[1:]}
    Path("a.json").write_text(json.dumps(adventure))
    return "a.json"


@pytest.mark.parametrize("layout", ["folder", "db", "adventure"])
def test_entries_become_linked_entities_and_keep_their_secrets(table, layout):
    path = saved(layout)
    report = cli("import", path, "--players", "all", "--json").json
    assert (report["format"], len(report["added"])) == ("Foundry VTT journals", 4)
    assert entity("Oda Brück")["category"] == "characters"
    assert "(../locations/gull-rock.md)" in table.text("characters/oda-bruck.md")
    assert "(../characters/oda-bruck.md)" in table.text("locations/gull-rock.md")
    seen, everything = for_players(), cli("export", "markdown").out
    assert all(words in seen for words in ("**Oda** rows", "She sings", "Oars", "2 gp", "Home of"))
    assert "HUSH" not in seen.upper()
    assert all(f"HUSH{number}" in everything for number in range(10))
    assert not any(junk in everything for junk in ("@UUID", "<p>", ROCK, ODA))
    assert cli("import", path, "--json").json["result"] == "unchanged"
    cli("check")


def test_as_a_source_just_the_hidden_parts_are_secret():
    document = read_document(as_db(WORLD).encode(), "journal.db")
    assert document.format == "foundry-journal"
    assert [turn.text for turn in document.turns if not turn.secret] == [
        *("Oda Brück", "Overview", "Oda rows to the rock.", "She sings.", "Oars"),
        *("Fare | To", "2 gp | out", "Places", "Gull Rock", "Home of Oda Brück."),
    ]
    hidden = " ".join(turn.text for turn in document.turns if turn.secret)
    assert all(f"HUSH{number}" in hidden for number in range(10))
    assert "4 pages that not every player may read" in document.warnings[0]
    for data in (as_db(WORLD).encode("utf-16"), json.dumps(WORLD, indent=1).encode()):
        assert read_document(data.replace(b"\n ", b"\r\n "), "a").turns == document.turns


def test_as_a_source_a_page_or_heading_named_as_private_is_secret():
    story = page("Story", "<p>She rows.</p><h2>Secrets</h2><p>She spies.</p>")
    pages = story, page("GM Notes", "<h1>Plan</h1><p>She lies.</p>"), page("Boat", "<p>Old.</p>")
    turns = read_document(as_db([entry(ODA, "Oda", *pages)]).encode(), "a.db").turns
    assert [t.text for t in turns if not t.secret] == ["Oda", "Story", "She rows.", "Boat", "Old."]


def said(*records):
    return [turn.text for turn in read_document(as_db(records).encode(), "a.db").turns[1:]]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("See @Actor[Guard]&nbsp;now", "See Guard now"),
        ("See @JournalEntry[Wd5NfJ2sGp7LtQxB] now", "See now"),
        (f"See @JournalEntry[{ODA}]", "See Oda"),
        ("A @Compendium[dnd5e.items.Wd5NfJ2sGp7LtQxB]{<b>+1</b> axe}", "A +1 axe"),
        ("Take [[/r 2d6[fire] # burn]] or [[/r 1d4]]{a little}", "Take 2d6 or a little"),
        ("@Check[type:reflex|dc:20] or &amp;Reference[prone]", "reflex DC 20 or prone"),
        ("2 * 3 * 4 &lt;5&gt;<script>x()</script>", "2 * 3 * 4 <5>"),
    ],
)
def test_codes_read_as_their_words(html, text):
    assert said({"_id": ODA, "name": "Oda", "content": f"<p>{html}</p>"}) == [text]


def test_a_records_last_line_counts():
    old = {"_id": ODA, "name": "Oda", "content": "Old."}
    gone = [old | {"_id": ROCK}, {"$$deleted": True, "_id": ROCK}]
    assert said(old, *gone, old | {"content": "New."}) == ["New."]


def test_a_page_written_in_markdown_is_read():
    written = page("Oda", "") | {"text": {"format": 2, "markdown": "She *rows* @Actor[Bo]."}}
    assert said(entry(ODA, "Oda", written)) == ["She rows Bo."]


def test_other_records_are_no_journal():
    book = {"entries": [{"name": "Oda", "content": "She rows.", "keys": ["Oda"]}]}
    assert read_document(json.dumps(book).encode(), "a.json").format != "foundry-journal"


def test_a_packed_compendium_names_its_remedy(table):
    Path("pack").mkdir()
    for name in ("CURRENT", "MANIFEST-000002"):
        Path("pack", name).touch()
    assert "unpack" in cli("import", "pack", code=1).err
