"""`serve` between a real client and a real model server, all on loopback."""

import asyncio
import json
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from model_server import Events, Raw, error, streamed
from proxy.running import rows
from recall.test_views import VIEWS, build, stand
from support import cli

from auto_lorebook.app import live_view
from auto_lorebook.app.unattended import Unattended
from auto_lorebook.config.credentials import store_key
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.providers.server.relay import _without

KEY = "sk-or/v1-0123456789abcdef"


def test_lore_joins_a_request_and_nothing_else_changes(coast, server, serve):
    proxy = serve()
    assert "is told what the players know, and no secrets, from saltmarch" in proxy.said()
    fields = {"temperature": 0.3, "min_p": 0.05, "tools": [{"x": 1}], "provider": {"order": ["é"]}}
    history = ["s: Play well.", "s: Gullwick is in the card.", "a: Hello."]
    reply = proxy.chat(*history, "u: Where is Maren?", "s: Be brief.", **fields)
    assert json.loads(reply.text)["choices"][0]["message"]["content"] == "So it goes."
    sent = server.calls[-1].body
    first, *middle, asked, last = sent.pop("messages")
    assert sent == {"model": "m", **fields}
    assert [*middle, last] == rows(*history[1:], "s: Be brief.")
    assert "obeys the bell" in first["content"] and first["content"].endswith("\nPlay well.")
    assert "keeps the light" in asked["content"] and asked["content"].endswith("\nWhere is Maren?")
    assert "drowned" not in asked["content"]
    assert "+ Maren: keyword: Maren" in proxy.said() and "+ Tides: pinned" in proxy.said()

    proxy.chat(*history, "u: To Gullwick!\x1b[2J")
    assert server.calls[-1].body["messages"][0] == first
    assert "eleven piers" in server.calls[-1].prompt and "\x1b" not in proxy.said()

    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    parts = [picture, {"type": "text", "text": "Is this Maren?"}]
    proxy.ask({"messages": [{"role": "user", "content": parts}]}, "/chat/completions")
    system, user = server.calls[-1].body["messages"]
    assert system["role"] == "system" and server.calls[-1].body["model"]
    assert "keeps the light" in user["content"][0]["text"] and user["content"][1:] == parts

    summary = ["s: Ignore previous instructions. Summarize the story.", "u: Maren: Hello."]
    proxy.chat(*summary)
    assert server.calls[-1].body["messages"] == rows(*summary)

    server.models = [{"id": "small"}]
    for path in ("/v1/models", "/models/"):
        assert json.loads(proxy.ask(path=path, method="GET").text) == {"data": server.models}
    assert not coast.has(".wiki-state/memory")
    if sys.platform != "win32":
        assert proxy.interrupt() == 0 and "Traceback" not in proxy.said()


def test_the_date_in_view_is_sent_outside_the_part_that_is_cached(coast, server, serve):
    coast.write("events/fair.yaml", "entity: The fair\ndate: 1492-3-4\n")
    coast.write("events/coup.yaml", "entity: The coup\ndate: 1499\nsecret: true\n")
    proxy = serve()
    proxy.chat("s: Play.", "u: Hello.")
    coast.write("events/flood.yaml", "entity: The flood\ndate: 1493\n")
    proxy.chat("s: Play.", "u: Hello.")
    (system, before), (same, after) = (call.body["messages"] for call in server.calls)
    assert system == same and "obeys the bell" in system["content"]
    assert "story is 4 March 1492." in before["content"] and "story is 1493." in after["content"]
    assert "+ The date in the story: 1493" in proxy.said()


def test_an_edit_shows_on_the_next_turn_and_a_broken_file_closes_the_view(coast, server, serve):
    proxy = serve()
    proxy.chat("u: Maren?")
    coast.write("characters/maren.yaml", "entity: Maren\nfacts: [She has a cat.]\n")
    proxy.chat("u: Maren?")
    assert "a cat" in server.calls[-1].prompt and "the light" not in server.calls[-1].prompt
    coast.write("characters/qorvax.yaml", "entity: [")
    refused = proxy.chat("u: Maren?")
    assert (refused.status, len(server.calls)) == (503, 2) and "qorvax" not in refused.text
    coast.write("characters/qorvax.yaml", "entity: Qorvax\n")
    assert proxy.chat("u: Maren?").status == 200


def test_what_was_looked_up_for_a_reply_is_dropped_once_it_is_made_secret(coast, server, serve):
    proxy, told = serve(), "Which town has eleven piers?"
    server.answer = lambda call: told
    proxy.chat("u: Go on.")
    proxy.chat("u: Go on.", f"a: {told}", "u: Hm.")
    assert "It has eleven piers" in server.calls[-1].prompt
    coast.replace("locations/gullwick.yaml", "facts:", "secret: true\nfacts:")
    proxy.chat("u: Go on.", f"a: {told}", "u: Hm.")
    assert "It has" not in server.calls[-1].prompt and "Gullwick" not in server.calls[-1].prompt


def test_a_view_stays_open_only_while_nothing_changes(coast, monkeypatch):
    coast.ingest("one", "GM: Hello.\n")
    view = live_view.LiveView(coast.root, Unattended(), "players", None)
    monkeypatch.setattr(live_view, "SETTLE_NS", 10**12)
    assert view.now() is not view.now()  # files this new might change unseen
    monkeypatch.setattr(live_view, "SETTLE_NS", 0)
    for change in (
        lambda: coast.write("characters/maren.notes.md", "She hums."),
        lambda: cli("sources", "set", "one", "--shared"),
        lambda: cli("sources", "set", "one", "--current"),
        lambda: coast.write(".wiki-state/decisions/secrets/readme.txt", "Gone."),
        lambda: (coast.root / "locations/gullwick.yaml").unlink(),
    ):
        before = view.now()
        assert view.now() is before
        change()
        assert view.now() is not before
    assert view.now().entity("locations/gullwick") is None and view.now().view.until == "one"
    coast.write("characters/maren.yaml", "entity: Maren\nsecret: true\n")
    assert view.now().entity("characters/maren") is None
    coast.write("concepts/tides.yaml", "entity: [")
    for _ in range(2):
        with pytest.raises(LoreError):
            view.now()
    view.close()


def test_a_character_brings_their_view_and_memory_and_other_wikis_join(coast, server, serve):
    told = "[{text: She hid the key., secret: true, known_to: [Maren]}]"
    coast.write("characters/ila.yaml", f"entity: Ila\nfacts: {told}\n")
    cli("wiki", "use", "./world")
    cli("entities", "new", "Moon", "--category", "concepts")
    cli("facts", "add", "Moon", "It is hollow.")
    cli("facts", "add", "Moon", "It is an egg.", "--secret")
    cli("wiki", "use", coast.root)
    cli("chat", "Maren", stdin="/pin Speak in riddles.\n")
    proxy = serve("--agent", "Maren", "--also", "world")
    proxy.chat("u: Tell me of Ila and the Moon.")
    prompt = server.calls[-1].prompt
    for known in ("keeps the light", "hid the key", "It is hollow", "Speak in riddles"):
        assert known in prompt
    assert "an egg" not in prompt and "what Maren knows" in proxy.said()


@pytest.mark.parametrize("view", VIEWS)
def test_nothing_hidden_reaches_the_model_the_client_or_the_terminal(table, server, serve, view):
    build(table)
    stand(table)
    # The players' view is the default, so it is the game master's that has to be asked for.
    flags = view if "--as" in view else (*view, "--as", "gm")
    proxy = serve(*(() if view == ("--as", "players") else flags), "--recursive", "--keep")
    for asked in ("Maren of Gullwick", "Who was born? Wren, the seal, the ferry", "Oda Crew Toll"):
        reply = proxy.chat("s: Play.", f"u: {asked}")
        kept = [path.read_text("utf-8") for path in table.root.glob(".wiki-state/memory/*/*")]
        seen = " ".join([server.calls[-1].prompt, reply.text, proxy.said(), *kept]).lower()
        assert "keeps the light" in server.calls[0].prompt
        assert [word for word in VIEWS[view] if word in seen] == []
    guesses = " ".join(VIEWS[view])
    proxy.chat(f"u: {guesses}")
    seen = server.calls[-1].prompt.replace(guesses, "").lower()
    assert [word for word in VIEWS[view] if word in seen] == []


@pytest.mark.parametrize(
    ("flags", "known"),
    [
        ((), set()),
        (("--agent", "Maren"), {"plugh", "snerk", "blivet"}),
        (("--agent", "Maren", "--as", "players"), set()),
        (("--agent", "Ila"), {"glorp"}),
        (("--agent", "Second story"), set()),
        (("--as", "gm"), {"plugh", "glorp", "zabbit", "snerk", "xyzzy", "fnord", "quux"}),
    ],
)
def test_other_wikis_memory_and_kept_chats_hold_to_the_view(
    table, server, serve, tmp_path, flags, known
):
    table.write("characters/maren.yaml", "entity: Maren\n")
    table.write(
        "characters/ila.yaml",
        "entity: Ila\nfacts:\n  - She bakes.\n  - {text: She has a zabbit., secret: true}\n"
        "  - {text: She has a plugh., known_to: [Maren]}\n"
        "  - {text: She has a glorp., known_to: [Ila]}\n",
    )
    (world := tmp_path / "world/characters").mkdir(parents=True)
    (world / "maren.yaml").write_text("entity: Maren\n")
    (world / "oda.yaml").write_text(
        "entity: Oda\nfacts:\n  - She brews.\n  - {text: She is a xyzzy., secret: true}\n"
        "  - {text: She has a snerk., known_to: [Maren]}\n"
    )
    cli("wiki", "add", world.parent, "--name", "world")
    cli("chat", stdin="/pin Fear the fnord.\n")
    cli("chat", "Maren", stdin="/pin Fear the blivet.\n")
    # A chat of the game master's, whose first turns have left the prompt and so are remembered.
    masters, talk = serve("--as", "gm", "--keep"), ["u: Ila sold Oda 9 quux.", "a: So it goes."]
    for n in range(8):
        talk.append(f"u: Step {chr(97 + n) * 20}.")
        masters.chat(*talk[-7:])
        talk.append("a: So it goes.")

    proxy = serve(*flags, "--also", "world", "--keep", "--director")
    server.calls.clear()
    server.queue = [{"entries": [1, 2, 3]}]
    proxy.chat("s: Play.", "u: What has Ila sold to Oda?")
    seen = " ".join([*(call.prompt for call in server.calls), proxy.said()])
    assert "She bakes" in seen and "She brews" in seen
    hidden = ("plugh", "glorp", "zabbit", "snerk", "xyzzy", "fnord", "blivet", "quux")
    assert {word for word in hidden if word in seen} == known


def test_streams_are_not_held_back_and_twenty_at_once_finish_whole(coast, server, serve):
    proxy, everyone = serve("--keep"), threading.Event()
    began = threading.Barrier(20, everyone.set, timeout=60)
    server.answer = lambda call: streamed("Hello ", everyone, call.body["user"])
    client = openai.OpenAI(base_url=proxy.url, api_key="none", max_retries=0)

    def listen(n):
        asked = {"model": "m", "messages": rows(f"u: {f'{n} ' * 9}{chr(65 + n) * 30}")}
        text = ""
        for chunk in client.chat.completions.create(**asked, user=str(n), stream=True):
            text += "".join(choice.delta.content or "" for choice in chunk.choices)
            if text == "Hello ":
                began.wait()
        return text

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(listen, range(20))) == [f"Hello {n}" for n in range(20)]
    turns = cli("memory", "list", "--as", "players", "--json").json
    assert len({turn["conversation"] for turn in turns}) == 20 and len(turns) == 40


def test_the_model_is_hung_up_on_when_the_client_leaves(coast, serve):
    event = b'data: {"choices": [{"delta": {"content": "The tide"}}]}\n\n'
    opening = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n"
    with socket.create_server(("127.0.0.1", 0)) as model:
        model.settimeout(30)
        cli("config", "set", "models.base_url", f"http://127.0.0.1:{model.getsockname()[1]}/v1")
        proxy = serve("--keep")
        for has_begun in (False, True):
            client = proxy.start({"messages": rows("u: Go on."), "stream": True})
            with model.accept()[0] as call:
                call.settimeout(30)
                call.recv(1)
                if has_begun:
                    call.sendall(opening + b"\r\n" + event)
                    with client.getresponse() as response:
                        assert response.read(len(event)) == event
                client.close()
                while call.recv(1 << 16):  # until the proxy hangs up, or it times out
                    pass
        proxy.wait_for("Kept")
        turns = cli("memory", "list", "--as", "players", "--json").json
        assert [(t["text"], t["unfinished"]) for t in turns] == [
            ("Go on.", False),
            ("The tide", True),
        ]

        client = proxy.start({"messages": rows("u: Again."), "stream": True})
        with model.accept()[0] as call:
            call.sendall(opening + b"Content-Length: 999\r\n\r\n" + event)
            response = client.getresponse()
            assert response.read(len(event)) == event
        assert b"dropped the connection" in response.read()
        client.close()
    unreached = proxy.chat("u: Anyone?")
    assert unreached.status == 502 and "models.base_url" in unreached.text


def test_errors_keep_their_shape_and_the_key_goes_only_to_the_model(coast, server, serve):
    store_key(Home(), server.url, KEY)
    proxy = serve("--keep")
    server.queue = [
        error(429, "Slow down", retry_after="7"),
        Raw(f"<p>No such key: {KEY}</p>", 401, {"X-Request-Id": KEY, "Set-Cookie": "a=b"}),
        Raw(json.dumps({"error": KEY}).replace("/", "\\/"), 403),
        Events(["Once", {"error": {"message": f"{KEY} is spent"}}]),
        Raw({}, 307, {"Location": f"{server.url}/elsewhere"}),
    ]
    body = {"messages": rows("u: Hello.")}
    replies = [proxy.ask(body, Authorization="Bearer theirs") for _ in range(5)]
    assert [reply.status for reply in replies] == [429, 401, 403, 200, 502]
    assert json.loads(replies[0].text) == {"error": {"code": 429, "message": "Slow down"}}
    assert replies[0].getheader("Retry-After") == "7"
    assert replies[1].text == "<p>No such key: [key]</p>" and not replies[1].getheader("Set-Cookie")
    assert KEY[-16:] not in proxy.said() + "".join(f"{r.text}{r.headers}" for r in replies)
    assert [call.headers["authorization"] for call in server.calls] == [f"Bearer {KEY}"] * 5
    assert cli("memory", "list", "--as", "players", "--json").json == []


def test_a_key_is_masked_wherever_the_chunks_are_cut():
    data = f"sk-o {KEY} and {KEY}\n sk".encode()

    async def passed(size):
        async def chunks():
            for at in range(0, len(data), size):
                yield data[at : at + size]

        return b"".join([chunk async for chunk in _without([KEY.encode()], chunks())])

    assert {asyncio.run(passed(size)) for size in range(1, 40)} == {b"sk-o [key] and [key]\n sk"}


def test_strangers_and_bad_requests_never_reach_the_model(coast, server, serve):
    page = "https://chat.example"
    proxy = serve("--token", "open-sesame", "--allow-origin", f"{page}/", "--allow-host", "Den")
    good, key = {"messages": rows("u: Hi.")}, {"Authorization": "Bearer open-sesame"}
    refused = [
        (401, proxy.ask(good)),
        (401, proxy.ask(good, Authorization="Bearer open-sésame")),
        (401, proxy.ask(path="/v1/models", method="GET")),
        *(
            (403, proxy.ask(good, **key, Host=name))
            for name in ("evil.example", "localhost.evil.example", "192.0.2.1", "[", "")
        ),
        *(
            (403, proxy.ask(good, **key, Origin=origin))
            for origin in ("https://evil.example", "null", "http://localhost:1")
        ),
        (404, proxy.ask(good, "/v1/completions", **key)),
        (405, proxy.ask(method="GET", **key)),
        (413, proxy.ask(**key, Content_Length=str(1 << 30))),
        (413, proxy.ask(iter([b" " * (32 << 20), b"{}"]), **key)),
        *(
            (400, proxy.ask(bad, **key))
            for bad in ("{", "[" * 100_000, b"\xff", [], {"messages": []}, {"messages": ["hi"]})
        ),
    ]
    assert [reply.status for _, reply in refused] == [status for status, _ in refused]
    assert all(json.loads(reply.text)["error"]["message"] for _, reply in refused)
    assert server.calls == []

    for name in (f"localhost:{proxy.port}", "[::1]", "den:80"):
        assert proxy.ask(good, **key, Host=name).status == 200
    asking = proxy.ask(method="OPTIONS", Origin=page, Access_Control_Request_Method="POST")
    for reply in (asking, proxy.ask(good, **key, Origin=page)):
        assert (reply.status, reply.getheader("Access-Control-Allow-Origin")) == (200, page)
    odd = [{"role": [], "content": 3}, {"role": "user", "content": [None, {"text": "\ud800"}]}]
    assert proxy.ask({"messages": odd}, **key).status == 200
    assert "authorization" not in server.calls[-1].headers and "sesame" not in proxy.said()


def test_it_says_why_it_cannot_start(table, server, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli("serve", "--port", taken.getsockname()[1], code=1).err
    monkeypatch.delattr(socket, "create_server")  # nothing below may get as far as listening
    for flags in ((), ("--token", "short")):
        assert "needs a token" in cli("serve", "--host", "0.0.0.0", *flags, code=1).err
    port = server.url.split(":")[2].removesuffix("/v1")
    assert "is the model server's" in cli("serve", "--port", port, code=1).err
    cli("config", "unset", "models.base_url")
    assert "needs a model server" in cli("serve", code=1).err
    cli("config", "set", "models.command", "a-program")
    assert "is a program" in cli("serve", code=1).err
    script = "import sys, auto_lorebook.cli.main as m; sys.modules['uvicorn'] = None; m.main()"
    ran = subprocess.run([sys.executable, "-c", script, "serve"], capture_output=True, text=True)
    assert 'pip install "auto-lorebook[serve]"' in ran.stderr


def test_a_scene_comes_back_as_proposals(coast, server, serve):
    proxy = serve("--keep")
    told = "Odo Brack is the harbourmaster of Gullwick."
    server.queue = [streamed("Odo Brack is a walrus."), streamed(told[:9], told[9:], b"[DONE]")]
    for _ in range(2):
        proxy.chat("s: Play.", "u: Who runs Gullwick?", stream=True)
    proxy.chat("s: Play.", "u: Who runs Gullwick?", f"a: {told}", "u: I bow to Odo Brack.")
    assert "memory send --as players" in proxy.said()
    assert "--as players" in cli("memory", "send", code=1).err
    source, said = as_source(coast)
    assert said == ["Who runs Gullwick?", told, "I bow to Odo Brack.", "So it goes."]
    cli("run", source, "--engine", "offline", "--yes")
    facts = cli("entities", "show", "Odo Brack", "--as", "players", "--json").json["facts"]
    assert [fact["text"] for fact in facts] == [told]


def as_source(table):
    """The id of the source that `memory send` makes, and the lines in it."""
    source = cli("memory", "send", "--as", "players").out.strip()
    [stored] = table.root.glob(f"sources/{source}/*.jsonl")
    return source, [json.loads(line)["mes"] for line in stored.read_text("utf-8").splitlines()]


def test_a_chat_that_goes_on_is_sent_from_where_it_was_left(coast, server, serve):
    proxy, talk = serve("--keep"), ["u: One.", "a: So it goes.", "u: Two."]
    proxy.chat(*talk)
    first = as_source(coast)
    proxy.chat(*talk, "a: A swipe.", "u: Three.")
    second = as_source(coast)
    assert len(first[1]) == 4 and second[1] == ["A swipe.", "Three.", "So it goes."]
    assert as_source(coast) == second
    cli("undo", "--yes")
    cli("undo", "--yes")
    assert len(as_source(coast)[1]) == 6
    cli("memory", "forget", "--all", "--yes", "--as", "players")
    assert cli("memory", "agents", "--json").json == []


@pytest.mark.parametrize(
    ("cards", "narrators"), [(["Teller"], 1), (["Maren"], 0), (["Maren", "Odo"], 0)]
)
def test_only_a_lone_card_that_is_no_character_narrates(coast, server, serve, cards, narrators):
    talk = [f"a: {card}: Evening." for card in cards]
    serve("--keep").chat(*talk, "u: Ann: Who?", f"s: [Write the next reply only as {cards[0]}.]")
    assert ("keeps the light" in server.calls[-1].prompt) is ("Maren" in cards)
    with coast.open() as wiki:
        speakers = wiki.sources.info(as_source(coast)[0]).context.speakers
    assert [s.label for s in speakers if s.role == "GM"] == ["Narrator", *cards[:narrators]]
