"""`wiki fork`, and the read-only wikis that call for it."""

import errno
import shutil
import stat
from pathlib import Path

import pytest
from support import Table, cli, needs_posix

from auto_lorebook.index.vectors import add_vectors, stored_vectors
from auto_lorebook.store.folder import Folder


def nicknames():
    return {wiki["nickname"]: wiki["active"] for wiki in cli("wiki", "list", "--json").json}


def test_a_fork_has_all_the_work_and_none_of_the_history(table):
    first = table.propose()[0]["id"]
    cli("proposals", "approve", first)
    table.write(".wiki-state/memory/narrator/gm.jsonl", "{}\n")
    table.write("maps/coast.png", b"\x89PNG")
    table.write(".git/config", "")
    add_vectors(Folder(table.root), "small", {"key": b"ab"})
    before = table.files()

    assert "auto-lorebook wiki use other" in cli("wiki", "fork", "a/b", "--nickname", "other").err
    copy = Table(Path("a/b"))
    assert copy.files() == before
    assert not copy.has(".git")
    assert stored_vectors(Folder(copy.root)) == {"small": {"key": b"ab"}}
    assert nicknames() == {"saltmarch": True, "other": False}
    assert cli("--wiki", "other", "undo", "--list", "--json").json == []
    cli("--wiki", "other", "review", "one", "--yes")
    assert table.files() == before != copy.files()
    cli("wiki", "fork", "third", "--wiki", "other")
    assert Table("third").files() == copy.files()


@needs_posix
def test_a_fork_shares_no_file_and_takes_no_key(table, tmp_path, monkeypatch):
    monkeypatch.setenv("AUTO_LOREBOOK_HOME", str(table.root / "settings"))
    cli("wiki", "use", table.root)
    table.write("drafts/bell.yaml", "entity: Bell\n")
    (table.root / "items/bell.yaml").symlink_to(table.root / "drafts/bell.yaml")
    (table.root / "far").symlink_to(tmp_path)
    assert cli("wiki", "fork", "copy", "--json").json["left_out"] == ["far", "settings"]
    assert Path("copy/items/bell.yaml").read_text() == "entity: Bell\n"
    for place in Path("copy").rglob("*"):
        assert not place.is_symlink()
        assert place.is_dir() or place.stat().st_nlink == 1


def test_a_target_that_will_not_do_is_refused(table):
    Table("full").write("file", "")
    assert "not an empty folder" in cli("wiki", "fork", "full", code=1).err
    assert "not an empty folder" in cli("wiki", "fork", "full/file", code=1).err
    assert "inside the wiki" in cli("wiki", "fork", table.root / "copy", code=1).err
    assert "--name" in cli("wiki", "fork", "elsewhere/saltmarch", code=1).err
    assert not Path("elsewhere").exists()
    assert nicknames() == {"saltmarch": True}


@pytest.mark.parametrize(
    "failing", ["shutil.copyfile", "auto_lorebook.config.registry.Registry.add"]
)
def test_a_failed_fork_leaves_nothing(table, monkeypatch, failing):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(failing, full)
    Path("empty").mkdir()
    for target in ("new/copy", "empty"):
        assert "No space left" in cli("wiki", "fork", target, code=1).err
    assert not Path("new").exists()
    assert list(Path("empty").iterdir()) == []
    assert nicknames() == {"saltmarch": True}


@needs_posix
@pytest.mark.parametrize("is_a_clone", [False, True])
def test_a_read_only_wiki_points_to_a_fork_that_can_be_written(table, is_a_clone):
    table.learn()
    if is_a_clone:
        shutil.rmtree(table.root / ".wiki-state")
        (table.root / "items").rmdir()
    for place in (table.root, *table.root.rglob("*")):
        place.chmod(place.stat().st_mode & ~0o222)
    cli("wiki", "use", table.root)
    for change in (
        ["entities", "new", "Bell", "--category", "items"],
        ["facts", "add", "Gullwick", "It is wet."],
    ):
        assert "auto-lorebook wiki fork" in cli(*change, code=1).err
    cli("export", "lorepack", "--output", "pack")
    cli("wiki", "fork", "mine")
    assert all(place.stat().st_mode & stat.S_IWUSR for place in Path("mine").rglob("*"))
    cli("--wiki", "mine", "facts", "add", "Gullwick", "It is wet.")


def test_a_read_only_disk_points_to_a_fork_too(table, monkeypatch):
    table.learn()
    shutil.rmtree(table.root / ".wiki-state/history")
    mkdir = Path.mkdir

    def refusing(place, *args, **options):
        if place.is_relative_to(table.root):
            raise OSError(errno.EROFS, "Read-only file system", str(place))
        mkdir(place, *args, **options)

    monkeypatch.setattr(Path, "mkdir", refusing)
    assert "wiki fork" in cli("facts", "add", "Gullwick", "It is wet.", code=1).err
    cli("wiki", "fork", "mine")
    assert Table("mine").files() == table.files()
