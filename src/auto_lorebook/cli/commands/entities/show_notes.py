"""A person's notes, as `entities show` prints them."""

from collections.abc import Iterator, Sequence

from auto_lorebook.cli.terminal.output import Piece, show, show_indented, show_lines, show_table
from auto_lorebook.pages.outline.notes import callout_title, footnotes, runs
from auto_lorebook.readers.notes.tree import Node
from auto_lorebook.wiki.view.canon import Canon

_SECRET = ("(secret) ", "magenta")
_STYLES = {"strong": "bold", "mark": "yellow", "entity": "cyan"}


class NotesPrinter:
    def __init__(self, canon: Canon, root: Node) -> None:
        self._canon, self._root = canon, root
        self._footnotes = footnotes(root)
        self._numbers = {label: number for number, label in enumerate(self._footnotes, 1)}

    def print(self) -> None:
        blocks = [block for _, run in runs(self._root.children, False) for block in run]
        for at, block in enumerate(blocks):
            if at and blocks[at - 1].kind != "heading":
                show()
            self._block(block, "  ", "  ")
        if self._footnotes:
            show()
        for number, note in enumerate(self._footnotes.values(), 1):
            self._blocks(note.children, f"  [{number}] ", "      ")

    def _blocks(self, blocks: Sequence[Node], first: str, rest: str) -> None:
        for at, block in enumerate(blocks):
            self._block(block, rest if at else first, rest)

    def _block(self, node: Node, first: str, rest: str) -> None:
        mark: list[Piece] = [_SECRET] if node.secret else []
        match node.kind:
            case "heading":
                show_indented(first, *mark, *self._spans(node.children, "cyan"))
            case "paragraph":
                line = mark
                for piece in self._spans(node.children, ""):
                    if piece[0] == "\n":
                        show_indented(first, *line)
                        first, line = rest, []
                    else:
                        line.append(piece)
                show_indented(first, *line)
            case "list":
                for at, item in enumerate(node.children):
                    bullet = "• " if node.number is None else f"{node.number + at}. "
                    if item.checked is not None:
                        bullet = "[x] " if item.checked else "[ ] "
                    indent = rest if at else first
                    self._blocks(item.children, indent + bullet, rest + " " * len(bullet))
            case "quote":
                self._blocks(node.children, f"{first}│ ", f"{rest}│ ")
            case "callout":
                show_indented(f"{first}│ ", *mark, *self._spans(callout_title(node), "bold"))
                self._blocks(node.children[1:], f"{rest}│ ", f"{rest}│ ")
            case "fence":
                if mark:
                    show_indented(first, *mark)
                show_lines(f"{rest}  {line}" for line in node.text.splitlines())
            case "table":
                heads, *rows = map(self._cells, node.children)
                show_table(["", *heads], (["", *row] for row in rows))  # the gap indents it
            case "rule":
                show_indented(first, ("───", "dim"))

    def _cells(self, row: Node) -> list[str]:
        spans = (self._spans(cell.children, "") for cell in row.children)
        cells = ["".join(text for text, _ in cell).replace("\n", " ") for cell in spans]
        return [_SECRET[0] + cells[0], *cells[1:]] if row.secret else cells

    def _spans(self, spans: Sequence[Node], style: str) -> Iterator[tuple[str, str]]:
        for node in spans:
            inner = self._spans(node.children, _STYLES.get(node.kind, style))
            match node.kind:
                case "break":
                    yield "\n", ""
                case "s":  # with its marks, since a pipe has no styles
                    yield from [("~~", "dim"), *inner, ("~~", "dim")]
                case "secret":
                    yield from [("(secret: ", "magenta"), *inner, (")", "magenta")]
                case "reference" if node.label in self._numbers:
                    yield f"[{self._numbers[node.label]}]", "dim"
                case "picture":
                    said = [node.plain, self._canon.pictures.shown_path(node.target)]
                    yield f"[Picture: {', '.join(filter(None, said))}]", "dim"
                case "web" if node.plain != node.target:
                    yield from [*inner, (f" <{node.target}>", "dim")]
                case _:
                    yield from [(node.text, style), *inner]
