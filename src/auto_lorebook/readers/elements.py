"""HTML as a small tree, and the lines that a person would see in it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.privacy import hides_record, is_private, is_private_aside
from auto_lorebook.readers.decoding import tidy
from auto_lorebook.readers.limits import MAX_DEPTH, TOO_DEEP
from auto_lorebook.readers.lines import Line, collapse

_UNREAD = frozenset(
    "audio button canvas head iframe nav noscript object rp script select style svg template "
    "textarea title video".split()
)
BLOCKS = frozenset(
    "address article aside blockquote body caption dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table tr ul".split()
)
_FURNITURE = frozenset("mw-editsection navbox navigation reference toc".split())
_SECRET_CLASS = re.compile(r"(?:^|[ _-])(?:secret|spoiler|[gd]m-?(?:only|notes?))(?:$| )")
_UNSEEN = re.compile(r"display: ?none|visibility: ?hidden", re.IGNORECASE)
_HEADING = re.compile(r"h([1-6])")


@dataclass(slots=True)
class Element:
    tag: str
    attributes: Mapping[str, str] = field(default_factory=dict)
    children: list["Element | str"] = field(default_factory=list)

    @property
    def classes(self) -> list[str]:
        return self.attributes.get("class", "").lower().split()

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def walk(self) -> Iterator["Element"]:
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += [child for child in element.children[::-1] if isinstance(child, Element)]


def parse_html(text: str, name: str) -> Element:
    from lxml import etree

    builder = _Builder(name)
    # The text is decoded already, so whatever encoding the page declares must not apply.
    parser = etree.HTMLParser(target=builder, encoding="utf-8", huge_tree=True, no_network=True)
    try:
        etree.fromstring(text.encode(), parser)
    except etree.LxmlError as error:
        raise FileError(name, f"the HTML is damaged ({error}). Save the page again.") from None
    return builder.root


def seen_lines(element: Element) -> list[Line]:
    """The lines, numbered by paragraph. Hidden elements and spoilers are secret."""
    page = _Page(is_hidden)
    page.add(element, secret=False, level=0, preformatted=False)
    page.end_line()
    return page.lines


def private_paragraphs(element: Element) -> set[int]:
    """The numbers of those that stand in an element which is named or headed as private."""
    if not any(map(_looks_private, element.walk())):
        return set()
    page = _Page(_looks_private)
    page.add(element, secret=False, level=0, preformatted=False)
    page.end_line()
    return {line.number for line in page.lines if line.secret}


class _Builder:
    """What lxml calls as it parses."""

    def __init__(self, name: str) -> None:
        self.root = Element("body")
        self._name, self._open = name, [self.root]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MAX_DEPTH:
            raise FileError(self._name, TOO_DEEP)
        element = Element(tag, attributes)
        self._open[-1].children.append(element)
        self._open.append(element)

    def end(self, tag: str) -> None:
        if len(self._open) > 1:
            self._open.pop()

    def data(self, text: str) -> None:
        self._open[-1].children.append(text)

    def close(self) -> None:
        pass


class _Page:
    def __init__(self, is_hidden: Callable[[Element], bool]) -> None:
        self._is_hidden = is_hidden
        self.lines: list[Line] = []
        self._held: list[str] = []
        self._opens, self._secret, self._level = True, False, 0

    def add(self, element: Element, *, secret: bool, level: int, preformatted: bool) -> None:
        if is_unread(element):
            return
        secret = secret or self._is_hidden(element)
        level = int(found[1]) if (found := _HEADING.fullmatch(element.tag)) else level
        preformatted = preformatted or element.tag == "pre"
        self._edge(element.tag)
        if element.tag in ("td", "th") and any(map(str.strip, self._held[-2:])):
            self._held.append(" | ")
        for child in element.children:
            if isinstance(child, Element):
                self.add(child, secret=secret, level=level, preformatted=preformatted)
            else:
                self._write(child, secret, level, preformatted)
        if element.tag in BLOCKS:
            self._edge(element.tag)

    def end_line(self) -> None:
        if text := collapse(tidy("".join(self._held))).removesuffix(" |"):
            number = (self.lines[-1].number if self.lines else 0) + self._opens
            heading = self._level > 0
            self.lines.append(
                Line(number, text, self._opens, heading, self._secret, level=self._level)
            )
            self._opens = False
        self._held, self._secret = [], False

    def _edge(self, tag: str) -> None:
        if tag == "br" and self._level:
            self._held.append(" ")
        elif tag == "br" or tag in BLOCKS:
            blank = not any(map(str.strip, self._held))
            self.end_line()
            self._opens |= blank or tag != "br"

    def _write(self, text: str, secret: bool, level: int, preformatted: bool) -> None:
        for at, row in enumerate(text.split("\n") if preformatted else [text]):
            if at:
                self._edge("br")
            self._held.append(row)
            if row.strip():
                # One hidden word hides its line, since the rest of the sentence would hint at it.
                self._secret, self._level = self._secret or secret, level


def is_unread(element: Element) -> bool:
    roles = [*element.classes, element.attributes.get("role", "")]
    return element.tag in _UNREAD or not _FURNITURE.isdisjoint(roles)


def is_hidden(element: Element) -> bool:
    attributes = element.attributes
    return bool(attributes) and bool(
        "hidden" in attributes
        or _UNSEEN.search(attributes.get("style", ""))
        or _SECRET_CLASS.search(" ".join(element.classes))
    )


def _looks_private(element: Element) -> bool:
    if element.tag in ("details", "fieldset", "table"):
        children = (child for child in element.children if isinstance(child, Element))
        titles = (child for child in children if child.tag in ("summary", "legend", "caption"))
        if any(is_private(collapse(title.text)) for title in titles):
            return True
    attributes = element.attributes
    if not attributes or element.tag in ("html", "body"):
        return False
    # In a chat, a class such as "gm" says only who spoke.
    names = [name for name in (*element.classes, attributes.get("id", "")) if name]
    return (
        any(map(is_private_aside, names))
        or is_private(attributes.get("data-callout", ""))
        or any(hides_record(k[5:], v or True) for k, v in attributes.items() if k[:5] == "data-")
    )
