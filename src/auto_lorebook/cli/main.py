"""The entry point. It loads only the command that is run, and prints every expected failure."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from keyword import iskeyword
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from auto_lorebook.cli.terminal import console
from auto_lorebook.lore.errors import LoreError, PausedError, StoppedError, did_you_mean

COMMANDS = {
    "Start": {
        "demo": "Try it all on a sample game.",
        "wiki": "Start a wiki, or switch between yours.",
        "status": "Show where each source stands, and what to run next.",
        "config": "Choose a model, and show and set options.",
    },
    "From a transcript to canon": {
        "run": "Take a file through every stage below, or resume.",
        "ingest": "Store a file as a source.",
        "read": "Cut a source into segments and find its claims.",
        "plan": "Route the claims to entities.",
        "extract": "Find each claim's quote, and write proposals.",
        "review": "Decide on the proposals, a key each.",
        "proposals": "List, edit, approve, reject or restore proposals.",
        "sources": "List, show, describe or remove sources.",
        "reject-ingest": "Take out everything that one source added.",
        "seed-ingest": "Add a sample source, to try one stage.",
    },
    "Canon": {
        "entities": "Browse and change people, places and things.",
        "facts": "Add, edit, move or retract a fact.",
        "correct": "Fix a misheard name, once and for all.",
        "undo": "Take back a recent change.",
        "check": "Find faults in the files, for a hook or CI.",
        "render": "Write every Markdown page afresh.",
        "git": "Make git merge the wiki by fact.",
    },
    "Recall": {
        "search": "Find entities, facts and passages.",
        "context": "Pick the lore to put before a model, within a budget.",
        "ask": "Answer a question from the wiki, with citations.",
        "chat": "Talk with the narrator or a character.",
        "memory": "List, search, feed or forget what chats remember.",
        "serve": "Give SillyTavern or any chat program live lore, as a proxy.",
        "mcp": "Serve one view of the wiki to an MCP client.",
    },
    "Story": {
        "brief": "Show how things stand, as a sheet for the next game.",
        "threads": "List, add and close quests, promises, debts and mysteries.",
        "party": "Name the party, and say who is in it.",
        "scenes": "Capture and summarise scenes, and read out a recap.",
        "timeline": "List and date events, and compile their scenes.",
        "graph": "Show, edit and grow the graph of relations.",
        "bindings": "Say which character each {{char:N}} stands for.",
    },
    "Exchange": {
        "import": "Bring in a lorebook, a card, notes or a lorepack.",
        "publish": "Put the players' site on GitHub Pages.",
        "export": "Write a site, a lorebook, a document or a lorepack.",
    },
}
_TRACEBACK = "AUTO_LOREBOOK_TRACEBACK"
_NAMES = [name for group in COMMANDS.values() for name in group]


@cache
def _command(name: str) -> Any:
    module = name.replace("-", "_") + ("_" if iskeyword(name) else "")
    command = typer.main.get_command(import_module(f"auto_lorebook.cli.commands.{module}").app)
    command.name = name
    return command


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

    def list_commands(self, ctx: Any) -> list[str]:
        return _NAMES

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _NAMES:
            if cmd_name.startswith("-") or ctx.resilient_parsing:
                return None
            ctx.fail(f'No command is called "{cmd_name}".{did_you_mean(cmd_name, _NAMES)}')
        return _command(cmd_name)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _NAMES))
        for title, commands in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), text) for name, text in commands.items()])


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
) -> None:
    """Turn game transcripts into a cited wiki that you approve and own.

    \b
    New here?  auto-lorebook demo
    Then:      auto-lorebook wiki use ./my-campaign
               auto-lorebook run session-01.srt
    More:      auto-lorebook COMMAND --help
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
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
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
