"""Opens the wiki that a command is for, setting up on the first run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from auto_lorebook.cli.asking import ask, has_terminal
from auto_lorebook.cli.output import command_line, say, track, warn
from auto_lorebook.config.credentials import store_key
from auto_lorebook.config.registry import Registry
from auto_lorebook.config.settings import OPENROUTER_URL, Home, Registered
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.wiki.wiki import Wiki, start_wiki


def chosen_wiki(ctx: typer.Context) -> str | None:
    nickname: str | None = ctx.find_root().params.get("wiki")
    return nickname


def suggestion(ctx: typer.Context, *words: str) -> str:
    """A command for the same wiki as this one."""
    return command_line(*words, wiki=chosen_wiki(ctx))


def register(registry: Registry, folder: Path, nickname: str | None) -> Registered:
    entry = registry.entry_for(folder, nickname)
    start_wiki(registry.folder(entry))
    registry.add(entry)
    return entry


def _set_up(registry: Registry, yes: bool) -> None:
    if not yes and not has_terminal():
        raise LoreError(
            f"No wiki is set up yet ({registry.home.config_path} does not exist). Start one with "
            "`auto-lorebook wiki use ./FOLDER`, or look round with `auto-lorebook demo`."
        )
    nickname, folder, key = "lorebook", "./lorebook", None
    if not yes:
        say("Welcome. First, a folder to keep your wiki in.")
        nickname = ask("A nickname for it", nickname, check=registry.check_nickname) or nickname
        folder = ask("Its folder", f"./{nickname}") or folder
        say("A model finds better facts, but everything works without one.")
        key = ask("OpenRouter key (Enter for none)", hidden=True)
    entry = register(registry, Path(folder), nickname)
    registry.activate(entry.nickname)
    say("Started the wiki ", (entry.nickname, "bold"), f" in {entry.path}.")
    if key:
        store_key(registry.home, OPENROUTER_URL, key)


def refresh_pages(wiki: Wiki) -> None:
    from auto_lorebook.pages.render import render_stale

    for note in render_stale(wiki, track).notes:
        warn(note)


@contextmanager
def opened(ctx: typer.Context, yes: bool = False, *, quiet: bool = False) -> Iterator[Wiki]:
    """Reports unreadable files first. If the command changes the wiki, its pages follow."""
    registry = Registry(Home())
    if not registry.home.is_set_up() and chosen_wiki(ctx) is None:
        _set_up(registry, yes)
    with Wiki(registry.folder(registry.resolve(chosen_wiki(ctx))), progress=track) as wiki:
        for problem in () if quiet else wiki.index.problems():
            warn(problem)
        try:
            yield wiki
        finally:
            if wiki.last_change:
                refresh_pages(wiki)
