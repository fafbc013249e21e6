"""A change is all or nothing, whatever goes wrong."""

import errno
import itertools
import os
import shutil
import subprocess
import sys

import pytest
from support import COMMAND, cli, needs_posix

from auto_lorebook.lore.errors import ConflictError

# Approves one proposal, and dies without any clean-up at the Nth change to the disk.
CRASH = """
import os, sys
from pathlib import Path
from auto_lorebook.review.decisions import ApproveRest
from auto_lorebook.review.session import Session
from auto_lorebook.wiki.wiki import Wiki

wiki = Wiki(Path(sys.argv[1]))
session = Session(wiki, wiki.pending.proposals("one")[0])
left = int(sys.argv[2])

def die(event, args):
    global left
    if event in ("os.rename", "os.remove") and (left := left - 1) < 0:
        os._exit(9)

sys.addaudithook(die)
session.decide(ApproveRest())
"""


def test_a_kill_at_any_step_leaves_the_old_canon_or_the_new(table):
    table.write("characters/maren-vale.yaml", "entity: Maren Vale\n")
    table.propose()
    old, mixed = table.files(), 0
    for step in itertools.count():
        shutil.rmtree(table.root / ".wiki-state/history/stage")  # or its removal counts as steps
        died = subprocess.run([sys.executable, "-c", CRASH, table.root, str(step)]).returncode
        mixed += table.files() != old
        facts = table.facts("Maren Vale")
        if table.files() != old:
            break
        assert (died, facts) == (9, [])
    assert mixed > 3
    assert (len(facts), len(table.proposals())) == (3, 2)


@pytest.mark.parametrize("failing", ["fsync", "replace"])
def test_a_disk_fault_at_any_step_loses_nothing(table, monkeypatch, failing):
    proposal = table.propose()[0]["id"]
    old, real = table.files(), getattr(os, failing)
    for step in range(3):
        calls = itertools.count()

        def faulty(*args, calls=calls, step=step):
            if next(calls) == step:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*args)

        monkeypatch.setattr(os, failing, faulty)
        assert "No space left" in cli("proposals", "approve", proposal, code=1).err
        assert table.files() == old


def test_a_read_only_file_stops_the_whole_change(table):
    table.write("characters/maren-vale.yaml", "entity: Maren Vale\n")
    proposal = table.propose()[0]["id"]
    old = table.files()
    (table.root / "characters/maren-vale.yaml").chmod(0o444)
    assert "read-only" in cli("proposals", "approve", proposal, code=1).err
    assert table.files() == old


def test_a_file_edited_after_drafting_is_not_overwritten(table):
    with table.open() as wiki:
        draft = wiki.draft("Test")
        draft.write("items/a.yaml", "entity: A\n")
        draft.write("items/b.yaml", "entity: B\n")
        table.write("items/b.yaml", "entity: Mine\n")
        with pytest.raises(ConflictError, match=r"items/b\.yaml"):
            wiki.commit(draft.change())
    assert table.names() == ["Mine"]


@pytest.mark.parametrize("link", ["characters", ".wiki-state/decisions", ".wiki-state/history"])
@needs_posix
def test_no_symlink_takes_a_write_outside(table, tmp_path, link):
    proposal = table.propose()[0]["id"]
    outside = tmp_path / "outside"
    outside.mkdir()
    if table.has(link):
        (table.root / link).rename(tmp_path / "aside")
    (table.root / link).symlink_to(outside, target_is_directory=True)
    assert "leads out of the wiki" in cli("proposals", "approve", proposal, code=1).err
    assert list(outside.iterdir()) == []


def test_reviews_running_at_once_decide_each_proposal_once(table):
    facts = [f"Keeper {n % 5} owns lamp number {n}." for n in range(40)]
    game = "".join(f"GM: {fact}\n" for fact in facts)
    table.propose("one", game, "".join(f"- **{fact[:8]}**: {fact}\n" for fact in facts))
    runs = [subprocess.Popen([*COMMAND, "review", "--yes"]) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert sorted(text for name in table.names() for text in table.said(name)) == sorted(facts)


@pytest.mark.parametrize("damage", [b"", b"not a database", None])
def test_a_damaged_index_rebuilds_itself(table, damage):
    table.learn()
    path = table.root / ".wiki-state/cache/index.sqlite"
    whole = path.read_bytes()
    path.write_bytes(whole[:8192] + b"\xff" * (len(whole) - 8192) if damage is None else damage)
    assert len(table.facts("Maren Vale")) == 3
