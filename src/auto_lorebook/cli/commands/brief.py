"""`brief`: the sheet for the next game."""

from typing import Annotated

import typer

from auto_lorebook.cli.options import As, Discord, Json, Until, flag, new_app
from auto_lorebook.cli.terminal.output import say, show_json
from auto_lorebook.cli.terminal.sheets import show_sheet
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.story.brief import advice, brief
from auto_lorebook.story.sheet import EVERYTHING, ONE_PAGE, discord_sheet, sheet

app = new_app()


@app.command()
def show_brief(
    in_full: Annotated[bool, flag("--all", "Shorten no list and no sentence.")] = False,
    discord: Discord = False,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Show last time, the party and where it is, open threads, what changed, and who is nearby.

    In a pipe or a file it is Markdown. With --discord, the view is the players' unless you say.

    Example: auto-lorebook brief --as players
    """
    if in_full and discord:
        raise typer.BadParameter("--all may not fit one Discord message. Give only one of them.")
    with viewed(audience or (PLAYERS if discord else None), until, quotes=False) as canon:
        found = brief(canon)
        if as_json:
            show_json(found.as_json())
            return
        notes = list(advice(canon, found))
        if discord:
            lines = discord_sheet(canon, found)
        else:
            lines = sheet(canon, found, EVERYTHING if in_full else ONE_PAGE)
            if not in_full and ONE_PAGE.shortens(found):
                notes.insert(0, "This is shortened to a page. Add `--all` for all of it.")
        show_sheet(lines, discord=discord)
    for number, note in enumerate(notes):
        say("" if number else "\n", (note, "dim"))
