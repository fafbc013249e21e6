"""Lays notes out in the Markdown that GitHub and Obsidian both read.

They are written anew from their tree, so that nothing in them can break the page around them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote

from auto_lorebook.lore.markdown import escape_piece, escape_start
from auto_lorebook.lore.record import printable
from auto_lorebook.pages.outline.model import Span
from auto_lorebook.pages.outline.notes import callout_title, footnotes, runs, says_secret
from auto_lorebook.readers.notes.tree import Node

if TYPE_CHECKING:
    from auto_lorebook.pages.markdown_layout import MarkdownLayout

_BREAK = "  \n"
_SECRET = "**Secret:** "
_AROUND = {"em": "*", "strong": "**", "s": "~~", "mark": "**"}
_ALIGNED = {"left": ":--", "center": ":-:", "right": "--:"}
# GitHub knows only these kinds of callout.
_ALERTS = {
    "TIP": "tip hint success check done",
    "IMPORTANT": "important question help faq todo",
    "WARNING": "warning attention",
    "CAUTION": "caution danger error failure bug",
}


def _hanging(first: str, text: str, rest: str) -> str:
    head, *lines = text.split("\n")
    return "\n".join([first + head, *(rest + line if line else rest.rstrip() for line in lines)])


def _quoted(parts: Iterable[str]) -> str:
    return _hanging("> ", "\n\n".join(filter(None, parts)), "> ")


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


class NotesMarkdown:
    def __init__(self, layout: "MarkdownLayout", root: Node, level: int, prefix: str) -> None:
        """`level` is that of the heading above them. `prefix` sets their footnotes apart."""
        self._layout, self._root, self._level = layout, root, level
        self._footnotes = footnotes(root)
        self._labels = {label: f"{prefix}-{n}" for n, label in enumerate(self._footnotes, 1)}

    def blocks(self) -> Iterator[str]:
        yield from self._blocks(self._root.children, False, is_top=True)
        for label, note in self._footnotes.items():
            text = "\n\n".join(self._blocks(note.children, False))
            yield _hanging(f"[^{self._labels[label]}]: ", text, "    ")

    def _blocks(self, blocks: Sequence[Node], secret: bool, *, is_top: bool = False) -> list[str]:
        """`secret` is whether they stand within something that is marked so already."""
        parts = []
        for needs_mark, run in runs(blocks, secret):
            if not needs_mark:
                parts += self._run(run, secret, is_top)
            elif [block.kind for block in run] == ["paragraph"]:
                label = "" if says_secret(run[0].children) else _SECRET
                parts.append(label + self._block(run[0], True, False))
            else:
                alert = "[!CAUTION]\n" if is_top else ""
                if [block.kind for block in run] == ["callout"]:
                    title, body = callout_title(run[0]), run[0].children[1:]
                    said = f"{'' if says_secret(title) else 'Secret: '}{self._spans(title)}"
                    parts.append(_quoted([f"{alert}**{said}**", *self._blocks(body, True)]))
                else:
                    parts.append(_quoted([f"{alert}**Secret**", *self._run(run, True, False)]))
        return list(filter(None, parts))

    def _run(self, blocks: list[Node], secret: bool, is_top: bool) -> list[str]:
        return [self._block(block, secret, is_top) for block in blocks]

    def _block(self, node: Node, secret: bool, is_top: bool) -> str:
        match node.kind:
            case "heading":
                level = min(self._level + (node.number or 1), 6)
                return f"{'#' * level} {self._spans(node.children, ' ')}"
            case "rule":
                return "***"
            case "fence":
                ticks, language = _ticks(node.text, 3), re.match(r"[\w+-]*", node.label)
                text = printable(node.text.removesuffix("\n"))
                return f"{ticks}{language[0] if language else ''}\n{text}\n{ticks}"
            case "list":
                return "\n".join(self._items(node, secret))
            case "table":
                return "\n".join(self._rows(node, secret))
            case "quote":
                return _quoted(self._blocks(node.children, secret))
            case "callout":
                kind = next((k for k, v in _ALERTS.items() if node.label in v.split()), "NOTE")
                title = self._around("**", self._spans(callout_title(node), " "))
                body = self._blocks(node.children[1:], secret)
                if not is_top:
                    return _quoted([title, *body])
                is_named = title.strip("*").upper() == kind and body
                return f"> [!{kind}]\n{_quoted(body if is_named else [title, *body])}"
        lines = self._spans(node.children).strip().split("\n")
        return "\n".join(
            "\\=" if row.strip() == "=" else escape_start(row.lstrip()) for row in lines
        )

    def _items(self, node: Node, secret: bool) -> Iterator[str]:
        for at, item in enumerate(node.children):
            bullet = "- " if node.number is None else f"{node.number + at}. "
            box = "" if item.checked is None else "[x] " if item.checked else "[ ] "
            opens_with_words = [block.kind for block in item.children[:1]] == ["paragraph"]
            is_marked = item.secret and not secret and opens_with_words
            label = _SECRET if is_marked and not says_secret(item.children[:1]) else ""
            parts = self._blocks(item.children, secret or is_marked)
            is_tight = [(b.kind, b.number or 1) for b in item.children[1:]] == [("list", 1)]
            text = ("\n" if is_tight and opens_with_words else "\n\n").join(parts)
            yield _hanging(bullet, box + label + text, " " * len(bullet))

    def _rows(self, table: Node, secret: bool) -> Iterator[str]:
        for row in table.children:
            cells = [self._spans(cell.children, "<br>") for cell in row.children]
            if row.secret and not secret and not says_secret(row.children):
                cells[0] = _SECRET + cells[0]
            cells = [re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells]  # a bar within code
            yield f"| {' | '.join(cells)} |"
            if row is table.children[0]:
                yield f"|{'|'.join(_ALIGNED.get(cell.label, '---') for cell in row.children)}|"

    def _spans(self, spans: Sequence[Node], line_break: str = _BREAK) -> str:
        return "".join(map(self._span, spans)).replace(_BREAK, line_break)

    def _span(self, node: Node) -> str:
        inner = self._spans(node.children)
        match node.kind:
            case "text":
                return escape_piece(node.text.replace("\n", " "))
            case "break":
                return _BREAK
            case "wrap":
                return "\n"
            case "code":
                ticks, gap = _ticks(node.text, 1), " " if "`" in node.text else ""
                return f"{ticks}{gap}{printable(node.text)}{gap}{ticks}"
            case "secret":
                return f"\\[{_SECRET}{inner.strip()}\\]"
            case "reference":
                return f"[^{self._labels[node.label]}]" if node.label in self._labels else ""
            case "entity":
                return self._layout.link(Span(node.plain, node.target), inner)
            case "picture":
                return self._layout.picture(node.target, inner, node.number)
            case "web":
                return f"[{inner}]({quote(node.target, safe='%/:?=&#+,;@~')})"
        return self._around(_AROUND.get(node.kind, ""), inner)

    def _around(self, mark: str, text: str) -> str:
        """A mark must touch its words."""
        bare = text.strip()
        return text.replace(bare, f"{mark}{bare}{mark}", 1) if bare else text
