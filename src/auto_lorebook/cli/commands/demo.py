"""`demo`: the real pipeline on a bundled game, in a wiki of its own."""

from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from auto_lorebook.cli import intake
from auto_lorebook.cli.asking import ask, has_terminal
from auto_lorebook.cli.driver import Driver
from auto_lorebook.cli.opening import refresh_pages, register
from auto_lorebook.cli.options import Yes, new_app, path_argument
from auto_lorebook.cli.output import command_line, say, show, show_indented
from auto_lorebook.cli.spending import ModelOptions
from auto_lorebook.config.registry import Registry
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.fixtures import load_fixture
from auto_lorebook.store.layout import CONTEXT, SourcePaths
from auto_lorebook.wiki.wiki import Wiki

app = new_app()

_SOURCE_ID = "demo-session"


@app.command()
def demo(
    ctx: typer.Context,
    folder: Annotated[
        Path, path_argument("FOLDER", "Where to make it. Left out: ./lorebook-demo.")
    ] = Path("lorebook-demo"),
    yes: Yes = False,
) -> None:
    """Make a wiki from a 20-minute sample game, with no key. Your active wiki is not touched.

    Example: auto-lorebook demo
    """
    nickname, folder = _register(folder)
    ctx.find_root().params["wiki"] = nickname
    fixture, upload = load_fixture("demo")
    say("This makes a wiki in ", (str(folder), "bold"), " from 20 minutes of a sample game.")
    automatic = yes or not has_terminal()
    if automatic:
        why = "You gave --yes" if yes else "There is no terminal"
        say(f"{why}, so the demo approves the proposals by itself.")
    else:
        say("You check the reading (A accepts it all), then approve or reject each fact by a key.")
        ask("Press Enter to begin")
    with Wiki(folder) as wiki:
        if not wiki.sources.has(_SOURCE_ID):
            with wiki.changing("Describe the setting") as draft:
                draft.edit(CONTEXT)["setting"] = fixture.setting.data()
        info = intake.take_in(wiki, upload, fixture.source_info(_SOURCE_ID), yes=True)
        Driver(ctx, wiki, ModelOptions("offline", yes=automatic)).run(info)
        refresh_pages(wiki)
        _show_what_was_written(wiki, nickname)


def _register(folder: Path) -> tuple[str, Path]:
    is_demo = (folder / SourcePaths(_SOURCE_ID).info).exists()
    if folder.is_dir() and not is_demo and any(folder.iterdir()):
        raise LoreError(f"{folder} has files in it already. Give `demo` a new folder.")
    registry = Registry(Home())
    taken = {entry.nickname for entry in registry.home.settings().wikis}
    free = next(name for n in count(1) if (name := f"demo-{n}" if n > 1 else "demo") not in taken)
    entry = register(registry, folder, None if registry.at(folder) else free)
    return entry.nickname, registry.folder(entry)


def _show_what_was_written(wiki: Wiki, nickname: str) -> None:
    listing, (entities, facts) = wiki.index.listing(), wiki.index.counts()
    show(
        "\n",
        (f"{wiki.root} holds {counted(entities, 'entity')} and {counted(facts, 'fact')}", "bold"),
    )
    for category in CATEGORIES:
        if names := [listed.name for listed in listing if listed.category == category]:
            show_indented(f"  {category + '/':<12} ", ", ".join(names))
    tips = {"see what is left to do": command_line("status", wiki=nickname)}
    if listing:
        fullest = max(listing, key=lambda listed: listed.fact_count)
        show(f"\nEach is a YAML file with a page beside it, such as {fullest.id}.md.")
        tips["read an entry"] = command_line("entities", "show", fullest.name, wiki=nickname)
    tips["start your own wiki"] = command_line("wiki", "use", "./my-campaign")
    tips["and feed it a game"] = command_line("run", "session-01.srt")
    show("\n", ("What to try next", "bold"))
    for purpose, line in tips.items():
        show(f"  {line}", (f"  # {purpose}", "dim"))
