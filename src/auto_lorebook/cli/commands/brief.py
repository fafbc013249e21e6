"""`brief`: the sheet for the next game."""

from auto_lorebook.cli.options import As, Discord, Json, Until, new_app
from auto_lorebook.cli.terminal.output import say, show_json
from auto_lorebook.cli.terminal.sheets import show_sheet
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.story.brief import brief
from auto_lorebook.story.sheet import discord_sheet, gaps, sheet

app = new_app()


@app.command()
def show_brief(
    discord: Discord = False, audience: As = None, until: Until = None, as_json: Json = False
) -> None:
    """Show last time, the party and where it is, open threads, who is at hand, and what changed.

    In a pipe or a file it is Markdown. With --discord, the view is the players' unless you say.

    Example: auto-lorebook brief --as players
    """
    with viewed(audience or (PLAYERS if discord else None), until) as canon:
        found = brief(canon)
        if as_json:
            show_json(found.as_json())
            return
        show_sheet((discord_sheet if discord else sheet)(canon, found), discord=discord)
        notes = list(gaps(found))
        if not canon.view.audience:
            latest = canon.games[-1] if canon.games else None
            is_ahead = found.game is not None and found.game.source_id != latest
            if latest and (is_ahead or canon.wiki.pending.ids(latest)):
                notes.append("The latest game is not all in the wiki. See `auto-lorebook status`.")
            if canon.wiki.index.has_secrets():
                notes.append("This is the game master's view. To post it, add `--as players`.")
    for number, note in enumerate(notes):
        say("" if number else "\n", (note, "dim"))
