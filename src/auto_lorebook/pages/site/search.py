"""What `search.js` looks through. It comes from the pages, so it holds nothing that they lack."""

from collections.abc import Iterator
from typing import Any

from auto_lorebook.lore.record import one_line
from auto_lorebook.pages.outline.model import FORMERLY, SECRET, Line, Outline
from auto_lorebook.pages.site import notes_html
from auto_lorebook.pages.site.articles import Article
from auto_lorebook.pages.site.chapters import Chapter
from auto_lorebook.pages.site.page_tools import fact_anchor


def search_data(articles: list[Article], chapters: list[Chapter]) -> list[dict[str, Any]]:
    return [*map(_of_article, articles), *map(_of_chapter, chapters)]


def _texts(page: Outline) -> Iterator[list[str]]:
    """The page's notes, own facts and scenes, each as its words, its anchor and its label."""
    here = page.entity.id if page.entity else None
    for leaf in page.notes.leaves() if page.notes else ():
        if said := leaf.plain:
            is_secret = any(node.secret or node.kind == "secret" for node in leaf.walk())
            yield [said, notes_html.anchor(said), SECRET if is_secret else ""]
    parts = [("", page.lead), *page.sections]
    for number, (title, blocks) in enumerate(parts):
        for block in blocks:
            head = block.lines[0]
            if block.kind == "scene":
                said = ": ".join(filter(None, map(_words, block.lines)))
                yield [said, f"section-{number}", _label(head)]
            for line in block.lines:
                implied = FORMERLY if title.lower() == FORMERLY else ""
                if block.kind == "entry":
                    implied = _label(head)
                stood_for = line.cites if block.kind == "entry" and line is head else ()
                for held in [line.held] if line.held else stood_for:
                    if held.entity_id == here:
                        label = _label(line) or implied or _doubt(held.fact.status)
                        anchor = fact_anchor(held.fact.text) if line.held else f"section-{number}"
                        yield [one_line(held.fact.text), anchor, label]


def _once(texts: Iterator[list[str]]) -> list[list[str]]:
    """A fact may be told in one section, and stand behind a line of another."""
    found: dict[str, list[str]] = {}
    for text in texts:
        if text[0] not in found or not text[1].startswith("section-"):
            found[text[0]] = text
    return list(found.values())


def _words(line: Line) -> str:
    return one_line("".join(span.text for span in line.spans))


def _label(line: Line) -> str:
    return next(iter(line.labels), "")


def _doubt(status: str) -> str:
    return status if status == "disproven" else ""


def _of_article(article: Article) -> dict[str, Any]:
    entity, card = article.entity, article.card
    return {
        "name": card.name,
        "category": card.category,
        "url": card.url,
        "aliases": entity.names[1:],
        "tags": entity.tags,
        "blurb": card.blurb,
        "label": SECRET if card.secret else "",
        "texts": _once(_texts(article.outline)),
    }


def _of_chapter(chapter: Chapter) -> dict[str, Any]:
    card, event = chapter.card, chapter.outline.entity
    return {
        "name": card.name,
        "category": card.category,
        "url": card.url,
        "aliases": [name for name in event.names if name != card.name] if event else [],
        "blurb": chapter.teaser,
        "texts": _once(_texts(chapter.outline)),
    }
