"""How real servers misbehave, each through real HTTP."""

import json
import signal
import subprocess
import threading

import pytest
from model_server import Raw, completion, error, naive, reading
from support import COMMAND, Terminal, built_once, cli, needs_posix

from auto_lorebook.engines.llm.answers import WindowReading
from auto_lorebook.providers.cache import ReplyCache
from auto_lorebook.providers.model import Model, Question
from auto_lorebook.providers.schemas import strict_schema
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.providers.server.transport import ServerTransport

# Three windows' worth, with a claim at the start, in the middle and at the end.
LONG = "".join(
    f"GM: Here stands Keeper{'abc'[n // 800]} of the light.\n"
    if n % 800 == 400
    else f"ANNA: we roll the dice and then we argue, round {n}.\n"
    for n in range(2400)
)
PRICED = [{"id": "m", "pricing": {"prompt": "0.000003", "completion": "0.000015"}}]


@pytest.fixture
def game(table, server):
    table.ingest()
    return table


@built_once
def ingest_long_game(table):
    table.ingest("one", LONG)


@pytest.fixture
def long_game(table, server):
    ingest_long_game(table)
    cli("config", "set", "models.primary", "m")
    return table


def read(**kwargs):
    return cli("read", "one", "--yes", **kwargs)


def found(table):
    return table.text("sources/one/reading.md")


@pytest.mark.parametrize(
    "fault",
    [
        error(429),
        error(408),
        error(500),
        error(502),
        error(503, Retry_After="Wed, 21 Oct 2015 07:28:00 GMT"),
        error(402, Retry_After="0"),
        Raw({"error": {"code": 502, "message": "Provider failed"}}),
        Raw({"choices": [{"error": {"code": 502}, "message": {"content": '{"seg'}}]}),
        Raw({"choices": None}),
        Raw("<html>Bad gateway</html>"),
        Raw(""),
        Raw("", status=0),
        completion(""),
        completion(None),
        completion("{}", finish="error"),
    ],
    ids=str,
)
def test_a_passing_fault_is_retried(game, server, fault):
    server.queue = [fault, fault]
    read()
    assert len(server.calls) == 3
    assert "Maren Vale" in found(game)


def test_retry_after_is_obeyed(game, server):
    server.queue = [error(429, Retry_After="0.3")]
    read()
    assert server.calls[1].started - server.calls[0].ended >= 0.3


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (error(401, "Bad key sk-secret-123"), "key was refused"),
        (Raw({"error": {"code": 401, "message": "No auth"}}), "key was refused"),
        (error(402), "no credit"),
        (error(429, code="insufficient_quota"), "no credit"),
        (error(429, Retry_After="3600"), "3600 seconds"),
        (error(404, "model 'm' not found"), "models.primary"),
        (error(400, "m is not a valid model ID"), "models.primary"),
        (error(307, Location="/elsewhere"), "models.base_url"),
    ],
    ids=str,
)
def test_a_hopeless_fault_stops_at_once_and_never_shows_the_key(long_game, server, fault, said):
    cli("config", "key", stdin="sk-secret-123")
    server.answer = fault
    shown = read(code=1).err
    assert said in shown
    assert "sk-secret" not in shown
    assert [call.headers["authorization"] for call in server.calls] == ["Bearer sk-secret-123"]


def test_a_server_that_is_down_is_named(game, server):
    server.close()
    assert f"Cannot reach {server.url}" in read(code=1).err


def test_other_services_keys_never_reach_this_server(game, server, monkeypatch):
    for name in ("OPENROUTER_API_KEY", "OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "sk-foreign")
    read()
    assert "sk-foreign" not in json.dumps(server.calls[0].headers)


@pytest.mark.parametrize(
    "fault",
    [
        completion('{"segments": [', finish="length"),
        completion(None, finish="length"),
        error(400, "request exceeds the available context size"),
        Raw(
            {"error": {"message": "too big", "metadata": {"error_type": "context_length_exceeded"}}}
        ),
    ],
    ids=str,
)
def test_a_window_that_is_too_long_is_split_and_never_sent_again(game, server, fault):
    server.queue = [fault]
    read()
    whole, first, second = (call.section("transcript") for call in server.calls)
    assert first + second == whole
    assert "lighthouse" in found(game)
    cli("read", "one", "--again", "--yes")
    assert len(server.calls) == 3


@pytest.mark.parametrize("reported", [4096, 2050])
def test_a_prompt_that_lost_its_start_is_noticed(long_game, server, reported):
    def ollama(call):
        if len(call.prompt) // 4 <= 4096:
            return naive(call)
        return completion(reading(), usage={"prompt_tokens": reported})

    server.answer = ollama
    assert "OLLAMA_CONTEXT_LENGTH" in read().err
    assert found(long_game).count("of the light") == 3


@pytest.mark.parametrize("bad", ["Sure! {'segments': []}", "{}", '{"segments": 1}'])
def test_bad_json_is_repaired_once(game, server, bad):
    server.queue = [bad]
    read()
    assert server.calls[1].body["messages"][2] == {"role": "assistant", "content": bad}
    server.queue = [bad, bad]
    assert "twice" in cli("read", "one", "--hint", "Again", "--yes", code=1).err
    assert len(server.calls) == 4
    assert "lighthouse" in found(game)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda text: completion(f"Here {{it}} is:\n```json\n{text}\n```"),
        lambda text: completion(f'<think>{{"a": 1}}</think>{text}'),
        lambda text: completion("", reasoning_content=text),
        lambda text: completion(text, usage={"prompt_tokens": float("nan")}),
        lambda text: Raw({"choices": [{"message": {"content": [{"type": "text", "text": text}]}}]}),
    ],
)
def test_wrapped_json_needs_no_second_call(game, server, wrap):
    server.answer = lambda call: wrap(json.dumps(naive(call)))
    read()
    assert len(server.calls) == 1
    assert "lighthouse" in found(game)


@pytest.mark.parametrize(
    "refusal",
    [error(400, "Bad request"), error(500, "json_schema is unsupported"), error(422)],
    ids=str,
)
def test_a_server_without_schemas_is_told_in_words_and_remembered(long_game, server, refusal):
    server.answer = lambda call: refusal if "response_format" in call.body else naive(call)
    read()
    assert ["response_format" in call.body for call in server.calls] == [True, False, False, False]
    assert '"additionalProperties": false' in server.calls[-1].prompt


def test_the_token_limit_takes_the_name_that_the_server_wants(game, server):
    server.queue = [error(400, "Use 'max_completion_tokens' instead of 'max_tokens'")]
    read()
    assert {"max_completion_tokens", "response_format"} <= server.calls[1].body.keys()
    assert not {"max_tokens", "temperature"} & server.calls[1].body.keys()


@pytest.mark.parametrize(
    "fault", [error(500), error(403), completion("", "content_filter")], ids=str
)
def test_a_window_that_still_fails_is_named_and_the_rest_are_kept(long_game, server, fault):
    server.answer = lambda call: fault if "Keeperb" in call.user else naive(call)
    assert "Could not read lines 8" in cli("run", "one", "--yes", code=1).err
    assert long_game.names() == ["Keepera", "Keeperc"]
    assert "1 segment could not be read" in cli("status").out
    server.answer, server.calls = naive, []
    cli("run", "one", "--yes")
    assert len(server.of("transcript")) == 1
    assert long_game.names() == ["Keepera", "Keeperb", "Keeperc"]
    assert cli("status", "--json").json["sources"][0]["stale"] is None


@needs_posix
def test_ctrl_c_returns_at_once_and_repeats_no_finished_call(long_game, server):
    reached, release = threading.Event(), threading.Event()

    def hang(call):
        reached.set()
        release.wait(60)
        return error(500)

    server.queue = [naive, hang]
    process = subprocess.Popen([*COMMAND, "read", "one", "--yes"], stderr=subprocess.PIPE)
    assert reached.wait(60)
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate(timeout=30)[1]
    release.set()
    assert "1 reply came from the cache" in read().err
    assert len(server.calls) == 4


def test_an_estimate_sends_nothing_and_the_real_usage_follows(long_game, server):
    server.models = PRICED
    estimate = cli("read", "one", "--estimate").out
    assert "3 calls" in estimate
    assert "$0." in estimate
    assert "planning" in cli("run", "one", "--estimate").out
    assert server.calls == []
    usage = {"prompt_tokens": 15001, "completion_tokens": 10, "cost": 0.25}
    server.answer = lambda call: completion(naive(call), usage=usage)
    assert "3 calls, 45,003 prompt and 30 reply tokens, $0.75" in read().err


@pytest.mark.parametrize(("answer", "calls"), [("n", 0), ("y", 1)])
def test_a_terminal_user_confirms(game, server, answer, calls):
    terminal = Terminal("read", "one").sees("Go ahead?")
    assert "1 call" in terminal.text
    assert server.calls == []
    terminal.press(f"{answer}\r", "segment 1" if calls else "Nothing was sent").press("A").ends()
    assert len(server.calls) == calls


@pytest.mark.parametrize("models", [PRICED, []], ids=["listed", "only reported"])
def test_max_cost_stops_cleanly_even_with_calls_side_by_side(long_game, server, models):
    cli("config", "set", "models.concurrency", "8")
    server.models = models
    server.answer = lambda call: completion(naive(call), usage={"cost": 0.3})
    assert "--max-cost" in cli("read", "one", "--yes", "--max-cost", "0.59", code=1).err
    assert len(server.calls) == 1
    read()
    assert len(server.calls) == 3


@pytest.mark.parametrize("listed", [{"context_length": 4096}, {"meta": {"n_ctx": 4096}}])
def test_windows_fit_the_context_that_the_server_lists_and_lose_no_turn(long_game, server, listed):
    server.models = [{"id": "m", **listed}]
    read()
    assert all(len(c.prompt) / 4 <= 0.8 * 4096 for c in server.calls)
    assert all(len(c.prompt) / 4 + c.body["max_tokens"] <= 4096 for c in server.calls)
    lines = [line for call in server.calls for line in call.section("transcript")]
    assert [line.partition("] ")[2] for line in lines] == LONG.splitlines()
    assert server.calls[1].section("lead_in")[-1] == server.calls[0].section("transcript")[-1]


def test_a_context_too_small_for_the_instructions_is_refused(game, server):
    cli("config", "set", "models.primary_context_window", "1024")
    assert "primary_context_window" in read(code=1).err


def test_the_schema_keeps_to_what_strict_servers_take():
    def walk(node):
        assert node.keys() <= {
            "type",
            "enum",
            "items",
            "anyOf",
            "properties",
            "required",
            "additionalProperties",
        }
        if node.get("type") == "object":
            assert (node["required"], node["additionalProperties"]) == (
                list(node["properties"]),
                False,
            )
        for child in (*node.get("properties", {}).values(), *node.get("anyOf", ())):
            walk(child)
        if "items" in node:
            walk(node["items"])

    walk(strict_schema(WindowReading))


def test_openrouter_gets_its_own_fields(server, monkeypatch):
    monkeypatch.setattr(Server, "is_openrouter", True)
    server.answer = reading()
    model = Model(
        ServerTransport(Server(server.url, "~anthropic/claude-sonnet-latest")), ReplyCache(None)
    )
    model.each(lambda n: model.ask(Question("Rules", str(n), WindowReading, 10)), range(3))
    body = server.calls[0].body
    assert body["reasoning"] == {"effort": "low"}
    assert body["messages"][0]["content"][0]["cache_control"] == {"type": "ephemeral"}
    assert body["response_format"]["json_schema"]["strict"] is True
