"""Other locales, closed pipes, and files that another program holds."""

import json
import os
import re
import subprocess
from pathlib import Path

from support import COMMAND, cli

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
STRICT = {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "default"}


def test_names_in_any_script_work_in_an_ascii_locale():
    def run(*words):
        ran = subprocess.run(
            [*COMMAND, *words], env=os.environ | ASCII | STRICT, capture_output=True
        )
        assert ran.returncode == 0, ran.stderr
        assert not re.search(rb"auto_lorebook\S+ EncodingWarning", ran.stderr), ran.stderr
        return ran.stdout.decode()

    Path("игра.txt").write_text("GM: Марена хранит маяк.\n", "utf-8")
    run("wiki", "use", "./世界")
    run("run", "игра.txt", "--yes")
    run("entities", "new", "Жанна")
    assert Path("世界/characters/жанна.yaml").exists()
    assert "Жанна" in run("entities", "show", "жанна")
    assert "игра" in run("status")


def test_a_closed_pipe_makes_no_noise(table):
    reader, writer = os.pipe()
    os.close(reader)
    for words in (["status"], ["status", "--json"]):
        assert not subprocess.run([*COMMAND, *words], stdout=writer, stderr=subprocess.PIPE).stderr
    os.close(writer)


def test_a_closed_pipe_cancels_no_change(table, tmp_path):
    def run(*words):
        reader, writer = os.pipe()
        os.close(reader)
        code = subprocess.run([*COMMAND, *words], stdout=writer, stderr=writer).returncode
        os.close(writer)
        return code

    entries = {n: {"uid": n, "key": [f"k{n}"], "content": "It tolls."} for n in range(2)}
    (tmp_path / "book.json").write_text(json.dumps({"entries": entries}))
    assert run("timeline", "add", "Thaw", "--date", "1493") == 0
    assert run("import", "book.json") == 1  # its table of new entities was lost
    assert len(table.names()) == 3
    assert table.has("events/thaw.md")


def test_a_write_waits_for_a_file_that_windows_holds_open(table, monkeypatch):
    busy = PermissionError(13, "In use")
    busy.winerror = 32
    refusals, replace = [busy, busy], Path.replace

    def held(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", held)
    cli("entities", "new", "Wren")
    assert table.names() == ["Wren"]
