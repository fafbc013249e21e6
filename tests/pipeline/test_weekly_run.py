"""What `run` calls a game, what it tells of each stage, and what it shows a model of the wiki."""

import re
import shlex

import pytest
from proposed import propose
from support import GAME, cli


def saved(table, name, text=GAME):
    path = table.root.parent / name
    path.write_text(text, "utf-8")
    return path


@pytest.mark.parametrize(
    ("name", "flags", "start"),
    [
        ("Session 04.txt", [], "session-04"),
        ("Game_12 - the traitor unmasked.txt", [], "game-12"),
        ("session 2026-03-11.txt", [], "session-2026-03-11"),
        ("zoom.txt", ["--title", "Episode 7: Wren dies"], "episode-7"),
        ("Obsession 3.txt", [], "txt"),
    ],
)
def test_an_id_takes_only_the_games_number(table, name, flags, start):
    source_id = cli("ingest", saved(table, name), *flags).out.strip()
    assert re.fullmatch(rf"{start}-[0-9a-f]+", source_id)
    assert cli("ingest", saved(table, "Session 99.txt")).out.strip() == source_id


def test_two_games_of_one_number_stay_apart_and_status_tells_which_is_which(table):
    ids = [cli("ingest", saved(table, "Game 1.txt", GAME + n)).out.strip() for n in ("", "GM: Hi")]
    other = cli("ingest", saved(table, "Game 2.txt", f"{GAME}GM: Bye")).out.strip()
    shown = cli("status").out
    assert all(f"Game 1 ({source_id})" in shown for source_id in ids)
    assert ids[0] != ids[1] and "Game 2" in shown and other not in shown


def test_a_run_carries_on_and_ends_by_naming_the_rest_of_the_week(table):
    command = ["run", saved(table, "Game 1.txt"), "--date", "2026-03-11"]
    command += ["--title", "Game 1", "--speaker", "ANNA=:Wren"]
    assert "brief" not in cli(*command, code=1).err
    said = cli(*command, "--yes").err
    assert "Carrying on with Game 1" in said and "already" not in said and "sources set" not in said
    propose(table, "f-1", "Wren", "Wren is held.")
    assert re.findall(r"auto-lorebook (\w+)", cli("run", "one", "--yes").err) == [
        "brief",
        "publish",
    ]


def test_the_counts_of_a_plan_add_up(table):
    table.ingest()
    bullets = ["Gullwick is built on eleven stone piers."] * 2 + ["Gullwick has a ferry."]
    table.write("sources/one/reading.md", "".join(f"- **Gullwick**: {b}\n" for b in bullets))
    said = cli("plan", "one").err
    assert "Planned 2 claims" in said and "Left out 1 claim as said twice" in said


def test_a_change_is_set_beside_how_things_stand_with_those_whom_it_names(table):
    propose(table, "f-held", "Hob", "Hob sits in the gaol.", sets={"location": "the gaol"})
    for n in range(12):
        propose(table, f"f-{n}", "Hob", f"Hob owns goat number {n}.")
        propose(table, f"f-w{n}", "Wren", f"Wren paid toll number {n}.")
    cli("review", "--yes")
    claim = "Wren paid the fine for Hob."
    table.ingest("two", f"GM: {claim}\n")
    table.write("sources/two/reading.md", f"- **Wren**: {claim} [line 1]\n")
    drafted = f"{{subject: Wren, text: {claim}, section: history, first_turn: 0}}"
    table.write(".wiki-state/pending/two/reading/bullets.yaml", f"segments: {{one: [{drafted}]}}\n")
    cli("plan", "two", "--by-hand", folder := table.root.parent / "prompts")
    [prompt] = folder.glob("two-plan-*.prompt.md")
    assert "Hob sits in the gaol." in prompt.read_text("utf-8")


def test_the_next_command_names_a_game_by_its_title_and_a_script_gets_the_id(table):
    done = cli("ingest", saved(table, "Game 1.txt"))
    assert shlex.split(done.err.partition("Next: ")[2]) == ["auto-lorebook", "run", "Game 1"]
    assert cli("status", "--json").json["next"] == f"auto-lorebook read {done.out.strip()}"
    words = shlex.split(cli("status").out.partition("Next: ")[2])
    assert words == ["auto-lorebook", "read", "Game 1"]
    said = cli(*words[1:], "--yes").err
    assert shlex.split(said.partition("Next: ")[2]) == ["auto-lorebook", "plan", "Game 1"]


@pytest.mark.parametrize("title", ["Game 1", "one", "-1", "Either/or", "game.txt", "Long " * 9])
def test_a_title_that_would_mislead_a_command_gives_way_to_the_id(table, title):
    table.ingest("one", f"{GAME}GM: Hi", "--title", "Game 1")
    done = cli("ingest", saved(table, "zoom.txt"), f"--title={title}")
    assert done.err.endswith(f"Next: auto-lorebook run {done.out}")


def test_a_run_of_several_games_says_which_each_report_is_about(table):
    games = [saved(table, f"Game {n}.txt", f"{GAME}GM: Goodbye {n}.") for n in (1, 2, 3)]
    assert "1 of 1" not in cli("run", games[0], "--yes").err
    said = cli("run", *games[1:], "--yes").err
    assert re.findall(r"\n\n(.*)\nRead (Game \d)", said)[-2:] == [
        ("Game 2 (1 of 2)", "Game 2"),
        ("Game 3 (2 of 2)", "Game 3"),
    ]
