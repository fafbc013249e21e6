"""No mistake ends in a traceback, and what an error suggests can be pasted."""

import re
import shlex
import shutil
from itertools import cycle
from pathlib import Path

import pytest
from support import cli, contexts, words_of

from auto_lorebook.app.command_lines import command_line

MISTAKES = ["", " ", "nobody", "9" * 5000, "caf\udce9", "folder", "junk", "junk/x", "~nobody9/x"]
SOUND = {"SOURCE": "one", "NAME": "Gullwick", "FROM": "Gullwick", "TO": "Tidewardens"}


def commands():
    for context in contexts():
        # One is slow, and the other waits for a client.
        if not hasattr(context.command, "commands") and context.info_name not in ("demo", "mcp"):
            yield words_of(context), context.command


def sound_words(command):
    required = [p for p in command.params if p.required and p.param_type_name == "argument"]
    return [SOUND.get(param.metavar, "x") for param in required]


def test_no_argument_ends_in_a_traceback(table):
    table.learn()
    Path("folder").mkdir()
    Path("junk").write_bytes(bytes(range(256)))
    mistakes, tried = cycle(MISTAKES), set()
    for path, command in commands():
        count = sum(param.param_type_name == "argument" for param in command.params)
        for mistake in MISTAKES if count else ():
            cli(*path, *[mistake] * count, code=None)
        for param in command.params:
            if param.param_type_name == "option" and not param.is_flag and param.help not in tried:
                tried.add(param.help)
                for mistake in (next(mistakes), next(mistakes)):
                    cli(*path, *sound_words(command), param.opts[0], mistake, code=None)
        cli("wiki", "use", table.root)


@pytest.mark.parametrize("damage", [b"a: [\n", b"\xff\x00", None])
def test_no_damaged_file_ends_in_a_traceback(table, damage):
    table.learn()
    table.propose("two", "GM: Gullwick has a bell.\n", "- **Gullwick**: It has a bell. [line 1]\n")
    for path in table.files():
        if path.startswith((".", "sources/two")):
            table.write(path, damage) if damage else (table.root / path).unlink()
    for path, command in commands():
        if path[0] not in ("config", "wiki"):
            cli(*path, *sound_words(command), code=None)


def test_an_empty_variable_is_not_taken_for_a_default(table):
    for words in (["ingest"], ["run"], ["export", "site", "-o"], ["export", "json", "--as"]):
        assert "empty" in cli(*words, "", code=2).err


def test_a_suggestion_is_for_the_same_wiki_and_can_be_pasted(table, tmp_path):
    def paste(result, verb):
        cli(*shlex.split(re.search(f"`auto-lorebook ([^`]*{verb}[^`]*)`", result.err)[1]))

    cli("wiki", "add", tmp_path / "what if")
    cli("entities", "new", "Wren")
    paste(cli("entities", "new", "Corvin", "--wiki", "what if"), "undo")
    assert table.names() == ["Wren"]
    shutil.rmtree(tmp_path / "what if")
    paste(cli("status", "--wiki", "what if", code=1), "remove")


def test_a_suggestion_is_quoted_for_windows(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert command_line("correct", "O'Hara", "Ёж") == 'auto-lorebook correct "O\'Hara" Ёж'


def test_a_bug_ends_in_a_short_message(table, monkeypatch):
    monkeypatch.setattr("auto_lorebook.cli.commands.status.status_report", lambda *_, **__: 1 / 0)
    monkeypatch.delenv("AUTO_LOREBOOK_TRACEBACK")
    assert "AUTO_LOREBOOK_TRACEBACK=1" in cli("status", code=1).err
    monkeypatch.setenv("AUTO_LOREBOOK_TRACEBACK", "1")
    with pytest.raises(ZeroDivisionError):
        cli("status")


def test_a_file_in_a_folders_place_is_named(table):
    table.propose()
    shutil.rmtree(table.root / "locations")
    table.write("locations", "")
    assert "where a folder belongs" in cli("review", "--yes", code=1).err


def test_escapes_pasted_from_json_are_read(table):
    table.write("items/bell.yaml", r'{entity: Bell, facts: [{text: "\ud83d\udd14 \udce9"}]}')
    assert table.said("Bell") == ["\U0001f514 \ufffd"]
