"""Passages that a person picks: for a missed fact, and for a quote that moves."""

import pytest
from support import GAME, Terminal, cli

SRT = """\
1
00:00:05,000 --> 00:00:09,000
ANNA: Who keeps the light?

2
00:00:10,000 --> 00:00:14,000
GM: Maren Vale does, at Gullwick.
"""


def add(text, *flags, code=0):
    return cli("facts", "add", "Maren Vale", text, *flags, code=code)


def stored(table):
    return table.yaml("characters/maren-vale.yaml")["facts"][-1]


def whispered(table):
    path = table.root.parent / "chat.jsonl"
    path.write_text(
        '{"name": "GM", "mes": "The tide is out."}\n'
        '{"name": "GM", "mes": "Maren Vale sank the Petrel.", "extra": {"type": "comment"}}\n'
    )
    cli("ingest", path, "--source-id", "chat")


def test_a_fact_quotes_the_lines_that_a_timed_source_shows(table):
    table.learn()
    table.ingest("two", SRT, "--format", "srt", "--speaker", "GM=Dana:GM")
    shown = cli("sources", "show", "two").out.splitlines()[-2:]
    lines = "-".join(line.split()[0] for line in shown)
    before = table.files()
    add("She tends Gullwick's lamp.", "--source", "two", "--lines", lines)
    fact = stored(table)
    assert fact["raw_transcript_span"] == "Who keeps the light?\nGM: Maren Vale does, at Gullwick."
    assert (fact["locator"], fact["speaker"]) == ("0:00:05-0:00:14", "ANNA, Dana")
    assert fact["about"] == ["locations/gullwick"]
    cli("check")
    cli("undo")
    assert table.files() == before


@pytest.mark.parametrize(
    ("flags", "code", "said"),
    [
        ("--lines 2", 2, "--source"),
        ("--source one --lines 5-2", 2, "range"),
        ("--source one --quote cat", 2, "--lines"),
        ("--source one --lines 0", 1, "lines 1 to 10"),
        ("--source one --lines 2-999999999", 1, "lines 1 to 10"),
        ("--source one --lines 2 --quote cat", 1, "not said"),
        ("--source long --lines 1-50", 1, "at most 2,000"),
    ],
)
def test_a_bad_range_changes_nothing(table, flags, code, said):
    table.write("characters/maren-vale.yaml", "entity: Maren Vale\n")
    table.ingest()
    table.ingest("long", GAME * 5)
    before = table.files()
    assert said in add("She rows.", *flags.split(), code=code).err
    assert table.files() == before


def test_a_secret_line_makes_the_fact_secret(table):
    table.learn()
    whispered(table)
    add("She wrecks ships.", "--source", "chat", "--lines", "2")
    assert stored(table)["secret"]
    public = add("She watches the tide.", "--source", "chat", "--lines", "1").out.strip()
    assert "secret" not in stored(table)
    cli("facts", "edit", public, "--lines", "2")
    assert stored(table)["secret"]
    assert "Petrel" not in cli("export", "json", "--as", "players").out


def test_a_rewritten_fact_is_offered_a_new_quote(table):
    table.learn()
    cat = next(f["id"] for f in table.facts("Maren Vale") if "cat" in f["text"])
    assert "--lines" not in cli("facts", "edit", cat, "She owns a grey cat.").err
    assert "--lines" in cli("facts", "edit", cat, "Her guild taxes every boat in silver.").err
    cli("facts", "edit", cat, "--lines", "7-8", "--quote", "one silver from every boat")
    facts = table.yaml("characters/maren-vale.yaml")["facts"]
    fact = next(fact for fact in facts if fact["id"] == cat)
    assert (fact["locator"], fact["raw_transcript_span"]) == (
        "line 8",
        "one silver from every boat.",
    )
    cli("check")


def test_a_proposal_loses_the_doubts_about_its_old_quote(table):
    (old,) = table.propose(reading="## All\n\n- **Maren Vale**: Zebras adore xylophones.\n")
    assert old["flags"]
    cli("proposals", "edit", old["id"], "She has a cat.", "--lines", "5")
    (new,) = table.proposals()
    assert (new["text"], new["locator"], new["flags"]) == ("She has a cat.", "line 5", [])
    assert "grey cat" in new["quote"]


def test_by_keyboard(table):
    table.propose()
    terminal = Terminal("review", size=(24, 80)).sees("Enter keep")
    terminal.press("\r", "Enter approve").press("+", "Words to find").press(
        "crab\r", "match 1 of 1"
    ).press("\r", "quote this")
    terminal.press("+\r", "The fact").press("A crab lives under Gull").sees("Gull")
    terminal.press("\t", "under Gullwick").press(".\r", "Whose").press("\r", "Added a fact")
    terminal.press("e", "The fact").press("\x15Her guild taxes boats in silver.\r", "Q moves it")
    terminal.press("Q", "match 1").press("\r\r", "Moved the quote to line 8")
    assert terminal.press("q").ends() == 0

    (fact,) = table.yaml("locations/gullwick.yaml")["facts"]
    assert (fact["text"], fact["locator"], fact["speaker"]) == (
        "A crab lives under Gullwick.",
        "lines 6-7",
        "BEN, GM",
    )
    moved = next(p for p in table.proposals() if p["text"].startswith("Her guild"))
    assert moved["quote"] == "The Tidewardens collect one silver from every boat."
