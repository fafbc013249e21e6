"""`entities show`: an entity's page, in the terminal."""

from collections.abc import Iterable

from auto_lorebook.cli.options import As, EntityName, Json, Until
from auto_lorebook.cli.terminal.output import Piece, show, show_indented, show_json
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.lore.entity import FactActivation
from auto_lorebook.lore.view import is_secret_entity
from auto_lorebook.lore.wording import shortened
from auto_lorebook.pages.outline.model import (
    DISPROVEN,
    GENERATED,
    NOTES,
    Block,
    Line,
    Outline,
    Span,
)
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.dossier import dossier, dossier_json, with_prose_as_facts
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity


def show_entity(
    name: EntityName,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Show what the wiki says of an entity: how it stands now, then its history.

    Example: auto-lorebook entities show "the Lamp Widow"
    """
    with viewed(audience, until) as canon:
        entity = canon.find(name)
        if as_json:
            show_json(dossier_json(dossier(canon, with_prose_as_facts(canon, entity))))
            return
        from auto_lorebook.pages.outline.any_page import outline_of

        _Printer(canon, entity).page(outline_of(canon, entity))


class _Printer:
    """Each fact has a bullet and its id, since this is where a person finds one to change."""

    def __init__(self, canon: Canon, entity: SeenEntity) -> None:
        self._canon, self._entity = canon, entity

    def page(self, page: Outline) -> None:
        entity = self._entity
        secret = ("  SECRET" if is_secret_entity(entity) else "", "bold red")
        show((entity.name, "bold cyan"), (f"  {entity.id}", "dim"), secret)
        if entity.aliases:
            show(f"Also called {', '.join(entity.names[1:])}")
        if page.image:
            show((f"Picture: {self._canon.pictures.shown_path(page.image)}", "dim"))
        for block in page.lead:
            show(*self._line(block.lines[0]))
        if page.generated:
            show(" ".join(_plain(line.spans) for line in page.generated), (f" {GENERATED}", "dim"))
        if page.infobox:
            show()
            width = min(max(len(name) for name, _ in page.infobox), 24)
            for name, line in page.infobox:
                show_indented(f"  {name:<{width}}  ", *self._line(line))
        for title, blocks in page.sections:
            show("\n", (title, "bold"))
            if title == NOTES and page.notes:
                from auto_lorebook.cli.commands.entities.show_notes import NotesPrinter

                NotesPrinter(self._canon, page.notes).print()
            for block in blocks:
                self._block(block)
        if page.mentioned_by:
            show("\n", ("Mentioned by ", "bold"), ", ".join(s.text for s in page.mentioned_by))

    def _block(self, block: Block) -> None:
        first, *rest = block.lines
        if block.kind == "heading":
            show_indented("  ", (_plain(first.spans), "cyan"))
        elif block.kind == "note":
            show_indented("  ", (_plain(first.spans), "dim"))
        else:
            show_indented("  • ", *self._line(first))
        for line in rest:
            show_indented("  • " if block.kind == "paragraph" else "    ", *self._line(line))

    def _line(self, line: Line) -> list[Piece]:
        marks, status = list(line.labels), line.held.fact.status if line.held else ""
        if status == "trustworthy":
            marks.append(status)
        pieces: list[Piece] = [(f"({', '.join(marks)}) " if marks else "", "magenta")]
        for span in line.spans:
            style = "strike" if status == DISPROVEN else "bold" if span.is_strong else ""
            pieces.append((span.text, style))
        if aside := _plain(line.aside):
            pieces.append(f" ({aside})" if line.spans else aside)
        facts = [line.held] if line.held else line.cites
        places = [*map(self._where, facts), *([line.place.locator or ""] if line.place else [])]
        pieces += ((f" [{place}]", "dim") for place in places if place)
        settings = filter(None, (_settings(held.fact.activation) for held in facts))
        return [*pieces, *((f" ({said})", "yellow") for said in settings)]

    def _where(self, held: FactInView) -> str:
        fact, source = held.fact, self._canon.source(held.fact.source_id)
        where = [fact.id, shortened(source.title, 24) if source else None, fact.locator]
        return ", ".join(filter(None, where))


def _settings(own: FactActivation) -> str:
    said = [] if own.enabled else ["disabled"]
    said += ["pinned"] if own.pinned else []
    said += [f"keywords: {', '.join(own.keywords)}"] if own.keywords else []
    return "; ".join(said)


def _plain(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)
