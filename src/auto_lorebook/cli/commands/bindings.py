"""`bindings`: who each `{{char:N}}` is."""

import re
from typing import Annotated

import typer

from auto_lorebook.app import bindings
from auto_lorebook.cli.options import DryRun, EntityName, Json, Yes, entity_argument, new_app
from auto_lorebook.cli.terminal.output import say, show_json, show_table
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.bindings import numbers_in, token
from auto_lorebook.story.bindings import bindings as all_bindings

app = new_app("Say which character each {{char:N}} stands for.", default="list")

Number = Annotated[str, typer.Argument(metavar="NUMBER", help="The N of {{char:N}}.")]


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\d{1,9}", text) else next(iter(numbers_in(text)), None)


def _required(text: str) -> int:
    if (number := _number(text)) is None:
        raise typer.BadParameter(f'"{text}" is not a binding. Give its number, such as 1.')
    return number


@app.command("list")
def list_bindings(as_json: Json = False) -> None:
    """List every number that a character has or a text uses, linked or not.

    Example: auto-lorebook bindings list
    """
    with opened() as work:
        found = all_bindings(work.wiki)
        names = {b.number: work.wiki.index.name_of(b.entity_id or "") for b in found}
    if as_json:
        show_json(
            [
                {"number": b.number, "token": token(b.number), "entity_id": b.entity_id}
                | {"entity": names[b.number], "uses": len(b.used_in)}
                | {"used_in": sorted(set(b.used_in))}
                for b in found
            ]
        )
    elif found:
        rows = ((token(b.number), names[b.number] or "(unlinked)", len(b.used_in)) for b in found)
        show_table(("Token", "Character", "Uses"), rows)
        if loose := next((b for b in found if not b.entity_id), None):
            say(f"\nLink one with `auto-lorebook bindings link {loose.number} NAME`.")
    else:
        say("There are none yet. Try `auto-lorebook bindings link NAME`.")


@app.command()
def link(
    words: Annotated[
        list[str], entity_argument("[NUMBER] NAME", "The N of {{char:N}}, and a character.")
    ],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Tie a number to a character. With no NUMBER, it takes the next free one.

    Example: auto-lorebook bindings link 1 "Maren Vale"
    """
    if len(words) > 2:
        raise typer.BadParameter("give a NUMBER and a NAME. Put a name with spaces in quotes.")
    with opened(yes, dry_run) as work:
        bindings.link(work, words[-1], _required(words[0]) if words[1:] else None)


@app.command()
def unlink(
    which: Annotated[str, entity_argument("NUMBER|NAME", "The N of {{char:N}}, or its character.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Free a number. Texts keep the token, and show it as it is until it is linked again.

    Example: auto-lorebook bindings unlink 1
    """
    with opened(yes, dry_run) as work:
        number = _number(which)
        bindings.unlink(work, which if number is None else number)


@app.command()
def recast(number: Number, name: EntityName, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Hand a number to another character. Every text with its token then names them.

    Example: auto-lorebook bindings recast 1 Wren
    """
    with opened(yes, dry_run) as work:
        bindings.recast(work, _required(number), name)
