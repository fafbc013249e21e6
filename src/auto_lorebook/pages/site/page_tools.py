"""What the templates ask while they lay out one page: where a span leads, and its citations."""

from dataclasses import dataclass

from markupsafe import Markup

from auto_lorebook.lore.names import digest
from auto_lorebook.pages.outline.model import Line, Outline, Span
from auto_lorebook.pages.parts import Cited, citations_of, place_label, speeches, web_link
from auto_lorebook.pages.site.catalogue import Catalogue, Tile
from auto_lorebook.pages.site.notes_html import NotesHtml, picture_html
from auto_lorebook.wiki.view.seen import FactInView


@dataclass(frozen=True)
class Cite:
    where: str
    url: str | None
    speeches: list[tuple[str, str]]


def fact_anchor(text: str) -> str:
    """Not its id, which may hold a name that is now secret."""
    return f"f-{digest(text, length=8)}"


class PageTools:
    def __init__(self, catalogue: Catalogue, root: str) -> None:
        self._catalogue, self.root = catalogue, root
        self._numbers: dict[tuple[str, str], int] = {}
        self.notes: list[list[Cite]] = []  # the first is number 1

    def card(self, span: Span) -> Tile | None:
        if span.entity:
            return self._catalogue.cards.get(span.entity)
        return self._catalogue.game_cards.get(span.game or "")

    def prose(self, page: Outline) -> Markup:
        return NotesHtml(self._catalogue, self.root, page.notes).html() if page.notes else Markup()

    def portrait(self, page: Outline) -> Markup:
        if not page.image:
            return Markup()
        return picture_html(self._catalogue, self.root, page.image, page.title, is_portrait=True)

    def anchor(self, line: Line) -> str | None:
        return fact_anchor(line.held.fact.text) if line.held else None

    def cite(self, citation: Cited, titled: bool = True) -> Cite:
        canon = self._catalogue.canon
        info, source_id = canon.source(citation.source_id), citation.source_id
        title = info.title if info else None if canon.gives_away(source_id) else source_id
        where = place_label(title, citation.locator, titled)
        return Cite(where, web_link(info, citation.locator), speeches(citation))

    def note(self, held: FactInView) -> int:
        """The number of a fact's citations. A fact that is cited twice has one."""
        key = held.fact.id, held.fact.text
        if key not in self._numbers:
            self.notes.append(list(map(self.cite, citations_of(held.fact))))
            self._numbers[key] = len(self.notes)
        return self._numbers[key]
