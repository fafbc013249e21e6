"""Choosing a way to a model, and hearing that there are some."""

import sys
from pathlib import Path

import pytest
from model_server import ModelServer, error
from support import GAME, Terminal, cli

from auto_lorebook.app.routes import RECIPES, choose_route
from auto_lorebook.app.unattended import Unattended
from auto_lorebook.config.credentials import key_for
from auto_lorebook.config.settings import Home, Models
from auto_lorebook.lore.errors import StoppedError

PROGRAM = f'"{sys.executable}" -c "import json; print(json.dumps(dict(colours=[\'red\'])))"'
MANUAL = Path(__file__).parents[2] / "docs" / "models.md"


class Scripted(Unattended):
    """An answer of None is Enter."""

    def __init__(self, *answers):
        super().__init__(is_present=True)
        self.answers, self.heard = list(answers), ""

    def say(self, message, tone="plain"):
        self.heard += f"{message}\n"

    def ask(self, question, default=None, **_):
        return self.answers.pop(0) or default

    def agrees(self, question, *, default=False):
        return self.answers.pop(0)

    def choose(self, options):
        return self.answers.pop(0)


def set_up(*answers):
    choose_route(user := Scripted(*answers), Home())
    assert user.answers == []
    return user.heard


@pytest.fixture
def unset_server():
    server = ModelServer()
    server.answer = {"colours": ["red"]}
    yield server
    server.close()


def test_a_server_is_tried_with_its_key_and_replaces_a_program(unset_server):
    cli("config", "set", "models.command", PROGRAM)
    assert "Works" in set_up("server", unset_server.url, "small", "8192", "sk-mine")
    [call] = unset_server.calls
    assert (call.body["model"], call.headers["authorization"]) == ("small", "Bearer sk-mine")
    wanted = Models(base_url=unset_server.url, primary="small", primary_context_window=8192)
    assert Home().settings().models == wanted
    assert key_for(Home(), unset_server.url) == "sk-mine"


def test_a_key_leaves_a_local_models_settings_behind(unset_server, monkeypatch):
    for module in ("routes", "models"):
        monkeypatch.setattr(f"auto_lorebook.app.{module}.OPENROUTER_URL", unset_server.url)
    set_up("server", f"{unset_server.url}/local", "small", "4096", None)
    set_up("key", "sk-mine", None)
    assert Home().settings().models == Models()
    assert unset_server.calls[-1].headers["authorization"] == "Bearer sk-mine"


def test_a_route_that_fails_is_saved_only_on_request(unset_server, home):
    unset_server.answer = error(401)
    with pytest.raises(StoppedError):
        set_up("server", unset_server.url, "small", None, "sk-wrong", False)
    assert not home.exists()
    set_up("program", "not-installed-yet", True)
    assert Home().settings().models.command == "not-installed-yet"


def test_routes_that_need_no_setting_say_how_and_none_takes_the_model_away():
    set_up("program", PROGRAM)
    assert "--by-hand" in set_up("chat page")
    assert "auto-lorebook mcp" in set_up("mcp")
    set_up("quit")
    assert Home().settings().models.command == PROGRAM
    cli("config", "key", stdin="sk-mine")
    assert "will be read by the offline engine" in set_up("none", True)


def test_bare_config_guides_on_a_terminal_and_lists_elsewhere():
    assert cli("config").out == cli("config", "show").out != ""
    assert "no terminal" in cli("config", "setup", code=1).err
    terminal = Terminal("config").sees("[p]rogram").press("p", "Command")
    assert terminal.press(f"{PROGRAM}\r", "Saved.").ends() == 0
    assert Home().settings().models.command == PROGRAM


def test_only_the_first_run_with_no_model_says_how_to_get_more(table):
    def run(number, *flags):
        Path(f"{number}.txt").write_text(f"{GAME}GM: That ends game {number}.\n")
        return "--by-hand DIR" in cli("run", f"{number}.txt", "--yes", *flags).err

    assert [run(1, "--engine", "offline"), run(2), run(3)] == [False, True, False]


def test_a_run_with_a_model_does_not_speak_of_having_none(table, server):
    table.ingest()
    assert "With no model" not in cli("run", "--yes").err


def test_the_manual_gives_the_recipes_that_setup_offers():
    assert [line for line in RECIPES.values() if line not in MANUAL.read_text("utf-8")] == []
