"""Review and the segment gate, through a real pseudo-terminal."""

import sys

import pytest
from support import GAME, READING, Terminal, cli


def review():
    return Terminal("review").first_card().sees("kept the lighthouse")


def test_one_screen_holds_all_that_a_decision_needs(table):
    table.write("characters/maren-vale.yaml", "entity: Maren Vale\nfacts:\n  - She is tall.\n")
    table.propose()
    terminal = review().sees("quit")
    for part in (
        "line 2 · GM",
        "You reach the ferry",
        "transcript.txt:2",
        "She is tall.",
        "Widow for Maren Vale",
    ):
        assert part in terminal.text
    assert terminal.press("?", "never propose").press("qq").ends() == 0


def test_a_whole_review(table):
    table.propose()
    terminal = (
        review()
        .press("d", "Declined")
        .press("yOld Maren\r", "is also called")
        .press("e", "The fact")
    )
    terminal.press("\x15Maren keeps the light.\r", "edited").press("x", "SECRET")
    terminal.press("t", "3 hearsay").press("3s", "Section").press("role\r", "role · hearsay")
    terminal.press("a", "2-5 of 5").press("o", "2 of 5").press("r", "3-5 of 5").press("u", "Undone")
    terminal.press("A", "4-5 of 5").press("o", "4 of 5")
    terminal.press("c", "6 concepts").press("6", "new concept").press("N", "Give all")
    terminal.press("Pier Town\r", "Moved 1").press("a", "Enter approve").press("l\r", "last one")
    assert terminal.press("q", "1 proposal left").ends() == 0

    maren = table.yaml("characters/maren-vale.yaml")
    first = maren["facts"][0]
    assert [alias["name"] for alias in maren["aliases"]] == ["Old Maren"]
    assert (first["text"], first["status"], first["section"], first["secret"]) == (
        "Maren keeps the light.",
        "hearsay",
        "role",
        True,
    )
    assert first["text_source"] == first["raw_transcript_span"]
    assert len(maren["facts"]) == 3
    assert table.has("concepts/pier-town.md")
    assert [proposal["entity"] for proposal in table.proposals()] == ["Tidewardens"]


@pytest.mark.parametrize("keys", ["\x03", "\x04", "eHalf typed\x03", "eHalf typed\x04", "\x03aaa"])
def test_leaving_decides_nothing(table, keys):
    table.propose()
    terminal = review()
    before = table.files()
    assert terminal.press(keys).ends() == 0
    assert table.files() == before


def test_a_closed_terminal_keeps_what_was_decided_and_decides_no_more(table):
    table.propose()
    review().press("a", "2-5 of 5").process.close(force=True)
    assert len(table.facts("Maren Vale")) == 1
    assert table.has("characters/maren-vale.md")
    assert len(table.proposals()) == 4


def test_pasted_text_is_not_a_row_of_decisions(table):
    table.propose()
    assert review().press("\x1b[200~aarrA\x1b[201~q").ends() == 0
    assert len(table.proposals()) == 5


def test_markup_and_escape_codes_stay_text(table):
    table.propose(reading=READING.replace("thirty years.", "[bold]ever[/bold] \x1b]0;pwned\x07."))
    terminal = review().sees("[bold]ever[/bold]")
    assert b"\x1b]0;pwned" not in terminal.raw
    terminal.press("aq").ends()
    shown = cli("entities", "show", "Maren Vale").out
    assert "[bold]ever[/bold]" in shown
    assert "\x1b" not in shown


def test_ingest_asks_and_the_gate_takes_an_edit(table, tmp_path):
    (tmp_path / "game.txt").write_text(GAME)
    (tmp_path / "editor.py").write_text(
        "import sys\nopen(sys.argv[1], 'w').write('- **Gullwick**: It has eleven piers. [line 7]')"
    )
    terminal = Terminal("run", "game.txt", env={"EDITOR": f"{sys.executable} editor.py"})
    terminal.sees("Title").press("First night\r", "Date").press("soon\r", "not a date")
    terminal.press("2026-03-11\r", "2 new voices").press("\r", "ANNA plays")
    terminal.press("Anna:Wren\r", "BEN plays").press("\r", "Enter accept all")
    terminal.press("o", "segment 1")
    terminal.press("r", "A hint").press("\r", "Read again").press("e", "It has eleven piers")
    assert terminal.press("A", "approve").press("q").ends() == 0

    source = cli("sources", "list", "--json").json[0]
    assert (source["title"], source["date"]) == ("First night", "2026-03-11")
    edited = next(p for p in table.proposals() if p["text"] == "It has eleven piers.")
    assert (edited["quote"], edited["speaker"]) == (
        "Gullwick is built on eleven stone piers.",
        "GM",
    )


def test_a_skipped_segment_proposes_nothing(table):
    table.ingest("one", "GM: Maren Vale is the keeper of the lighthouse at Gullwick.\n" * 2)
    assert Terminal("run", "one").sees("in 1 segment").press("s").ends() == 0
    assert "Skipped" in table.text("sources/one/reading.md")
    assert cli("status", "--json").json["sources"][0]["stage"] == "done"
    assert table.names() == []


def test_the_demo_is_interactive_on_a_terminal(tmp_path):
    terminal = Terminal("demo").sees("Press Enter").press("\r").first_card()
    terminal.press("a", "Approved").press("q", "What to try next")
    assert terminal.ends() == 0
    assert "proposals left" in terminal.raw.decode()


def test_a_tiny_window_still_shows_the_claim(table):
    table.propose()
    terminal = Terminal("review", size=(8, 30))
    for name in ("Maren Vale", "Gullwick", "Tidewardens"):
        terminal.sees(f"✓ {name}").settles().press("\r")
    assert terminal.sees("thirty years").press("q").ends() == 0


def test_the_full_gate_opens_on_a_segment_with_claims(table):
    table.ingest()
    cli("read", "one", "--engine", "offline", code=1)
    folder = ".wiki-state/pending/one/reading/segments"
    first = table.text(f"{folder}/seg-001.md")
    table.write(f"{folder}/seg-002.md", first.replace("seg-001", "seg-002") + "\n- It rains.\n")
    table.write(f"{folder}/seg-001.md", first[: first.index("---\n", 4) + 4])
    terminal = Terminal("read", "one").sees("segment 2 of 2").press("a", "A accepts the rest")
    assert terminal.press("A").ends() == 0
