import gc
import os
import shutil
import sys
from functools import cache, partial
from pathlib import Path

import pytest
import three_games
import typer
from hypothesis import Phase, settings
from jinja2 import Environment, FileSystemBytecodeCache
from model_server import ModelServer
from support import Table, cli

from auto_lorebook.cli.main import app

# Shrinking a failure takes minutes where each example runs whole commands.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("seeded")

# Container images often set this, and then every command in a subprocess compiles the program anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
gc.set_threshold(100_000)  # as the program does


def pytest_configure():
    """Commands wait for each write to reach the disk, so use memory where there is room."""
    memory = Path("/dev/shm")
    if "TMPDIR" not in os.environ and sys.platform == "linux" and os.access(memory, os.W_OK):
        space = os.statvfs(memory)
        if space.f_bavail * space.f_frsize > 2**30 and not space.f_flag & os.ST_NOEXEC:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(memory))


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # modules and tests last for the whole run, so no collection need look at them


@pytest.fixture(scope="session", autouse=True)
def compiled_once(tmp_path_factory):
    """Or each command would build the root's parser, and each site compile its templates."""
    templates = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    build = typer.main.get_command
    root = cache(partial(build, app))
    with pytest.MonkeyPatch.context() as patch:
        caching = partial(Environment, bytecode_cache=templates)
        patch.setattr("auto_lorebook.pages.site.render.Environment", caching)
        patch.setattr(typer.main, "get_command", lambda of: root() if of is app else build(of))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real user's config, keys or editor."""
    monkeypatch.setenv("AUTO_LOREBOOK_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("AUTO_LOREBOOK_TRACEBACK", "1")  # or a bug would pass for a clean failure
    for name in ("OPENROUTER_API_KEY", "OPENAI_API_KEY", "VISUAL", "EDITOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def first_use(tmp_path_factory):
    """A folder with the wiki and the home that `wiki use` makes."""
    folder = tmp_path_factory.mktemp("first-use")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTO_LOREBOOK_HOME", str(folder / "home"))
        cli("wiki", "use", folder / "saltmarch")
    return folder


@pytest.fixture
def table(tmp_path, home, first_use):
    """An empty wiki, registered and active."""
    root = tmp_path / "saltmarch"
    if home.exists() or root.exists():
        cli("wiki", "use", root)
    else:
        shutil.copytree(first_use, tmp_path, dirs_exist_ok=True)
        config = (home / "config.yaml").read_text("utf-8")
        (home / "config.yaml").write_text(config.replace(str(first_use), str(tmp_path)), "utf-8")
    return Table(root)


@pytest.fixture
def v1(tmp_path):
    root = shutil.copytree(Path(__file__).parent / "data" / "v1-wiki", tmp_path / "v1")
    # Under its real name, this file would keep the sample's pending folder out of our own git.
    (root / ".wiki-state/gitignore").rename(root / ".wiki-state/.gitignore")
    (root / "config.yaml").unlink()
    table = Table(root)
    table.before = table.files()
    cli("wiki", "use", root)
    return table


@pytest.fixture
def samples():
    """The folder of public data, which is not part of the project."""
    folder = os.environ.get("AUTO_LOREBOOK_SAMPLES")
    if not folder:
        pytest.skip("AUTO_LOREBOOK_SAMPLES is not set")
    return Path(folder)


@pytest.fixture
def server(monkeypatch):
    """A model on loopback, configured as the one to use."""
    monkeypatch.setattr("auto_lorebook.providers.server.statuses.FIRST_WAIT", 0.001)
    server = ModelServer()
    cli("config", "set", "models.base_url", server.url)
    yield server
    server.close()


@pytest.fixture
def played(table):
    """A wiki after three games, with a party, threads and a recap."""
    return three_games.play(table)
