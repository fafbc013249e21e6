"""Ways to use the product from a test: by its commands, and by keyboard."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path
from unittest.mock import patch

import pytest
import typer
import yaml
from typer.main import get_command

from auto_lorebook.cli.main import app, main
from auto_lorebook.wiki.wiki import Wiki

COMMAND = [sys.executable, "-m", "auto_lorebook"]

needs_posix = pytest.mark.skipif(
    os.name == "nt", reason="needs POSIX links, modes, signals, time zones or shell scripts"
)

GAME = """\
GM: Welcome back. You reach the ferry at dusk.
GM: Maren Vale has kept the lighthouse at Gullwick for thirty years.
ANNA: Can I roll insight? Also, who ordered the pizza?
GM: Maren Vale founded the Tidewardens after the great flood.
GM: The fishers call her the Lamp Widow, and she keeps a grey cat.
BEN: I bet the bell is just a big crab.
GM: Gullwick is built on eleven stone piers.
GM: The Tidewardens collect one silver from every boat.
ANNA: Outrageous.
BEN: We swim, then.
"""

READING = """\
## [lines 1-10] Arrival

- **Maren Vale**: Maren Vale has kept the lighthouse at Gullwick for thirty years. [line 2]
- **Maren Vale**: Maren Vale founded the Tidewardens after the great flood. [line 4]
- **Maren Vale**: She keeps a grey cat. [line 5]
- **Gullwick**: Gullwick is built on eleven stone piers. [line 7]
- **Tidewardens**: The Tidewardens collect one silver from every boat. [line 8]

## Names

- **Maren Vale** (characters): the Lamp Widow
- **Gullwick** (locations)
- **Tidewardens** (factions)
"""


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*args, code=0, stdin=""):
    """Runs a command in this process, with no terminal, and checks its exit code."""
    out, err = io.StringIO(), io.StringIO()
    given = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
    with (
        redirect_stdout(out),
        redirect_stderr(err),
        patch("sys.stdin", given),
        pytest.raises(SystemExit) as stop,
    ):
        main([str(arg) for arg in args])
    result = Result(stop.value.code, out.getvalue(), err.getvalue())
    assert code in (result.code, None), result
    return result


@cache
def _shelf():
    return tempfile.TemporaryDirectory(dir=os.environ.get("PYTEST_DEBUG_TEMPROOT"))


def built_once(build):
    """For `build(table, ...)`, which only fills a wiki. A later call with the same arguments, on a
    wiki with the same files, gets a copy of the result. It returns the table."""
    seen, copies = set(), {}

    @wraps(build)
    def build_or_copy(table, *args, **named):
        key = repr((args, named, sorted(table.files().items())))
        if key in copies and not table.has(".git"):
            shutil.rmtree(table.root)
            shutil.copytree(copies[key], table.root)
            return table
        build(table, *args, **named)
        if key in seen and not table.has(".git"):  # most are never asked for twice
            copies[key] = Path(tempfile.mkdtemp(dir=_shelf().name), "wiki")
            shutil.copytree(table.root, copies[key])
        seen.add(key)
        return table

    return build_or_copy


class Table:
    """A wiki's folder, as its owner sees it."""

    def __init__(self, root):
        self.root = Path(root)

    def open(self):
        return Wiki(self.root)

    def write(self, path, text):
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(text if isinstance(text, bytes) else text.encode())

    def text(self, path):
        return (self.root / path).read_bytes().decode()

    def yaml(self, path):
        return yaml.safe_load(self.text(path))

    def replace(self, path, old, new):
        assert old in self.text(path)
        self.write(path, self.text(path).replace(old, new))

    def has(self, path):
        return (self.root / path).exists()

    def files(self):
        """The bytes of every file that is not disposable."""
        skipped = (".wiki-state/cache/", ".wiki-state/history/", ".git/")
        paths = {p.relative_to(self.root).as_posix(): p for p in self.root.rglob("*")}
        return {
            n: p.read_bytes() for n, p in paths.items() if p.is_file() and not n.startswith(skipped)
        }

    def ingest(self, source_id="one", text=GAME, *flags):
        cli("ingest", self._write_input(source_id, text), "--source-id", source_id, *flags)

    def _write_input(self, source_id, text):
        path = self.root.parent / f"{source_id}.txt"
        path.write_bytes(text.encode())
        return path

    def propose(self, source_id="one", text=GAME, reading=READING):
        """Proposals from a reading written by hand, so that no engine's tuning moves them."""
        self._write_input(source_id, text)
        self._propose(source_id, text, reading, self._settings())
        return self.proposals(source_id)

    @built_once
    def _propose(self, source_id, text, reading, settings):
        self.ingest(source_id, text)
        self.write(f"sources/{source_id}/reading.md", reading)
        cli("plan", source_id, "--engine", "offline")
        cli("extract", source_id)

    def learn(self, source_id="one", text=GAME, reading=READING):
        self._write_input(source_id, text)
        self._learn(source_id, text, reading, self._settings())

    @built_once
    def _learn(self, source_id, text, reading, settings):
        self.propose(source_id, text, reading)
        cli("review", source_id, "--yes")

    def _settings(self):
        """What else decides the result of a command."""
        config = Path(os.environ["AUTO_LOREBOOK_HOME"], "config.yaml").read_text("utf-8")
        return config.replace(str(self.root.parent), "")

    def proposals(self, *source):
        return cli("proposals", "list", *source, "--json").json

    def facts(self, name):
        return cli("entities", "show", name, "--json").json["facts"]

    def said(self, name):
        return [fact["text"] for fact in self.facts(name)]

    def names(self):
        return [entity["entity"] for entity in cli("entities", "list", "--json").json]

    def git(self, *args, check=True):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        return subprocess.run(
            ["git", *who, *args], cwd=self.root, check=check, capture_output=True, encoding="utf-8"
        )


class Terminal:
    """The real program on a real pseudo-terminal, and what its screen shows."""

    def __init__(self, *args, env=None, size=(30, 100)):
        if os.name == "nt":
            pytest.skip("needs a pseudo-terminal")
        import pexpect
        import pyte

        self._screen = pyte.Screen(size[1], size[0])
        self._stream = pyte.ByteStream(self._screen)
        environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", **(env or {})}
        arguments = [*COMMAND[1:], *map(str, args)]
        self.process = pexpect.spawn(COMMAND[0], arguments, env=environment, dimensions=size)
        self.raw, self._text = b"", None

    @property
    def text(self):
        if self._text is None:
            self._text = "\n".join(line.rstrip() for line in self._screen.display)
        return self._text

    def _read(self):
        import pexpect

        try:
            data = self.process.read_nonblocking(65536, 0.05)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += data
        self._stream.feed(data)
        self._text = None
        return True

    def sees(self, text):
        return self.until(lambda shown: text in shown, repr(text))

    def until(self, holds, wanted="change"):
        deadline = time.monotonic() + 60
        while not holds(self.text):
            assert self._read() and time.monotonic() < deadline, f"no {wanted} in:\n{self.text}"
        return self

    def settles(self):
        """Reads the rest of a screen that is being drawn."""
        size = None
        while size != len(self.raw):
            size = len(self.raw)
            self._read()
        return self

    def press(self, keys, then=None):
        self.process.send(keys)
        return self.sees(then) if then else self

    def turn(self, keys):
        """Presses keys that lead to another page of a review, and waits for the whole of it."""
        before = self.text.split("\n")[:8]
        return self.press(keys).until(lambda text: text.split("\n")[:8] != before).settles()

    def first_card(self):
        """Keeps every new name of a review, and opens its first proposal."""
        self.until(lambda text: "Enter keep" in text or "Enter approve" in text).settles()
        while "Enter keep" in self.text:
            self.turn("\r")
        return self.press("o", "a approve").settles()

    def ends(self):
        deadline = time.monotonic() + 60
        while self._read():
            assert time.monotonic() < deadline, self.text
        self.process.wait()
        self.process.ptyproc.delayafterclose = 0  # it has ended, so there is nothing to wait for
        self.process.close()
        assert b"Traceback" not in self.raw, self.raw.decode()
        return self.process.exitstatus


def players_see(*view):
    """Everything that the JSON export gives a view: the players', unless another is named."""
    return cli("export", "json", *(view or ("--as", "players"))).out


def contexts(command=None, parent=None, name="auto-lorebook", **settings):
    """The context of every command and group, whether or not the help shows it."""
    command = command or get_command(app)
    # A command keeps the help flags of the first context that it meets, so each gets its own.
    yield (context := typer.Context(command, parent, name, **command.context_settings, **settings))
    for child in command.list_commands(context) if hasattr(command, "commands") else ():
        yield from contexts(command.get_command(context, child), context, child, **settings)


def words_of(context):
    return (*words_of(context.parent), context.info_name) if context.parent else ()


def commands_with(flag):
    return {
        " ".join(words_of(context))
        for context in contexts()
        if any(flag in parameter.opts for parameter in context.command.params)
    }
