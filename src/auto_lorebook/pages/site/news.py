"""What one site says that another did not. It reads the pages, so as to miss nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import html

from auto_lorebook.lore.record import one_line

_BLOCKS = {"p", "li", "tr", "dt", "blockquote", "figcaption", "pre", "h2", "h3", "h4", "h5", "h6"}
# What only leads elsewhere, or numbers a source.
_FURNITURE = (
    ".//nav | .//sup | .//button | .//svg | .//script | .//aside/*[a]"
    " | .//figcaption[../blockquote] | .//ol[@class='scenes']/li/p[@class='note']"
    " | .//*[@id='backlinks'] | .//*[@class='eyebrow' or @class='rule' or @class='appearances']"
    " | .//aside//h2 | .//*[@class='more']/summary"
    " | .//dd[.//a[contains(@href, '/recaps/')]]"
    " | .//dt[following-sibling::dd[1]//a[contains(@href, '/recaps/')]]"
)
# Where a phrase such as "State: deceased" leaves it to the page to say whom it is about.
_PHRASES = (
    ".//*[@class='infobox']/dl | .//aside//li[@class='chip'] | .//section[h2='Relationships']/ul"
)
_BY_PRONOUN = re.compile(r"(?:He|She|It|They|His|Her|Its|Their)\b")
_SENTENCE = re.compile(r"(?<=[^A-Z]{3}[.?!]) (?=[^a-z(])| — (?![a-z ]+: )")
_BREAK = "\u2029"
_REPEATING = ("games", "recaps")  # folders whose pages mostly repeat those of entities


@dataclass(frozen=True)
class PageNews:
    title: str
    is_new: bool
    lines: list[str]
    pictures: int


@dataclass(frozen=True)
class News:
    pages: list[PageNews]
    gone: list[str]  # the titles of pages
    lines_gone: int


@dataclass(frozen=True)
class _Page:
    title: str
    lines: list[str]
    phrases: set[str]  # those of its lines that would mean something else on another page
    pictures: set[str]


def _pages(site: Path) -> Iterator[tuple[str, _Page]]:
    """The pages at the top, and the lists, only repeat those of entities and games."""
    for path in sorted(site.glob("*/*.html"), key=lambda p: (p.parent.name in _REPEATING, p)):
        main = html.fromstring(path.read_text("utf-8", "replace") or "<p>").find(".//main")
        if path.name == "index.html" or main is None:
            continue
        parts = main.xpath(_PHRASES)  # while the headings are still there
        for element in main.xpath(_FURNITURE):
            element.drop_tree()
        title = one_line(next((h.text_content() for h in main.iter("h1")), path.stem))
        pictures = {image.get("src", "").rpartition("/")[2] for image in main.iter("img")}
        _mark_breaks(main)
        said = (line for part in parts for line in _lines(part))
        phrases = {line for line in said if not line.endswith((".", "?", "!"))}
        lines = _lines(main)
        if path.parent.name not in _REPEATING:
            phrases.update(filter(_BY_PRONOUN.match, lines))
        yield path.relative_to(site).as_posix(), _Page(title, lines, phrases, pictures)


def _mark_breaks(main: html.HtmlElement) -> None:
    for tag in main.xpath(".//aside//li[@class='chip']"):
        tag.text = f"Tagged {tag.text}"
    for element in main.iter():
        if element.tag in _BLOCKS or element.tag in ("h1", "dd", "br", "section", "summary"):
            opening = ": " if element.tag == "dd" else _BREAK
            element.text = opening + (element.text or "")
            element.tail = ("" if element.tag == "dt" else _BREAK) + (element.tail or "")
        elif element.get("class", "").startswith("label "):
            element.text = f"({element.text})"
        elif element.tag in ("td", "th"):
            element.tail = f" {element.tail or ''}"


def _lines(part: html.HtmlElement) -> list[str]:
    blocks = (one_line(block) for block in part.text_content().split(_BREAK))
    said = (
        line
        for block in blocks
        for line in ([block] if block[-1:] == "”" else _SENTENCE.split(block))
    )
    return [line for line in dict.fromkeys(said) if re.search(r"\w", line)]


def news(old_site: Path, new_site: Path) -> News:
    """Each line is told once, under the page that it names first. A phrase is told for each."""
    old, new = dict(_pages(old_site)), dict(_pages(new_site))
    before = {line for page in old.values() for line in page.lines}
    pictures = {picture for page in old.values() for picture in page.pictures}
    told, pages = before | {page.title for page in new.values()}, []
    homes: dict[str, tuple[int, str]] = {}
    for path, page in new.items():
        name = page.title.removeprefix("The ")
        for line in (line for line in page.lines if line not in told):
            named_at = line.find(name) if name in line else len(line)
            if line not in homes or named_at < homes[line][0]:
                homes[line] = named_at, path
    for path, page in new.items():
        phrases = page.phrases - (old[path].phrases if path in old else set())
        lines = [
            line
            for line in page.lines
            if line in phrases or (line in homes and homes[line][1] == path)
        ]
        if (fresh := len(page.pictures - pictures)) or lines or path not in old:
            pages.append(PageNews(page.title, path not in old, lines, fresh))
    now = {line for page in new.values() for line in page.lines}
    return News(
        pages, [page.title for path, page in old.items() if path not in new], len(before - now)
    )
