"""What Python programs import, as docs/python.md describes it."""

import dataclasses
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import cli

import auto_lorebook
from auto_lorebook import Lorebook, LoreError, NotFoundError

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")


def test_the_manuals_example_runs_and_loads_no_terminal_library(table):
    table.learn("game-3")
    example = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
    script = (
        "import sys, auto_lorebook\nassert 'pydantic' not in sys.modules\n"
        f"{example}\nprint(*sys.modules, file=sys.stderr)"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert "kept the lighthouse" in ran.stdout
    assert not {"typer", "click", "rich", "prompt_toolkit"} & set(ran.stderr.split())


def test_the_manual_lists_every_field_of_every_record():
    for name in auto_lorebook.__all__:
        assert f"`{name}`" in MANUAL
        if dataclasses.is_dataclass(record := getattr(auto_lorebook, name)):
            row = re.search(rf"^\| `{name}` \|(.*?)\|", MANUAL, re.MULTILINE)[1]
            assert re.findall(r"`(\w+)`", row) == [f.name for f in dataclasses.fields(record)]


def test_it_opens_by_nickname_or_folder_and_creates_nothing(table, tmp_path):
    for name in ("saltmarch", "./saltmarch", table.root, Path("saltmarch")):
        assert Lorebook.open(name).path == table.root.resolve()
    for name, said in (("saltmarsh", '"saltmarch"'), ("./new", "not a wiki"), ("", "No wiki")):
        with pytest.raises(LoreError, match=said):
            Lorebook.open(name)
    assert not (tmp_path / "new").exists()


def test_a_view_gives_what_the_commands_give_and_follows_edits(table):
    table.learn()
    players = Lorebook.open(table.root).view("players")
    maren = players.entity("the Lamp Widow")
    assert [fact.text for fact in maren.facts] == table.said("Maren Vale")
    assert (maren.id, maren.facts[0].citations[0].locator) == ("characters/maren-vale", "line 2")
    assert [entity.name for entity in players.entities()] == table.names()
    assert [entity.name for entity in players.entities("location")] == ["Gullwick"]
    hits = cli("search", "lighthouse", "--as", "players", "--json").json
    assert [hit.text for hit in players.search("lighthouse")] == [hit["text"] for hit in hits]
    lore = players.context(["Hello.", "We reach Gullwick."])
    assert lore.text == cli("context", "We reach Gullwick.", "--json").json["text"]
    assert lore.entity_ids == ("locations/gullwick", "characters/maren-vale")
    with pytest.raises(dataclasses.FrozenInstanceError):
        maren.name = "Someone"

    cli("entities", "set", "Maren Vale", "secret=true")
    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(players.search, ["lighthouse"] * 4))
    with pytest.raises(NotFoundError):
        players.entity("Maren Vale")


def test_a_slip_is_an_error_and_never_the_game_masters_view(table):
    book = Lorebook.open(table.root)
    for audience in (None, "", "player"):
        with pytest.raises(LoreError):
            book.view(audience)
    gm = book.view("gm")
    for slip in (
        lambda: book.view("gm", until="nothing"),
        lambda: gm.entities("people"),
        lambda: gm.search("bell", limit=0),
        lambda: gm.context("bell", depth=-1),
    ):
        with pytest.raises(LoreError):
            slip()
