"""Recovering from a crash keeps what a person has typed since."""

import subprocess
import sys

from support import cli

# Runs a command, and dies without any clean-up once it has replaced one of two files.
CRASH = """
import os, sys
from pathlib import Path
from auto_lorebook.cli.main import main

old = {path: path.read_bytes() for path in map(Path, sys.argv[1:3])}

def die(event, args):
    if event in ("os.rename", "os.link", "os.remove") and all(map(Path.exists, old)):
        if sum(path.read_bytes() != data for path, data in old.items()) == 1:
            os._exit(9)

sys.addaudithook(die)
main(sys.argv[3:])
"""


def test_files_edited_by_hand_after_a_crash_keep_the_edit(table):
    paths = {"Oda": "characters/oda.yaml", "Wren": "characters/wren.yaml"}
    table.write(paths["Oda"], "entity: Oda\nfacts:\n  - {id: f-rows, text: She rows.}\n")
    table.write(paths["Wren"], "entity: Wren\nfacts:\n  - She swims.\n")
    watched = [table.root / path for path in paths.values()]
    command = [sys.executable, "-c", CRASH, *watched, "facts", "move", "f-rows", "Wren"]
    assert subprocess.run(command, capture_output=True).returncode == 9

    for name, path in paths.items():
        table.write(path, f"{table.text(path)}summary: Typed for {name}.\n")
    cli("facts", "add", "Wren", "She dives.")
    for name, path in paths.items():
        assert table.yaml(path)["summary"] == f"Typed for {name}."
