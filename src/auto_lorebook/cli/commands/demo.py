"""`demo`: the real pipeline on a bundled game, in a wiki of its own."""

from pathlib import Path
from typing import Annotated

from auto_lorebook.app.command_lines import command_line
from auto_lorebook.app.samples import register_demo, run_demo
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import Yes, new_app, path_argument
from auto_lorebook.cli.terminal.output import chosen_wiki, say, show, show_indented
from auto_lorebook.cli.terminal.prompts import ask, has_terminal
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.wording import counted
from auto_lorebook.wiki.wiki import Wiki

app = new_app()


@app.command()
def demo(
    folder: Annotated[
        Path, path_argument("FOLDER", "Where to make it. Left out: ./lorebook-demo.")
    ] = Path("lorebook-demo"),
    yes: Yes = False,
) -> None:
    """Make a wiki from a 20-minute sample game, with no key. Your active wiki is not touched.

    Example: auto-lorebook demo
    """
    entry = register_demo(Keyboard(), folder)
    chosen_wiki.set(entry.nickname)
    say("This makes a wiki in ", (entry.path, "bold"), " from 20 minutes of a sample game.")
    automatic = yes or not has_terminal()
    if automatic:
        why = "You gave --yes" if yes else "There is no terminal"
        say(f"{why}, so the demo approves the proposals by itself.")
    else:
        say("You check the reading (A accepts it all), then approve or reject each fact by a key.")
        ask("Press Enter to begin")
    with opened(automatic) as work:
        run_demo(work)
        _show_what_was_written(work.wiki, entry.nickname)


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
