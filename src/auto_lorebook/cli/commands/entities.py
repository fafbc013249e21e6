"""`entities`: the people, places and things in the wiki."""

from typing import Annotated, Any, cast

import typer

from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import CategoryName, EntityName, Json, new_app, option
from auto_lorebook.cli.output import Piece, say, show, show_indented, show_json, show_table
from auto_lorebook.curation.entities import new_entity
from auto_lorebook.index.index import Held
from auto_lorebook.lore.entity import Category
from auto_lorebook.wiki.dossier import Dossier, dossier, section_title

app = new_app("List, show or add people, places and things.")


@app.command("list")
def list_entities(ctx: typer.Context, category: CategoryName = None, as_json: Json = False) -> None:
    """List the entities, by name.

    Example: auto-lorebook entities list --category locations
    """
    with opened(ctx) as wiki:
        found = [e for e in wiki.index.listing() if category in (None, e.category)]
    if as_json:
        show_json(
            [
                {
                    "id": e.id,
                    "entity": e.name,
                    "category": e.category,
                    "aliases": e.aliases,
                    "fact_count": e.fact_count,
                }
                for e in found
            ]
        )
    elif found:
        rows = ((e.name, e.category, e.fact_count, ", ".join(e.aliases)) for e in found)
        show_table(("Name", "Category", "Facts", "Also called"), rows)
    else:
        say("There are no entities here yet. Find some with `auto-lorebook run FILE`.")


@app.command("show")
def show_entity(ctx: typer.Context, name: EntityName, as_json: Json = False) -> None:
    """Show what the wiki says of an entity.

    Example: auto-lorebook entities show "the Lamp Widow"
    """
    with opened(ctx) as wiki:
        shown = dossier(wiki.index, wiki.find(name))
    if as_json:
        show_json(_as_json(shown))
        return
    entity = shown.entity
    secret = ("  SECRET" if entity.secret else "", "bold red")
    show((entity.name, "bold cyan"), (f"  {entity.id}", "dim"), secret)
    if entity.aliases:
        show(f"Also called {', '.join(entity.names[1:])}")
    if entity.summary:
        show(entity.summary)
    for section, facts in shown.sections.items():
        show("\n", (section_title(section), "bold"))
        for held in facts:
            show_indented("  • ", *_fact_line(held, entity.id))
    if shown.backlinks:
        show("\n", ("Mentioned by ", "bold"), ", ".join(name for _, name in shown.backlinks))


def _fact_line(held: Held, here: str) -> list[Piece]:
    fact = held.fact
    marks = ["secret"] * fact.secret + [fact.status] * (fact.status != "authoritative")
    home = None if held.entity_id == here else f"on {held.entity_id}"
    return [
        (f"({', '.join(marks)}) " if marks else "", "magenta"),
        (fact.text, "strike" if fact.status == "disproven" else ""),
        (f" [{', '.join(filter(None, [fact.id, fact.locator, home]))}]", "dim"),
    ]


def _as_json(shown: Dossier) -> dict[str, Any]:
    entity = shown.entity
    elsewhere = (h for facts in shown.sections.values() for h in facts if h.entity_id != entity.id)
    return {
        "id": entity.id,
        **entity.model_dump(mode="json", by_alias=True),
        "aliases": entity.names[1:],
        "related_facts": [
            {"entity_id": e, **fact.model_dump(mode="json")} for e, fact in elsewhere
        ],
        "mentioned_by": [entity_id for entity_id, _ in shown.backlinks],
    }


@app.command()
def new(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    category: CategoryName = None,
    aliases: Annotated[
        list[str] | None, option("--alias", metavar="NAME", help="Another name. Repeatable.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Add an entity by hand, so that engines know its name. It is a character unless you say.

    Example: auto-lorebook entities new Gullwick --category locations
    """
    with opened(ctx) as wiki, wiki.changing(f"Add {name}") as draft:
        kind = cast(Category, category or "characters")
        entity = new_entity(wiki, draft, name, kind, aliases or [])
    if as_json:
        show_json({"id": entity.id, "entity": entity.entity.name})
    else:
        say(("Created ", "green"), str(wiki.root / entity.path))
