"""`publish`, against real bare repositories."""

import subprocess
from pathlib import Path

import pytest
from support import Terminal, cli

from auto_lorebook.gitwork.site_branch import pages_url, without_login


def git(*args, cwd="site.git"):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.run(["git", *who, *args], cwd=cwd, check=True, capture_output=True).stdout


def everything_in_a_clone():
    git(
        "clone",
        "--bare",
        "--no-local",
        "site.git",
        clone := f"clone-{len([*Path().iterdir()])}",
        cwd=".",
    )
    return git("cat-file", "--batch", "--batch-all-objects", cwd=clone).decode(errors="replace")


@pytest.fixture(autouse=True)
def wiki(table):
    git("init", "--bare", "site.git", cwd=".")
    table.learn()
    cli("facts", "add", "Maren Vale", "Maren Vale hides a zabbit.", "--secret")


def test_only_the_players_site_is_published_and_only_what_is_new_is_shown(table, monkeypatch):
    table.git("init")
    table.git("add", "-A")
    table.git("commit", "-m", "All of it")
    assert "Name a git repository" in cli("publish", code=1).err
    asked = cli("publish", "site.git", code=1)
    assert "Maren Vale (a new page)" in asked.out and "--yes" in asked.err
    assert git("for-each-ref") == b""
    with monkeypatch.context() as hook:
        hook.setenv("GIT_DIR", str(table.root / ".git"))
        hook.setenv("GIT_INDEX_FILE", str(table.root / ".git/index"))
        assert "also holds" not in cli("publish", "site.git", "--yes").err
    assert table.git("status", "--porcelain").stdout == ""
    files = git("ls-tree", "-r", "--name-only", "gh-pages").decode().split()
    assert {"index.html", ".nojekyll"} <= {*files}
    assert not [name for name in files if name.endswith((".yaml", ".md", ".txt"))]
    assert "zabbit" not in everything_in_a_clone()
    assert "up to date" in cli("publish").err
    cli("facts", "add", "Gullwick", "Gullwick smells of tar.")
    [page] = cli("publish", "--dry-run", "--json").json["news"]["pages"]
    assert (page["title"], page["lines"][0]) == ("Gullwick", "Gullwick smells of tar.")
    assert "smells of tar" not in everything_in_a_clone()
    terminal = Terminal("publish").sees("smells of tar").sees("[y/N]")
    assert terminal.press("y\r", "Published").ends() == 0
    assert "smells of tar" in everything_in_a_clone()


def test_the_preview_says_each_thing_once_and_how_to_name_the_site(table):
    cli("entities", "set", "Maren Vale", "tags=keeper")
    done = cli("publish", "site.git", "--dry-run")
    assert done.out.count("grey cat") == 1 and "  Tagged keeper\n" in done.out
    assert "wiki describe --title" in done.err
    cli("wiki", "describe", "--title", "Saltmarch")
    assert "--title" not in cli("publish", "site.git", "--dry-run").err


def test_what_is_made_secret_is_purged_and_a_domain_is_kept(table):
    cli("publish", "site.git", "--yes")
    assert "grey cat" in everything_in_a_clone()
    git("clone", "--branch", "gh-pages", "site.git", "work", cwd=".")
    Path("work/CNAME").write_text("lore.example.org\n")
    for words in (["add", "-A"], ["commit", "-m", "Create CNAME"], ["push"]):
        git(*words, cwd="work")
    [fact] = [fact for fact in table.facts("Maren Vale") if "grey cat" in fact["text"]]
    cli("facts", "edit", fact["id"], "--secret")
    assert "No longer shown" in cli("publish", "--yes").out
    assert "grey cat" not in everything_in_a_clone()
    assert git("rev-list", "--count", "--all").strip() == b"1"
    assert git("show", "gh-pages:CNAME") == b"lore.example.org\n"


def test_the_wikis_own_repository_gets_a_warning_and_its_branch_is_never_overwritten(table):
    table.git("init", "--initial-branch=main")
    table.git("add", "-A")
    table.git("commit", "-m", "All of it")
    table.git("push", Path("site.git").absolute(), "main")
    assert "also holds a wiki" in cli("publish", "site.git", "--dry-run").err
    assert "would destroy" in cli("publish", "site.git", "--branch", "main", "--yes", code=1).err
    assert git("log", "--format=%s", "main") == b"All of it\n"
    git("init", "--bare", "empty.git", cwd=".")
    table.git("remote", "add", "origin", "../empty.git")
    for name in ("origin", "empty.git/", f"file://{Path('empty.git').absolute()}"):
        assert "also holds a wiki" in cli("publish", name, "--dry-run").err


def test_bad_targets_are_named():
    assert "repository exists" in cli("publish", "nowhere.git", "--yes", code=1).err
    assert "not a git address" in cli("publish", "ext::sh", "--yes", code=1).err
    assert "name of a branch" in cli("publish", "site.git", "--branch", "a b", "--yes", code=1).err
    assert without_login("https://kim:token@example.org/a.git") == "https://example.org/a.git"
    for address in ("git@github.com:Kim/Salt.git", "https://github.com/Kim/Salt"):
        assert pages_url(address) == "https://kim.github.io/Salt/"


def test_a_long_first_preview_lists_the_pages_and_a_later_one_gives_every_line(table):
    def ledger(verb):
        facts = "".join(f"- Ship {number} {verb}.\n" for number in range(70))
        table.write("items/ledger.yaml", f"entity: Ledger\nfacts:\n{facts}")

    ledger("sailed")
    assert cli("publish", "site.git", "--dry-run").out.count("sailed") == 70
    first = cli("publish", "site.git", "--yes").out
    assert "Ledger, Maren Vale" in first and "--dry-run" in first and "sailed" not in first
    ledger("sank")
    assert cli("publish", "--yes").out.count("sank") == 70


def test_a_phrase_is_news_even_if_another_page_had_the_same_words(table):
    def describe(name):
        cli("entities", "set", name, "state=deceased", "tags=traitor")
        cli("graph", "add", name, "Tidewardens", "--type", "member")
        cli("facts", "add", name, "She is a spy.")

    for name in ("Ann", "Bo"):
        table.write(f"characters/{name.lower()}.yaml", f"entity: {name}\n")
    describe("Ann")
    cli("publish", "site.git", "--yes")
    describe("Bo")
    pages = cli("publish", "--dry-run", "--json").json["news"]["pages"]
    told = {page["title"]: set(page["lines"]) for page in pages}
    assert told["Bo"] == {
        "State: deceased",
        "Tagged traitor",
        "Member of Tidewardens",
        "She is a spy.",
    }
    assert "Ann" not in told


def test_a_games_attributes_are_listed_with_whose_they_are():
    cli("entities", "set", "Maren Vale", "location=Gullwick")
    told = cli("publish", "site.git", "--dry-run").out
    assert "Maren Vale — location: Gullwick" in told and "\n  location: " not in told
