"""What pypdf finds in a PDF, within the limits. Any failure names its cause."""

import io
import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from auto_lorebook.lore.errors import FileError
from auto_lorebook.readers import limits
from auto_lorebook.readers.document import Mark
from auto_lorebook.readers.json_text import clean
from auto_lorebook.readers.lines import collapse
from auto_lorebook.readers.pdf_glyphs import Mender, damaged_word
from auto_lorebook.readers.source_file import SourceFile

if TYPE_CHECKING:
    from pypdf import PageObject, PdfReader

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NO_TITLE = re.compile(r"\(?(?:untitled|anonymous)|microsoft word|.*\.\w{3,4}$", re.IGNORECASE)

# Without a handler, pypdf's notes on each small repair would go to the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


@dataclass
class PdfPage:
    rows: list[str] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)  # of the type, by the words set in it
    letters: Counter[int] = field(default_factory=Counter)  # how many in each size
    pictured: bool = False
    is_mended: bool = False
    damaged_word: str | None = None


def open_pdf(
    file: SourceFile, mender: Mender | None
) -> tuple[list[PdfPage], str | None, list[Mark]]:
    """The pages, the title and the bookmarks."""
    from pypdf import PdfReader
    from pypdf.errors import LimitReachedError

    try:
        reader = PdfReader(io.BytesIO(file.data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise FileError(file.name, "this PDF needs a password. Save a copy without one.")
        _check_size(file, reader.pages)
    except FileError:
        raise
    except LimitReachedError as error:
        raise FileError(file.name, f"this PDF is over a limit on its size ({error})") from None
    except Exception as error:  # damage surfaces from pypdf as almost any exception
        problem = f"this PDF is damaged or cut short ({error}). Download or export it again."
        raise FileError(file.name, problem) from None
    pages = [_page(file, page, number, mender) for number, page in enumerate(reader.pages, 1)]
    return pages, *_contents(reader)


def _check_size(file: SourceFile, pages: Sequence["PageObject"]) -> None:
    if len(pages) > limits.MAX_PAGES:
        raise FileError(file.name, f"it is over the limit of {limits.MAX_PAGES} pages. Split it.")
    total = 0
    for number, page in enumerate(pages, 1):
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        total += size
        if total > limits.MAX_UNPACKED_BYTES:
            raise FileError(file.name, limits.UNPACKS_TOO_LARGE)
        if size > limits.MAX_PAGE_BYTES:
            limit = limits.MAX_PAGE_BYTES // limits.MEGABYTE
            problem = f"page {number} unpacks to more than the limit of {limit} MB. Leave it out."
            raise FileError(file.name, problem)


def _page(file: SourceFile, source: "PageObject", number: int, mender: Mender | None) -> PdfPage:
    page = PdfPage()

    def note(text: str, outer: list[float], inner: list[float], font: Any, size: float) -> None:
        points = round(size * math.hypot(*inner[2:4]) * math.hypot(*outer[2:4]))
        for row in _rows(mender.mended(text) if mender else text):
            page.sizes[row] = points
            page.letters[points] += len(row)

    if mender:
        with suppress(Exception):  # what is damaged there may not be needed for the text
            mender.prepare(source)
    try:
        found = source.extract_text(visitor_text=note)
        text = mender.mended(found) if mender else found
        page.rows, page.is_mended = _rows(text), text != found
        page.damaged_word = damaged_word(text)
        page.pictured = not page.rows and "/XObject" in source.get("/Resources", {}).get_object()
    except Exception as error:
        if source.get("/Resources"):
            file.warn(f"page {number} is damaged, and left out ({error}).")
    return page


def _rows(text: str) -> list[str]:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), clean(text))
    return [row for row in map(collapse, text.split("\n")) if row]


def _contents(reader: "PdfReader") -> tuple[str | None, list[Mark]]:
    try:
        title = collapse(clean(str((reader.metadata and reader.metadata.title) or "")))
        marks = sorted(_bookmarks(reader, reader.outline, 1), key=lambda mark: mark.line)
    except Exception:  # the pages can be read without them
        return None, []
    return (title if title and not _NO_TITLE.match(title) else None), marks


def _bookmarks(reader: "PdfReader", entries: Sequence[Any], level: int) -> Iterator[Mark]:
    for entry in entries:
        if isinstance(entry, list):
            yield from _bookmarks(reader, entry, level + 1)
        elif (index := reader.get_destination_page_number(entry)) is not None:
            yield Mark(index + 1, level, collapse(clean(str(entry.title))))
