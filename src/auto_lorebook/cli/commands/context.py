"""`context`: the lore to inject for a text or a chat."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from auto_lorebook.app.context import chosen_options, context_for
from auto_lorebook.app.views import open_views
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    Also,
    As,
    Budget,
    ByHand,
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
from auto_lorebook.cli.terminal.output import say, show_json, show_lines, warn
from auto_lorebook.cli.workspace import which_wiki
from auto_lorebook.lore.entity import tier
from auto_lorebook.lore.wording import counted
from auto_lorebook.recall.context import (
    Context,
)
from auto_lorebook.recall.messages import MAX_LOG_BYTES, split_messages

app = new_app()


@app.command()
def context(
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="Left out: read from standard input.")
    ] = None,
    log: Annotated[
        Path | None, option("--file", metavar="PATH", help="A chat log.", parse=parse_path)
    ] = None,
    budget: Budget = None,
    depth: Depth = None,
    recursive: Recursive = False,
    director: Director = None,
    by_hand: ByHand = None,
    also: Also = None,
    explain: Annotated[bool, flag("--explain", "Say why each entry is in or out.")] = False,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Print the lore that a text or chat log calls for: pinned entries, then the rest.

    Example: auto-lorebook context "We row out to the lighthouse." --budget 800 --explain
    """
    options, director = chosen_options(budget, depth, director, recursive=recursive)
    if by_hand and not director:
        raise typer.BadParameter("--by-hand goes with --director. Nothing else here needs a model.")
    messages = split_messages(_given(text, log))
    user = Keyboard()
    with open_views(which_wiki(), also or (), user, audience, until) as canons:
        found = context_for(canons, user, messages, options, director=director, by_hand=by_hand)
    for warning in found.warnings:
        warn(warning)
    if as_json:
        show_json(found.as_json())
    else:
        show_lines(found.text.splitlines())
    if explain:
        _explain(found, options.budget)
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


def _explain(found: Context, budget: int) -> None:
    for entry in (*found.pinned, *found.selected):
        cut = f", {counted(entry.left_out, 'fact')} left out" if entry.left_out else ""
        size = f"  ({tier(entry.priority)}, {entry.tokens} tokens{cut})"
        say(("+ ", "green"), (entry.entity, "bold"), f": {entry.reason}", (size, "dim"))
    for entry in found.dropped:
        say(("- ", "red"), (entry.entity, "bold"), f": {entry.reason}")
    say((f"{found.tokens} of {budget} tokens.", "dim"))
