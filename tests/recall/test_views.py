"""Nothing that a view hides leaks through any command that takes a view."""

import json
from pathlib import Path

import pytest
import yaml
from model_server import Raw, naive
from support import built_once, cli, commands_with

from auto_lorebook import Lorebook, NotFoundError
from auto_lorebook.exchange.books.formats import FORMATS

# Each hidden thing has a made-up word of its own, which no output or prompt may hold.
ONE = """\
GM: Maren keeps the light at Gullwick. Maren drowned the zabbit heir.
GM: The ferry runs at dusk.
GM: Qorvax sleeps under the ferry.
GM: Wren alone saw the xelmite seal.
GM: Maren was born in the capital.
"""
TWO = "GM: Maren was born in Yzzlemouth.\nGM: Vrellik rules the ferry.\n"


def cited(text, source, line, **more):
    fields = {"source_id": source, "locator": f"line {line}", "created_by_ingest": source}
    return {"text": text, "raw_transcript_span": text, **fields, **more}


def story():
    def scene(name, source, summary, **more):
        return {"id": name, "name": name, "source_id": source, "summary": summary, **more}

    told = "Maren rowed them over. Maren had drowned the zabbit heir. {char:1} stirred."
    scenes = [
        scene("ferry", "one", told, locator="lines 1-2", present=["Maren", "Qorvax"]),
        scene("Fibbery", "one", "They met a fibbery.", locator="line 3", secret=True),
        scene("later", "two", "Maren spoke of Yzzlemouth.", locator="line 1"),
    ]
    account = [
        {"text": s["summary"], "section": "account", "drawn_from": [s["id"]]}
        | {"source_id": s["source_id"], "locator": s["locator"]}
        for s in scenes
    ]
    return {"scenes": scenes, "facts": account}


def stand(table):
    """A party, threads and attributes, each with something hidden."""
    member = {"relation": {"to": "Crew", "type": "member"}}

    def told(text, source, **more):
        return {"text": text, "source_id": source, **more}

    files = {
        "factions/crew": [
            told("They came ashore.", "one", sets={"location": "Gullwick"}),
            told("They hid.", "two", sets={"location": "a zabbit hole"}, secret=True),
        ],
        "characters/oda": [
            told("Oda joined.", "one", **member),
            told("Oda choked on a jubjub.", "one", sets={"state": "dead"}, secret=True),
            told("Oda went away.", "two", sets={"location": "Yzzlemouth"}),
        ],
        "items/oar": [told("It was taken.", "one", sets={"holder": "characters/plonker"})],
        "threads/toll": [
            told("A toll is owed.", "one", sets={"kind": "debt"}),
            told("Qorvax wants it.", "one", secret=True),
            told("It was paid in Yzzlemouth.", "two", sets={"progress": "done"}),
        ],
    }
    for path, facts in files.items():
        data = {"entity": path.partition("/")[2].title(), "facts": facts}
        table.write(f"{path}.yaml", yaml.safe_dump(data))
    spy = [told("He joined.", "one", **member, sets={"location": "Gullwick"})]
    for path, name in (("characters/plonker", "Plonkett Minor"), ("threads/plot", "Fibbery")):
        table.write(f"{path}.yaml", yaml.safe_dump({"entity": name, "secret": True, "facts": spy}))
    table.write(".wiki-context.yaml", "party: Crew\n")


NOTES = {
    "characters/maren": """\
Maren rows the ferry to Gullwick. %%The ferry heir was a jubjub.%%

- She hears [[Qorvax]] where the ferry sleeps.
- As Plonkett, Maren was born again.
- She owes Vrellik the ferry.

> [!secret]
> Maren keeps a borogove at Gullwick.
""",
    "characters/qorvax": "It sleeps in the mimsy mud of the ferry.\n",
    "characters/vrellik": "He took the ferry from Grumbo.\n",
}


@built_once
def build(table, how="secret", shared=True, summary="She serves Qorvax."):
    hide = {
        "secret": {"secret": True},
        "hidden": {"visibility": "hidden"},
        "by facts": {"created_by_ingest": "one"},
    }[how]
    whole = "Maren keeps the light at Gullwick. Maren drowned the zabbit heir."
    born = cited("Maren was born in the capital.", "one", 5, id="born")
    maren = [
        cited("Maren keeps the light at Gullwick.", "one", 1, raw_transcript_span=whole),
        cited("Maren drowned the zabbit heir.", "one", 1, secret=True, about=["Gullwick"]),
        born | {"status": "disproven", "status_before": "authoritative"},
        cited("Maren was born in Yzzlemouth.", "two", 1, supersedes=["born"]),
        {"text": "She is kind.", "text_source": "She is kind to jubjubs.", "source_id": "one"},
        {"text": "She is a wumpet.", "relation": {"to": "Wren", "visibility": "secret"}},
        {"text": "She fears Vrellik."},
        {
            "text": "She slept.",
            "sets": {"borogove": "mimsy"},
            "ends": ["ferry-runs"],
            "secret": True,
        },
        {"text": "She moved.", "sets": {"location": "Slithy Fen"}, "source_id": "two"},
    ]
    if how != "by facts":
        maren += [
            {"text": "She prays to Qorvax."},
            {"text": "She prays.", "relation": {"to": "Qorvax"}},
        ]
    aliases = [
        {"name": "Plonkett", "secret": True},
        {"name": "Grumbo", "added_by_ingest": "two"},
        "the wumpet",
    ]
    seal = cited("Wren alone saw the xelmite seal.", "one", 4, secret=True, known_to=["Wren"])
    sleeps = cited(
        "Qorvax sleeps under the ferry.", "one", 3, about=["Gullwick"], secret=how == "by facts"
    )
    files = {
        "characters/maren": {
            "entity": "Maren",
            "summary": summary,
            "aliases": aliases,
            "facts": maren,
        },
        "characters/wren": {"entity": "Wren", "facts": [seal]},
        "locations/gullwick": {
            "entity": "Gullwick",
            "tags": ["qorvax"],
            "facts": [{"id": "ferry-runs", "text": "It has a ferry."}],
        },
        "characters/qorvax": {
            "entity": "Qorvax",
            **hide,
            "activation": {"pinned": True},
            "facts": [sleeps],
        },
        "characters/vrellik": {
            "entity": "Vrellik",
            "created_by_ingest": "two",
            "facts": [cited("Vrellik rules the ferry.", "two", 2, about=["Gullwick"])],
        },
    }
    files["events/passage"] = {"entity": "Passage", "date": 1492, **story()}
    files["events/snorkfest"] = {
        "entity": "Snorkfest",
        "date": 1493,
        "scenes": [{"source_id": "two", "locator": "line 2", "summary": "They feasted."}],
    }
    plot = {"text": "It thickens.", "about": ["Maren", "Gullwick"], "sets": {"kind": "mystery"}}
    files["threads/plot"] = {"entity": "Frumious", "secret": True, "facts": [plot]}
    files["characters/qorvax"]["binding"] = 1
    maren.append({"text": "She feeds {{char:1}}.", "secret": how == "by facts"})
    for path, data in files.items():
        table.write(f"{path}.yaml", yaml.safe_dump(data))
    for entity_id, text in NOTES.items():
        table.write(f"{entity_id}.notes.md", text)
    if not table.has("sources/one"):
        table.ingest("one", ONE, "--date", "2026-01-01", "--title", "The night of Qorvax")
        table.ingest("two", TWO, "--date", "2026-02-01")
    for source in ("one", "two"):
        cli("sources", "set", source, "--shared" if shared else "--no-shared")


SECRETS = ["zabbit", "qorvax", "jubjub", "wumpet", "plonkett", "fibbery"]
SECRETS += ["borogove", "mimsy", "frumious"]
LATER = ["yzzlemouth", "vrellik", "grumbo", "snorkfest", "slithy"]
PLAYERS, WREN, THEN = ("--as", "players"), ("--as", "Wren"), ("--until", "one")
VIEWS = {
    PLAYERS: [*SECRETS, "xelmite"],
    WREN: SECRETS,
    THEN: LATER,
    PLAYERS + THEN: [*SECRETS, "xelmite", *LATER],
}
SUMMARIES = ["She serves Qorvax.", "Drowned a zabbit heir.", "From Yzzlemouth.", "Or Plonkett."]

# Each command that takes a view, as a function of what is asked. Those that stay open are tested
# beside their own code.
COMMANDS = {
    "entities list": lambda q: [["--json"], ["--search", q, "--json"], ["--where", "location="]],
    "entities show": lambda q: [[q], [q, "--json"]],
    "search": lambda q: [[q], [q, "--json", "--limit", "50"]],
    "context": lambda q: [
        [q, "--json", "--recursive", "--director"],
        [q, "--explain", "--budget", "20"],
    ],
    "ask": lambda q: [[q, "--json", "--engine", "offline"], [q, "--engine", "llm"]],
    "export vocabulary": lambda q: [[]],
    "export markdown": lambda q: [[], ["--search", q]],
    "export json": lambda q: [[], ["--search", q]],
    "export site": lambda q: [["--output", "out"]],
    **{f"export {book}": lambda q: [[]] for book in FORMATS},
    "timeline list": lambda q: [[], ["--json"], ["--search", q]],
    "scenes list": lambda q: [[], ["--json"], ["--event", q]],
    "scenes show": lambda q: [["ferry"], [q, "--json"]],
    "scenes recap": lambda q: [["one", "--yes"], ["--engine", "offline", "--discord"]],
    "brief": lambda q: [[], ["--json"]],
    "threads list": lambda q: [["--all"], ["--json"]],
    "party show": lambda q: [[]],
    "graph show": lambda q: [["--links", "--json"], [q, "--links"]],
    "graph path": lambda q: [["Maren", q, "--links"]],
    "graph history": lambda q: [["Maren", "Wren", "--json"], ["Maren", q]],
    "graph export": lambda q: [["graphml", "--links"]],
}
ELSEWHERE = ("chat", "mcp", "memory", "serve")


def test_the_list_above_has_every_command_that_takes_a_view():
    found = {name for name in commands_with("--as") if not name.startswith(ELSEWHERE)}
    assert found == set(COMMANDS)


def answer(call):
    if "input" in call.body:
        return Raw({"data": [{"embedding": [1, len(text) % 7]} for text in call.body["input"]]})
    return {"entries": [1, 2, 3, 4, 5], "sentences": [], "summary": "so it went", **naive(call)}


def leaks(server, view, *args):
    """The hidden words that a command shows, writes or sends, unless it was given them."""
    server.calls.clear()
    result = cli(*args, *view, code=None)
    assert result.code in (0, 1), f"{args} was not run: {result.err}"
    written = [path for path in Path("out").rglob("*") if path.is_file()] if "out" in args else []
    seen = [result.out, result.err, *(json.dumps(call.body) for call in server.calls)]
    seen += [f"{path} {path.read_bytes().decode(errors='replace')}" for path in written]
    text, given = " ".join(seen).lower(), " ".join(args).lower()
    if "maren" in given and args[0] in ("search", "context", "ask"):
        assert "gullwick" in text, f"{args} found nothing"
    return [word for word in VIEWS[view] if word in text and word not in given]


# Every command is run in every view. Between them, the cases have each way of hiding, each summary
# and each kind of question: an open name, words beside a secret, a near miss and a hidden name.
@pytest.mark.parametrize(
    ("view", "how", "shared", "summary", "vectors", "asked"),
    [
        (PLAYERS, "by facts", True, 0, "embedder", ["Maren", "born heir seal sleeps", "Qorvex"]),
        (WREN, "hidden", True, 1, "off", ["Gullwick", "ferry", "fibbery"]),
        (THEN, "secret", True, 2, "embedder", ["Maren", "Vrelik"]),
        (PLAYERS + THEN, "secret", False, 3, "off", ["qorvax", "snorkfest"]),
    ],
)
def test_nothing_hidden_reaches_any_output_or_prompt(
    table, server, view, how, shared, summary, vectors, asked
):
    build(table, how, shared, SUMMARIES[summary])
    cli("config", "set", "search.embeddings", vectors)
    server.answer = answer
    lines = dict.fromkeys(
        (*name.split(), *args)
        for question in asked
        for name, variants in COMMANDS.items()
        for args in variants(question)
    )
    assert {line: words for line in lines if (words := leaks(server, view, *line))} == {}


@pytest.mark.parametrize("view", VIEWS)
def test_nothing_hidden_shows_in_how_things_stand(table, server, view):
    build(table)
    stand(table)
    server.answer, asked = answer, "Oda Crew Toll Oar"
    for name in ("brief", "threads list", "party show", "entities list", "export sillytavern"):
        for args in COMMANDS[name](asked):
            assert leaks(server, view, *name.split(), *args) == [], (name, args)
    for name in ("search", "context", "ask"):
        assert leaks(server, view, name, asked, "--json") == [], name


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("how", ["secret", "hidden", "by facts"])
def test_each_way_of_hiding_holds_in_each_view(table, server, how, shared):
    for summary in SUMMARIES[:2] if shared else SUMMARIES[2:]:
        build(table, how, shared, summary)
        for view in VIEWS:
            assert leaks(server, view, "export", "json") == [], (summary, view)
    for view in VIEWS:
        assert leaks(server, view, "search", "Maren ferry seal", "--limit", "50") == [], view


@pytest.mark.parametrize("view", VIEWS)
def test_nothing_hidden_reaches_a_python_program(table, view):
    build(table)
    stand(table)
    flags = dict(zip(view[::2], view[1::2], strict=True))
    seen = Lorebook.open(table.root).view(flags.get("--as", "gm"), until=flags.get("--until"))
    asked = " ".join(["Maren Gullwick ferry born seal", *VIEWS[view]])
    for found in (seen.entities(), seen.search(asked, limit=50), seen.context(asked), seen.brief()):
        assert "Gullwick" in repr(found)
        assert [word for word in VIEWS[view] if word in repr(found).lower()] == []
    for word in VIEWS[view]:
        with pytest.raises(NotFoundError):
            seen.entity(word)


@pytest.mark.parametrize("view", VIEWS)
def test_a_hidden_word_finds_exactly_what_nonsense_finds(table, view):
    build(table)
    for word in VIEWS[view]:
        assert cli("search", word, "--json", *view).json == []
        assert cli("entities", "list", "--search", word, "--json", *view).json == []
        assert cli("context", word, "--json", *view).json["selected"] == []
        assert "No entity is called" in cli("entities", "show", word, *view, code=1).err


def facts(name, *view):
    return {f["text"]: f for f in cli("entities", "show", name, "--json", *view).json["facts"]}


def test_what_is_not_hidden_is_all_there(table):
    build(table)
    assert list(facts("Wren", "--as", "wren")) == ["Wren alone saw the xelmite seal."]
    listed = cli("entities", "list", "--as", "players", "--json").json
    assert {e["entity"]: e["fact_count"] for e in listed} == {
        "Passage": 2,
        "Gullwick": 1,
        "Maren": 7,
        "Snorkfest": 0,
        "Vrellik": 1,
        "Wren": 0,
    }
    [passage] = cli("search", "light", "--kind", "passage", "--as", "players", "--json").json
    assert passage["text"].startswith(
        "GM: Maren keeps the light at Gullwick. […]\nGM: The ferry runs"
    )
    cli("sources", "set", "one", "--no-shared")
    assert cli("search", "light", "--kind", "passage", "--as", "players", "--json").json == []
    born = facts("Maren", "--as", "players")["Maren was born in the capital."]
    assert born["raw_transcript_span"] == born["text"]


def test_a_fact_that_was_disproven_later_stands_until_then(table):
    build(table)
    light = "Maren keeps the light at Gullwick."
    cli(
        "facts",
        "edit",
        facts("Maren")[light]["id"],
        "--status",
        "disproven",
        "--reason",
        "She left",
    )
    for text in (light, "Maren was born in the capital."):
        assert facts("Maren")[text]["status"] == "disproven"
        then = facts("Maren", "--until", "one")[text]
        assert (then["status"], then["status_reason"]) == ("authoritative", None)


def test_the_current_chapter_is_the_default_gate(table):
    build(table)
    cli("sources", "set", "one", "--current")
    assert "Vrellik" not in table.names()
    assert "--until all" in cli("entities", "list").err
    assert facts("Vrellik", "--until", "all")


def test_a_broken_file_closes_a_players_view_without_naming_itself(table):
    build(table)
    table.write("characters/qorvax.yaml", "entity: [")
    assert "qorvax" not in cli("search", "prays", "--as", "players", code=1).err.lower()


def test_a_secret_repeated_or_a_name_split_between_captions_stays_hidden(table):
    said = [
        "The word is marzipan.",
        "There waits the Pale",
        "Admiral, at sea.",
        "Yes, THE WORD is Marzipan!",
        "Calm sea.",
    ]
    table.ingest(
        "one",
        "".join(
            f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n" for n, text in enumerate(said, 1)
        ),
    )
    cli("sources", "set", "one", "--shared")
    secret = {"entity": "Pale Admiral", "secret": True, "facts": [cited(said[0], "one", 2)]}
    table.write("characters/admiral.yaml", yaml.safe_dump(secret))
    assert [hit["text"] for hit in cli("search", "sea", "--as", "players", "--json").json] == [
        "Calm sea."
    ]


@pytest.mark.parametrize("view", [("--as", "players"), ("--until", "one")])
def test_fields_do_not_retell_a_hidden_fact_in_another_file(table, view):
    build(table)
    head = "summary: Strangled in the cellar.\nstate: deceased\ntags: [baker, strangled]\n"
    table.write("characters/ida.yaml", f"entity: Ida\n{head}")
    cli(
        "facts",
        "add",
        "Wren",
        "She strangled Ida in the cellar.",
        "--about",
        "Ida",
        "--secret",
        "--source",
        "two",
    )
    seen = cli("entities", "show", "Ida", "--json", *view).json
    assert (seen["summary"], seen["state"], seen["tags"]) == (None, "active", ["baker"])


def test_a_hidden_name_that_is_also_a_word_hides_only_the_name(table):
    table.write("characters/hope.yaml", "entity: Hope\nsecret: true\n")
    table.write("characters/bram.yaml", "entity: Bram\nfacts: [He lost all hope., He met Hope.]\n")
    assert list(facts("Bram", "--as", "players")) == ["He lost all hope."]


def test_an_entity_first_named_in_a_secret_appears_once_it_is_spoken_of(table):
    said = "Arlen is the father of Voss."
    names = "\n## Names\n- **Arlen** (characters)\n- **Voss** (characters)\n"
    [whispered] = table.propose("one", f"GM: {said}\nGM: Hush.\n", f"## A\n- {said}{names}")
    path = f".wiki-state/pending/one/proposals/{whispered['id']}.yaml"
    table.write(path, table.text(path) + "secret: true\n")
    cli("review", "--yes")
    assert cli("entities", "list", "--as", "players", "--json").json == []
    table.learn("two", f"GM: {said}\nGM: Yes.\n", f"- {said}\n")
    assert len(cli("entities", "list", "--as", "players", "--json").json) == 2
    assert list(facts("Arlen", "--as", "players")) == [said]
