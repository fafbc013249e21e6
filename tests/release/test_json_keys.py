"""Every JSON key of the first release is still given, with its type."""

import asyncio
import json
import os
import shlex
import zipfile
from collections import defaultdict
from pathlib import Path

from mcp import Client, StdioServerParameters
from release.recordings import DATA, lost_keys, lost_values, recorded, shape
from support import COMMAND, cli

# Each is `command | arguments`. A command's outputs are taken together, so that between them they
# fill its lists and give each key that may be null a value.
READING = """\
wiki list | --json
status | --json
config show | --json
config get | models.primary --json
config get | models.primary_context_window --json
config get | models.base_url --json
proposals list | --json
sources list | --json
sources show | game-1 --json
sources show | game-2 --json
entities list | --json
entities list | --json --as players
entities show | 'Maren Vale' --json
entities show | Gullwick --json
entities show | Tidewardens --json
entities show | Wren --json
entities show | 'The crossing' --json
entities show | 'Fog Tax' --json
entities show | Gullwick --json --as Wren
entities show | 'Maren Vale' --json --as players --until game-1
entities show | 'The crossing' --json --as players
entities duplicates | --json
undo --list | --json
search | Maren Vale lighthouse --json --limit 50
search | Maren Vale lighthouse --json --as players
context | 'Wren rows through the fog to Maren Vale.' --json
context | 'Wren rows to Maren Vale.' --json --as players --budget 60
ask | 'Who keeps the lighthouse in winter?' --json
memory list | --json
memory list | --json --agent 'Maren Vale'
memory list | --json --as players --until game-1
memory agents | --json
memory search | silver --json
scenes list | --json
scenes list | --json --as players
scenes show | Landing --json
scenes recap | game-1 --json
timeline list | --json
timeline list | --json --as players
graph show | --json --links
graph show | Wren --json --as players
graph path | 'Oda Brück' Tidewardens --json
graph history | Wren Tidewardens --json
graph export | json
bindings list | --json
export json |
export json | --as players --until game-2
export json | --no-graph --no-bindings
export vocabulary | --json
export sillytavern |
export sillytavern | --as players
export novelai |
export agnai |
export risu |
export card-book |
export card-book | --spec v3
export serene-pub |
export site | --output site --json
export lorepack | --output all.lorepack --memory --json
"""
WRITING = """\
undo | --json
wiki fork | ./what-if --json
ingest | game.txt --json
seed-ingest | --at read --json
entities new | Brine --json
facts add | Brine 'Brine serves Nordah.' --json
graph extend | --json
graph build | --json
memory import | game.txt --json --agent Wren
memory send | --json --agent Wren
memory forget | --all --yes --json --agent Wren
import | book.json --json
import | edition.json --json --update
import of a pack | saltmarch.lorepack --json --yes
"""


def outputs(lines):
    found = defaultdict(list)
    for line in lines.splitlines():
        name, _, arguments = line.partition(" |")
        command = name.removesuffix(" of a pack").split()
        found[name].append(cli(*command, *shlex.split(arguments)).json)
    return found


# Corrections. Serene Pub drops a scene's cast unless it is given as numbers, one of the cast may
# have no card, and a place or a faction is linked as an entry, since it is not one of the cast.
CORRECTED = [
    # These four are not corrections. The evidence now holds a fact that was typed by hand, which
    # never had a citation, as the recorded `search` shows.
    "ask: $.evidence[].quote was absent string, and is absent null string",
    "ask: $.evidence[].source_id was string, and is absent string",
    "ask: $.evidence[].locator was string, and is absent null string",
    "ask: $.evidence[].link was null string, and is absent null string",
    "export serene-pub: $.entries[].extensions.serenepub.scenes[].participantCharacters[]"
    " was string, and is number",
    "export serene-pub: $.entries[].extensions.serenepub.scenes[].mentionedCharacters[]"
    " was string, and is number",
    "export serene-pub: $.extensions.serenepub.bindings[].characterLocalId"
    " was number, and is null number",
    "export serene-pub: $.extensions.serenepub.narrativeGraph.relationships[].toLocalId"
    " was number, and is absent number",
]


def assert_keys_are_kept(recording, found, corrected=()):
    now = {name: shape(values) for name, values in found.items()}
    then = recorded(recording, now)
    changed = [f"{name}: {lost}" for name in then for lost in lost_keys(then[name], now[name])]
    assert changed == list(corrected)


def test_commands_that_read(released):
    found = outputs(READING)
    with zipfile.ZipFile("all.lorepack") as pack:
        manifest = json.loads(pack.read("manifest.json"))
    found["a lorepack's manifest"] = [manifest | {"files": list(manifest["files"].values())}]
    assert_keys_are_kept("keys-reading", found, CORRECTED)


def test_commands_that_write(released):
    def book(*contents):
        rows = ({"comment": text.split()[0], "content": text} for text in contents)
        return json.dumps({"entries": {n: {"uid": n, "key": []} | r for n, r in enumerate(rows)}})

    same = ["Kelp is dried.", "Cod is salted.", "Rope is tarred."]
    Path("book.json").write_text(book(*same, "Peat is cut.", "Wool is spun."))
    Path("edition.json").write_text(book(*same, "Peat is burnt."))
    Path("game.txt").write_text("GM: Brine keeps 3 goats.\nANNA: I prefer sheep.\n" * 2)
    Path("saltmarch.lorepack").write_bytes((DATA / "saltmarch.lorepack").read_bytes())
    # So that the pack has a file to add, one to leave, and a fault to foresee.
    (released.root / "locations/gulwick.yaml").unlink()
    (released.root / "characters/maren-vale.yaml").unlink()
    released.write("characters/widow.yaml", "entity: Widow\naliases: [the Lamp Widow]\n")
    assert_keys_are_kept("keys-writing", outputs(WRITING))


def test_reports_of_faults(released):
    released.write("items/oar.yaml", "entity: Oar\nfacts: [{text: It is long., about: Nobody}]\n")
    released.write("sources/planned/reading.md", "- **Oar**: It has changed since its plan.\n")
    found = {"render": [cli("render", "--json").json]}
    released.write("items/broken.yaml", "entity: [\n")
    found["check"] = [cli("check", "--json", code=1).json]
    found["status"] = [cli("status", "--json").json]
    assert_keys_are_kept("keys-faults", found)


def test_an_answer_from_a_model(released, server):
    server.answer = lambda _: {"sentences": [{"text": "Norda smokes eels.", "facts": [1]}]}
    answered = cli("ask", "Who smokes eels?", "--json").json
    server.answer = lambda _: "This is no JSON."
    failed = cli("ask", "Who is it that smokes eels?", "--json", code=1).json
    assert (answered["known"], failed["known"]) == (True, None)
    assert_keys_are_kept("keys-ask", {"ask": [answered, failed]})


TOOL_CALLS = [
    ("search_lore", {"query": "Maren Vale lighthouse", "limit": 50}),
    ("search_lore", {"query": "bell", "kind": "fact"}),
    ("list_documents", {}),
    ("get_entity", {"name": "Maren Vale"}),
    ("get_entity", {"name": "Gullwick"}),
    ("get_entity", {"name": "Wren"}),
    ("get_entity", {"name": "The crossing"}),
    ("get_context", {"text": "Wren rows to Maren Vale.", "budget": 500, "depth": 2}),
    ("get_context", {"text": "Wren rows to Maren Vale.", "budget": 60}),
    ("remember", {"text": "Wren likes eels.", "kind": "preference"}),
    ("propose_fact", {"entity": "Oar", "text": "Oak.", "category": "items", "status": "hearsay"}),
]


def without_wording(schema):
    if isinstance(schema, list):
        return list(map(without_wording, schema))
    if isinstance(schema, dict):
        kept = (key for key in schema if key not in ("title", "description"))
        return {key: without_wording(schema[key]) for key in kept}
    return schema


def test_mcp_tools(released):
    async def session():
        target = StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=dict(os.environ)
        )
        results = defaultdict(list)
        async with Client(target) as client:
            for tool, arguments in TOOL_CALLS:
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result
                results[tool].append(result.structured_content)
            return (await client.list_tools()).tools, results

    tools, results = asyncio.run(session())
    now = {tool.name: without_wording(tool.input_schema) for tool in tools}
    then = recorded("mcp-arguments", now)
    assert results.keys() == then.keys()
    for name, schema in then.items():
        assert set(now[name].pop("required", ())) <= set(schema.pop("required", ()))
    assert lost_values(then, now) == []
    assert_keys_are_kept("keys-mcp", results)


def test_every_command_that_had_json_is_run_above():
    commands = json.loads((DATA / "recorded/commands.json").read_text("utf-8"))
    had_json = {path.partition(" ")[2] for path, flags in commands.items() if "--json" in flags}
    run = {line.partition(" |")[0] for line in (READING + WRITING).splitlines()}
    assert had_json - run == {"check", "render"}  # which report faults
