"""`publish`: the players' site, on a git remote."""

from dataclasses import asdict
from typing import Annotated

from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import Json, Until, Yes, argument, flag, new_app, option
from auto_lorebook.cli.terminal.output import show_json
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.lore.view import PLAYERS

app = new_app()


@app.command()
def publish(
    remote: Annotated[
        str | None, argument("REMOTE", "A git repository. Left out: the same as last time.")
    ] = None,
    branch: Annotated[
        str | None, option("--branch", metavar="NAME", help="Left out: gh-pages, or as last time.")
    ] = None,
    until: Until = None,
    preview: Annotated[bool, flag("--dry-run", "Show what is new, and publish nothing.")] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Put the players' site on a git remote for GitHub Pages, after showing what is new in it.

    The branch holds the site alone, in one commit, so what you hide later is purged from it.

    Example: auto-lorebook publish git@github.com:you/saltmarch-site.git
    """
    from auto_lorebook.app import publishing

    with viewed(PLAYERS, until) as canon:
        user = Keyboard(yes)
        done = publishing.publish(canon, user, remote, branch, dry_run=preview, show=not as_json)
    if as_json:
        show_json(asdict(done))
