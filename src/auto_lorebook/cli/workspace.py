"""Opens the wiki that a command is for, with the keyboard as its user."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from auto_lorebook.app.command_lines import command_line
from auto_lorebook.app.workspace import Workspace, open_wiki
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.terminal.output import chosen_wiki
from auto_lorebook.config.settings import Home

if TYPE_CHECKING:
    from auto_lorebook.wiki.view.canon import Canon


def suggestion(*words: str) -> str:
    """A command for the same wiki as this one."""
    return command_line(*words, wiki=chosen_wiki.get())


def which_wiki(*, by_default: bool = False) -> str | None:
    """What `--wiki` says. On the first run it sets a wiki up, by asking or `by_default`."""
    if chosen_wiki.get() is None and not Home().is_set_up():
        from auto_lorebook.app.wikis import set_up

        set_up(Keyboard(by_default))
    return chosen_wiki.get()


def opened(
    yes: bool = False, dry_run: bool = False, *, may_start: bool = False, catch_up: bool = True
) -> AbstractContextManager[Workspace]:
    """With `may_start`, `--yes` also answers the first run's questions."""
    which = which_wiki(by_default=yes and may_start)
    return open_wiki(which, Keyboard(yes), dry_run=dry_run, catch_up=catch_up)


def viewed(
    audience: str | None, until: str | None, *, quotes: bool = True
) -> "AbstractContextManager[Canon]":
    from auto_lorebook.app.views import open_view

    return open_view(which_wiki(), Keyboard(), audience, until, quotes=quotes)
