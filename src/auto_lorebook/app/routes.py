"""Helps a person choose a way to a model, and tries it before anything is saved."""

import time
from collections.abc import Callable
from typing import Any

from auto_lorebook.app.models import NO_MODEL, configured_transport
from auto_lorebook.app.user import User, stop_unchanged
from auto_lorebook.config.credentials import checked_key, key_for, origin, store_key
from auto_lorebook.config.settings import OPENROUTER_URL, Home, Models, parse_option
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.providers.cache import ReplyCache
from auto_lorebook.providers.model import Model, Question
from auto_lorebook.providers.program.process import find_program
from auto_lorebook.providers.schemas import Answer
from auto_lorebook.providers.transport import Transport

# An agent's tools are switched off, since a transcript may hold words that read like orders.
RECIPES = {
    "claude": 'claude -p --tools "" --strict-mcp-config --no-session-persistence',
    "codex": "codex exec --skip-git-repo-check --ephemeral --sandbox read-only "
    "--disable shell_tool -c web_search=disabled",
    "llm": "llm --no-log",
}
_MENU = """\
  k  An OpenRouter key: hosted models, paid by use
  s  A server, such as Ollama, LM Studio or OpenAI
  p  A program that you have, such as llm, claude or codex
  c  Any chat page, by copying and pasting
  m  An MCP client, whose own model does the reading
  n  None: the offline engine finds names and a few plain statements"""


class Colours(Answer):
    colours: list[str]


def try_configured_route(user: User, home: Home) -> None:
    if (transport := configured_transport(home)) is None:
        raise LoreError(NO_MODEL)
    _try(user, transport)


def _try(user: User, transport: Transport) -> None:
    """One tiny call, with nothing from any wiki in it. Raises if no usable reply comes."""
    question = Question("List the colours that the text names.", "A red boat.", Colours, 20)
    user.say(f"Trying {transport.description} with one tiny call.", "aside")
    started = time.monotonic()
    Model(transport, ReplyCache(None)).ask(question)
    user.say(f"Works: it answered in {time.monotonic() - started:.1f} seconds.", "done")


def choose_route(user: User, home: Home) -> None:
    if not user.is_present:
        raise LoreError(
            "There is no terminal to ask on. Use `auto-lorebook config set` or `config key`, and "
            "then `auto-lorebook config test`."
        )
    user.say(f"Games are now read by {_reader(home)}. How should they be read?")
    for line in _MENU.splitlines():
        user.say(line)
    user.say("To list every option instead: auto-lorebook config show")
    steps: dict[str, Callable[[User, Home], None]] = {
        "key": _openrouter,
        "server": _server,
        "program": _program,
        "chat page": _chat_page,
        "mcp": _mcp_client,
        "none": _no_model,
    }
    if step := steps.get(user.choose([*steps, "quit"])):
        step(user, home)


def _reader(home: Home) -> str:
    transport = configured_transport(home)
    return transport.description if transport else "the offline engine"


def _openrouter(user: User, home: Home) -> None:
    user.say("Make a key at https://openrouter.ai/keys. It is sent to OpenRouter alone.")
    key = _ask_key(user, home, OPENROUTER_URL, "to stop")
    if not (key or key_for(home, OPENROUTER_URL)):
        stop_unchanged(user)
    models = home.settings().models
    model = _ask(user, "primary", "Model", (Models() if models.base_url else models).primary)
    _adopt(user, home, {"command": None, "base_url": None, "primary": model}, key)


def _server(user: User, home: Home) -> None:
    models = home.settings().models
    url = _ask(user, "base_url", "Its address", models.base_url or "http://localhost:11434/v1")
    is_same = url == models.base_url
    model = _ask(user, "primary", "The model's name", models.primary if is_same else None)
    user.say("Ollama's context is often only 4096 tokens, unless you have raised it.")
    size = _ask(user, "primary_context_window", "Context", str(models.primary_context_window))
    changes = {"command": None, "base_url": url, "primary": model, "primary_context_window": size}
    _adopt(user, home, changes, _ask_key(user, home, url, "for none"))


def _program(user: User, home: Home) -> None:
    user.say("It must take a prompt on its standard input, and print the reply.")
    user.say("If it is an agent, switch its tools off: a transcript is untrusted text.")
    installed = [line for name, line in RECIPES.items() if find_program(name)]
    for line in installed or RECIPES.values():
        user.say(f"  {line}", "aside")
    now = home.settings().models.command
    default = now if isinstance(now, str) else next(iter(installed), None)
    _adopt(user, home, {"command": _ask(user, "command", "Command", default, *installed)})


def _chat_page(user: User, home: Home) -> None:
    user.say("This needs no setting. You paste each prompt into a chat, and its reply back.")
    user.say("Start with: auto-lorebook run FILE --by-hand prompts")


def _mcp_client(user: User, home: Home) -> None:
    user.say("This needs no setting here. Store a game with `auto-lorebook ingest FILE`.")
    user.say("Ask the client to read it, once it has this as a server: auto-lorebook mcp --as gm")


def _no_model(user: User, home: Home) -> None:
    _save(home, {"command": None, "base_url": None})
    if key_for(home, OPENROUTER_URL) and user.agrees("Forget the OpenRouter key?"):
        store_key(home, OPENROUTER_URL, None)
    user.say(f"Games will be read by {_reader(home)}.")
    if key_for(home, OPENROUTER_URL):
        variable = home.settings().openrouter.api_key_env
        user.say(f"A key is still stored, or in {variable}. --engine offline passes it over.")


def _ask(user: User, option: str, question: str, default: str | None, *choices: str) -> Any:
    def parsed(text: str) -> Any:
        return parse_option(f"models.{option}", text)

    answer = user.ask(question, default, check=parsed, choices=choices)
    return parsed(answer) if answer else stop_unchanged(user)


def _ask_key(user: User, home: Home, url: str, without: str) -> str | None:
    enter = "to keep yours" if key_for(home, url) else without
    return user.ask(f"Key for {origin(url)} (Enter {enter})", check=checked_key, hidden=True)


def _adopt(user: User, home: Home, changes: dict[str, Any], key: str | None = None) -> None:
    before = home.settings().models
    if (before.command or before.base_url) != (changes["command"] or changes["base_url"]):
        # These described the last model. A local one's would starve a hosted one, or misprice it.
        stale = ("primary_context_window", "input_price", "output_price")
        changes = {name: getattr(Models(), name) for name in stale} | changes
    models = before.model_copy(update=changes)
    transport = configured_transport(home, models, key)
    assert transport
    try:
        _try(user, transport)
    except LoreError as error:
        user.fail(error)
        if not user.agrees("Save it anyway?"):
            stop_unchanged(user)
    _save(home, changes)
    if key:
        store_key(home, models.base_url or OPENROUTER_URL, key)
    user.say(f"Saved. Games will be read by {_reader(home)}.", "done")


def _save(home: Home, changes: dict[str, Any]) -> None:
    before, defaults = home.settings().models, Models()
    for name, value in changes.items():
        if value != getattr(before, name):
            is_default = value == getattr(defaults, name)
            home.set_option(f"models.{name}", None if is_default else str(value))
