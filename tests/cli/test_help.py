"""Help and completion, for every command."""

import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sysconfig

import pytest
from support import cli, contexts

from auto_lorebook.cli import commands

NAMED = {"SOURCE", "EVENT", "SCENE", "WHO"}


def test_help_fits_80_columns_and_every_example_is_whole_and_parses():
    for context in contexts(terminal_width=78):
        command, text = context.command, context.get_help()
        assert max(map(len, text.splitlines())) <= 80, text
        assert all(param.help for param in command.params), context.command_path
        if not hasattr(command, "commands") and not command.hidden:
            example = command.help.partition("Example: ")[2].strip()
            assert f"  {example}" in text.splitlines()
            given = example.removeprefix(context.command_path).partition(" | ")[0]
            command.make_context(context.info_name, shlex.split(given), context.parent)


def test_whatever_names_a_part_of_the_wiki_can_be_completed(table):
    table.learn()
    cli("scenes", "add", "one", "--lines", "2-5", "--event", "Dusk", "--later")
    for context in contexts(terminal_width=78):
        for param in context.command.params:
            if (param.metavar or "").strip(".") in NAMED:
                assert param.shell_complete(context, ""), (context.command_path, param.name)


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
def test_bash_completes_wikis_sources_and_entities(table, tmp_path):
    table.learn()
    cli("wiki", "use", tmp_path / "other")
    offers = {
        "enti": "entities",
        "status --wiki s": "saltmarch",
        "--wiki saltmarch read o": "one",
        "entities show --wiki saltmarch mar": "maren-vale",
        "--wiki saltmarch timeline --as ''": "players gm maren-vale",
        "entities list --category lo": "locations",
    }
    script = 'eval "$(auto-lorebook --show-completion)"\n' + "".join(
        f"COMP_WORDS=(auto-lorebook {line}); COMP_CWORD={len(line.split())}\n"
        '_auto_lorebook_completion auto-lorebook; echo "${COMPREPLY[*]}"\n'
        for line in offers
    )
    path = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(
        ["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, check=True
    )
    assert ran.stdout.decode().splitlines() == list(offers.values()), ran.stderr


def test_help_leads_with_the_weekly_loop_and_still_names_every_command():
    short, full = cli("--help").out, cli("--help-all").out
    described = [re.findall(r"^  ([a-z][a-z-]+)  +[A-Z]", text, re.M) for text in (short, full)]
    assert described[0][:3] == ["run", "brief", "publish"]
    assert len(described[0]) <= 10
    modules = {module.name for module in pkgutil.iter_modules(commands.__path__)}
    assert {name.replace("-", "_") for name in described[1]} == {m.rstrip("_") for m in modules}
    assert set(described[1]) <= set(re.findall(r"[a-z-]+", short))


def test_a_group_still_knows_all_its_commands_after_running_one(table):
    cli("entities", "list")
    assert "duplicates" in cli("entities", "--help").out
