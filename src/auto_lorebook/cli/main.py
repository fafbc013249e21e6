"""The entry point. It loads only the command that is run, and prints every expected failure."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from copy import copy
from functools import cache
from importlib import import_module
from keyword import iskeyword
from types import ModuleType
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from auto_lorebook.cli.menu import NAMES, write_menu
from auto_lorebook.cli.terminal import console
from auto_lorebook.lore.errors import LoreError, PausedError, StoppedError, did_you_mean

_TRACEBACK = "AUTO_LOREBOOK_TRACEBACK"
_IN_FULL, _NEXT_WORD = "in full", "next word"  # keys in the context's `meta`


@cache
def _command(name: str, next_word: str | None) -> Any:
    """If `next_word` names one command of a group, the group is built with that one alone."""
    module = name.replace("-", "_") + ("_" if iskeyword(name) else "")
    whole = import_module(f"auto_lorebook.cli.commands.{module}").app
    part = copy(whole)
    part.registered_commands = [c for c in whole.registered_commands if _name_of(c) == next_word]
    is_narrowed = part.registered_commands and len(whole.registered_commands) > 1
    command = typer.main.get_group(part) if is_narrowed else typer.main.get_command(whole)
    command.name = name
    return command


def _name_of(command: Any) -> str:
    return str(command.name or typer.main.get_command_name(command.callback.__name__))


class _LazyGroup(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args[-1:] == ["--wiki"] and "--" not in args:
            args = args[-1:]  # a nickname is wanted, wherever the flag stands
        return super().parse_args(ctx, _wiki_first(args))

    def invoke(self, ctx: Any) -> Any:
        from auto_lorebook.cli.terminal.output import chosen_wiki, fail

        chosen_wiki.set(ctx.params["wiki"])
        try:
            _refuse_garbled([ctx.params["wiki"] or "", *ctx.args])
            return super().invoke(ctx)
        except typer.BadParameter as error:
            error.message = error.message.removeprefix("Value error, ")
            if error.ctx and not error.param:
                error.ctx.fail(error.message[:1].upper() + error.message[1:])
            raise
        except StoppedError as stop:
            raise typer.Exit(0 if isinstance(stop, PausedError) else 1) from None
        except (LoreError, OSError, UnicodeEncodeError) as error:
            fail(error)
            raise typer.Exit(1) from None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        ctx.meta[_NEXT_WORD] = args[1] if args[1:] and not ctx.resilient_parsing else None
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: Any) -> list[str]:
        return NAMES

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in NAMES:
            if cmd_name.startswith("-") or ctx.resilient_parsing:
                return None
            ctx.fail(f'No command is called "{cmd_name}".{did_you_mean(cmd_name, NAMES)}')
        return _command(cmd_name, ctx.meta.get(_NEXT_WORD))

    def format_options(self, ctx: Any, formatter: Any) -> None:
        write_menu(formatter, in_full=ctx.meta.get(_IN_FULL, False))
        rows = (parameter.get_help_record(ctx) for parameter in self.get_params(ctx))
        with formatter.section("Options"):
            formatter.write_dl([row for row in rows if row])


app = typer.Typer(
    cls=_LazyGroup,
    rich_markup_mode=None,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"auto-lorebook {version('auto-lorebook')}")
        raise typer.Exit


def _print_all_help(ctx: typer.Context, wanted: bool) -> None:
    if wanted:
        ctx.meta[_IN_FULL] = True
        typer.echo(ctx.get_help())
        raise typer.Exit


def _nicknames() -> list[str]:
    from auto_lorebook.cli.completion import nicknames

    return nicknames()


@app.callback()
def _root(
    wiki: Annotated[
        str | None,
        typer.Option(
            metavar="NICKNAME", help="Use this wiki, just this once.", autocompletion=_nicknames
        ),
    ] = None,
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
    help_all: Annotated[
        bool,
        typer.Option(
            "--help-all", help="Describe every command.", callback=_print_all_help, is_eager=True
        ),
    ] = False,
) -> None:
    """Turn game transcripts into a cited wiki that you approve and own.

    \b
    New here?  auto-lorebook demo
    Then:      auto-lorebook wiki use ./my-campaign
               auto-lorebook run session-01.srt
    Stuck?     auto-lorebook status, or auto-lorebook COMMAND --help
    """


def _wiki_first(args: list[str]) -> list[str]:
    """Lets `--wiki` stand after the command too, where people tend to type it."""
    for at, arg in enumerate(args[: args.index("--") if "--" in args else None]):
        size = 2 if arg == "--wiki" and args[at + 1 :] else int(arg.startswith("--wiki="))
        if size:
            return [*args[at : at + size], *args[:at], *args[at + size :]]
    return args


def _refuse_garbled(args: list[str]) -> None:
    """Bytes that are not text may name a file, but must never reach the wiki."""
    for arg in args:
        if any("\ud800" <= letter <= "\udfff" for letter in arg) and not os.path.lexists(arg):
            raise LoreError(f'"{arg}" is not valid text. Retype it, in a terminal set to UTF-8.')


def _start_quickly() -> None:
    """Skips work that a short-lived process never gains from: a fifth of its time."""
    # Even with plugins disabled, pydantic's own loader would import `email` and `zipfile`.
    no_plugins = ModuleType("pydantic.plugin._loader")
    vars(no_plugins)["get_plugins"] = tuple
    sys.modules.setdefault(no_plugins.__name__, no_plugins)
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _report_bug(error: Exception) -> None:
    from auto_lorebook.cli.terminal.output import fail

    what = f"{type(error).__name__}: {error}".partition("\n")[0][:200]
    fail(
        LoreError(
            f"This is a bug in auto-lorebook ({what}). Nothing that was saved is lost: a change is "
            f"written whole or not at all. To see the traceback for a report, set {_TRACEBACK}=1 "
            "and run it again."
        )
    )


def main(args: Sequence[str] | None = None) -> None:
    if args is None:
        if sys.getfilesystemencoding() != "utf-8":
            console.restart_in_utf8()
        _start_quickly()
        console.outlive_readers()
    console.prepare_streams()
    try:
        try:
            given = sys.argv[1:] if args is None else args
            typer.main.get_command(app).main(given, prog_name="auto-lorebook")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        sys.exit(stop.code or int(console.results_are_lost()))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        from auto_lorebook.cli.terminal.output import fail

        fail(error)
        console.discard_output()
        sys.exit(1)
    except Exception as error:
        if os.environ.get(_TRACEBACK):
            raise
        _report_bug(error)
        sys.exit(1)
