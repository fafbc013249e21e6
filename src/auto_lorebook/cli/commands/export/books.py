"""`export` to other programs' lorebooks."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from auto_lorebook.cli.commands.export.flags import NoBindings, NoGraph, say_if_secrets
from auto_lorebook.cli.options import (
    As,
    CategoryName,
    Output,
    Search,
    Tags,
    Tier,
    Until,
    option,
    parse_path,
    source_option,
)
from auto_lorebook.cli.terminal.delivery import deliver
from auto_lorebook.cli.terminal.output import say, show_indented, warn
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.curation.selection import Filter
from auto_lorebook.lore.wording import counted
from auto_lorebook.wiki.view.canon import Canon

# Each with its program's name, and the suffix that the program gives such a file.
BOOKS = {
    "sillytavern": ("SillyTavern World Info", "json"),
    "novelai": ("a NovelAI lorebook", "lorebook"),
    "agnai": ("an Agnai memory book", "json"),
    "risu": ("a RisuAI lorebook", "json"),
    "serene-pub": ("a Serene Pub lorebook, with bindings, history and the graph", "json"),
}

Source = Annotated[str | None, source_option("Only what this book or game gave.")]


def _export(
    canon: Canon,
    name: str,
    wanted: Filter,
    source: str | None,
    output: Path | None,
    **options: Any,
) -> None:
    from auto_lorebook.app.export_book import export_book, refuse_to_replace_a_card

    if output and not options.get("into"):
        refuse_to_replace_a_card(output)
    book = export_book(canon, name, wanted, source, **options)
    deliver(canon.wiki, book.content, output, counted(book.entries, "entry"))
    for warning in book.warnings:
        warn(warning)
    if book.losses:
        say("Not carried:")
    for loss, count in book.losses.most_common():
        show_indented("  - ", loss, f" ({counted(count, 'entry')})" if count else "", stderr=True)
    say_if_secrets(canon, book.entities)


def command_for(name: str) -> Callable[..., None]:
    def export_book(
        output: Output = None,
        audience: As = None,
        until: Until = None,
        category: CategoryName = None,
        tags: Tags = None,
        tier: Tier = None,
        search: Search = None,
        source: Source = None,
        no_bindings: NoBindings = False,
        no_graph: NoGraph = False,
    ) -> None:
        wanted = Filter(category, tags or (), tier, search)
        with viewed(audience, until) as canon:
            _export(
                canon, name, wanted, source, output, bindings=not no_bindings, graph=not no_graph
            )

    what, suffix = BOOKS[name]
    export_book.__doc__ = (
        f"Write {what}.\n\nExample: auto-lorebook export {name} --as players --output lore.{suffix}"
    )
    return export_book


def export_card_book(
    output: Output = None,
    spec: Annotated[
        Literal["v2", "v3"] | None,
        typer.Option("--spec", help="The default is v2, unless the book came from a V3 card."),
    ] = None,
    into: Annotated[
        Path | None,
        option(
            "--into",
            metavar="CARD",
            parse=parse_path,
            help="Write a copy of this card, with the book in it.",
        ),
    ] = None,
    audience: As = None,
    until: Until = None,
    category: CategoryName = None,
    tags: Tags = None,
    tier: Tier = None,
    search: Search = None,
    source: Source = None,
    no_bindings: NoBindings = False,
    no_graph: NoGraph = False,
) -> None:
    """Write a Character Card's book, alone or in a JSON, PNG or CHARX card.

    Example: auto-lorebook export card-book --into maren.png --output maren-with-lore.png
    """
    if spec and into:
        raise typer.BadParameter("the card decides the version, so leave out --spec.")
    wanted = Filter(category, tags or (), tier, search)
    with viewed(audience, until) as canon:
        _export(
            canon,
            "card-book",
            wanted,
            source,
            output,
            graph=not no_graph,
            version=int(spec[1]) if spec else None,
            into=into,
        )
