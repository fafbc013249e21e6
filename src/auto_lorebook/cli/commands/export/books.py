"""`export` to other programs' lorebooks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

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
from auto_lorebook.cli.output import say, show_indented, warn
from auto_lorebook.cli.viewing import viewed
from auto_lorebook.cli.writing import deliver
from auto_lorebook.curation.selection import Filter, select
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.wiki.view.canon import Canon, find_source

# Each with its program's name, and the suffix that the program gives such a file.
BOOKS = {
    "sillytavern": ("SillyTavern World Info", "json"),
    "novelai": ("a NovelAI lorebook", "lorebook"),
    "agnai": ("an Agnai memory book", "json"),
    "risu": ("a RisuAI lorebook", "json"),
    "serene-pub": ("a Serene Pub lorebook, with bindings, history and the graph", "json"),
}

Source = Annotated[str | None, source_option("Only what this book or game gave.")]


@dataclass(frozen=True)
class _Choice:
    wanted: Filter
    source: str | None
    bindings: bool
    graph: bool

    def entities(self, canon: Canon) -> Sequence[Entity]:
        found = canon.entities(listed.id for listed in select(canon, self.wanted))
        source_id = (
            self.source and find_source(canon.wiki, self.source, canon.view.audience).source_id
        )
        entities = [
            entity
            for entity in found
            if source_id in (None, entity.created_by_ingest, *(f.source_id for f in entity.facts))
        ]
        if not entities and (self.wanted or self.source):
            raise LoreError(
                "No entity fits those flags. Try them with `auto-lorebook entities list`."
            )
        return entities


def _export(
    canon: Canon,
    name: str,
    choice: _Choice,
    output: Path | None,
    version: int | None = None,
    into: Path | None = None,
) -> None:
    from auto_lorebook.exchange.books.cards import CharacterCard, holds_a_card
    from auto_lorebook.exchange.books.containers import as_json
    from auto_lorebook.exchange.books.exporting import Export
    from auto_lorebook.exchange.books.formats import FORMATS
    from auto_lorebook.exchange.books.formats.card import CardBook, is_v3
    from auto_lorebook.exchange.books.formats.serene import SerenePub

    if output and not into and holds_a_card(output):
        raise LoreError(
            f"{output} is a character card, which this would destroy. To put the book in it, use "
            "--into with `export card-book`."
        )
    form, card = FORMATS[name](), CharacterCard(into) if into else None
    if isinstance(form, SerenePub):
        form = SerenePub(bindings=choice.bindings, graph=choice.graph)
        canon = Canon(canon.wiki, canon.view, tokens=choice.bindings)
    entities = choice.entities(canon)
    export = Export(canon, form, entities, choice.graph)
    if isinstance(form, CardBook):
        form.version = card.version if card else version or 2 + any(map(is_v3, export.books))
    document = export.document()
    content = card.with_book(document) if card else as_json(document)
    deliver(
        canon.wiki, content if card else content.decode(), output, counted(form.written, "entry")
    )
    for warning in export.warnings:
        warn(warning)
    if card and card.entries:
        say(f"This replaces the card's own book of {counted(card.entries, 'entry')}.")
    if card and card.has_module:
        warn("RisuAI will prefer the book in the card's module.risum, which is unchanged.")
    if export.losses:
        say("Not carried:")
    for loss, count in export.losses.most_common():
        show_indented("  - ", loss, f" ({counted(count, 'entry')})" if count else "", stderr=True)
    say_if_secrets(canon, entities)


def command_for(name: str) -> Callable[..., None]:
    def export_book(
        ctx: typer.Context,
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
        choice = _Choice(
            Filter(category, tags or (), tier, search), source, not no_bindings, not no_graph
        )
        with viewed(ctx, audience, until) as canon:
            _export(canon, name, choice, output)

    what, suffix = BOOKS[name]
    export_book.__doc__ = (
        f"Write {what}.\n\nExample: auto-lorebook export {name} --as players --output lore.{suffix}"
    )
    return export_book


def export_card_book(
    ctx: typer.Context,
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
    choice = _Choice(
        Filter(category, tags or (), tier, search), source, not no_bindings, not no_graph
    )
    with viewed(ctx, audience, until) as canon:
        _export(canon, "card-book", choice, output, int(spec[1]) if spec else None, into)
