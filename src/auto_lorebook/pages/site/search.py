"""What `search.js` looks through. It comes from the pages, so it holds nothing that they lack."""

from typing import Any

from auto_lorebook.lore.record import one_line
from auto_lorebook.pages.site.articles import Article
from auto_lorebook.pages.site.chapters import RecapPage


def search_data(articles: list[Article], chapters: list[RecapPage]) -> list[dict[str, Any]]:
    return [*map(_of_article, articles), *map(_of_chapter, chapters)]


def _of_article(article: Article) -> dict[str, Any]:
    """Each text is its words, its anchor and its label."""
    entity, card = article.entity, article.card
    facts = [*article.account, *(fact for _, facts in article.sections for fact in facts)]
    texts = [
        [one_line(fact.text), fact.anchor, _label(fact.secret) or fact.doubt]
        for fact in facts
        if fact.is_own
    ]
    texts += [
        [one_line(f"{scene.name}: {scene.summary or ''}"), "scenes", _label(told.secret)]
        for scene, told in zip(entity.scenes, article.scenes, strict=True)
    ]
    return {
        "name": card.name,
        "category": card.category,
        "url": card.url,
        "aliases": entity.names[1:],
        "tags": entity.tags,
        "blurb": card.blurb,
        "label": _label(card.secret),
        "texts": texts,
    }


def _label(is_secret: bool) -> str:
    return "secret" if is_secret else ""


def _of_chapter(chapter: RecapPage) -> dict[str, Any]:
    return {"name": chapter.title, "category": "recaps", "url": chapter.url, "texts": []}
