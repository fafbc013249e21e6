import gc
import os
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest
import three_games
from hypothesis import Phase, settings
from jinja2 import Environment, FileSystemBytecodeCache
from model_server import ModelServer
from support import Table, cli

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


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # modules and tests last for the whole run, so no collection need look at them


@pytest.fixture(scope="session", autouse=True)
def compiled_templates(tmp_path_factory):
    """Compiling the site's templates takes longer than exporting a small site."""
    cache = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    with pytest.MonkeyPatch.context() as patch:
        caching = partial(Environment, bytecode_cache=cache)
        patch.setattr("auto_lorebook.pages.site.render.Environment", caching)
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


@pytest.fixture
def table(tmp_path):
    """An empty wiki, registered and active."""
    cli("wiki", "use", tmp_path / "saltmarch")
    return Table(tmp_path / "saltmarch")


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
