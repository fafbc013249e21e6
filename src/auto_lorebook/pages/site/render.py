"""Every file of a site, as text. The same canon always gives the same files."""

import json
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.wording import counted
from auto_lorebook.pages.outline.model import GENERATED
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.pages.site.articles import Article, articles_of, listing_of
from auto_lorebook.pages.site.catalogue import Catalogue
from auto_lorebook.pages.site.chapters import chapters
from auto_lorebook.pages.site.page_tools import PageTools
from auto_lorebook.pages.site.search import search_data
from auto_lorebook.pages.site.standing import standing
from auto_lorebook.pages.site.web import Web
from auto_lorebook.story.timeline import timeline

_PACKAGE = "auto_lorebook.pages.site"
_FEATURED = 6


def site_files(catalogue: Catalogue) -> dict[str, str]:
    """By their path from the site's root."""
    teller, web, story = Teller(catalogue), Web(catalogue), timeline(catalogue.canon)
    articles, recaps = articles_of(catalogue, teller, web), chapters(catalogue, teller)
    # A game's own event stands on the timeline only if it has a date there.
    dated = [listing_of(catalogue, event) for event in story.dated]
    undated = [articles[event.id] for event in story.undated if event.id in articles]
    shelves = {c: [a for a in articles.values() if a.card.category == c] for c in CATEGORIES}
    shelves = {category: shelf for category, shelf in shelves.items() if shelf}
    current = dated[-1] if dated else None
    places = {"timeline": dated or undated, "recaps": recaps, "graph": articles}
    templates = _templates(
        title=catalogue.title,
        edition=_edition(catalogue),
        shelves=shelves,
        places=[place for place, content in places.items() if content],
    )
    site = _assets()

    def add(path: str, template: str, **values: Any) -> None:
        page = templates.get_template(f"{template}.html")
        root = "../" * path.count("/")
        site[path] = page.render(root=root, tools=PageTools(catalogue, root), **values)

    add(
        "index.html",
        "home",
        description=catalogue.canon.setting.description,
        sky=web.sky(),
        featured=[articles[entity_id] for entity_id in web.ranked[:_FEATURED]],
        standing=standing(catalogue, teller),
        current=current,
        latest=recaps[-1] if recaps else None,
    )
    for category, shelf in shelves.items():
        add(f"{category}.html", "category", category=category, letters=_by_letter(shelf))
    for article in articles.values():
        add(article.card.path, "entity", article=article)
    add("timeline.html", "timeline", dated=dated, undated=undated, current=current)
    add("recaps.html", "recaps", recaps=recaps)
    for before, recap, after in zip([None, *recaps], recaps, [*recaps[1:], None], strict=False):
        event = recap.outline.entity and listing_of(catalogue, recap.outline.entity)
        add(recap.card.path, "recap", recap=recap, event=event, before=before, after=after)
    add("graph.html", "graph")
    site["assets/graph-data.js"] = _script("loreGraph", web.data())
    site["assets/search-data.js"] = _script("loreSearch", search_data([*articles.values()], recaps))
    return site


def _templates(**shared: Any) -> Environment:
    templates = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.globals.update(shared, counted=counted, generated_note=GENERATED)
    return templates


def _edition(catalogue: Catalogue) -> str | None:
    """A warning, on any site that is not for the whole table."""
    view = catalogue.canon.view
    if view.character:
        return f"For the eyes of {catalogue.canon.name_of(view.character)} only"
    return None if view.audience else "The game master’s copy: it shows secrets"


def _assets() -> dict[str, str]:
    found = sorted((files(_PACKAGE) / "assets").iterdir(), key=lambda file: file.name)
    wanted = (file for file in found if file.name.endswith((".css", ".js", ".svg")))
    return {f"assets/{file.name}": file.read_text("utf-8") for file in wanted}


def _script(name: str, data: object) -> str:
    """A page may load a script from `file://`, but may not fetch JSON there."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    for sign in "<\u2028\u2029":
        text = text.replace(sign, f"\\u{ord(sign):04x}")
    return f"window.{name} = {text};\n"


def _by_letter(shelf: list[Article]) -> dict[str, list[Article]]:
    letters: dict[str, list[Article]] = {}
    for article in shelf:
        first = name_key(article.card.name)[:1]
        # A script without case may have as many first letters as there are names.
        letters.setdefault(first.upper() if first.islower() else "#", []).append(article)
    return letters
