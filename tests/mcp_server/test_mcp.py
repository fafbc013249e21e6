"""`mcp`, through the SDK's client against the real process."""

import asyncio
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters
from model_server import asked_in, naive
from support import COMMAND, cli

MAREN = """\
entity: Maren Vale
facts:
  - Maren Vale keeps the lighthouse.
  - {text: Maren Vale hides a zabbit in the lighthouse., secret: true}
  - {text: Maren Vale serves Qorvax., relation: {to: characters/qorvax, type: servant}}
"""


@pytest.fixture
def session(table, home):
    """Runs `story(call, client)` against a server started with the given flags."""
    table.write("characters/maren-vale.yaml", MAREN)
    table.write("characters/qorvax.yaml", "entity: Qorvax\nsecret: true\nfacts: [He is a lich.]\n")
    table.ingest("open", "GM: The lighthouse is white.\n", "--title", "First night")
    table.ingest("closed", "GM: The lighthouse is a jubjub.\n", "--title", "Plonkett plans")
    cli("sources", "set", "open", "--shared")

    async def run(story, flags):
        env = {"AUTO_LOREBOOK_HOME": str(home), "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
        target = StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "mcp", *flags], env=env
        )
        async with Client(target) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            await story(call, client)

    return lambda story, *flags: asyncio.run(run(story, flags))


def test_every_tool_works_and_sees_hand_edits(session, table):
    async def story(call, client):
        tools = (await client.list_tools()).tools
        assert {tool.name: tool.annotations.read_only_hint for tool in tools} == {
            "search_lore": True,
            "list_documents": True,
            "get_entity": True,
            "get_context": True,
            "get_brief": True,
            "remember": False,
            "propose_fact": False,
            "list_unread_sources": True,
            "get_prompt": False,
            "submit_reply": False,
        }
        assert len((await call("list_documents"))["documents"]) == 2
        found = await asyncio.gather(*(call("search_lore", query="zabbit") for _ in range(4)))
        assert all(each["results"][0]["entity"] == "Maren Vale" for each in found)
        assert 'Did you mean "Maren Vale"' in await call("get_entity", name="Marn Vale")
        assert "limit" in await call("search_lore", query="x", limit=0)
        assert "characters" in await call("remember", text=" ")
        table.replace("characters/maren-vale.yaml", "keeps", "painted")
        assert "painted" in (await call("get_entity", name="maren vale"))["facts"][0]["text"]
        cli("party", "add", "Maren Vale", "Qorvax")
        assert (await call("get_brief"))["party"] == ["Maren Vale", "Qorvax"]
        note = await call("remember", text="Wren owes Maren a lamp.")
        assert await call("remember", text="Wren owes Maren a lamp.") == note
        context = await call("get_context", text="We visit Maren Vale.", budget=200)
        assert "painted" in context["text"]
        assert "owes Maren a lamp" in context["memory"]
        assert context["tokens"] <= 200

    session(story)
    assert "owes Maren a lamp" in cli("memory", "list").out


def test_no_result_or_error_gives_a_secret_away(session, table):
    notes = "She hums. %%zabbit%%\n\n- [[qorvax|A friend]], plonkett\n\n![[mimsy.png]]\n"
    table.write("characters/maren-vale.notes.md", notes)
    cli("memory", "import", "-", stdin="GM: I know Maren Vale has a zabbit.\nANNA: Oh.\n" * 3)
    cli("party", "add", "Maren Vale", "Qorvax", "--source", "open")
    seen = []

    async def story(call, _):
        seen.append(await call("list_documents"))
        seen.append(await call("get_brief"))
        for text in ("Maren Vale", "lighthouse", "lich", "Qorva", "zabit"):
            seen.append(await call("search_lore", query=text))
            seen.append(await call("get_entity", name=text))
            seen.append(await call("get_context", text=text))
        replies = []
        for name in ("Qorvax", "Nobody"):
            proposed = await call("propose_fact", entity=name, text="He is tall.")
            missing = await call("get_entity", name=name)
            replies.append((list(proposed), proposed["status"], missing.replace(name, "")))
        assert replies[0] == replies[1]
        seen.append(await call("list_documents"))
        table.write("characters/qorvax.yaml", "entity: [Qorvax\n")
        seen.append(await call("get_entity", name="Maren Vale"))

    session(story, "--as", "players")
    everything = json.dumps(seen).lower()
    assert "keeps the lighthouse" in everything
    assert "is white" in everything
    assert "she hums" in everything and "mimsy" not in everything
    assert not [word for word in ("zabbit", "qorvax", "jubjub", "plonkett") if word in everything]


def test_a_proposed_fact_waits_for_a_person(session, table):
    async def story(call, _):
        for _ in range(2):
            await call("propose_fact", entity="maren vale", text="She has a\ngrey cat.")
        await call("propose_fact", entity="Oda", text="Oda rows.", category="characters")
        assert "Give a name" in await call("propose_fact", entity="...", text="x")

    session(story)
    cat, oda = sorted(table.proposals(), key=lambda proposal: proposal["entity"])
    assert (cat["entity"], cat["quote"]) == ("Maren Vale", "She has a grey cat.")
    assert [s["stage"] for s in cli("status", "--json").json["sources"]].count("review") == 2
    cli("check")
    cli("review", "--yes")
    cli("run", cat["source_id"], "--yes")
    assert len(table.proposals()) == 2

    cli("proposals", "approve", cat["id"])
    assert "She has a grey cat." in table.said("Maren Vale")
    cli("check")
    for proposal in (cat, oda):
        cli("reject-ingest", proposal["source_id"], "--yes")
        cli("run", proposal["source_id"], "--yes")
    assert "She has a grey cat." not in table.said("Maren Vale")
    assert (table.proposals(), "Oda" in table.names()) == ([], False)


def test_a_missing_extra_names_its_install_command(table):
    code = (
        "import sys; sys.modules['mcp'] = None; import auto_lorebook.cli.main as m; m.main(['mcp'])"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, input="")
    assert (result.returncode, 'pip install "auto-lorebook[mcp]"' in result.stderr) == (1, True)


def test_a_clients_model_reads_a_source_up_to_its_review(session, table):
    table.ingest("one")

    async def story(call, _):
        unread = (await call("list_unread_sources"))["sources"]
        assert "one" in [source["source_id"] for source in unread]
        step, kinds = await call("get_prompt", source="one"), []
        asked = {"source": "one", "prompt_id": step["prompt_id"]}
        assert "no JSON" in await call("submit_reply", **asked, reply="I would rather not.")
        assert "No such" in await call("submit_reply", source="one", prompt_id="../x", reply="{}")
        while step["status"] == "waiting":
            reply = naive(asked_in(step["prompt"]))
            kinds.append(step["prompt_id"].rpartition("-")[0])
            reply = json.dumps(reply) if "claims" in reply else reply
            step = await call(
                "submit_reply", source="one", prompt_id=step["prompt_id"], reply=reply
            )
        assert kinds == ["one-read-1", "one-plan"]
        assert step["proposals"] == len(table.proposals("one")) > 2
        assert await call("get_prompt", source="one") == step

    session(story)
    assert "Gullwick" not in " ".join(table.said("Maren Vale"))
    cli("review", "--yes")
    assert "Gullwick" in " ".join(table.said("Maren Vale"))


@pytest.mark.parametrize(
    "flags", [["--as", "players"], ["--until", "open"], ["--agent", "Maren Vale"]]
)
def test_no_narrower_view_can_read_a_source(table, flags, monkeypatch):
    table.write("characters/maren-vale.yaml", MAREN)
    table.ingest("open")
    offered = []
    monkeypatch.setattr("mcp.server.MCPServer.run", lambda server: offered.append(server))
    cli("mcp", *flags)
    names = {tool.name for tool in asyncio.run(offered[0].list_tools())}
    assert "get_brief" in names
    assert not names & {"list_unread_sources", "get_prompt", "submit_reply"}
