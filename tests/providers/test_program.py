"""`models.command`, with real processes."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from model_server import claim, completion, reading
from support import COMMAND, GAME, cli

from auto_lorebook.config.program_line import split_line
from auto_lorebook.providers.parallel import in_parallel
from auto_lorebook.providers.program.output import ReportedError, reply_in

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")

FACT = "Gullwick is built on eleven stone piers."
READ = json.dumps(reading(claim(7, "Gullwick", FACT)) | {"findings": []})
COLOURS = '{"colours": ["red"]}'


@pytest.fixture
def program(tmp_path):
    """Sets a shell script as the model. It adds a line to `calls` each time that it runs."""

    def install(body):
        path = tmp_path / "my tools" / "model"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\nOUT={shlex.quote(str(tmp_path))}\necho >>$OUT/calls\n{body}\n")
        path.chmod(0o755)
        cli("config", "set", "models.command", shlex.quote(str(path)))
        return path

    return install


def prints(text):
    return f"printf %s {shlex.quote(text)}"


def calls():
    return len(Path("calls").read_text()) if Path("calls").exists() else 0


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
    return state.stdout.strip()[:1] in ("", "Z")


def ingest_long(table):
    cli("config", "set", "models.primary_context_window", "6000")
    table.ingest("one", GAME * 200)


def test_a_game_reaches_canon_through_a_chatty_program(table, program):
    program(f"cat >>$OUT/prompts; echo Loading >&2; {prints(f'Sure!```json{READ}```Enjoy.')}")
    table.ingest()
    assert "The counts are estimates" in cli("read", "one", "--yes").err
    assert FACT in Path("prompts").read_text()
    cli("run", "--yes")
    assert table.said("Gullwick") == [FACT]


def test_it_gets_an_empty_folder_and_a_schema_but_no_key(program, monkeypatch):
    cli("config", "key", stdin="sk-stored")
    cli("config", "set", "openrouter.api_key_env", "MY_KEY")
    for name in ("MY_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "sk-exported")
    monkeypatch.setenv("ITS_OWN", "kept")
    seen = "ls -A >$OUT/files; pwd >$OUT/where; { env; cat; } >$OUT/env"
    program(f'{seen}; cp "$AUTO_LOREBOOK_SCHEMA" $OUT/schema; {prints(COLOURS)}')
    cli("config", "test")
    assert Path("files").read_text() == ""
    assert not Path(Path("where").read_text().strip()).exists()
    assert json.loads(Path("schema").read_text())["required"] == ["colours"]
    given = Path("env").read_text()
    assert "ITS_OWN=kept" in given and "sk-stored" not in given and "sk-exported" not in given


def test_arguments_reach_it_untouched_from_a_line_or_a_list(program, home):
    path = program(f'printf "%s\\n" "$@" >$OUT/args; {prints(COLOURS)}')
    cli("config", "set", "models.command", f'"{path}" "" $(date) "a b" * #1')
    cli("config", "test")
    assert Path("args").read_text().splitlines() == ["", "$(date)", "a b", "*", "#1"]
    (home / "config.yaml").write_text(f"models:\n  command: [{path}, a 'b, '|', 3]\n")
    cli("config", "test")
    assert Path("args").read_text().splitlines() == ["a 'b", "|", "3"]
    assert cli("config", "--json").json["models.command"] == [str(path), "a 'b", "|", "3"]


def test_a_windows_path_keeps_its_backslashes():
    line = r'"C:\Program Files\llm.exe" -t C:\Users\O' + "'Neil\\t " + '""'
    words = [r"C:\Program Files\llm.exe", "-t", r"C:\Users\O'Neil\t", ""]
    assert split_line(line, is_windows=True) == words


@pytest.mark.parametrize(
    ("line", "remedy"),
    [(" ", "name a program"), ("a | b", "script"), ('a "b', "quote"), ("./a", "full path")],
)
def test_a_line_that_cannot_work_is_refused(line, remedy):
    assert remedy in cli("config", "set", "models.command", line, code=1).err
    assert cli("config", "get", "models.command").out.strip() == ""


def test_nothing_in_a_wiki_or_the_working_folder_names_the_program(table, program, monkeypatch):
    path = program(prints(READ))
    cli("config", "unset", "models.command")
    for name in ("config.yaml", ".auto-lorebook/config.yaml", ".wiki-context.yaml"):
        table.write(name, f"models:\n  command: ['{path}']\n")
    table.ingest()
    log = Path("calls").resolve()
    monkeypatch.chdir(table.root)
    assert "offline engine" in cli("run", "--yes").err
    cli("export", "lorepack", "--output", table.root.parent / "book.lorepack")
    cli("wiki", "use", table.root.parent / "other")
    cli("import", table.root.parent / "book.lorepack", "--yes")
    assert "No model is set up" in cli("config", "test", code=1).err

    shutil.copy(path, table.root / "my-model")
    monkeypatch.setenv("PATH", f".::{os.environ['PATH']}")
    cli("config", "set", "models.command", "my-model")
    assert "not installed" in cli("config", "test", code=1).err
    assert not log.exists()


def test_a_program_comes_before_a_server(server, program):
    program(prints(COLOURS))
    assert "asked instead" in cli("config", "set", "models.base_url", server.url).err
    cli("config", "test")
    assert (calls(), server.calls) == (1, [])


@pytest.mark.parametrize(
    ("body", "told", "most_calls"),
    [
        ("echo Not signed in >&2; exit 3", 'exit code 3. It said: "Not signed in"', 3),
        ("true", "printed no reply", 3),
        ("echo Please sign in", 'no JSON, but "Please sign in"', 6),
        (r"printf '{caf\351}'", "not UTF-8", 3),
        ("yes", "over 4 MB", 3),
        ("yes >&2", "raise models.timeout", 1),
    ],
)
def test_a_broken_program_stops_early_and_loses_nothing(table, program, body, told, most_calls):
    ingest_long(table)
    before = table.files()
    program(body)
    if "timeout" in told:
        cli("config", "set", "models.timeout", "0.5")
    assert told in " ".join(cli("run", "--yes", code=1).err.split())
    assert calls() == most_calls
    assert table.files() == before


def test_one_failure_costs_one_call(table, program):
    ingest_long(table)
    program(f"[ $(wc -l <$OUT/calls) -eq 2 ] && exit 1; {prints(json.dumps(reading()))}")
    assert "Could not read" in cli("read", "one", "--yes", code=1).err
    made = calls()
    cli("read", "one", "--yes")
    assert made > 3 and calls() == made + 1


def test_a_prompt_that_is_too_long_for_it_is_halved(table, program):
    table.ingest("one", GAME * 20)
    refuses = "[ $(wc -l <$OUT/calls) -eq 1 ] && echo Prompt is too long && exit 1"
    program(f"{refuses}; {prints(json.dumps(reading()))}")
    cli("read", "one", "--yes")
    assert calls() == 3


def test_a_script_that_cannot_start_says_why(program):
    program("").write_text("no first line")
    assert "interpreter" in cli("config", "test", code=1).err


@pytest.mark.parametrize("rest", ["wait", prints(COLOURS)])
def test_its_children_end_with_it(program, rest):
    program(f"sleep 60 & echo $! >$OUT/pid; {rest}")
    cli("config", "set", "models.timeout", "1")
    cli("config", "test", code=int(rest == "wait"))
    soon(lambda: is_gone(Path("pid").read_text().strip()))


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_stopping_a_run_ends_the_program_and_its_children(table, program, name):
    table.ingest()
    program("sleep 60 & echo $! >$OUT/new; mv $OUT/new $OUT/pid; wait")
    with subprocess.Popen([*COMMAND, "run", "--yes"], stderr=subprocess.PIPE) as run:
        soon(Path("pid").exists)
        run.send_signal(getattr(signal, name))
        assert b"Traceback" not in run.communicate(timeout=30)[1]
    assert run.returncode == 128 + getattr(signal, name)
    soon(lambda: is_gone(Path("pid").read_text().strip()))


def test_the_estimate_and_the_limit_claim_no_price_that_is_not_known(table, program):
    table.ingest()
    program(prints(READ))
    estimate = " ".join(cli("run", "--estimate").out.split())
    assert "with the program model" in estimate and "price unknown" in estimate
    assert "cannot be kept" in cli("run", "--yes", "--max-cost", "1", code=1).err
    cli("config", "set", "models.input_price", "1000")
    assert "could pass --max-cost" in cli("run", "--yes", "--max-cost", "0.01", code=1).err
    assert calls() == 0
    cli("config", "set", "models.input_price", "0")
    cli("run", "--yes", "--max-cost", "0.01")
    assert table.said("Gullwick") == [FACT]


def test_chat_and_ask_go_through_it(table, program):
    table.learn()
    program('cat >>$OUT/prompt; echo "Aye$AUTO_LOREBOOK_SCHEMA."')
    assert cli("chat", stdin="Who keeps the light?\nAnd then?\n").out.count("Aye.") == 2
    assert "You:\nAye." in Path("prompt").read_text()
    program(prints(json.dumps({"sentences": [{"text": FACT, "facts": [1]}]})))
    assert f"{FACT} [1]" in cli("ask", "How many stone piers is Gullwick built on?").out


@pytest.mark.parametrize(
    "printed",
    [
        "\ufeffA red boat.\r\n".encode(),
        "A red boat.".encode("utf-16"),
        b"\x1b[?25l\x1b[1mA red bo\x1b[2D\x1b[K\nboat.\x1b[0m",
        b"Thinking...\nHm {}\n...done thinking.\n\nA red boat.",
        b"<think>Hm</think>\nA red boat.",
        b"The prompt.\nA red boat.",
        b'{"type": "result", "is_error": false, "result": "A red boat."}',
        b'{\n"response": "A red boat.",\n"stats": {}\n}',
        b'{"item": {"type": "agent_message", "text": "A red boat."}}\n{"type": "turn.completed"}',
    ],
)
def test_wrapping_is_taken_off(printed):
    assert reply_in(printed, "The prompt.\n") == "A red boat."


def test_an_error_in_a_wrapper_is_not_taken_for_a_reply():
    with pytest.raises(ReportedError, match="Limit reached"):
        reply_in(b'{"type": "result", "is_error": true, "result": "Limit reached"}', "x")


def test_the_time_limit_holds_for_a_server(server):
    never = threading.Event()
    server.answer = lambda call: never.wait(30)
    cli("config", "set", "models.timeout", "0.1")
    assert "models.timeout" in cli("config", "test", code=1).err
    never.set()


def test_the_real_llm_program(table, server, tmp_path, monkeypatch):
    llm = os.environ.get("AUTO_LOREBOOK_TEST_LLM")
    if not llm:
        pytest.skip("AUTO_LOREBOOK_TEST_LLM does not name the llm program")
    monkeypatch.setenv("LLM_USER_PATH", str(tmp_path))
    model = {"model_id": "loop", "model_name": "loop", "api_base": server.url, "can_stream": False}
    Path("extra-openai-models.yaml").write_text(json.dumps([model]))
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    server.answer = completion(READ, usage=usage)
    table.ingest()
    cli("config", "set", "models.command", shlex.join([llm, "--no-log", "-m", "missing"]))
    assert "Unknown model" in " ".join(cli("config", "test", code=1).err.split())
    cli("config", "set", "models.command", shlex.join([llm, "--no-log", "-m", "loop"]))
    cli("run", "--yes")
    assert table.said("Gullwick") == [FACT]
    assert FACT in server.calls[0].prompt


def test_a_signal_that_a_worker_catches_still_stops_the_wait():
    release, finished = threading.Event(), []

    def work(_):
        release.wait(0.05)  # for the main thread to begin its wait
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        finished.append(release.wait(30))

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            in_parallel(work, [1], 1, threading.Event(), lambda *_: None)
        assert finished == []
    finally:
        release.set()
        signal.signal(signal.SIGINT, before)
