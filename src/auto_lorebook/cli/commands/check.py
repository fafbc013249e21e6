"""`check`: for a pre-commit hook or CI."""

from pathlib import Path
from typing import Annotated

import typer

from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import Json, flag, new_app, path_argument
from auto_lorebook.cli.output import say, show_json, show_lines, track
from auto_lorebook.curation.check import Checker
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.pages.render import outdated_pages
from auto_lorebook.wiki.wiki import Wiki

app = new_app()


@app.command()
def check(
    ctx: typer.Context,
    folder: Annotated[
        Path | None,
        path_argument("FOLDER", "A wiki that need not be registered, as in CI."),
    ] = None,
    no_pages: Annotated[bool, flag("--no-pages", "Do not look for stale pages.")] = False,
    as_json: Json = False,
) -> None:
    """Check the schema, ids, names, references, conflict markers, pages and every quote.

    It changes nothing, prints each fault as FILE:LINE, and exits 1 if there is any.

    Example: auto-lorebook check .
    """
    if folder and not Wiki.is_one(folder):
        raise LoreError(f"{folder} is not a wiki: it has no .wiki-context.yaml or entity folder.")
    with Wiki(folder, progress=track) if folder else opened(ctx, quiet=True) as wiki:
        faults = Checker(wiki).faults(track) + ([] if no_pages else outdated_pages(wiki, track))
        entities, facts = wiki.index.counts()
    faults.sort(key=lambda fault: (fault.path.endswith(".md"), fault.path, fault.line or 0))
    if as_json:
        show_json([{"file": f.path, "line": f.line or 1, "problem": f.problem} for f in faults])
    else:
        show_lines(f"{fault.path}:{fault.line or 1}: {fault.problem}" for fault in faults)
    size = f"{counted(entities, 'entity')} and {counted(facts, 'fact')}"
    say(f"{counted(len(faults), 'fault') if faults else 'No faults'} in {size}.")
    if faults:
        raise typer.Exit(1)
