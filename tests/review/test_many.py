"""Deciding many proposals in one draft, and proposals whose source has gone."""

import shutil
from datetime import UTC, datetime

from support import Table, cli

from auto_lorebook.files import yaml_edit
from auto_lorebook.review.decisions import Approve
from auto_lorebook.review.session import Session
from auto_lorebook.wiki.wiki import Wiki

LATER = ["She keeps a grey cat.", "The Lamp Widow robbed the Tidewardens.", "Wren hates Gullwick."]
READING = f"""\
- **Maren Vale**: {LATER[0]}
- **the Lamp Widow**: {LATER[1]}
- **Wren**: {LATER[2]}
## Names
- **Wren** (characters)
- **Maren Vale** (characters)
- **Gullwick** (locations)
"""


def test_one_draft_gives_what_deciding_one_by_one_gives(table, tmp_path):
    table.propose()
    table.propose("two", "".join(f"GM: {line}\n" for line in LATER), READING)
    singly = Table(shutil.copytree(table.root, tmp_path / "singly"))
    for each in (table, singly):
        with Wiki(each.root, clock=lambda: datetime(2026, 1, 1, tzinfo=UTC)) as wiki:
            session, changes = Session(wiki, wiki.pending.everything()), len(wiki.journal.ids())
            if each is table:
                decided, faults = session.decide_all(Approve(automatic=True))
                assert (len(decided), faults, len(wiki.journal.ids())) == (8, [], changes + 1)
            while session.current():
                session.decide(Approve(automatic=True))
    assert table.files() == singly.files()
    assert table.facts("Maren Vale")[2]["also_cited"]


def test_an_entity_is_written_once_for_all_its_approvals(table, monkeypatch):
    table.write("characters/maren-vale.yaml", "entity: Maren Vale\n")
    ids, paths, real = [proposal["id"] for proposal in table.propose()], [], yaml_edit.rewrite
    monkeypatch.setattr(yaml_edit, "rewrite", lambda *args: paths.append(args[2]) or real(*args))
    assert cli("proposals", "approve", *ids).err.count("Approved") == 5
    assert paths.count("characters/maren-vale.yaml") == 1


def test_a_proposal_whose_source_is_on_another_branch_waits_for_it(table, tmp_path):
    first = table.propose()[0]["id"]
    table.propose("two", "GM: Wren rows.\nGM: Yes.\n", "- **Wren**: Wren rows.\n")
    (table.root / "sources/one").rename(tmp_path / "aside")
    assert "sources/one: this source is not here" in cli("proposals", "approve", first, code=1).err
    assert cli("review", "--yes", code=1).err.count("is not here") == 1
    assert (table.names(), len(table.proposals())) == (["Wren"], 5)
    (tmp_path / "aside").rename(table.root / "sources/one")
    cli("review", "--yes")
    assert len(table.facts("Maren Vale")) == 3
