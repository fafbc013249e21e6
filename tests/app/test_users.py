"""The use cases run for a script as they do for the keyboard, and tell only the owner."""

from pathlib import Path

import pytest
from support import Terminal, cli

from auto_lorebook.app import entities
from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.samples import seed_source
from auto_lorebook.app.stages import Stages
from auto_lorebook.app.unattended import Unattended
from auto_lorebook.app.workspace import open_wiki
from auto_lorebook.curation.selection import Filter
from auto_lorebook.lore.errors import LoreError, StoppedError
from auto_lorebook.review.decisions import Approve, Reject
from auto_lorebook.wiki.wiki import Wiki


class Picky(Unattended):
    def pass_gate(self, gate, redo, overview):
        gate.accept_all()

    def review(self, work, session):
        session.decide(Approve())
        while session.current():
            session.decide(Reject())


def run_the_sample(root, user):
    with open_wiki(root, user) as work, Stages(work, ModelOptions("offline")) as stages:
        stages.run(seed_source(work, "tiny", None, "read"))
        return work.wiki.index.counts()[1]


def test_a_script_answers_the_gate_and_the_review(table, capsys):
    with pytest.raises(LoreError, match="needs your decision"):
        run_the_sample(table.root, Unattended())
    assert run_the_sample(table.root, Picky(is_present=True)) == 1
    assert list(Path(table.root).glob("*/*.md"))
    assert capsys.readouterr() == ("", "")


def test_a_change_that_asks_is_made_only_if_the_user_agrees(table):
    def delete(user):
        with open_wiki("saltmarch", user) as work:
            entities.delete(work, ["Wren"], Filter())

    cli("entities", "new", "Wren")
    with pytest.raises(StoppedError):
        delete(Unattended(is_present=True))
    assert table.names() == ["Wren"]
    delete(Unattended(yes=True))
    assert table.names() == []


def test_what_a_write_does_unasked_is_previewed_and_told_once(table):
    table.write(
        "characters/odo.yaml", "entity: Odo\nsecret: true\nfacts: [{id: a, text: Bites.}]\n"
    )
    cli("entities", "new", "Wren")
    tried = cli("facts", "move", "a", "Wren", "--dry-run")
    assert "secret: true" in tried.out.partition("wren.yaml")[2]
    for told in (tried.err, cli("facts", "move", "a", "Wren").err):
        assert told.count("Warning: This would have shown") == 1


def test_what_opening_finds_is_told_only_to_the_owner(table, monkeypatch):
    opening = Wiki.__init__

    def finding(wiki, *args, **options):
        opening(wiki, *args, **options)
        wiki.notices.append("Kept a copy of zorvath.yaml.")

    monkeypatch.setattr(Wiki, "__init__", finding)
    for words in (["status"], ["check"], ["entities", "list", "--as", "GM"], ["wiki", "list"]):
        assert cli(*words, code=None).err.count("zorvath") == 1
    for words in (["entities", "list"], ["memory", "list"], ["context", "Hello"]):
        assert "zorvath" not in cli(*words, "--as", "players").err


def test_the_review_screen_shows_a_notice_at_once(table):
    table.propose()
    table.write("characters/maren-vale.md", "My own page.\n")
    terminal = Terminal("review").first_card().press("a", "2-5 of 5").sees("! ")
    assert "maren-vale" in terminal.text
    assert terminal.press("q").ends() == 0
    assert b"Warning" not in terminal.raw
