"""An entry's pages as Markdown, with whatever players may not read in secret callouts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from auto_lorebook.lore.markdown import escape, escape_piece, escape_start
from auto_lorebook.lore.names import name_key
from auto_lorebook.readers.elements import BLOCKS, Element, is_hidden, is_unread, parse_html
from auto_lorebook.readers.journals.codes import anchored, ids_in
from auto_lorebook.readers.journals.records import Journal, Page
from auto_lorebook.readers.lines import collapse

_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~"}
_HEADING = re.compile(r"h([1-6])")
_NO_LABEL = re.compile(r"[\[\]|\\]")
_SPOILER = re.compile(r"\|\||%%")


class _Block(NamedTuple):
    text: str
    is_secret: bool


class Writer:
    """`notes` are the paths that links lead to, by id or name. Any other link is just its words."""

    def __init__(self, journal: Journal, name: str, notes: Mapping[str, str]) -> None:
        self._file, self._notes = name, notes
        # A hidden page's name may give it away.
        self._names = journal.names | {
            page.id: entry.name if page.is_hidden else page.name
            for entry in journal.entries
            for page in entry.pages
        }

    def text(self, title: str, pages: Sequence[Page], *, is_all_hidden: bool = False) -> str:
        """What goes under the heading `title`. With `is_all_hidden`, no page is marked so."""
        blocks = []
        for at, page in enumerate(pages):
            is_secret = page.is_hidden and not is_all_hidden
            is_titled = bool(page.name) and (at > 0 or name_key(page.name) != name_key(title))
            depth = min(page.level, 3) + 1 if is_titled else 1
            root = parse_html(f"<body>{anchored(page.html, self._names)}", self._file)
            body = list(self._blocks(root.children, is_secret, depth))
            if body and is_titled:
                blocks.append(_Block(f"{'#' * depth} {escape(page.name)}", is_secret))
            blocks += body
        parts = []
        for is_secret, run in groupby(blocks, lambda block: block.is_secret):
            text = "\n\n".join(block.text for block in run)
            parts.append(_quoted(f"[!secret]\n{text}") if is_secret else text)
        return "\n\n".join(parts)

    def _blocks(self, nodes: Sequence[Element | str], secret: bool, depth: int) -> Iterator[_Block]:
        for is_block, run in groupby(nodes, _is_block):
            if not is_block:
                line = Element("p", children=list(run))
                rows = (escape_start(collapse(row)) for row in self._inline(line).split("\n"))
                if text := "  \n".join(filter(None, rows)):
                    yield _Block(text, secret or _holds_secret(line))
                continue
            for node in run:
                if isinstance(node, Element) and not is_unread(node):
                    yield from self._block(node, secret or _is_secret(node), depth)

    def _block(self, node: Element, secret: bool, depth: int) -> Iterator[_Block]:
        if heading := _HEADING.fullmatch(node.tag):
            if text := collapse(self._inline(node)):
                marks = "#" * min(6, depth + int(heading[1]))
                yield _Block(f"{marks} {text}", secret or _holds_secret(node))
        elif node.tag == "table":
            yield from self._table(node, secret)
        elif node.tag in ("ul", "ol"):
            yield from self._list(node, secret, depth)
        elif node.tag == "blockquote":
            for text, is_secret in self._blocks(node.children, secret, depth):
                yield _Block(_quoted(text), is_secret)
        else:
            yield from self._blocks(node.children, secret, depth)

    def _list(self, node: Element, secret: bool, depth: int) -> Iterator[_Block]:
        items: list[_Block] = []
        for child in node.children:
            if parts := list(self._blocks([child], secret, depth)):
                mark = f"{len(items) + 1}. " if node.tag == "ol" else "- "
                text = "\n\n".join(part.text for part in parts)
                text = re.sub(r"\n(?=.)", f"\n{' ' * len(mark)}", text)
                items.append(_Block(mark + text, any(part.is_secret for part in parts)))
        for is_secret, run in groupby(items, lambda item: item.is_secret):
            yield _Block("\n".join(item.text for item in run), is_secret)

    def _table(self, node: Element, secret: bool) -> Iterator[_Block]:
        """Its secret rows follow as a table of their own."""
        for child in node.children:
            if isinstance(child, Element) and child.tag == "caption":
                yield from self._blocks([child], secret, 1)
        rows = [
            ([self._cell(cell) for cell in row.children if isinstance(cell, Element)], is_secret)
            for row, is_secret in _rows(node, secret)
        ]
        if not (width := max((len(cells) for cells, _ in rows), default=0)):
            return
        (head, is_head_secret), *body = rows
        top = [head + [""] * (width - len(head)), ["---"] * width]
        for is_secret in (False, True):
            chosen = [cells for cells, hidden in body if (hidden or is_head_secret) == is_secret]
            if chosen or is_secret == is_head_secret:
                yield _Block("\n".join(f"| {' | '.join(r)} |" for r in (*top, *chosen)), is_secret)

    def _cell(self, cell: Element) -> str:
        return re.sub(r"(?<!\\)\|", r"\\|", collapse(self._inline(cell)))

    def _inline(self, node: Element | str) -> str:
        if isinstance(node, str):
            return escape_piece(re.sub(r"\s+", " ", node))
        if is_unread(node):
            return ""
        text = "".join(map(self._inline, node.children))
        if node.tag == "br" or node.tag in BLOCKS or node.tag == "td":
            return f"\n{text}\n"
        if not (words := text.strip()):
            return text
        target = node.attributes.get("data-uuid") or node.attributes.get("data-id") or ""
        if note := next(filter(None, map(self._notes.get, ids_in(target))), None):
            label = collapse(_NO_LABEL.sub(" ", node.text))
            return text.replace(words, f"[[{note}]]" if note == label else f"[[{note}|{label}]]")
        mark = _EMPHASIS.get(node.tag, "") if "\n" not in words else ""
        return text.replace(words, f"{mark}{words}{mark}")


def _is_block(node: Element | str) -> bool:
    return isinstance(node, Element) and any(inner.tag in BLOCKS for inner in node.walk())


def _is_secret(node: Element) -> bool:
    """A section that the game master has revealed is one that players have read."""
    return is_hidden(node) and "revealed" not in node.classes


def _holds_secret(node: Element) -> bool:
    """One hidden word hides its line, since the rest of the sentence would hint at it."""
    hidden = (inner for inner in node.walk() if _is_secret(inner))
    return any(inner.text.strip() for inner in hidden) or bool(_SPOILER.search(node.text))


def _rows(node: Element, secret: bool) -> Iterator[tuple[Element, bool]]:
    for child in node.children:
        if isinstance(child, Element) and child.tag == "tr":
            yield child, secret or _holds_secret(child)
        elif isinstance(child, Element):
            yield from _rows(child, secret or _is_secret(child))


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))
