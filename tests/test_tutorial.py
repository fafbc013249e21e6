"""The tutorial is run as it is written, and must print each line that it shows."""

import re
import shlex
import subprocess
from pathlib import Path

from support import Terminal, cli

TUTORIAL = Path(__file__).parent.parent / "docs" / "tutorial.md"
BLOCK = re.compile(r"(?:Save this as `([^`]+)`:\s+)?```(\w+)\n(.*?)```", re.DOTALL)
# What the reader waits for in the first game, and then types.
KEYS = [
    ("Title", "Game 1\r"),
    ("Date played", "2026-01-10\r"),
    ("Say whom", "y\r"),
    ("ANNA plays", "Wren\r"),
    ("BEN plays", "Tobin"),
    ("plays: Tobin", "\r"),
    ("Enter accept all", "\r"),
    ("Enter keep", "\r"),
    ("Enter approve", "6"),
    ("6 ✗", "\r"),
    ("Enter finish", "\r"),
]


def screens(arguments):
    terminal, seen = Terminal(*arguments, size=(24, 80)), []
    for sign, keys in KEYS:
        seen.append(terminal.sees(sign).settles().text)
        terminal.press(keys)
    assert terminal.ends() == 0
    return "\n".join([*seen, terminal.text])


def printed(command):
    program, *arguments = shlex.split(command)
    if program != "auto-lorebook":
        return subprocess.check_output([program, *arguments], encoding="utf-8")
    if arguments[0] == "run" and "--yes" not in arguments:
        return screens(arguments)
    result = cli(*arguments)
    return result.out + result.err


def missing(shown, output):
    """Spaces do not count, because a long path moves the ends of a terminal's lines."""
    here = "".join(str(Path.cwd()).split())
    said = "".join(output.split()).replace(here, "/home/you").replace("\\", "/")
    return [line for line in shown if line != "…" and "".join(line.split()) not in said]


def test_the_tutorial_works():
    output = ""
    for name, kind, body in BLOCK.findall(TUTORIAL.read_text("utf-8")):
        if name:
            Path(name).write_text(body, "utf-8")
        elif kind == "text":
            assert missing(body.splitlines(), output) == [], output
        for step in f"\n{body}".split("\n$ ")[1:] if kind == "console" else ():
            command, *shown = step.splitlines()
            output = printed(command)
            assert missing(shown, output) == [], (command, output)
    published = subprocess.check_output(["git", "-C", "site.git", "archive", "gh-pages"])
    assert b"ruined fortress" in published and b"hid the ledger" in published
    assert b"Petrel" not in published
    assert "(secret) He sank the Petrel" in cli("entities", "show", "Corvin").out
    facts = cli("entities", "show", "Maren Vale", "--json").json["facts"]
    assert [len(fact["also_cited"]) for fact in facts if "flood" in fact["text"]] == [1]
