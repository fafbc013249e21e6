"""With real git."""

import os
import subprocess

import pytest
from support import COMMAND, Table, cli

MAREN = "characters/maren-vale.yaml"
BASE = """\
entity: Maren Vale   # the keeper
tags: [coast]
facts:
- id: a
  text: She is tall.
  status: hearsay
- She keeps a grey cat named Tuppence.
# the end
"""


@pytest.fixture(autouse=True)
def identity(monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")


def save(table):
    cli("render")
    table.git("add", "-A")
    table.git("commit", "-qm", "Save")


def merge(table, ours, theirs):
    """Runs the two edits on two branches and merges them. Returns whether git succeeded."""
    cli("git", "setup")
    save(table)
    table.git("checkout", "-qb", "side")
    theirs()
    save(table)
    table.git("checkout", "-q", "-")
    ours()
    save(table)
    return table.git("merge", "side", "--no-edit", check=False).returncode == 0


def merge_edits(table, ours, theirs):
    table.write(MAREN, BASE)
    return merge(table, *(lambda e=edit: table.replace(MAREN, *e) for edit in (ours, theirs)))


def test_two_games_on_two_branches_merge_without_a_conflict(table):
    def game(name, *lines):
        text = "".join(f"GM: {line}\n" for line in (*lines, "Bye."))
        return lambda: table.learn(name, text, "".join(f"- {line}\n" for line in lines))

    table.learn()
    cli("entities", "new", "Unrelated")
    assert merge(table, game("two", "Maren Vale is tall."), game("three", "Maren Vale sings."))
    assert table.said("Maren Vale")[3:] == ["Maren Vale is tall.", "Maren Vale sings."]
    assert [f["source_id"] for f in table.facts("Maren Vale")[3:]] == ["two", "three"]
    cli("render")
    cli("check")


def test_one_review_shared_between_two_branches_merges(table):
    ids = [proposal["id"] for proposal in table.propose()]
    pending = {path: data for path, data in table.files().items() if "/pending/" in path}

    def approve(*numbers):
        def act():
            for path, data in pending.items():
                table.write(path, data)
            cli("proposals", "approve", *(ids[number] for number in numbers))

        return act

    assert merge(table, approve(0, 1), approve(1, 2))
    assert sorted(fact["id"] for fact in table.facts("Maren Vale")) == sorted(ids[:3])


@pytest.mark.parametrize(
    ("ours", "theirs", "kept", "gone"),
    [
        (
            ("is tall", "is short"),
            ("hearsay", "disproven  # Anna"),
            ["short", "disproven  # Anna"],
            [],
        ),
        (("[coast]", "[coast, a]"), ("[coast]", "[b]"), ["tags: [a, b]"], ["coast"]),
        (
            ("is tall", "is short"),
            ("- id: a", "# Doubtful.\n- id: a"),
            ["# Doubtful.\n- id: a"],
            [],
        ),
        (("is tall", "is short"), ("   # the keeper", ""), ["Maren Vale\n"], ["keeper"]),
        (
            ("# the end", "- Ours.\n# the end"),
            ("# the end", "# Why.\n- Theirs."),
            ["- Ours.\n# Why.\n- Theirs."],
            ["the end"],
        ),
        (
            ("is tall", "is short"),
            ("- She keeps a grey cat named Tuppence.\n", ""),
            ["short"],
            ["cat"],
        ),
        (
            ("grey cat", "black cat"),
            (
                "- She keeps a grey cat named Tuppence.",
                "- {text: She keeps a grey cat named Tuppence., secret: true}",
            ),
            ["black", "secret"],
            ["grey"],
        ),
        (("\n", "\r\n"), ("is tall", "is short"), ["is short.\r\n"], []),
    ],
)
def test_changes_to_different_things_both_stand(table, ours, theirs, kept, gone):
    assert merge_edits(table, ours, theirs)
    text = table.text(MAREN)
    assert all(part in text for part in kept), text
    assert not any(part in text for part in gone), text


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (("is tall", "is short"), ("is tall", "is huge")),
        (("grey cat", "short cat"), ("grey cat", "huge cat")),
    ],
)
def test_markers_stand_only_round_the_line_that_both_changed(table, ours, theirs):
    table.write(MAREN, BASE)

    def edit(change, tag):
        return lambda: table.write(MAREN, BASE.replace(*change).replace("coast", f"coast, {tag}"))

    assert not merge(table, edit(ours, "a"), edit(theirs, "b"))
    lines = table.text(MAREN).splitlines()
    at = lines.index("<<<<<<< ours")
    assert ("short" in lines[at + 1], "huge" in lines[at + 3]) == (True, True)
    assert (lines[at + 4], lines[1]) == (">>>>>>> theirs", "tags: [coast, a, b]")
    assert table.git("diff", "--name-only", "--diff-filter=U").stdout.split() == [MAREN]
    assert f"{MAREN}:{at + 1}: a git conflict" in cli("check", code=1).out


def test_a_fact_deleted_on_one_side_and_edited_on_the_other_is_a_conflict(table):
    assert not merge_edits(
        table, ("- id: a\n  text: She is tall.\n  status: hearsay\n", ""), ("tall", "huge")
    )
    assert "She is huge." in table.text(MAREN)


def test_a_side_that_is_not_yaml_falls_back_to_lines(table):
    assert merge_edits(table, ("# the end", "# fin"), ("[coast]", "[coast"))
    assert "# fin" in table.text(MAREN)


def test_a_clone_that_was_set_up_before_threads_and_games_is_told_and_mended(table):
    cli("git", "setup")
    rules = table.text(".gitattributes").splitlines(keepends=True)
    older = "".join(rule for rule in rules if not rule.startswith(("/threads/", "/games/")))
    table.write(".gitattributes", older)
    assert cli("status", "--json").json["needs_git_setup"]
    cli("git", "setup")
    assert not cli("status", "--json").json["needs_git_setup"]
    paths = ("threads/a.yaml", "threads/a.md", "games/a.md")
    said = table.git("check-attr", "merge", *paths).stdout.splitlines()
    assert [line.split()[-1] for line in said] == ["auto-lorebook", "union", "union"]


def test_status_notices_a_clone_without_the_driver(table, tmp_path):
    assert not cli("status", "--json").json["needs_git_setup"]
    cli("git", "setup")
    table.learn()
    save(table)
    assert "git setup" not in cli("status").out
    table.git("clone", "-q", "-c", "core.autocrlf=true", ".", tmp_path / "clone")
    cli("wiki", "use", tmp_path / "clone")
    assert "git setup" in cli("status").out
    cli("git", "setup")
    assert Table(tmp_path / "clone").git("status", "--porcelain").stdout == ""
    assert cli("status", "--json").json["next"] == "auto-lorebook run FILE"
    cli("check")


def test_commit_takes_only_its_own_files_and_tells_no_secret(table, tmp_path):
    assert "git setup" in cli("review", "--commit", code=1).err
    outer = Table(tmp_path)
    outer.git("init", "-q")
    table.propose(
        "one",
        reading="- **Maren Vale**: She keeps a grey cat.\n"
        "- **Gullwick** (secret): It is built on eleven stone piers.",
    )
    outer.git("add", "saltmarch")
    outer.git("commit", "-qm", "Start")
    table.write("staged.txt", "mine")
    table.write("items/loose.yaml", "entity: Loose\n")
    table.git("add", "staged.txt")
    cli("review", "--yes", "--commit")
    message = table.git("log", "-1", "--format=%B").stdout
    assert message.startswith(
        "Learn 2 facts from one\n\nMaren Vale (new concept)\n- She keeps a grey"
    )
    assert "piers" not in message
    assert "Gullwick" not in message
    committed = table.git("show", "--name-only", "--format=", "--relative").stdout.split()
    assert {"concepts/maren-vale.yaml", "concepts/maren-vale.md", "index.md"} <= set(committed)
    assert not {"staged.txt", "items/loose.yaml"} & set(committed)
    assert "A  staged.txt" in table.git("status", "--short").stdout


def test_a_link_made_on_one_branch_follows_a_rename_on_the_other(table):
    table.learn()
    assert merge(
        table,
        lambda: cli("entities", "rename", "Gullwick", "Seawick"),
        lambda: cli("facts", "add", "Tidewardens", "They live there.", "--about", "Gullwick"),
    )
    cli("render")
    cli("check")
    assert "They live there." in table.text("locations/seawick.md")


def test_check_sees_a_fact_that_one_branch_retracted_and_the_other_moved(table):
    table.learn()
    fact = table.facts("Gullwick")[0]["id"]
    assert merge(
        table,
        lambda: cli("facts", "retract", fact),
        lambda: cli("facts", "move", fact, "Tidewardens"),
    )
    assert "rejected or retracted" in cli("check", code=1).out


def test_commit_works_in_a_locale_that_is_not_utf8(table):
    cli("git", "setup")
    table.propose("one", "GM: Zoë sings.\nGM: Yes.\n", "- **Zoë**: Zoë sings.\n")
    plain = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([*COMMAND, "review", "--yes", "--commit"], env=plain, check=True)
    assert "- Zoë sings." in table.git("log", "-1", "--format=%B").stdout


def test_a_commit_warns_of_a_cited_source_that_git_does_not_have(table):
    cli("git", "setup")
    table.propose()
    assert "sources/one, which is not in git" in cli("review", "--yes", "--commit").err


def test_status_leads_through_a_conflict_before_any_other_work(table):
    table.ingest()
    table.write("locations/gullwick.yaml", "entity: Gullwick\nfacts: [Maren Vale lives here.]\n")
    assert not merge_edits(table, ("She is tall.", "She is short."), ("She is tall.", "She sings."))
    shown = cli("status").out
    assert f"a conflict in {MAREN}." in shown and shown.endswith("Next: auto-lorebook check\n")
    assert "render" not in shown
    assert [fault["file"] for fault in cli("check", "--json", code=1).json] == [MAREN]
    table.write(MAREN, BASE)
    assert cli("status", "--json").json["next"] == "git status"
    save(table)
    status = cli("status", "--json").json
    assert (status["git_conflicts"], status["next"]) == ([], "auto-lorebook read one")


def test_a_review_begun_in_another_clone_is_left_to_it_unless_taken_over(table, tmp_path):
    first, *rest = (proposal["id"] for proposal in table.propose())
    cli("proposals", "approve", first)
    cli("git", "setup")
    save(table)
    assert "another clone" not in cli("status").out
    table.git("clone", "-q", ".", tmp_path / "clone")
    cli("wiki", "use", tmp_path / "clone")
    shown = cli("status").out
    assert "partly reviewed" in shown and "take it over with: auto-lorebook run one" in shown
    assert shown.endswith("Next: auto-lorebook run FILE\n")
    assert "begun in another clone" in cli("run", "one", code=1).err
    assert {proposal["id"] for proposal in cli("proposals", "list", "--json").json} == {*rest}


def test_a_game_that_was_taken_back_was_not_begun_elsewhere(table):
    table.learn()
    cli("facts", "edit", table.facts("Maren Vale")[0]["id"], "Maren Vale hums.", "--yes")
    cli("reject-ingest", "one", "--yes")
    assert not cli("status", "--json").json["sources"][0]["begun_elsewhere"]
