"""`party`: who the player characters are. Those that write import their work late."""

from typing import Annotated

import typer

from auto_lorebook.cli.completion import character_slugs
from auto_lorebook.cli.options import (
    As,
    DryRun,
    Game,
    Json,
    Until,
    Yes,
    argument,
    entity_argument,
    new_app,
)
from auto_lorebook.cli.terminal.output import say, show_json
from auto_lorebook.cli.terminal.sheets import show_sheet
from auto_lorebook.cli.workspace import opened, viewed
from auto_lorebook.story.brief import brief
from auto_lorebook.story.brief_rows import party_rows
from auto_lorebook.story.party import party_json
from auto_lorebook.story.sheet import row_lines

app = new_app("Name the party, and say who is in it and where it is.", default="show")

Members = Annotated[list[str], argument("NAME...", "Characters' names.", character_slugs)]


@app.command("show")
def show_party(audience: As = None, until: Until = None, as_json: Json = False) -> None:
    """Show who is in the party, where it is and what it holds.

    Example: auto-lorebook party show --as players
    """
    with viewed(audience, until, quotes=False) as canon:
        found = brief(canon).party
        lines = row_lines(canon, party_rows(found)) if found else []
    if as_json:
        show_json(party_json(found))
    elif lines:
        show_sheet(lines)
    else:
        say("Nobody is in the party yet. Add someone with `auto-lorebook party add NAME`.")


@app.command("name")
def set_name(
    name: Annotated[str, entity_argument("NAME", "A new name, or a faction that exists.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Give the party a name, or say which faction it is.

    Example: auto-lorebook party name "The Lantern Company"
    """
    from auto_lorebook.app import party

    with opened(yes, dry_run, may_start=True) as work:
        party.set_name(work, name)


@app.command()
def add(names: Members, source: Game = None, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Add members, or bring back those who were missing or departed.

    Example: auto-lorebook party add Wren "Oda Brack"
    """
    from auto_lorebook.app import party

    with opened(yes, dry_run, may_start=True) as work:
        party.add_members(work, names, source)


@app.command()
def remove(names: Members, source: Game = None, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Say that members have left. For a death, use `entities set NAME state=deceased`.

    Example: auto-lorebook party remove "Oda Brack"
    """
    from auto_lorebook.app import party

    with opened(yes, dry_run) as work:
        party.remove_members(work, names, source)


@app.command()
def at(
    place: Annotated[str, entity_argument("PLACE", "A location's name, or any words.")],
    source: Game = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Say where the party is.

    Example: auto-lorebook party at Gullwick
    """
    from auto_lorebook.app import party

    if not place.strip():
        raise typer.BadParameter("the place is empty.")
    with opened(yes, dry_run) as work:
        party.move(work, place, source)
