"""The tutorial is run as it is written, and must print each line that it shows."""

import re
import shlex
import subprocess
from pathlib import Path

from support import cli

TUTORIAL = Path(__file__).parent.parent / "docs" / "tutorial.md"
BLOCK = re.compile(r"(?:Save this as `([^`]+)`:\s+)?```(\w+)\n(.*?)```", re.DOTALL)


def printed(command):
    program, *arguments = shlex.split(command)
    if program == "auto-lorebook":
        result = cli(*arguments)
        return result.out + result.err
    done = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, (command, done)
    return done.stdout


def test_the_tutorial_works(monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
    for name, kind, body in BLOCK.findall(TUTORIAL.read_text("utf-8")):
        if name:
            Path(name).write_text(body, "utf-8")
        for step in f"\n{body}".split("\n$ ")[1:] if kind == "console" else ():
            command, *shown = step.splitlines()
            output = printed(command)
            assert [line for line in shown if line not in output] == [], (command, output)
    published = b"".join(path.read_bytes() for path in Path("site").rglob("*.*"))
    assert b"fish market" in published and b"by itself" in published
    assert b"Petrel" not in published + Path("saltmarch.json").read_bytes()
    [founded] = [
        f
        for f in cli("entities", "show", "Lamp Widow", "--json").json["facts"]
        if "flood" in f["text"]
    ]
    assert len(founded["also_cited"]) == 1
