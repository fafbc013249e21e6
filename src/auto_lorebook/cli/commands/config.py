"""`config`: options, the way to a model, and its key."""

import shlex
import sys
from typing import Annotated

from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import Json, argument, flag, new_app
from auto_lorebook.cli.terminal.output import say, show, show_indented, show_json
from auto_lorebook.cli.terminal.prompts import ask, has_terminal
from auto_lorebook.config.credentials import key_for, origin, store_key
from auto_lorebook.config.settings import OPENROUTER_URL, Home, Settings
from auto_lorebook.lore.errors import LoreError

app = new_app("Choose a model, and show and set options.", default="show", on_terminal="setup")

Key = Annotated[str, argument("OPTION", "From `config show`.", lambda: list(Settings().options()))]


@app.command()
def setup() -> None:
    """Choose a key, a server, a program, a chat page or an MCP client, and try it.

    Example: auto-lorebook config setup
    """
    from auto_lorebook.app.routes import choose_route

    choose_route(Keyboard(), Home())


@app.command("test")
def try_model() -> None:
    """Make one tiny call to the model that is set up. Nothing from a wiki is sent.

    Example: auto-lorebook config test
    """
    from auto_lorebook.app.routes import try_configured_route

    try_configured_route(Keyboard(), Home())


@app.command("show")
def show_options(as_json: Json = False) -> None:
    """Show every option. A key is never shown, only whether there is one.

    Example: auto-lorebook config show --json
    """
    home = Home()
    settings = home.settings()
    options, url = settings.options(), settings.models.base_url or OPENROUTER_URL
    has_key = key_for(home, url) is not None
    if as_json:
        show_json({name: value for name, (value, _) in options.items()} | {"has_key": has_key})
        return
    for name, (value, about) in options.items():
        show((name, "bold"), f" = {'(unset)' if value is None else _as_typed(value)}")
        show_indented("    ", (about, "dim"))
    say(f"\nKey for {origin(url)}: {'set' if has_key else 'none'}. File: {home.config_path}")


@app.command()
def get(key: Key, as_json: Json = False) -> None:
    """Print one option's value.

    Example: auto-lorebook config get models.primary
    """
    value = Home().settings().option(key)
    show_json(value) if as_json else show("" if value is None else _as_typed(value))


@app.command("set")
def set_option(key: Key, value: Annotated[str, argument("VALUE", "Its new value.")]) -> None:
    """Set an option.

    Example: auto-lorebook config set models.base_url http://localhost:11434/v1
    """
    home = Home()
    home.set_option(key, value)
    say(f"{key} is now {home.settings().option(key)}.")
    if key in ("models.base_url", "models.primary"):
        _mention_program(home)


@app.command()
def unset(key: Key) -> None:
    """Put an option back to its default.

    Example: auto-lorebook config unset models.base_url
    """
    Home().set_option(key, None)
    say(f"{key} is back to its default.")


@app.command("key")
def set_key(
    forget: Annotated[bool, flag("--forget", "Delete the stored key.")] = False,
    speech: Annotated[bool, flag("--speech", "For the server that speech.base_url names.")] = False,
) -> None:
    """Store the key for the model's server, from a prompt or standard input.

    The key is sent only to the server that is configured now.

    Example: auto-lorebook config key
    """
    home = Home()
    url, key = home.settings().models.base_url or OPENROUTER_URL, None
    if speech and not (url := home.settings().speech.base_url or ""):
        raise LoreError("Name the server first: `auto-lorebook config set speech.base_url URL`.")
    if not forget:
        key = ask(f"Key for {origin(url)}", hidden=True) if has_terminal() else sys.stdin.readline()
        if not (key := (key or "").strip()):
            raise LoreError("No key was given. Type it at the prompt, or pipe it in.")
    store_key(home, url, key)
    say(f"{'Stored' if key else 'Forgot'} the key for {origin(url)}.")
    if key and not speech:
        _mention_program(home)


def _as_typed(value: object) -> str:
    return shlex.join(value) if isinstance(value, list) else str(value)


def _mention_program(home: Home) -> None:
    if home.settings().models.command:
        say("A program is still asked instead, until `auto-lorebook config unset models.command`.")
