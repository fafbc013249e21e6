"""Memory's layers, its views, its file, and its one way into the canon."""

import json
import subprocess
from collections import Counter

import pytest
from model_server import error
from support import COMMAND, cli

pytestmark = pytest.mark.usefixtures("wiki")

FILE = ".wiki-state/memory/narrator/gm.jsonl"


def log(*said):
    roles = ("user", "assistant")
    return json.dumps([{"role": roles[n % 2], "content": text} for n, text in enumerate(said)])


def feed(*said, args=(), code=0):
    return cli("memory", "import", "-", *args, stdin=log(*said), code=code)


def debts(count):
    return [f"The crew owes Gullwick {n} silver." for n in range(count)]


def notes(*args):
    return cli("memory", "list", "--json", *args).json


def texts(*args):
    return [note["text"] for note in notes(*args)]


def layers(*args):
    return Counter(note["layer"] for note in notes(*args))


@pytest.mark.parametrize(
    ("turns", "expected"),
    [(3, [0, 0, 0]), (4, [4, 0, 0]), (6, [6, 1, 0]), (17, [17, 2, 0]), (18, [18, 3, 1])],
)
def test_each_layer_fills_at_its_own_pace(turns, expected):
    feed(*debts(turns))
    assert [layers()[name] for name in ("L0", "L1", "L2", "L3")] == [turns, *expected]


def test_without_a_model_trivia_and_repeats_are_dropped_and_summaries_are_labelled():
    feed(
        "Hi! I prefer talk to combat.",
        "Very well. Is it Gullwick?",
        "I prefer talk to combat.",
        "Ok.",
    )
    assert [(n["kind"], n["text"]) for n in notes("--layer", "L1")] == [
        ("preference", "I prefer talk to combat.")
    ]
    feed(*debts(18))
    assert cli("memory", "list").out.count("(Not summarised)") == 4


def test_a_model_writes_the_layers_and_the_core_builds_on_the_last(model):
    feed(*debts(36))
    assert texts("--layer", "L3") == ["Summary of 3."] * 2
    assert model.calls[-1].section("earlier") == ["Summary of 3."]
    assert "Not summarised" not in cli("memory", "list").out


def test_an_estimate_sends_and_stores_nothing(model):
    assert "1 call" in feed(*debts(6), args=["--estimate"]).out
    assert (model.calls, notes()) == ([], [])


def test_a_bad_reply_falls_back_to_rules_and_a_bad_key_waits(model):
    model.queue = [error(401)]
    assert "later" in feed(*debts(4), code=1).err
    assert layers() == {"L0": 4}
    model.queue = ["nonsense", "nonsense"]
    assert "without the model" in feed(*debts(4)).err
    assert layers() == {"L0": 4, "L1": 4}


def test_a_log_that_has_grown_adds_only_its_new_turns():
    feed(*debts(4))
    assert "Added 1 turn" in feed(*debts(5)).err
    assert len({note["conversation"] for note in notes("--layer", "L0")}) == 1


def test_a_characters_log_keeps_who_spoke_and_leaves_out_whispers():
    rows = [("Wren", "Hello"), ("Maren Vale", "Mind the step"), ("GM", "||a zabbit||")]
    given = "\n".join(json.dumps({"name": name, "mes": text}) for name, text in rows)
    cli("memory", "import", "-", "--agent", "maren-vale", stdin=given)
    assert [(n["speaker"], n["role"]) for n in notes("--agent", "Maren Vale")] == [
        ("Wren", "user"),
        ("Maren Vale", "assistant"),
    ]
    assert notes() == []
    assert cli("memory", "agents", "--json").json[0]["as"] == "characters/maren-vale"


def test_search_ranks_rare_words_first():
    feed("The crew sailed.", "The crew ate.", "The ferrets fled.", "灯塔很高")
    found = cli("memory", "search", "crew ferret", "--layer", "l0", "--json").json
    assert [note["text"] for note in found] == [
        "The ferrets fled.",
        "The crew ate.",
        "The crew sailed.",
    ]
    assert cli("memory", "search", "灯塔", "--json").json[0]["text"] == "灯塔很高"


def test_forgetting_leaves_no_copy_in_any_file(wiki, model):
    feed("My password is Biscuit.", *debts(17))
    turn = notes()[0]["id"]
    assert "--yes" in cli("memory", "forget", turn, code=1).err
    assert "1 turn, 1 fact, 1 scenario, 1 core" in cli("memory", "forget", turn, "--yes").err
    files = [path for path in wiki.root.rglob("*") if path.is_file()]
    assert not [path for path in files if b"Biscuit" in path.read_bytes()]
    cli("memory", "forget", turn, "--yes", code=1)
    cli("memory", "forget", "--all", "--yes")
    assert not wiki.has(FILE)


def test_a_forgotten_fact_is_not_found_again():
    feed(*debts(4))
    cli("memory", "forget", notes("--layer", "L1")[0]["id"], "--yes")
    feed("Yes", "No", "Yes", "No")
    assert texts("--layer", "L1") == debts(4)[1:]


def test_a_later_chapter_remembers_an_earlier_but_not_the_reverse(wiki):
    wiki.ingest("one", "GM: The first night.\n")
    wiki.ingest("two", "GM: The second night.\n", "--date", "2999-01-01")
    feed("Early", args=["--until", "one"])
    feed("Late", args=["--until", "two"])
    feed("Ungated")
    assert texts("--until", "one") == ["Early"]
    assert texts("--until", "two") == ["Early", "Late"]
    cli("memory", "forget", "--all", "--until", "one", "--yes")
    assert texts() == ["Late", "Ungated"]


def test_a_name_made_secret_drops_out_but_a_guess_is_not_confirmed(wiki):
    feed("Is Qorvax real?", "Gullwick is near.", args=["--as", "players"])
    wiki.replace("locations/gullwick.yaml", "facts:", "secret: true\nfacts:")
    assert texts("--as", "players") == ["Is Qorvax real?"]
    assert "guessed" not in notes("--as", "players")[0]


def test_a_torn_line_costs_nothing_else_and_a_newer_file_is_refused(wiki):
    feed("One")
    wiki.write(FILE, wiki.text(FILE) + '{"schema_version": 1, "id": "ab')
    feed("Two")
    assert texts() == ["One", "Two"]
    assert "gm.jsonl:2" in cli("memory", "list").err
    wiki.write(FILE, '{"schema_version": 2}\n')
    assert "newer" in feed("Three", code=1).err


def test_any_name_stays_in_a_folder_that_git_ignores(wiki):
    wiki.write(".wiki-state/.gitignore", "pending/\n")
    feed("One", args=["--agent", "../../CON"])
    assert len(list(wiki.root.glob(".wiki-state/memory/con-*/gm.jsonl"))) == 1
    wiki.git("init")
    assert "memory" not in wiki.git("status", "--short", "-uall").stdout


def test_two_processes_lose_no_turn_and_distil_none_twice(tmp_path):
    for name, said in {"a.json": debts(24)[:12], "b.json": debts(24)[12:]}.items():
        (tmp_path / name).write_text(log(*said))
    jobs = [subprocess.Popen([*COMMAND, "memory", "import", name]) for name in ("a.json", "b.json")]
    assert [job.wait() for job in jobs] == [0, 0]
    feed("Yes", "No", "Yes", "No")
    assert layers() == {"L0": 28, "L1": 24, "L2": 4, "L3": 1}


@pytest.mark.parametrize(("view", "secret"), [([], True), (["--as", "players"], False)])
def test_a_conversation_reaches_the_canon_only_through_review(wiki, view, secret):
    cli("memory", "send", *view, code=1)
    feed("Who rules here?", "Maren Vale is the queen of Gullwick and its harbour.", args=view)
    before = wiki.said("Maren Vale")
    source = cli("memory", "send", *view).out.strip()
    assert cli("memory", "send", *view, "--json").json[0]["source_id"] == source
    assert wiki.said("Maren Vale") == before
    cli("run", source, "--yes")
    assert "queen" in cli("search", "queen", "--kind", "fact").out
    assert ("queen" in cli("search", "queen", "--as", "players").out) is not secret
