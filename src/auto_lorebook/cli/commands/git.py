"""`git`: merging by fact."""

import subprocess
from pathlib import Path
from typing import Annotated

import typer

from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import Yes, new_app, path_argument
from auto_lorebook.cli.output import say, warn
from auto_lorebook.gitwork import repository
from auto_lorebook.lore.errors import FileError

app = new_app("Make git merge the wiki by fact.")


@app.command()
def setup(ctx: typer.Context, yes: Yes = False) -> None:
    """Install the merge driver in this clone, starting a repository if there is none.

    Run it once in every clone, and commit the .gitattributes that it writes.

    Example: auto-lorebook git setup
    """
    with opened(ctx, yes) as wiki:
        if not repository.is_repository(wiki.root):
            repository.git(wiki.root, "init")
            say(f"Started a git repository in {wiki.root}.")
        repository.install_driver(wiki.root)
        draft = wiki.draft("Set up git")
        repository.add_attributes(draft)
        wiki.commit(change := draft.change(derived=True))
    say("git now merges this wiki by fact.", f" Commit {repository.ATTRIBUTES}." * bool(change))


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
    from auto_lorebook.gitwork.merge import merge_yaml

    try:
        merged, clean = merge_yaml(base.read_bytes(), ours.read_bytes(), theirs.read_bytes(), path)
        ours.write_bytes(merged)
    except FileError as error:
        warn(f"{error} Merging it by lines instead.")
        labels = ("-L", "ours", "-L", "base", "-L", "theirs")
        clean = not subprocess.run(["git", "merge-file", *labels, ours, base, theirs]).returncode
    raise typer.Exit(0 if clean else 1)
