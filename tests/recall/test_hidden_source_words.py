"""A source's own words stay from the players wherever they may hold a secret."""

import json

from support import cli

OPEN, HIDDEN = "The ferry runs at dusk.", "The ferry carries a zabbit."


def passages(*view):
    hits = cli("search", "ferry", "--kind", "passage", "--json", *view).json
    return " ".join(hit["text"] for hit in hits)


def assert_only_the_game_master_reads_it():
    assert HIDDEN in passages()
    assert OPEN in passages("--as", "players")
    assert "zabbit" not in passages("--as", "players")
    assert cli("search", "zabbit", "--json", "--as", "players").json == []


def test_a_whisper_is_left_out_of_a_shared_source(table):
    messages = [{"name": "GM", "mes": text} for text in (OPEN, f"||{HIDDEN}||")]
    table.ingest("one", "".join(f"{json.dumps(message)}\n" for message in messages))
    cli("sources", "set", "one", "--shared")
    assert_only_the_game_master_reads_it()


def test_a_secret_is_cut_from_a_shared_source_while_it_awaits_review(table):
    game = f"GM: {OPEN}\nGM: {HIDDEN}\n"
    [proposal] = table.propose("one", game, f"- **Ferry** (secret): {HIDDEN} [line 2]\n")
    cli("sources", "set", "one", "--shared")
    assert proposal["secret"]
    assert_only_the_game_master_reads_it()


def test_a_reworded_fact_shows_players_neither_its_quote_nor_its_first_wording(table):
    table.learn("one", f"GM: {OPEN}\nGM: {HIDDEN}\n", f"- **Ferry**: {HIDDEN} [line 2]\n")
    assert HIDDEN in cli("export", "json", "--as", "players").out
    cli("facts", "edit", table.facts("Ferry")[0]["id"], "The ferry carries cargo.")
    assert table.facts("Ferry")[0]["raw_transcript_span"] == HIDDEN
    for command in ("entities show Ferry --json", "export json", "export markdown"):
        shown = cli(*command.split(), "--as", "players").out
        assert "carries cargo" in shown
        assert "zabbit" not in shown
