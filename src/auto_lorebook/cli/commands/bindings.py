"""`bindings`: who each `{{char:N}}` is."""

import re
from typing import Annotated

import typer

from auto_lorebook.cli.changing import apply
from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import DryRun, EntityName, Json, Yes, entity_argument, new_app
from auto_lorebook.cli.output import say, show_json, show_table
from auto_lorebook.lore.bindings import numbers_in, token
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.story import bindings

app = new_app("Say which character each {{char:N}} stands for.", default="list")

Number = Annotated[str, typer.Argument(metavar="NUMBER", help="The N of {{char:N}}.")]


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\d{1,9}", text) else next(iter(numbers_in(text)), None)


def _required(text: str) -> int:
    if (number := _number(text)) is None:
        raise typer.BadParameter(f'"{text}" is not a binding. Give its number, such as 1.')
    return number


@app.command("list")
def list_bindings(ctx: typer.Context, as_json: Json = False) -> None:
    """List every number that a character has or a text uses, linked or not.

    Example: auto-lorebook bindings list
    """
    with opened(ctx) as wiki:
        found = bindings.bindings(wiki)
        names = {b.number: wiki.index.name_of(b.entity_id or "") for b in found}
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
    ctx: typer.Context,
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
    with opened(ctx) as wiki:
        number = _required(words[0]) if words[1:] else bindings.free_number(wiki)
        entity = wiki.find(words[-1])
        draft = wiki.draft(f"Link {token(number)} to {entity.name}")
        bindings.link(wiki, draft, number, entity)
        apply(wiki, draft.change(), dry_run, yes)


@app.command()
def unlink(
    ctx: typer.Context,
    which: Annotated[str, entity_argument("NUMBER|NAME", "The N of {{char:N}}, or its character.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Free a number. Texts keep the token, and show it as it is until it is linked again.

    Example: auto-lorebook bindings unlink 1
    """
    with opened(ctx) as wiki:
        number = wiki.find(which).binding if _number(which) is None else _number(which)
        if number is None:
            raise LoreError(f"{which} has no binding. See `auto-lorebook bindings`.")
        draft = wiki.draft(f"Unlink {token(number)}")
        bindings.unlink(wiki, draft, number)
        apply(wiki, draft.change(), dry_run, yes)


@app.command()
def recast(
    ctx: typer.Context, number: Number, name: EntityName, dry_run: DryRun = False, yes: Yes = False
) -> None:
    """Hand a number to another character. Every text with its token then names them.

    Example: auto-lorebook bindings recast 1 Wren
    """
    with opened(ctx) as wiki:
        entity = wiki.find(name)
        draft = wiki.draft(f"Recast {token(_required(number))} as {entity.name}")
        bindings.link(wiki, draft, _required(number), entity, recast=True)
        apply(wiki, draft.change(), dry_run, yes)
