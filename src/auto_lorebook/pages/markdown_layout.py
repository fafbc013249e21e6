"""Lays an outline out as Markdown, for a page of its own or a part of one document.

Each fact has a line to itself, even within a paragraph, so that a new one moves no other.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from auto_lorebook.lore.markdown import escape, escape_piece, escape_start
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.view import is_secret_entity
from auto_lorebook.pages.notes_markdown import NotesMarkdown
from auto_lorebook.pages.outline.model import (
    DISPROVEN,
    GENERATED,
    NOTES,
    SECRET,
    Block,
    Line,
    Outline,
    Span,
)
from auto_lorebook.pages.parts import Cited, citations_of, speeches
from auto_lorebook.wiki.view.seen import SeenEntity, SeenFact

INFOBOX_HEAD = ("| | |", "|:--|:--|")
_BREAK = "  \n"


class MarkdownLayout(ABC):
    @abstractmethod
    def link(self, span: Span, label: str) -> str:
        """`label` is the span's text, escaped."""

    @abstractmethod
    def where(self, citation: Cited, *, titled: bool = True) -> str:
        """Its source and locator, perhaps as a link."""

    @abstractmethod
    def cite(self, fact: SeenFact) -> str:
        """The mark of the fact's footnote."""

    @abstractmethod
    def picture(self, path: str, caption: str, width: int | None = None) -> str:
        """`path` is from the wiki's root, and `caption` is escaped."""

    def footnote(self, fact: SeenFact) -> str:
        """One for all its citations, or their marks would crowd the text."""
        return "; ".join(filter(None, map(self._quoted, citations_of(fact))))

    def _quoted(self, citation: Cited) -> str:
        spoken, where = speeches(citation), self.where(citation)
        if spoken[1:]:
            turns = (f"{escape(who)}: “{escape_piece(words)}”" for who, words in spoken)
            said = " ".join(turn.removeprefix(": ") for turn in turns)
        else:
            [(who, words)] = spoken
            said = f"“{escape_piece(words)}”" if words else ""
            where = f"{escape(who)}, {where}" if who and where else escape(who) or where
        return f"{said} — {where}" if said and where else said or where

    def body(self, page: Outline, level: int) -> Iterator[str]:
        """All that follows the title and the byline. `level` is that of the title."""
        yield from self._blocks(page.lead, level)
        if page.generated:
            yield f"> {' '.join(map(self.line, page.generated))}\n>\n> *{GENERATED}*"
        if page.image:
            yield self.picture(page.image, escape(page.title))
        if page.infobox:
            rows = (f"| **{escape(name)}** | {self.line(line)} |" for name, line in page.infobox)
            yield "\n".join([*INFOBOX_HEAD, *rows])
        for title, blocks in page.sections:
            yield f"{'#' * (level + 1)} {escape(title)}"
            if title == NOTES and page.notes and page.entity:
                prefix = f"n{digest(page.entity.id, length=6)}"
                yield from NotesMarkdown(self, page.notes, level + 1, prefix).blocks()
            yield from self._blocks(blocks, level + 2)
        if page.mentioned_by:
            yield f"{'#' * (level + 1)} Mentioned by"
            yield " ·\n".join(escape_start(self.spans([span])) for span in page.mentioned_by)

    def _blocks(self, blocks: Iterable[Block], level: int) -> Iterator[str]:
        for is_listed, run in groupby(blocks, lambda block: block.is_listed):
            if is_listed:
                yield "\n".join(map(self._item, run))
                continue
            for block in run:
                text = self._lines(block.lines)
                if block.kind == "heading":
                    text = f"{'#' * level} {text}"
                yield text

    def _item(self, block: Block) -> str:
        if block.kind == "entry" and block.lines[1:]:
            text = f"{self.line(block.lines[0])} —\n{self._lines(block.lines[1:])}"
        else:
            text = self._lines(block.lines)
        return "- " + re.sub(r"\n(?!\n)", "\n  ", text)

    def _lines(self, lines: Sequence[Line]) -> str:
        parts = [self.line(lines[0])]
        for line in lines[1:]:
            parts += _BREAK if line.is_apart else "\n", self.line(line)
        return "".join(parts)

    def line(self, line: Line) -> str:
        text, aside = self.spans(line.spans), line.aside and self.spans(line.aside)
        is_struck = line.held is not None and line.held.fact.status == DISPROVEN
        text = _rows(text, "~~" if is_struck else "")
        if line.labels:
            text = " ".join([*map(_label, line.labels), text])
        if line.place and (where := self.where(line.place, titled=line.names_source)):
            text = f"{text} · {where}"
        if aside:
            text = f"{text} ({aside})" if text else aside
        for held in line.cites:
            text += self.cite(held.fact)
        return text

    def spans(self, spans: Sequence[Span]) -> str:
        parts = []
        for span in spans:
            text = span.text and escape_piece(span.text)
            if span.entity or span.game:
                text = self.link(span, text.replace("\n", " "))
            parts.append(f"**{text}**" if span.is_strong else text)
        return "".join(parts)


def _rows(text: str, around: str) -> str:
    """Its lines and paragraphs are kept, and none of them opens a list or makes a heading."""
    if "\n" not in text and text != "=":
        return f"{around}{escape_start(text)}{around}"
    rows = ("\\=" if row == "=" else escape_start(row) for row in text.split("\n"))
    marked = "\n".join(f"{around}{row}{around}" if row else "" for row in rows)
    return "\n\n".join(part.replace("\n", _BREAK) for part in re.split(r"\n{2,}", marked))


def _label(word: str) -> str:
    return "**Secret:**" if word == SECRET else f"*{word.capitalize()}:*"


def byline(entity: SeenEntity, date: str) -> list[str]:
    parts = [f"*{entity.kind.capitalize()}*"]
    if is_secret_entity(entity):
        parts.append("**Secret**")
    if date:
        parts.append(escape_piece(date))
    if entity.aliases:
        names = (escape(a.name) + (" (**secret**)" if a.secret else "") for a in entity.aliases)
        parts.append(f"also called {', '.join(names)}")
    if entity.tags:
        parts.append(f"tagged {', '.join(map(escape, entity.tags))}")
    return parts


def game_byline(page: Outline) -> list[str]:
    parts = ["*Game*"]
    if page.game and page.game.session_date:
        parts.append(f"played {escape_piece(one_line(page.game.session_date))}")
    if page.entity and is_secret_entity(page.entity):
        parts.append("**Secret**")
    if page.entity and page.entity.name != page.title:
        parts.append(f"also called {escape(page.entity.name)}")
    return parts
