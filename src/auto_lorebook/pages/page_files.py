"""The Markdown pages of entities and games. The same canon always gives the same bytes."""

import json
import re
from functools import cache, lru_cache
from urllib.parse import quote

from auto_lorebook.lore.entity import entity_path
from auto_lorebook.lore.markdown import escape, escape_piece
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.pages.markdown_layout import MarkdownLayout, byline, game_byline
from auto_lorebook.pages.outline.entity import entity_outline
from auto_lorebook.pages.outline.game import game_outline
from auto_lorebook.pages.outline.model import Outline, Span
from auto_lorebook.pages.outline.secrets import SecretMarks
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.pages.parts import Cited, place_label, web_link
from auto_lorebook.store.layout import GAMES, game_page
from auto_lorebook.story.recap import game_source, recap
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import SeenEntity, SeenFact
from auto_lorebook.wiki.wiki import Wiki

MARKER = "<!-- Made by auto-lorebook from the YAML files. Edit those: this page is overwritten. -->"

_PLAIN_ID = re.compile(r"[a-z0-9-]{1,80}")
_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?---\r?\n.*?\n---\r?\n", re.DOTALL)
_PLAIN_NAME = re.compile(r"(?!(?i:true|false|null|yes|no|on|off)$)[^\W\d_][\w '’-]*")
_SPOT = re.compile(r"(line|page)s? (\d+)")


@lru_cache(maxsize=1 << 12)
def _address(path: str) -> str:
    """Non-Latin letters stay readable."""
    return re.sub(r"[^\w./-]", lambda found: quote(found[0], safe=""), path)


def link(label: str, path: str) -> str:
    """A link to a file in the wiki."""
    return f"[{escape_piece(one_line(label))}]({_address(path)})"


def is_ours(page: bytes | None) -> bool:
    """The marker stands first, or after the front matter."""
    page = page or b""
    front = _FRONT_MATTER.match(page)
    return MARKER.encode() in page[front.end() if front else 0 :][:400]


def _front_matter(entity: SeenEntity) -> str:
    """Obsidian offers a page under its aliases, as well as under its file's name."""
    names = [one_line(name) for name in entity.names if name.lower() != entity.slug]
    rows = (
        name if _PLAIN_NAME.fullmatch(name) else json.dumps(name, ensure_ascii=False)
        for name in names
    )
    return "".join(["---\naliases:\n", *(f"  - {row}\n" for row in rows), "---\n"]) if names else ""


def has_page(canon: Canon, source_id: str) -> SourceInfo | None:
    """A game has one once anything from it is canon."""
    index = canon.wiki.index
    is_told = index.is_cited(source_id) or index.events_of(source_id)
    return game_source(canon, source_id) if is_told else None


class PageFiles(MarkdownLayout):
    """Renders any number of pages from one state of the wiki."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki, self._canon = wiki, Canon(wiki)
        self._teller = Teller(SecretMarks(self._canon))
        self._source_file = cache(self._file_of)
        self._notes: dict[str, str] = {}  # the present page's, by label

    def page(self, page: str) -> str | None:
        """By its path without `.md`. None if there should be no such page."""
        folder, _, name = page.partition("/")
        if folder == GAMES:
            source = has_page(self._canon, name)
            return self._game(source) if source else None
        entity = self._teller.entity(page)
        if entity is None:
            return None
        about = byline(entity, str(entity.date or ""))
        if game := self._teller.game(entity.recap_of):
            about.append(f"see {self.spans([game])}")
            return self._whole(Outline(entity.name), about)
        return _front_matter(entity) + self._whole(entity_outline(self._teller, entity), about)

    def _game(self, source: SourceInfo) -> str:
        page = game_outline(self._teller, recap(self._canon, source))
        about = [*game_byline(page), f"[source]({self._source_file(source.source_id)})"]
        if page.entity:
            about.append(link("YAML", f"../{entity_path(page.entity.id)}"))
        return self._whole(page, about)

    def _whole(self, page: Outline, about: list[str]) -> str:
        self._notes = {}
        blocks = [MARKER, f"# {escape(page.title)}", " · ".join(about), *self.body(page, 1)]
        blocks += [f"[^{label}]: {note}" for label, note in self._notes.items()]
        return "\n\n".join(blocks) + "\n"

    def link(self, span: Span, label: str) -> str:
        page = span.entity or game_page(span.game or "")
        return f"[{label}](../{_address(page)}.md)"

    def picture(self, path: str, caption: str, width: int | None = None) -> str:
        size = f"|{width}" if width else ""  # Obsidian obeys it, and GitHub does not show it
        return f"![{caption}{size}](../{_address(path)})"

    def cite(self, fact: SeenFact) -> str:
        # Labelled by id rather than by number, so that a new fact moves no other line.
        stem = fact.id if _PLAIN_ID.fullmatch(fact.id) else f"f-{digest(fact.id)}"
        note, label, number = self.footnote(fact), stem, 1
        while note and self._notes.setdefault(label, note) != note:
            number += 1
            label = f"{stem}-{number}"
        return f"[^{label}]" if note else ""

    def where(self, citation: Cited, *, titled: bool = True) -> str:
        info, locator = self._canon.source(citation.source_id), citation.locator
        label = place_label(info.title if info else citation.source_id, locator, titled)
        if info is None or not label:
            return escape(label)
        if not (url := web_link(info, locator)):
            spot = _SPOT.match(locator or "")
            anchor = f"#{'L' if spot[1] == 'line' else 'page='}{spot[2]}" if spot else ""
            url = self._source_file(info.source_id) + anchor
        return f"[{escape_piece(one_line(label))}]({url})"

    def _file_of(self, source_id: str) -> str:
        info = self._canon.source(source_id)
        return _address(f"../{self._wiki.sources.path(info)}") if info else ""
