import shutil

import pytest
from release.recordings import DATA
from support import Table


@pytest.fixture
def released(tmp_path, home):
    """The wiki that the first release stored, found through the config that it wrote."""
    root = shutil.copytree(DATA / "wiki", tmp_path / "saltmarch")
    for path in list(root.rglob("gitignore")):
        path.rename(path.with_name(".gitignore"))
    home.mkdir()
    shutil.copy(DATA / "config.yaml", home)
    return Table(root)
