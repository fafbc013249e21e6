"""The wiki as one Markdown document. The same canon and view always give the same bytes."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from auto_lorebook.lore.markdown import escape, escape_piece, escape_start
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.pages.document import Chosen
from auto_lorebook.pages.markdown_layout import MarkdownLayout, byline, game_byline
from auto_lorebook.pages.outline.entity import entity_outline
from auto_lorebook.pages.outline.game import game_outline
from auto_lorebook.pages.outline.model import Line, Span
from auto_lorebook.pages.outline.secrets import SecretMarks
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.pages.parts import Cited, place_label, web_link
from auto_lorebook.pages.picture_copies import IN_TEXT, PictureCopies
from auto_lorebook.store.layout import GAMES, game_page
from auto_lorebook.story.recap import recaps
from auto_lorebook.story.timeline import timeline
from auto_lorebook.wiki.view.seen import SeenEntity, SeenFact


def markdown_document(chosen: Chosen, output: Path | None = None) -> str:
    """Its pictures are written to a folder beside `output`. With none, they are only named."""
    folder = output.parent / f"{output.stem}-pictures" if output and not output.is_dir() else None
    document = _Document(chosen, folder)
    text = "\n\n".join(filter(None, document.blocks())) + "\n"
    if output and folder:
        chosen.canon.wiki.folder.refuse_own(output)
        document.pictures.write(folder)
    return text


def _anchor(page: str) -> str:
    """A file named by hand may have anything in its name."""
    plain = re.sub(r"[^\w-]", "-", page)
    return plain if re.fullmatch(r"\w+/[\w-]+", page) else f"{plain}-{digest(page)}"


def _heading(level: int, title: str, target: str) -> str:
    """With an anchor of its own, since renderers differ in those that they make from titles."""
    return f'<a id="{target}"></a>\n\n{"#" * level} {escape(title)}'


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


class _Document(MarkdownLayout):
    def __init__(self, chosen: Chosen, folder: Path | None) -> None:
        self.pictures, self._folder = PictureCopies(chosen.canon), folder
        self._chosen, self._canon = chosen, chosen.canon
        self._teller, self._timeline = Teller(SecretMarks(chosen.canon)), timeline(chosen.canon)
        self._notes: dict[str, int] = {}
        self._games = {}
        self._pages = {entity_id: entity_id for entity_id in chosen.by_id}  # where each is told
        for game in recaps(chosen.canon):
            events = [event.id for event in game.events if event.id in chosen.by_id]
            if events or not chosen.is_filtered:
                outline = game_outline(self._teller, game, in_short=True)
                page = game_page(game.source.source_id)
                if events or outline.sections:
                    self._games[page] = outline
                    self._pages |= dict.fromkeys([page, *events], page)

    def link(self, span: Span, label: str) -> str:
        """Plain words, for what a filter has left out."""
        page = self._pages.get(span.entity or game_page(span.game or ""))
        return f"[{label}](#{_anchor(page)})" if page else label

    def picture(self, path: str, caption: str, width: int | None = None) -> str:
        if self._folder and (copy := self.pictures.of(path, IN_TEXT)):
            return f"![{caption}]({quote(self._folder.name)}/{copy.name})"
        return f"*(Picture: {caption})*" if caption else "*(Picture)*"

    def cite(self, fact: SeenFact) -> str:
        """A fact that stands under two entities has one note."""
        note = self.footnote(fact)
        return f"[^{self._notes.setdefault(note, len(self._notes) + 1)}]" if note else ""

    def where(self, citation: Cited, *, titled: bool = True) -> str:
        info = self._canon.source(citation.source_id)
        title = info.title if info else citation.source_id
        label = escape(place_label(title, citation.locator, titled))
        url = web_link(info, citation.locator)
        return f"[{label}]({url})" if url and label else label

    def blocks(self) -> Iterator[str]:
        setting = self._canon.setting
        yield f"# {escape(setting.name or 'Lorebook')}"
        yield self.line(Line(self._teller.text(setting.description or "", set())))
        yield f"*{self._view()}*"
        own = (
            entity for entity in self._chosen.by_id.values() if self._pages[entity.id] == entity.id
        )
        groups = {name: list(found) for name, found in groupby(own, lambda e: e.category)}
        contents = {c: [Span(one_line(e.name), e.id) for e in found] for c, found in groups.items()}
        if self._games:
            contents[GAMES] = [Span(outline.title, page) for page, outline in self._games.items()]
        ends = {"timeline": _bullets(self._dates()), "relations": _bullets(self._relations())}
        ends = {title: text for title, text in ends.items() if text}
        yield "## Contents" if contents else "There are no entities to show."
        yield _bullets(
            self._contents(title, contents.get(title, [])) for title in (*contents, *ends)
        )
        for category, entities in groups.items():
            yield _heading(2, category.capitalize(), category)
            for entity in entities:
                yield from self._entity(entity)
        if self._games:
            yield _heading(2, GAMES.capitalize(), GAMES)
        for page, outline in self._games.items():
            yield from (_heading(3, outline.title, _anchor(page)), " · ".join(game_byline(outline)))
            yield from self.body(outline, 3)
        for title, text in ends.items():
            yield from (_heading(2, title.capitalize(), title), text)
        yield from (f"[^{number}]: {note}" for note, number in self._notes.items())

    def _view(self) -> str:
        view = self._canon.view
        if view.audience is None:
            whose = "The game master's copy, with any secrets"
        elif view.audience == PLAYERS:
            whose = "What the players know"
        else:
            whose = f"What {escape(self._canon.name_of(view.audience) or 'one character')} knows"
        last = view.until and self._canon.source(view.until)
        return f"{whose}, as of {escape(last.title)}." if last else f"{whose}."

    def _contents(self, title: str, pages: list[Span]) -> str:
        links = " · ".join(self.spans([page]) for page in pages)
        return f"[**{title.capitalize()}**](#{title})" + (f": {links}" if links else "")

    def _entity(self, entity: SeenEntity) -> Iterator[str]:
        about = byline(entity, self._timeline.calendar.spell(entity.date) if entity.date else "")
        if self._chosen.bindings and entity.binding is not None:
            about.append(f"binding {entity.binding}")
        outline = entity_outline(self._teller, entity, relations=self._chosen.graph is not None)
        outline.mentioned_by = [span for span in outline.mentioned_by if span.entity in self._pages]
        yield from (_heading(3, entity.name, _anchor(entity.id)), " · ".join(about))
        yield from self.body(outline, 3)

    def _named(self, entity_id: str) -> str:
        return self.spans([self._teller.link(entity_id)])

    def _dates(self) -> Iterator[str]:
        for event in self._timeline.dated:
            if event.date and event.id in self._pages:
                date = escape_piece(self._timeline.calendar.spell(event.date))
                summary = self.spans(self._teller.text(one_line(event.summary or ""), {event.id}))
                line = f"**{date}**: {self._named(event.id)}"
                yield f"{line} — {summary}" if summary else line

    def _relations(self) -> Iterator[str]:
        for edge in self._chosen.graph.edges if self._chosen.graph else ():
            ends = self._named(edge.source), self._named(edge.target)
            reason = escape_piece(one_line(edge.reason or ""))
            tie = f"{ends[0]} → {ends[1]}: {escape_piece(one_line(edge.label))}"
            yield escape_start(f"{tie} — {reason}" if reason else tie)
