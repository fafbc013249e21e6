"""How the offline engine's names reach review, and which of them `--yes` gives a page."""

from support import cli

READING = "sources/one/reading.md"
GAME = """\
GM: Dunmere is a mining town that trades with Vessary.
GM: Okay. Good. Right then.
ANNA: Can we go and ask Captain Orsolya?
ANNA: Did we ever meet Captain Orsolya?
"""


def proposals():
    return {(p["kind"], p["entity"]): p for p in cli("proposals", "list", "--json").json}


def read(table):
    table.ingest("one", GAME)
    cli("read", "one", "--yes")


def extract():
    cli("plan", "one")
    cli("extract", "one")


def test_yes_gives_a_page_to_a_sure_name_and_none_to_a_doubtful_link(table):
    read(table)
    extract()
    found = proposals()
    assert found["fact", "Dunmere"]["about"] == ["Vessary"]
    assert found["name", "Vessary"]["flags"] == ["This name's category is a guess."]
    assert found["name", "Vessary"]["quote"].endswith("trades with Vessary.")
    cli("review", "one", "--yes")
    assert {"Dunmere", "Captain Orsolya"} <= set(table.names())
    assert "Vessary" not in table.names()
    assert list(proposals()) == [("name", "Vessary")]
    cli("proposals", "approve", found["name", "Vessary"]["id"])
    assert "characters/vessary" in table.text("locations/dunmere.yaml")


def test_a_doubt_about_a_name_holds_back_its_facts(table):
    table.ingest("one", "GM: Vessary is dead.\nANNA: Oh no.\n")
    cli("run", "one", "--yes")
    assert {kind for kind, entity in proposals() if entity == "Vessary"} == {"fact", "name"}
    assert "Vessary" not in table.names()


def test_a_person_settles_a_name_by_taking_its_tag_away(table):
    read(table)
    text = table.text(READING)
    table.write(
        READING, text.replace("**Vessary** (characters, unsure)", "**Vessary** (locations)")
    )
    extract()
    cli("review", "one", "--yes")
    assert table.has("locations/vessary.yaml")


def test_a_sentence_that_a_longer_fact_holds_is_no_second_fact(table):
    said = "Ostrava Quell is the harbourmaster of Dunmarrow."
    for source_id, text in {
        "one": f"{said} She has a boat.",
        "two": f"We met again. {said}",
    }.items():
        table.ingest(source_id, f"{text}\n")
        cli("run", source_id, "--yes")
    assert [text for text in table.said("Ostrava Quell") if said in text] == [
        f"{said} She has a boat."
    ]
