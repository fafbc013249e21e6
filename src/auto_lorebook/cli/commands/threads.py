"""`threads`: what is left to do. Those that write import their work late, to keep `list` quick."""

from typing import Annotated

import typer

from auto_lorebook.cli.completion import thread_slugs
from auto_lorebook.cli.options import (
    As,
    DryRun,
    Game,
    Json,
    Secret,
    Until,
    Yes,
    argument,
    choice,
    entities_option,
    flag,
    new_app,
)
from auto_lorebook.cli.terminal.output import say, show_json
from auto_lorebook.cli.terminal.sheets import show_sheet
from auto_lorebook.cli.workspace import opened, viewed
from auto_lorebook.lore.attributes import OPEN, THREAD_KINDS
from auto_lorebook.lore.record import one_of
from auto_lorebook.story.brief_rows import thread_row
from auto_lorebook.story.sheet import row_lines
from auto_lorebook.story.threads import threads

app = new_app("List, add and close quests, promises, debts and mysteries.", default="list")

ThreadName = Annotated[str, argument("THREAD", "Its name or slug.", thread_slugs)]
Note = Annotated[str | None, argument("NOTE", "What happened, as a sentence.")]


@app.command("list")
def list_threads(
    closed_too: Annotated[bool, flag("--all", "The closed ones too.")] = False,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """List the open threads, the longest quiet first, with how each began and its latest step.

    Example: auto-lorebook threads list --all
    """
    with viewed(audience, until, quotes=False) as canon:
        found = threads(canon, closed_too=closed_too)
        lines = row_lines(canon, map(thread_row, found))
    if as_json:
        show_json([thread.as_json() for thread in found])
    elif found:
        show_sheet(lines)
    else:
        none = "There are none yet" if closed_too else "None is open"
        say(f"{none}. Add one with `auto-lorebook threads add NAME`.")


@app.command()
def add(
    name: Annotated[str, argument("NAME", "What it is called.")],
    text: Annotated[str | None, argument("NOTE", "What is at stake, as a sentence.")] = None,
    kind: Annotated[
        str | None, choice("--kind", THREAD_KINDS, one_of("kind", THREAD_KINDS))
    ] = None,
    about: Annotated[list[str] | None, entities_option("--about", "Whom it concerns.")] = None,
    secret: Annotated[bool, flag("--secret", "Hide the thread from players.")] = False,
    source: Game = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Open a thread.

    Example: auto-lorebook threads add "Raise the Bell" "Maren will pay." --kind quest
    """
    from auto_lorebook.app import threads

    with opened(yes, dry_run, may_start=True) as work:
        made = threads.add(work, name, text, kind, about or [], source, secret=secret)
    if made and as_json:
        show_json({"id": made.id, "entity": made.name})


@app.command()
def advance(
    name: ThreadName,
    text: Annotated[str, argument("NOTE", "What happened, as a sentence.")],
    secret: Secret = None,
    source: Game = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Add a step to an open thread.

    Example: auto-lorebook threads advance "Raise the Bell" "The party hired a diver."
    """
    from auto_lorebook.app import threads

    with opened(yes, dry_run) as work:
        threads.advance(work, name, text, source, secret)


@app.command()
def close(
    name: ThreadName,
    text: Note = None,
    done: Annotated[bool, flag("--done", "It was seen through. This is the default.")] = False,
    failed: Annotated[bool, flag("--failed", "It went wrong for good.")] = False,
    dropped: Annotated[bool, flag("--dropped", "It was given up.")] = False,
    secret: Secret = None,
    source: Game = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Close a thread as done, failed or dropped.

    Example: auto-lorebook threads close "Raise the Bell" "The rope broke." --failed
    """
    from auto_lorebook.app import threads

    flags = {"done": done, "failed": failed, "dropped": dropped}
    progress, *others = [word for word, is_given in flags.items() if is_given] or ["done"]
    if others:
        raise typer.BadParameter("give only one of --done, --failed and --dropped.")
    if text and text.strip().lower() in flags:
        raise typer.BadParameter(f'"{text}" would be its note. Write --{text.strip().lower()}.')
    with opened(yes, dry_run) as work:
        threads.set_progress(work, name, progress, text, source, secret)


@app.command()
def reopen(
    name: ThreadName,
    text: Note = None,
    secret: Secret = None,
    source: Game = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Take a closed thread up again.

    Example: auto-lorebook threads reopen "Raise the Bell" "Wren found a longer rope."
    """
    from auto_lorebook.app import threads

    with opened(yes, dry_run) as work:
        threads.set_progress(work, name, OPEN, text, source, secret)
