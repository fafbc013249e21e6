"""A rejection can be listed and taken back, long after its review."""

import pytest
import yaml
from proposed import propose
from support import READING, cli

from auto_lorebook.review.decisions import IgnoreName
from auto_lorebook.review.session import Session

CAT = "She keeps a grey cat."
DECISIONS = ".wiki-state/decisions/one.yaml"


def rejected(*source):
    return cli("proposals", "list", *source, "--rejected", "--json").json


def id_of(rows, words):
    return next(row["id"] for row in rows if words in row["text"])


def reject_the_cat(table):
    cat = id_of(table.propose(), "cat")
    cli("proposals", "reject", cat)
    cli("review", "--yes")
    assert not table.has(".wiki-state/pending/one")
    return cat


def as_the_first_release_wrote(table):
    decisions = table.yaml(DECISIONS)
    for key, old in decisions["rejected"].items():
        decisions["rejected"][key] = {"text": old["text"], "locator": old["locator"]}
    table.write(DECISIONS, yaml.safe_dump(decisions))


def ignore(table, name):
    with table.open() as wiki:
        Session(wiki, [p for p in wiki.pending.everything() if p.entity == name]).decide(
            IgnoreName()
        )


@pytest.mark.parametrize("record", ["whole", "earliest"])
@pytest.mark.parametrize("reading", [READING, "Nothing is left of it.\n"])
def test_a_rejected_proposal_comes_back_with_its_quote(table, record, reading):
    cat = reject_the_cat(table)
    if record == "earliest":
        as_the_first_release_wrote(table)
    table.write("sources/one/reading.md", reading)
    cli("run", "--yes", "--engine", "offline")
    assert [(r["id"], r["kind"], r["text"]) for r in rejected()] == [(cat, "proposal", CAT)]
    assert CAT in cli("proposals", "list", "--rejected").out

    [back] = cli("proposals", "restore", cat, "--json").json
    assert (table.proposals(), rejected()) == ([back], [])
    assert (back["text"], back["locator"]) == (CAT, "line 5")
    assert "grey cat" in back["quote"]
    if record == "earliest" and reading != READING:
        assert "whom this was about" in back["flags"][0]
        return
    cli("run", "--yes")
    assert CAT in table.said("Maren Vale")
    assert cli("status", "--json").json["sources"][0]["stage"] == "done"
    cli("check")


def test_a_retracted_secret_comes_back_as_a_secret(table):
    table.learn()
    cat = id_of(table.facts("Maren Vale"), "cat")
    cli("facts", "edit", cat, "--known-to", "Maren Vale", "--status", "hearsay")
    cli("facts", "retract", cat)
    cli("entities", "rename", "Maren Vale", "Maren Voss")
    assert [row["kind"] for row in rejected("one")] == ["fact"]
    [back] = cli("proposals", "restore", f"one/{cat}", "--json").json
    assert (back["entity"], back["secret"], back["status"]) == ("Maren Voss", True, "hearsay")
    cli("proposals", "approve", cat)
    assert CAT in table.said("Maren Voss")
    assert "grey cat" not in cli("export", "markdown", "--as", "players").out


def test_a_hidden_entitys_fact_comes_back_as_a_secret(table):
    table.learn()
    cli("entities", "set", "Maren Vale", "secret=true")
    cli("facts", "retract", cat := id_of(table.facts("Maren Vale"), "cat"))
    assert cli("proposals", "restore", cat, "--json").json[0]["secret"]


def test_a_fact_retracted_with_no_record_of_its_secrecy_waits_for_a_person(table):
    table.learn()
    cli("facts", "retract", cat := id_of(table.facts("Maren Vale"), "cat"))
    as_the_first_release_wrote(table)
    cli("proposals", "restore", cat)
    cli("review", "--yes")
    assert [proposal["id"] for proposal in table.proposals()] == [cat]


def test_a_deleted_entity_of_an_imported_book_comes_back(table, tmp_path):
    (tmp_path / "book.json").write_text(
        '{"entries": {"0": {"uid": 0, "key": ["Bell"], "comment": "Bell", "content": "It tolls."}}}'
    )
    cli("import", "book.json", "--category", "items")
    cli("entities", "delete", "Bell", "--yes")
    cli("proposals", "restore", id_of(rejected(), "tolls"))
    cli("review", "--yes")
    assert table.said("items/bell") == ["It tolls."]


def test_an_ignored_name_brings_back_what_every_source_said_of_it(table):
    table.propose()
    ignore(table, "Gullwick")
    cli("review", "--yes")
    bell = "Gullwick has a bronze bell."
    table.learn("two", f"GM: {bell}\n", f"- **Gullwick**: {bell} [line 1]\n")
    table.ingest("three", "GM: Gullwick floods.\n")
    table.write("sources/three/reading.md", "- **Gullwick**: Gullwick floods. [line 1]\n")
    assert ("Gullwick", "name") in [(row["id"], row["kind"]) for row in rejected()]

    back = cli("proposals", "restore", "gullwick", "--json").json
    assert [proposal["source_id"] for proposal in back] == ["one", "two"]
    assert rejected() == []
    cli("run", "--yes", "--engine", "offline")
    assert len(table.said("locations/gullwick")) == 3


def test_restoring_is_one_change_that_can_be_previewed_and_undone(table):
    cat = reject_the_cat(table)
    before = table.files()
    assert "dry run" in cli("proposals", "restore", cat, "--dry-run").err
    assert "--rejected" in cli("proposals", "restore", cat, "f-nothing", code=1).err
    assert table.files() == before
    cli("proposals", "restore", cat)
    cli("undo")
    assert table.files() == before


def test_a_source_that_awaits_its_plan_is_not_taken_for_reviewed(table):
    cat = reject_the_cat(table)
    cli("reject-ingest", "one", "--yes")
    assert "run one" in cli("proposals", "restore", cat, code=1).err
    assert (len(rejected()), table.proposals()) == (1, [])


def test_a_rejected_contradiction_comes_back_as_one(table):
    table.propose()
    cli("review", "--yes")
    old = id_of(cli("entities", "show", "Maren Vale", "--json").json["facts"], "cat")
    propose(table, "f-dog", "Maren Vale", "She keeps no animal.", contradicts=old)
    cli("proposals", "reject", "f-dog")
    cli("proposals", "restore", "f-dog")
    cli("review", "--yes")
    assert [(p["id"], p["contradicts"]) for p in table.proposals()] == [("f-dog", old)]
