"""`demo`: the real pipeline on a bundled game, in a wiki of its own."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from auto_lorebook.app.command_lines import command_line
from auto_lorebook.app.samples import offline_trial, register_demo, run_demo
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
    engine: Annotated[
        Literal["offline", "llm"],
        typer.Option("--engine", help="Which reading to keep. The default is llm, as recorded."),
    ] = "llm",
    yes: Yes = False,
) -> None:
    """Make a wiki from a 20-minute sample game, with no key. Your active wiki is not touched.

    It shows what the offline engine finds, and then what a strong model found, from its recorded
    replies.

    Example: auto-lorebook demo
    """
    entry = register_demo(Keyboard(), folder)
    chosen_wiki.set(entry.nickname)
    say("This makes a wiki in ", (entry.path, "bold"), " from 20 minutes of a sample game.")
    if engine == "llm":
        with offline_trial() as wiki:
            _show_entities("With no model, the offline engine finds", wiki)
            show("It can only quote, so it finds far less in real play than in this tidy sample.")
        show("\nNext is the same game as a strong model read it. No model is called now: its")
        show("replies were recorded, and they go through the same checks as live ones.")
    automatic = yes or not has_terminal()
    if automatic:
        why = "You gave --yes" if yes else "There is no terminal"
        say(f"{why}, so the demo approves the proposals by itself.")
    else:
        ask("Press Enter to review what it proposes")
    with opened(automatic) as work:
        run_demo(work, is_recorded=engine == "llm")
        _show_entities(f"{work.wiki.root} holds", work.wiki)
        _show_tips(work.wiki, entry.nickname)


def _show_entities(heading: str, wiki: Wiki) -> None:
    listing, (entities, facts) = wiki.index.listing(), wiki.index.counts()
    show("\n", (f"{heading} {counted(entities, 'entity')} and {counted(facts, 'fact')}", "bold"))
    for category in CATEGORIES:
        if names := [listed.name for listed in listing if listed.category == category]:
            show_indented(f"  {category + '/':<12} ", ", ".join(names))


def _show_tips(wiki: Wiki, nickname: str) -> None:
    listing = wiki.index.listing()
    tips = {"see how things stand": command_line("brief", wiki=nickname)}
    if listing:
        fullest = max(listing, key=lambda listed: listed.fact_count)
        show(f"\nEach is a YAML file with a page beside it, such as {fullest.id}.md.")
        tips["read an entry"] = command_line("entities", "show", fullest.name, wiki=nickname)
    tips["start your own wiki"] = command_line("wiki", "use", "./my-campaign")
    tips["and feed it a game"] = command_line("run", "session-01.srt")
    tips["or have any chat page read it"] = command_line(
        "run", "session-01.srt", "--by-hand", "prompts"
    )
    show("\n", ("What to try next", "bold"))
    for purpose, line in tips.items():
        show(f"  {line}", (f"  # {purpose}", "dim"))
