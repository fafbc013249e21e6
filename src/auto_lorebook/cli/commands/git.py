"""`git`: merging by fact."""

from pathlib import Path
from typing import Annotated

import typer

from auto_lorebook.app import git
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import Yes, new_app, path_argument
from auto_lorebook.cli.workspace import opened

app = new_app("Make git merge the wiki by fact.")


@app.command()
def setup(yes: Yes = False) -> None:
    """Install the merge driver in this clone, starting a repository if there is none.

    Run it once in every clone, and commit the .gitattributes that it writes.

    Example: auto-lorebook git setup
    """
    with opened(yes, may_start=True) as work:
        git.set_up_git(work)


@app.command("merge-file")
def merge_file(
    base: Annotated[Path, path_argument("BASE", "The common ancestor.")],
    ours: Annotated[Path, path_argument("OURS", "This branch's file.")],
    theirs: Annotated[Path, path_argument("THEIRS", "The other branch's file.")],
    path: Annotated[str, typer.Argument(metavar="PATH", help="The file's own name.")],
) -> None:
    """The merge driver, which git runs. It writes to OURS, and exits 1 on a conflict.

    Example: auto-lorebook git merge-file base.yaml ours.yaml theirs.yaml maren-vale.yaml
    """
    raise typer.Exit(0 if git.merge_file(Keyboard(), base, ours, theirs, path) else 1)
