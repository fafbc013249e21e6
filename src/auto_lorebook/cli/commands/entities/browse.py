"""`entities list`."""

import math
import sys
from typing import Annotated, Any

import typer

from auto_lorebook.cli.commands.entities.picking import picking
from auto_lorebook.cli.flag_groups import flag_groups
from auto_lorebook.cli.options import (
    As,
    Json,
    Until,
    flag,
)
from auto_lorebook.cli.terminal.output import say, show_json, show_table
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.curation.selection import Filter, Order, in_order, select
from auto_lorebook.index.rows import EntityRow
from auto_lorebook.lore.entity import tier
from auto_lorebook.lore.errors import LoreError


@flag_groups(wanted=picking)
def list_entities(
    wanted: Filter,
    order: Annotated[Order, typer.Option("--sort", help="Highest or latest comes first.")] = "name",
    reverse: Annotated[bool, flag("--reverse", "Turn the order round.")] = False,
    page: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only a terminal is paged unasked.")
    ] = None,
    per_page: Annotated[int, typer.Option(min=1, metavar="N", help="Entities on a page.")] = 50,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """List the entities that fit the flags.

    Example: auto-lorebook entities list --category locations --sort priority
    """
    attributes = list(dict(wanted.where))
    with viewed(audience, until) as canon:
        found = in_order(canon, select(canon, wanted), order)[:: -1 if reverse else 1]
        standing = canon.entities(listed.id for listed in found) if attributes else []
    now = {e.id: {name: a.text for name, a in e.now.items()} for e in standing}
    pages = max(math.ceil(len(found) / per_page), 1)
    if page and page > pages:
        raise LoreError(f"There is no page {page}: the last is {pages}.")
    page = page or (1 if sys.stdout.isatty() and not as_json else None)
    shown = found[(page - 1) * per_page : page * per_page] if page else found
    if as_json:
        show_json([_listed_as_json(e) | ({"now": now[e.id]} if now else {}) for e in shown])
    elif shown:
        heads = ("Name", *map(str.capitalize, attributes), "Category", "Tier", "Facts")
        values = ([now[e.id].get(name, "active") for name in attributes] for e in shown)
        rows = (
            (e.name, *own, e.category, _tier(e), e.fact_count, ", ".join(e.aliases))
            for e, own in zip(shown, values, strict=True)
        )
        show_table((*heads, "Also called"), rows)
        if page and pages > 1:
            say(f"Page {page} of {pages}; {len(found):,} in all. --page N shows another.")
    else:
        say(
            "None fits those flags."
            if wanted
            else "There are none yet. Try `auto-lorebook run FILE`."
        )


def _tier(listed: EntityRow) -> str:
    activation = listed.head.get("activation", {})
    if not activation.get("enabled", True):
        return "disabled"
    return "pinned" if activation.get("pinned") else tier(listed.priority)


def _listed_as_json(listed: EntityRow) -> dict[str, Any]:
    return {
        "id": listed.id,
        "entity": listed.name,
        "category": listed.category,
        "aliases": listed.aliases,
        "fact_count": listed.fact_count,
        "tags": listed.head.get("tags", []),
        "priority": listed.priority,
        "tier": tier(listed.priority),
    }
