import json

import pytest
import yaml
from model_server import error
from support import cli

from auto_lorebook.lore.wording import tokens


def entity(table, name, *facts, **fields):
    activation = {k: fields.pop(k) for k in list(fields) if k not in ("tags", "visibility")}
    data = {"entity": name, **fields, "facts": list(facts) or [f"{name} exists."]}
    data |= {"activation": activation} if activation else {}
    table.write(f"concepts/{name.lower().replace(' ', '-')}.yaml", yaml.safe_dump(data))


def context(*args, stdin=""):
    return cli("context", *args, "--json", stdin=stdin).json


def chosen(*args, stdin=""):
    return [entry["entity"] for entry in context(*args, stdin=stdin)["selected"]]


@pytest.mark.parametrize(
    ("key", "text", "fires"),
    [
        ("José", "José left", True),
        ("José", "Josélito", False),
        ("José", "JOSE\u0301 left", True),
        ("café", "the café.", True),
        ("北京", "我在北京住", True),
        ("서울", "서울에서 왔다", True),
        ("AI", "Maine ain't", False),
        ("#hello", "say #hello", True),
        ("C++", "I like C++.", True),
        ("Dr.", "Dr. Who", True),
        ("AC/DC", "play AC/DC", True),
        ("/drag(on|ons)/i", "DRAGONS", True),
        ("/dragon/", "DRAGON", False),
        ("sea vault", "the sea\nvault", True),
    ],
)
def test_keywords(table, key, text, fires):
    entity(table, "Entry", keywords=[key])
    assert chosen(text) == ["Entry"] * fires


def test_names_aliases_and_tags_are_the_default_keywords(table):
    table.learn()
    cli("entities", "set", "Tidewardens", "tags=toll")
    found = context("a toll for the lamp widow in GULLWICK")["selected"]
    assert [e["reason"] for e in found] == [
        f"keyword: {k}" for k in ("Gullwick", "the Lamp Widow", "toll")
    ]


def test_case_and_whole_words_can_be_set(table):
    entity(table, "Hope", case_sensitive=True)
    entity(table, "Drag", whole_words=False)
    assert chosen("I hope for dragons") == ["Drag"]


@pytest.mark.parametrize(
    ("logic", "passes"),
    [
        ("and_any", [0, 1, 1]),
        ("and_all", [0, 0, 1]),
        ("not_any", [1, 0, 0]),
        ("not_all", [1, 1, 0]),
    ],
)
def test_secondary_keys(table, logic, passes):
    entity(table, "Bell", secondary=["red", "old"], logic=logic)
    results = [context(text) for text in ("bell", "red bell", "old red bell")]
    assert [len(result["selected"]) for result in results] == passes
    assert [len(result["dropped"]) for result in results] == [1 - n for n in passes]


def test_bad_and_slow_patterns_and_short_keys_are_warned_of(table):
    entity(table, "Broken", keywords=["/(/"])
    entity(table, "Slow", keywords=["/(a|aa)+$/"])
    entity(table, "Short", keywords=["it"])
    warnings = " ".join(context("it " + "a" * 60 + "!")["warnings"])
    for part in ("not a valid pattern", "took too long", "short or common"):
        assert part in warnings


@pytest.mark.parametrize(
    "write",
    [
        lambda said: "".join(f"Anna: {text}\n" for text in said),
        lambda said: json.dumps([{"role": "user", "content": text} for text in said]),
        lambda said: (
            '{"chat_metadata": {}}\n' + "".join(json.dumps({"mes": t}) + "\n" for t in said)
        ),
    ],
)
def test_only_the_last_messages_are_scanned(table, write):
    entity(table, "Old")
    entity(table, "Recent")
    log = write(["old", "recent", *["so"] * 5])
    assert chosen(stdin=log) == ["Recent"]
    assert chosen("--depth", "7", stdin=log) == ["Old", "Recent"]


def test_pinned_entries_are_a_stable_block_and_disabled_ones_never_appear(table):
    entity(table, "Law", "Magic costs salt.", "Oaths bind.", pinned=True)
    entity(table, "Sea", priority=80)
    entity(table, "Off", pinned=True, enabled=False)
    entity(table, "Bell", {"text": "It rings.", "relation": {"to": "Off"}})
    one, other = context("oaths, off"), context("the bell and the sea")
    assert one["pinned"] == other["pinned"]
    assert [(e["entity"], e["reason"]) for e in one["pinned"]] == [
        ("Sea", "pinned"),
        ("Law", "pinned"),
    ]
    assert other["text"].startswith(one["text"])
    assert "Off" not in json.dumps([one, other])


@pytest.mark.parametrize("budget", [0, 12, 30, 60, 150])
def test_the_budget_holds_and_all_that_is_dropped_says_why(table, budget):
    entity(table, "Law", "Magic costs salt, always.", "Oaths bind for ever.", pinned=True)
    entity(table, "Bell", *(f"It has scratch number {n}." for n in range(40)), "It is bronze.")
    entity(table, "Cat", priority=10)
    result = context("Is the bell bronze, cat?", "--budget", budget)
    assert tokens(result["text"]) <= result["tokens"] <= budget
    entries = [
        entry["entity"] for part in ("pinned", "selected", "dropped") for entry in result[part]
    ]
    assert sorted(entries) == ["Bell", "Cat", "Law"]
    assert all(f"budget of {budget}" in e["reason"] and e["tokens"] for e in result["dropped"])
    assert ("Pinned entries alone" in "".join(result["warnings"])) == (budget < 20)
    if budget >= 60:
        assert "## Bell (concept)\n- It is bronze." in result["text"]
        assert "Cat exists" in result["text"]


def test_relations_honour_hidden_and_legendary_and_recursion_is_asked_for(table):
    ties = ({"text": f"Tied {n}.", "relation": {"to": to}} for n, to in enumerate(("Ally", "Spy")))
    entity(table, "Wren", *ties, "She fears the Kraken.")
    entity(table, "Ally")
    entity(table, "Spy", visibility="hidden")
    entity(table, "Myth", visibility="legendary")
    entity(table, "Kraken")
    assert chosen("Wren") == ["Wren", "Ally", "Myth"]
    assert "Kraken" in chosen("Wren", "--recursive")
    assert chosen("nobody") == []
    assert context("Wren and Ally")["text"].count("Tied 0.") == 1
    assert "Ally: relation: Wren" in cli("context", "Wren", "--explain").err


def test_the_director_only_adds_and_never_sees_pinned_entries(table, server, tmp_path):
    entity(table, "Law", pinned=True)
    entity(table, "Bell")
    assert chosen("the bell", "--director") == ["Bell"]
    assert server.calls == []
    entity(table, "Kraken", keywords=["a", "b", "c", "d"])
    cli("wiki", "add", "./other")
    cli("--wiki", "other", "entities", "new", "Wren")
    server.queue = [{"entries": [2, 99]}, error(401)]
    found = context("the bell", "--director", "--also", "other")["selected"]
    assert [(e["entity"], e["reason"]) for e in found] == [
        ("Bell", "keyword: Bell"),
        ("Wren", "director"),
    ]
    assert server.calls[0].section("catalogue") == [
        "# saltmarch",
        "1. Kraken (concepts, a, b, c): Kraken exists.",
        "# other",
        "2. Wren (characters)",
    ]
    assert chosen("that bell", "--director") == ["Bell"]


def test_a_large_catalogue_is_shortlisted(table, server):
    for n in range(150):
        entity(table, f"Thing{n}", "It is dull.")
    entity(table, "Zed", "It has tentacles.")
    server.answer = {"entries": [1]}
    assert chosen("Something with tentacles", "--director") == ["Zed"]
    assert len(server.calls[0].section("catalogue")) == 121
