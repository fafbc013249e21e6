"""`check`: for a pre-commit hook or CI."""

from pathlib import Path
from typing import Annotated

import typer

from auto_lorebook.app.workspace import open_wiki
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import Json, flag, new_app, path_argument
from auto_lorebook.cli.terminal.output import say, show_json, show_lines, warn
from auto_lorebook.cli.workspace import which_wiki
from auto_lorebook.curation.check import Checker
from auto_lorebook.lore.errors import LooseEndError
from auto_lorebook.lore.wording import counted
from auto_lorebook.pages.render import outdated_pages

app = new_app()

_PAGES_LISTED = 10


@app.command()
def check(
    folder: Annotated[
        Path | None,
        path_argument("FOLDER", "A wiki that need not be registered, as in CI."),
    ] = None,
    no_pages: Annotated[bool, flag("--no-pages", "Do not look for stale pages.")] = False,
    as_json: Json = False,
) -> None:
    """Check the schema, ids, names, references, conflict markers, notes, pages and every quote.

    It changes nothing, prints each fault as FILE:LINE, and exits 1 if there is any.

    Example: auto-lorebook check .
    """
    with open_wiki(folder or which_wiki(), Keyboard(), quiet=True) as work:
        faults = Checker(work.wiki).faults(work.track)
        # While a file cannot be read, every page that draws on it would seem to be behind.
        skips_pages = no_pages or work.wiki.index.problems()
        stale = [] if skips_pages else outdated_pages(work.wiki, work.track)
        entities, facts = work.wiki.index.counts()
    faults.sort(key=lambda fault: (fault.path.endswith(".md"), fault.path, fault.line or 0))
    for loose_end in (fault for fault in faults if isinstance(fault, LooseEndError)):
        warn(loose_end)
    faults = [fault for fault in faults if not isinstance(fault, LooseEndError)] + stale
    if as_json:
        show_json([{"file": f.path, "line": f.line or 1, "problem": f.problem} for f in faults])
    else:
        # An upgrade or a merge leaves many pages stale, and they would bury the other faults.
        unlisted = len(stale[_PAGES_LISTED:])
        listed = faults[: len(faults) - unlisted]
        show_lines(f"{fault.path}:{fault.line or 1}: {fault.problem}" for fault in listed)
        if unlisted:
            say(f"The same goes for {counted(unlisted, 'other page')}.")
    size = f"{counted(entities, 'entity')} and {counted(facts, 'fact')}"
    say(f"{counted(len(faults), 'fault') if faults else 'No faults'} in {size}.")
    if faults:
        raise typer.Exit(1)
