"""How things stand, for the home page: the view's brief, with every name a link."""

from collections.abc import Iterator
from dataclasses import dataclass

from auto_lorebook.lore.entity import FORMER_LABEL, SECRET_LABEL, STATUS_LABELS
from auto_lorebook.lore.wording import shortened
from auto_lorebook.pages.outline.model import FORMERLY, SECRET, Block, Line, Span
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.pages.site.catalogue import Catalogue, Tile
from auto_lorebook.story import brief_rows
from auto_lorebook.story.brief import Brief, brief
from auto_lorebook.story.sheet import ONE_PAGE
from auto_lorebook.wiki.view.seen import FactInView

_LABELS = {SECRET: SECRET_LABEL, FORMERLY: FORMER_LABEL, **STATUS_LABELS}


@dataclass(frozen=True)
class Row:
    head: Line | None
    names: list[Line]
    sentences: list[Line]


@dataclass(frozen=True)
class Standing:
    """Whatever the view lacks is empty."""

    game: Tile | None
    last_time: list[Block]
    news: dict[str, list[Row]]  # by title
    people: dict[str, list[Row]]  # the same, for the column beside it


def standing(catalogue: Catalogue, teller: Teller) -> Standing:
    found = brief(catalogue.canon)
    game = catalogue.game_cards.get(found.game.source_id) if found.game else None
    parts = brief_rows.brief_rows(catalogue.canon, found)
    people = {title: [_row(teller, row) for row in rows] for title, rows in parts.items()}
    titles = (brief_rows.THREADS, brief_rows.CHANGES)
    news = {title: people.pop(title) for title in titles if title in people}
    return Standing(game, list(_last_time(teller, found)), news, people)


def _last_time(teller: Teller, found: Brief) -> Iterator[Block]:
    if found.last_time:
        told, linked = found.last_time.within(ONE_PAGE.words), set[str]()
        for text in told.paragraphs:
            yield Block("item" if told.is_list else "paragraph", [_sentence(teller, text, linked)])


def _row(teller: Teller, row: brief_rows.Row) -> Row:
    linked, sentences = {row.head.entity_id or ""} if row.head else set(), []
    for text, lead in row.sentences:
        line = _sentence(teller, shortened(text, ONE_PAGE.letters), linked)
        line.spans = [Span(lead, is_strong=True), *line.spans] if lead else line.spans
        sentences.append(line)
    head = _name(teller, row.head) if row.head else None
    return Row(head, [_name(teller, name) for name in row.names], sentences)


def _name(teller: Teller, name: brief_rows.Name) -> Line:
    line = teller.resting_on([Span(name.lead), Span(name.text, name.entity_id)])
    line.aside = [Span(name.note)] if name.note else []
    if name.basis and not line.labels:
        holder, value = name.basis
        facts = [FactInView(holder, value.fact)] if value.fact else []
        line.labels = teller.resting_on([teller.value(value)], facts).labels
    return line


def _sentence(teller: Teller, text: str, linked: set[str]) -> Line:
    """The brief spells its labels out before the text, and a page draws them."""
    labels = []
    for label, spelt in _LABELS.items():
        if text.startswith(spelt):
            labels.append(label)
            text = text.removeprefix(spelt)
    line = teller.resting_on(teller.text(text, linked))
    line.labels = list(dict.fromkeys([*line.labels, *labels]))
    return line
