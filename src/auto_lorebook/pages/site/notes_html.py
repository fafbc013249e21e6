"""Lays notes out as HTML. Every word is escaped, and only this module's own tags are written."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from auto_lorebook.lore.names import digest, name_key
from auto_lorebook.lore.record import printable
from auto_lorebook.pages.outline.notes import callout_title, footnotes, runs, says_secret
from auto_lorebook.pages.picture_copies import FULL, IN_TEXT, PORTRAIT
from auto_lorebook.pages.site.catalogue import Catalogue
from auto_lorebook.readers.notes.tree import Node

PICTURES = "pictures"

_SECRET = Markup('<span class="label secret">secret</span> ')
_TAGS = {"em": "em", "strong": "b", "s": "s", "mark": "mark"}
_TONES = {
    "good": "tip hint success check done",
    "bad": "warning attention caution danger error failure bug",
    "spoken": "quote cite read-aloud readaloud",
}


def anchor(words: str) -> str:
    """Of a block, or of the heading that a link names. A line's number would tell of gaps."""
    return f"n-{digest(name_key(words), length=8)}"


def _tag(name: str, inner: str | Sequence[str] = "", **attributes: object) -> Markup:
    given = ((key.rstrip("_"), value) for key, value in attributes.items() if value)
    written = Markup().join(Markup(' {}="{}"').format(*pair) for pair in given)
    if name in ("img", "input"):
        return Markup("<{}{}>").format(name, written)
    inner = inner if isinstance(inner, str) else Markup().join(inner)
    return Markup("<{0}{1}>{2}</{0}>").format(name, written, inner)


def picture_html(
    catalogue: Catalogue,
    root: str,
    path: str,
    caption: str,
    *,
    is_portrait: bool = False,
    width: int | None = None,
    opens: bool = True,
) -> Markup:
    """Scaled, and linked to its full size. Empty for one that turns out to be broken."""
    small = catalogue.pictures.of(path, PORTRAIT if is_portrait else IN_TEXT)
    if not small:
        return Markup()
    wide = min(width or small.width, small.width)
    image = _tag(
        "img",
        src=f"{root}{PICTURES}/{small.name}",
        alt=caption or "A picture",
        width=wide,
        height=round(small.height * wide / small.width),
        loading=None if is_portrait else "lazy",
    )
    if not opens or not (full := catalogue.pictures.of(path, FULL)):
        return image
    address = f"{root}{PICTURES}/{full.name}"
    return _tag("a", image, class_="picture", href=address, title="Open at full size")


class NotesHtml:
    def __init__(self, catalogue: Catalogue, root: str, notes: Node) -> None:
        self._catalogue, self._root, self._notes = catalogue, root, notes
        self._footnotes = footnotes(notes)
        self._numbers = {label: number for number, label in enumerate(self._footnotes, 1)}
        self._ids: set[str] = set()

    def html(self) -> Markup:
        parts = list(self._blocks(self._notes.children, False))
        notes = [
            _tag("li", list(self._blocks(note.children, False)), id=f"footnote-{number}")
            for number, note in enumerate(self._footnotes.values(), 1)
        ]
        if notes:
            parts.append(_tag("ol", notes, class_="footnotes", type="a"))
        return _tag("div", Markup("\n").join(parts), class_="prose")

    def _id(self, leaf: Node) -> str | None:
        if not leaf.plain or (found := anchor(leaf.plain)) in self._ids:
            return None
        self._ids.add(found)
        return found

    def _blocks(self, blocks: Sequence[Node], secret: bool) -> Iterator[Markup]:
        """`secret` is whether they stand within something that is marked so already."""
        for needs_mark, run in runs(blocks, secret):
            parts = [self._block(block, secret or needs_mark) for block in run]
            if needs_mark:
                yield _tag("div", [_SECRET, *parts], class_="withheld")
            else:
                yield from parts

    def _block(self, node: Node, secret: bool) -> Markup:
        match node.kind:
            case "heading":
                name = f"h{min(2 + (node.number or 1), 6)}"
                return _tag(name, self._spans(node.children), id=self._id(node), dir="auto")
            case "rule":
                return Markup("<hr>")
            case "fence":
                return _tag(
                    "pre", _tag("code", printable(node.text)), id=self._id(node), tabindex="0"
                )
            case "list":
                items = [self._item(item, secret) for item in node.children]
                if node.number is None:
                    return _tag("ul", items)
                return _tag("ol", items, start=str(node.number))
            case "table":
                head, *rows = node.children
                parts = [_tag("thead", self._row(head, "th", secret))] if head.plain else []
                parts.append(_tag("tbody", [self._row(row, "td", secret) for row in rows]))
                return _tag("div", _tag("table", parts), class_="scroll", tabindex="0")
            case "quote":
                return _tag("blockquote", list(self._blocks(node.children, secret)))
            case "callout":
                head, *body = node.children
                tone = next((k for k, v in _TONES.items() if node.label in v.split()), "plain")
                parts = list(self._blocks(body, secret))
                title = callout_title(node)
                if head.children or not (secret and says_secret(title)):
                    parts.insert(
                        0, _tag("p", self._spans(title), class_="title", id=self._id(head))
                    )
                return _tag("div", parts, class_=f"callout {tone}")
        return _tag("p", self._spans(node.children), id=self._id(node), dir="auto")

    def _item(self, item: Node, secret: bool) -> Markup:
        parts = list(self._blocks(item.children, secret))
        if item.checked is None:
            return _tag("li", parts)
        state = {"checked": item.checked, "aria-label": "Done" if item.checked else "To do"}
        box = _tag("input", "", type="checkbox", disabled=True, **state)
        return _tag("li", [box, *parts], class_="task")

    def _row(self, row: Node, name: str, secret: bool) -> Markup:
        is_marked = row.secret and not secret
        texts = [self._spans(cell.children) for cell in row.children]
        if is_marked:
            texts[0] = _SECRET + texts[0]
        pairs = zip(texts, row.children, strict=True)
        cells = [_tag(name, text, class_=cell.label) for text, cell in pairs]
        return _tag("tr", cells, id=self._id(row), class_="withheld" if is_marked else None)

    def _spans(self, spans: Sequence[Node], in_link: bool = False) -> Markup:
        return Markup().join(self._span(span, in_link) for span in spans)

    def _span(self, node: Node, in_link: bool) -> str:
        inner = self._spans(node.children, in_link or node.kind in ("entity", "web"))
        match node.kind:
            case "text" | "wrap":
                return printable(node.text)
            case "break":
                return Markup("<br>")
            case "code":
                return _tag("code", printable(node.text))
            case "secret":
                return _tag("span", [_SECRET, inner], class_="withheld")
            case "reference" if number := self._numbers.get(node.label):
                return _tag("sup", _tag("a", _letters(number), href=f"#footnote-{number}"))
            case "entity" if not in_link and (card := self._catalogue.cards.get(node.target)):
                place = f"#{anchor(node.title)}" if node.title else ""
                address = f"{self._root}{card.url}{place}"
                return _tag("a", inner, class_=f"ref {card.category}", href=address)
            case "web" if not in_link:
                link = {"href": node.target, "title": node.title, "rel": "noopener noreferrer"}
                return _tag("a", inner, class_="ref", **link)
            case "picture":
                place_of = self._catalogue, self._root, node.target, node.plain
                return picture_html(*place_of, width=node.number, opens=not in_link) or inner
        return _tag(_TAGS[node.kind], inner) if node.kind in _TAGS else inner


def _letters(number: int) -> str:
    """As a browser counts a list. Numbers are for the page's sources."""
    rest, last = divmod(number - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("a") + last)
