import os
import shutil
import subprocess
import sys

import pytest
from support import Table, Terminal, cli

from auto_lorebook.config.credentials import key_for
from auto_lorebook.config.settings import OPENROUTER_URL, Home


def wikis():
    return {row["nickname"]: row for row in cli("wiki", "list", "--json").json}


def test_using_a_path_starts_a_wiki(tmp_path):
    cli("wiki", "use", "./new")
    table = Table(tmp_path / "new")
    for path in ("characters", "concepts", ".wiki-context.yaml", ".transcription-corrections.yaml"):
        assert table.has(path)
    assert "pending/" in table.text(".wiki-state/.gitignore").split()
    assert wikis()["new"]["active"]


def test_a_mistyped_nickname_gets_the_nearest_and_makes_no_folder(table, tmp_path):
    assert 'Did you mean "saltmarch"?' in cli("wiki", "use", "saltmrach", code=1).err
    assert not (tmp_path / "saltmrach").exists()


def test_add_rename_and_remove(table, tmp_path):
    cli("wiki", "add", "./other", "--name", "scifi")
    assert "already" in cli("wiki", "add", "./third", "--name", "scifi", code=1).err
    assert not (tmp_path / "third").exists()
    cli("wiki", "rename", "saltmarch", "home")
    assert {name: row["active"] for name, row in wikis().items()} == {"home": True, "scifi": False}
    cli("wiki", "remove", "home")
    assert table.has(".wiki-context.yaml")
    assert "wiki list" in cli("status", code=1).err


@pytest.mark.parametrize("args", [("--wiki", "b", "status"), ("status", "--wiki=b")])
def test_the_wiki_flag_changes_nothing(table, home, args):
    cli("wiki", "add", "./b")
    before = (home / "config.yaml").read_bytes()
    assert cli(*args, "--json").json["path"].endswith("b")
    assert (home / "config.yaml").read_bytes() == before


def test_list_shows_description_tags_and_counts(v1):
    v1.replace(".wiki-context.yaml", "  name: Saltmarch\n", "  name: Saltmarch\n  tags: [sea]\n")
    shown = cli("wiki", "list").out
    for part in ("A drowned coast", "sea", "7 entities, 13 facts, 3 sources, 3 to review"):
        assert part in shown


def test_each_failure_is_loud(table, home):
    shutil.rmtree(table.root)
    assert "does not exist" in cli("status", code=1).err
    assert wikis()["saltmarch"]["problem"]
    Table(home).replace("config.yaml", "active_wiki: saltmarch", "active_wiki: lost")
    assert "wiki use NICKNAME" in cli("status", code=1).err
    Table(home).write("config.yaml", "schema_version: 1\nwiki_repo_path: /old\n")
    assert "Delete it" in cli("wiki", "list", code=1).err
    Table(home).write("config.yaml", "schema_version: 3\n")
    assert "Upgrade" in cli("status", code=1).err
    (home / "config.yaml").unlink()
    assert "wiki use ./FOLDER" in cli("status", code=1).err


@pytest.mark.parametrize("key", ["", "sk-secret"])
def test_first_run_asks_and_the_key_is_optional(home, tmp_path, key):
    terminal = Terminal("status").sees("nickname").press("mine\r", "Its folder")
    terminal.press("\r", "OpenRouter key").press(f"{key}\r", "Next:")
    assert terminal.ends() == 0
    assert (tmp_path / "mine" / "characters").is_dir()
    assert key_for(Home(), OPENROUTER_URL) == (key or None)
    assert b"sk-secret" not in terminal.raw


def test_a_key_is_private_and_belongs_to_one_server(home, monkeypatch):
    cli("config", "key", stdin="sk-router\n")
    assert os.name == "nt" or (home / "credentials").stat().st_mode & 0o777 == 0o600
    monkeypatch.setenv("OPENROUTER_API_KEY", "sk-env")
    cli("config", "set", "models.base_url", "http://127.0.0.1:9/v1")
    assert key_for(Home(), "http://127.0.0.1:9/v1") is None
    cli("config", "key", stdin="sk-local\n")
    assert key_for(Home(), "http://127.0.0.1:9/v1") == "sk-local"
    assert key_for(Home(), OPENROUTER_URL) == "sk-env"
    shown = cli("config")
    assert "sk-" not in shown.out + shown.err


def test_config_checks_values_and_keeps_comments(table, home):
    config = Table(home)
    config.write("config.yaml", config.text("config.yaml") + "# mine\n")
    cli("config", "set", "models.concurrency", "3")
    assert cli("config", "--json").json["models.concurrency"] == 3
    assert "greater than" in cli("config", "set", "models.concurrency", "0", code=1).err
    assert "models.primary" in cli("config", "set", "model.primary", "x", code=1).err
    cli("config", "unset", "models.concurrency")
    assert config.text("config.yaml").endswith("# mine\n")


def test_help_loads_no_command():
    script = (
        "import sys\nfrom auto_lorebook.cli.main import main\n"
        "try: main(['--help'])\nfinally: print(*sys.modules, file=sys.stderr)"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "demo" in ran.stdout
    assert not {"rich", "pydantic", "ruamel", "openai", "sqlite3"} & set(ran.stderr.split())


def test_a_mistyped_path_shows_as_a_new_wiki(tmp_path):
    assert "Started a new" in cli("wiki", "use", tmp_path / "coast").err
    assert "Started a new" not in cli("wiki", "use", tmp_path / "coast").err
