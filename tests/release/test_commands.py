"""Every command, argument, flag and exit code of the first release is still there."""

import re
import shlex
from pathlib import Path

import typer
from release.recordings import recorded
from support import cli, contexts

from auto_lorebook.app.context import chosen_options


def command_named(root, path):
    context = root
    for name in path.split()[1:]:
        if (command := context.command.get_command(context, name)) is None:
            return None
        context = typer.Context(command, context, name, **command.context_settings)
    return context


def parameters(context):
    """By each spelling of a flag, and by the place of an argument."""
    params = context.command.get_params(context)
    arguments = [param for param in params if param.param_type_name == "argument"]
    found = {f"argument {n}": param for n, param in enumerate(arguments, 1)}
    for param in (param for param in params if param not in arguments):
        found |= dict.fromkeys([*param.opts, *param.secondary_opts], param)
    return found


def described(context, param):
    """Only what sets it apart from an optional switch."""
    is_switch = getattr(param, "is_flag", False)
    offered = [] if is_switch else param.shell_complete(context, "")
    traits = {
        "values": 0 if is_switch else param.nargs,  # -1 is any number
        "repeatable": param.multiple,
        "required": param.required,
        "default": param.default if isinstance(param.default, str | int) else None,
        "choices": [choice.value for choice in offered if choice.value],
    }
    limits = {key: getattr(param, key, None) for key in ("min", "max")}
    limits = {key: limit for key, limit in limits.items() if limit is not None}
    return {key: value for key, value in traits.items() if value} | limits


def refuses(context, param, value):
    try:
        param.process_value(context, [value] if param.multiple or param.nargs < 0 else value)
    except typer.BadParameter:
        return True
    return False


def breaks(context, then):
    """How a command line that the release took could be refused now, or mean something else."""
    params = parameters(context)
    for name in then.keys() - params.keys():
        yield f"{name} is gone"
    for name, param in params.items():
        old, new = then.get(name, {}), described(context, param)
        if new.get("required") and not old.get("required"):
            yield f"{name} has become required"
        if name not in then:
            continue
        if new.get("values") not in (old.get("values"), -1):
            yield f"{name} takes another number of values"
        for trait in old.keys() & {"repeatable", "default"}:
            if new.get(trait) != old[trait]:
                yield f"{name}: {trait} was {old[trait]}, and is {new.get(trait)}"
        ends = [str(old[limit]) for limit in ("min", "max") if limit in old]
        for value in [*old.get("choices", []), *ends]:
            if refuses(context, param, value):
                yield f"{name} refuses {value}"


# Left out, these now come from a saved option, whose default the next test holds.
SAVED_OPTIONS = [
    f"auto-lorebook {command}: {flag}: default was {default}, and is None"
    for command in ("context", "chat")
    for flag, default in (("--budget", 2000), ("--depth", 6))
]


def test_every_command_takes_what_it_took():
    found = list(contexts())
    now = {
        context.command_path: {n: described(context, p) for n, p in parameters(context).items()}
        for context in found
    }
    faults = []
    for path, then in recorded("commands", now).items():
        context = command_named(found[0], path)
        faults += [f"{path}: {fault}" for fault in (breaks(context, then) if context else ["gone"])]
    assert sorted(faults) == sorted(SAVED_OPTIONS)


def test_with_no_option_saved_the_budget_and_depth_are_as_they_were(released):
    options, director = chosen_options()
    assert (options.budget, options.depth, director) == (2000, 6, False)


def test_every_input_format_keeps_its_name(released):
    """An unknown format is refused with a list of the known ones."""
    Path("game.txt").write_text("GM: Hello.\n")
    refusal = cli("ingest", "game.txt", "--format", "nonsense", code=None).err
    now = re.findall(r"[\w-]+", refusal.rpartition(":")[2])
    then = recorded("input-formats", now)
    assert set(then) - set(re.findall(r"[\w-]+", refusal)) == set()


# Each runs on the wiki as those before it left it.
EXIT_CODES = """\
0 --version
0 -h
0 entities list -h
0 status --wiki saltmarch
0 --wiki saltmarch proposals list
0 config
0 scenes
0 timeline
0 bindings
0 graph Wren
0 search nothing-like-this
0 check --no-pages saltmarch
0 entities delete Norda --dry-run
2 nonsense
2 entities nonsense
2 status --nonsense
2 entities show
2 entities list --category nonsense
2 search bell --limit 0
2 run --engine nonsense
2 export site
2 import saltmarch --as-new --update
1 --wiki nonsense status
1 wiki use nonsense
1 config get nonsense
1 entities show Nobody
1 entities show Qorvax --as players
1 entities list --as Nobody
1 entities list --until nonsense
1 sources show nonsense
1 sources remove game-1 --yes
1 ingest missing.txt
1 import missing.json
1 proposals approve f-nonsense
1 facts retract f-nonsense
1 plan stored
1 undo 99
1 chat
1 read drafted
1 review in-review
1 scenes summarise
1 timeline compile 'The return'
1 graph extend
1 entities delete Norda
1 entities merge Nordah Norda
0 entities merge Nordah Norda -y
"""


def test_exit_codes_hold(released):
    lines = [line[2:] for line in EXIT_CODES.splitlines()]
    now = [f"{cli(*shlex.split(line), code=None).code} {line}" for line in lines]
    assert now == EXIT_CODES.splitlines()
