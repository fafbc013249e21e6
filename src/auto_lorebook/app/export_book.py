"""Turns a view into another program's lorebook, alone or inside a character card."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from auto_lorebook.curation.selection import Filter, select
from auto_lorebook.exchange.books.cards import CharacterCard, holds_a_card
from auto_lorebook.exchange.books.containers import as_json
from auto_lorebook.exchange.books.exporting import Export
from auto_lorebook.exchange.books.formats import FORMATS
from auto_lorebook.exchange.books.formats.card import CardBook, is_v3
from auto_lorebook.exchange.books.formats.serene import SerenePub
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.wiki.view.canon import Canon, find_source
from auto_lorebook.wiki.view.seen import SeenEntity

_MACRO = re.compile(r"\{\{(?!char:\d)[^{}:]{1,40}:[^{}]*+\}\}")


@dataclass(frozen=True)
class ExportedBook:
    content: str | bytes
    entries: int
    entities: Sequence[SeenEntity]
    warnings: list[str]
    losses: Counter[str]  # what the format cannot carry, and of how many entries


def _chosen(canon: Canon, wanted: Filter, source: str | None) -> Sequence[SeenEntity]:
    found = canon.entities(listed.id for listed in select(canon, wanted))
    source_id = source and find_source(canon.wiki, source, canon.view.audience).source_id
    entities = [
        entity
        for entity in found
        if source_id in (None, entity.created_by_ingest, *(f.source_id for f in entity.facts))
    ]
    if not entities and (wanted or source):
        raise LoreError("No entity fits those flags. Try them with `auto-lorebook entities list`.")
    return entities


def _macros(entities: Sequence[SeenEntity]) -> list[str]:
    """A name in braces only stands for someone, but a macro with arguments acts."""
    facts = ((entity.name, fact.text) for entity in entities for fact in entity.facts)
    names = list(dict.fromkeys(name for name, text in facts if _MACRO.search(text)))
    if not names:
        return []
    return [
        f"The other program may run the {{{{macros}}}} in {counted(len(names), 'entry')}, "
        f"such as {names[0]}. Reword any that should stay text."
    ]


def refuse_to_replace_a_card(output: Path) -> None:
    if holds_a_card(output):
        raise LoreError(
            f"{output} is a character card, which this would destroy. To put the book in it, use "
            "--into with `export card-book`."
        )


def export_book(
    canon: Canon,
    name: str,
    wanted: Filter,
    source: str | None = None,
    *,
    bindings: bool = True,
    graph: bool = True,
    version: int | None = None,
    into: Path | None = None,
) -> ExportedBook:
    """`name` is the format's. `into` is a card to copy, with the book put in it."""
    form, card = FORMATS[name](), CharacterCard(into) if into else None
    if isinstance(form, SerenePub):
        form = SerenePub(bindings=bindings, graph=graph)
        canon = Canon(canon.wiki, canon.view, tokens=bindings)
    entities = _chosen(canon, wanted, source)
    export = Export(canon, form, entities, graph)
    if isinstance(form, CardBook):
        form.version = card.version if card else version or 2 + any(map(is_v3, export.books))
    document = export.document()
    content = card.with_book(document) if card else as_json(document).decode()
    warnings = [*export.warnings, *_macros(entities)]
    if card and card.entries:
        warnings.append(f"This replaces the card's own book of {counted(card.entries, 'entry')}.")
    if card and card.linked_book:
        warnings.append(
            f'The copy no longer links to "{card.linked_book}", which SillyTavern would use in '
            'place of this book. There, choose "Import Card Lore" and link it to the character.'
        )
    if isinstance(form, CardBook) and not card:
        warnings.append(
            "SillyTavern cannot use this as World Info. For that program, use "
            "`export sillytavern`, or add --into CARD."
        )
    if card and card.has_module:
        warnings.append(
            "RisuAI will prefer the book in the card's module.risum, which is unchanged."
        )
    return ExportedBook(content, form.written, entities, warnings, export.losses)
