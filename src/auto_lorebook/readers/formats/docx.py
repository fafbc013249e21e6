"""Word documents: a turn for each paragraph and table row. Hidden text is secret."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.privacy import is_private
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.decoding import tidy
from auto_lorebook.readers.laid_out import laid_out_turns
from auto_lorebook.readers.limits import MAX_DEPTH, MAX_UNPACKED_BYTES, TOO_DEEP, UNPACKS_TOO_LARGE
from auto_lorebook.readers.lines import Line, collapse
from auto_lorebook.readers.source_file import SourceFile

_BODY = re.compile(r"word/document\d?\.xml")
_HEADING = re.compile(r"heading ?([1-9])", re.IGNORECASE)
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, a drawing's second copy for old readers, and settings.
_UNREAD = frozenset(("del", "moveFrom", "Fallback", "pPr", "rPr"))
_DAMAGE = (zipfile.BadZipFile, zlib.error, ParseError, EOFError, ValueError, RuntimeError, OSError)


def recognises(file: SourceFile) -> bool:
    return file.data.startswith(b"PK") and (b"word/document" in file.data or file.suffix == "docx")


def read(file: SourceFile) -> list[Turn]:
    parts = _parts(file)
    styles = {
        style.get("styleId", ""): _setting(style, "name") or ""
        for style in parts.get("word/styles.xml", ())
    }
    texts = [tree for name, tree in parts.items() if name != "word/styles.xml"]
    lines: list[Line] = []
    for block in (block for tree in texts for block in _blocks(tree)):
        style = _setting(block, "pPr/pStyle") or ""
        style = styles.get(style) or style
        found = _lines(block, lines[-1].number + 1 if lines else 1, _level(block, style))
        for line in found if is_private(style) else ():
            line.secret = True
        if found and style.lower() == "title" and not found[0].secret:
            file.title = file.title or found[0].text
            found[0].heading = True
        lines += found
    return laid_out_turns(file, lines, "paragraph")


class _Builder(TreeBuilder):
    """Drops namespaces, which differ between Word's two dialects, and holds the limits."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name, self._depth = name, 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise FileError(self._name, TOO_DEEP)
        return super().start(_local(tag), {_local(key): value for key, value in attrs.items()})

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(_local(tag))

    def doctype(self, *declared: object) -> None:
        raise ValueError("it declares a DTD, which Word never does")


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _parts(file: SourceFile) -> dict[str, Element]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            names = archive.namelist()
            wanted = [name for name in names if _BODY.fullmatch(name)][:1]
            if not wanted:
                raise ValueError("it holds no Word document")
            extras = ("word/footnotes.xml", "word/endnotes.xml", "word/styles.xml")
            wanted += [name for name in extras if name in names]
            if sum(archive.getinfo(name).file_size for name in wanted) > MAX_UNPACKED_BYTES:
                raise FileError(file.name, UNPACKS_TOO_LARGE)
            return {name: _tree(archive, name, file.name) for name in wanted}
    except (*_DAMAGE, LookupError) as error:
        problem = f"this DOCX is damaged or cut short ({error}). Save it again from Word."
        raise FileError(file.name, problem) from None


def _tree(archive: zipfile.ZipFile, part: str, name: str) -> Element:
    parser = XMLParser(target=_Builder(name))
    with archive.open(part) as stream:
        # In pieces, so that a part that lies about its size is never unpacked whole.
        while piece := stream.read(1 << 22):
            parser.feed(piece)
    tree: Element = parser.close()
    return tree


def _setting(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get("val", "true")


def _blocks(element: Element) -> Iterator[Element]:
    """Paragraphs, and table rows whose cells are short enough to read as one line."""
    for child in element:
        is_row = child.tag == "tr" and all(len(cell.findall(".//p")) < 2 for cell in child)
        if child.tag == "p" or is_row:
            yield child
        elif child.tag not in _UNREAD:
            yield from _blocks(child)


def _level(block: Element, style: str) -> int:
    if heading := _HEADING.fullmatch(style):
        return int(heading[1])
    level = _setting(block, "pPr/outlineLvl") or ""
    return int(level) + 1 if level in tuple("012345678") else 0


def _lines(block: Element, number: int, level: int) -> list[Line]:
    pieces = list(_pieces(block, hidden=False))
    secret = any(hidden and text.strip() for text, hidden in pieces)
    text = tidy("".join(text for text, _ in pieces))
    whole = level or block.tag == "tr"
    rows = [collapse(row).strip("| ") for row in ([text] if whole else text.split("\n"))]
    return [
        Line(number, row, at == 0, level > 0, secret, level=level)
        for at, row in enumerate(filter(None, rows))
    ]


def _pieces(element: Element, *, hidden: bool) -> Iterator[tuple[str, bool]]:
    for child in element:
        if child.tag == "t":
            yield child.text or "", hidden
        elif child.tag in _MARKS:
            yield _MARKS[child.tag], False
        elif child.tag not in _UNREAD:
            yield {"tc": " | ", "p": "\n"}.get(child.tag, ""), False
            vanishes = child.tag == "r" and _setting(child, "rPr/vanish") in ("true", "1", "on")
            yield from _pieces(child, hidden=hidden or vanishes)
