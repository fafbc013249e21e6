"""`context`: the lore to inject for a text or a chat."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from auto_lorebook.cli.completion import nicknames
from auto_lorebook.cli.opening import chosen_wiki
from auto_lorebook.cli.options import (
    As,
    Budget,
    Depth,
    Director,
    Json,
    Recursive,
    Until,
    flag,
    new_app,
    option,
    parse_path,
)
from auto_lorebook.cli.output import say, show_json, show_lines, warn
from auto_lorebook.cli.viewing import semantic_for, viewed
from auto_lorebook.config.registry import Registry
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.entity import tier
from auto_lorebook.lore.errors import LoreError, NotFoundError
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.lore.wording import counted
from auto_lorebook.recall.context import (
    DEFAULT_BUDGET,
    DEFAULT_DEPTH,
    Context,
    ContextOptions,
    gather_context,
)
from auto_lorebook.recall.messages import MAX_LOG_BYTES, split_messages
from auto_lorebook.wiki.view.canon import Canon, make_view
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.providers.model import Model

app = new_app()


@app.command()
def context(
    ctx: typer.Context,
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="Left out: read from standard input.")
    ] = None,
    log: Annotated[
        Path | None, option("--file", metavar="PATH", help="A chat log.", parse=parse_path)
    ] = None,
    budget: Budget = DEFAULT_BUDGET,
    depth: Depth = DEFAULT_DEPTH,
    recursive: Recursive = False,
    director: Director = False,
    also: Annotated[
        list[str] | None,
        option(
            "--also", metavar="NICKNAME", help="Draw on this wiki too. Repeatable.", offer=nicknames
        ),
    ] = None,
    explain: Annotated[bool, flag("--explain", "Say why each entry is in or out.")] = False,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Print the lore that a text or chat log calls for: pinned entries, then the rest.

    Example: auto-lorebook context "We row out to the lighthouse." --budget 800 --explain
    """
    messages = split_messages(_given(text, log))
    with ExitStack() as stack:
        canon, registry = stack.enter_context(viewed(ctx, audience, until)), Registry(Home())
        canons = {registry.resolve(chosen_wiki(ctx)).nickname: canon}
        for nickname in (name for name in also or () if name not in canons):
            other = stack.enter_context(Wiki(registry.folder(registry.resolve(nickname))))
            canons[nickname] = _through(other, audience)
        model = _director(stack, canon.wiki) if director else None
        found = gather_context(
            canons, messages, ContextOptions(budget, depth, recursive, model, semantic_for)
        )
    for warning in found.warnings:
        warn(warning)
    if as_json:
        show_json(found.as_json())
    else:
        show_lines(found.text.splitlines())
    if explain:
        _explain(found, budget)
    elif found.dropped and not as_json:
        say((f"{counted(len(found.dropped), 'entry')} left out. --explain says why.", "dim"))


def _given(text: str | None, log: Path | None) -> str:
    if text is not None and log:
        raise typer.BadParameter("give TEXT or --file, not both.")
    if text not in (None, "-"):
        return text or ""
    if not log and sys.stdin.isatty():
        raise typer.BadParameter("give TEXT or --file, or pipe a chat log in.")
    with log.open("rb") if log else sys.stdin.buffer as stream:
        data = stream.read(MAX_LOG_BYTES + 1)
    is_wide = data[:2] in (b"\xff\xfe", b"\xfe\xff")  # as PowerShell writes
    return data.decode("utf-16" if is_wide else "utf-8", errors="replace")


def _through(wiki: Wiki, audience: str | None) -> Canon:
    """A character whom this wiki does not have knows only what its players do."""
    try:
        return Canon(wiki, make_view(wiki, audience))
    except NotFoundError:
        return Canon(wiki, make_view(wiki, audience and PLAYERS))


def _director(stack: ExitStack, wiki: Wiki) -> "Model | None":
    from auto_lorebook.cli.spending import CostGuard, ModelOptions

    try:
        return stack.enter_context(CostGuard(wiki, ModelOptions("llm"))).model
    except LoreError as error:
        warn(f"The director was not used. {error}")
        return None


def _explain(found: Context, budget: int) -> None:
    for entry in (*found.pinned, *found.selected):
        cut = f", {counted(entry.left_out, 'fact')} left out" if entry.left_out else ""
        size = f"  ({tier(entry.priority)}, {entry.tokens} tokens{cut})"
        say(("+ ", "green"), (entry.entity, "bold"), f": {entry.reason}", (size, "dim"))
    for entry in found.dropped:
        say(("- ", "red"), (entry.entity, "bold"), f": {entry.reason}")
    say((f"{found.tokens} of {budget} tokens.", "dim"))
