"""PDF files: a turn for each paragraph, cited by page. A turn's `line` is its page too."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.lore.wording import shortened
from auto_lorebook.readers.headings import chapter_name
from auto_lorebook.readers.laid_out import laid_out_turns
from auto_lorebook.readers.lines import Line
from auto_lorebook.readers.pdf_glyphs import Mender
from auto_lorebook.readers.pdf_pages import PdfPage, open_pdf
from auto_lorebook.readers.running_heads import running_heads
from auto_lorebook.readers.source_file import SourceFile

_SIGNATURE = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1000}%PDF-")
_BROKEN_WORD = re.compile(r"[^\W\d_]{2}[-\xad‐]$")
_HEADING_SCALE = 1.2
_PAGES_NAMED = 10


def recognises(file: SourceFile) -> bool:
    return bool(_SIGNATURE.match(file.data))


def read(file: SourceFile, mender: Mender | None = None) -> list[Turn]:
    pages, file.title, file.outline = open_pdf(file, mender)
    if not any(page.is_mended for page in pages):
        file.same_as = "pdf"
    if not any(page.rows for page in pages):
        raise FileError(
            file.name,
            "this PDF has no text; it is probably a scan. Run OCR on it first, such as ocrmypdf.",
        )
    if scans := [str(n) for n, page in enumerate(pages, 1) if page.pictured and not page.rows]:
        file.warn(f"no text on page {_named(scans)}. If that is a scan, run OCR on it first.")
    if lost := {str(n): p.damaged_word for n, p in enumerate(pages, 1) if p.damaged_word}:
        example = shortened(next(iter(lost.values())), 40)
        file.warn(
            f'characters are missing on page {_named(list(lost))}, as in "{example}", because '
            "the PDF's fonts do not say what they are. Check names and numbers there, or run OCR "
            "on it first, such as ocrmypdf --force-ocr."
        )
    return laid_out_turns(file, _rejoined(list(_lines(pages))), "page")


def _named(numbers: Sequence[str]) -> str:
    named = ", ".join(numbers[:_PAGES_NAMED])
    return f"{named} and more" if numbers[_PAGES_NAMED:] else named


def _lines(pages: Sequence[PdfPage]) -> Iterator[Line]:
    running, levels = running_heads([page.rows for page in pages]), _heading_levels(pages)
    for number, page in enumerate(pages, 1):
        above = None
        for at, row in enumerate(page.rows):
            if (number, at) in running:
                continue
            level = levels.get(page.sizes.get(row, 0), 0)
            if above and level and above.level == level and not chapter_name(row):
                above.text += f" {row}"  # a heading on two lines
                continue
            above = Line(number, row, opens=above is None, heading=level > 0, level=level)
            yield above


def _heading_levels(pages: Sequence[PdfPage]) -> dict[int, int]:
    """The type sizes that are larger than the body's, ranked from the largest."""
    written = Counter[int]()
    for page in pages:
        written += page.letters
    body = written.most_common(1)[0][0] if written else 0
    larger = sorted((size for size in written if size > body * _HEADING_SCALE), reverse=True)
    return {size: level for level, size in enumerate(larger, 1)}


def _rejoined(lines: list[Line]) -> list[Line]:
    """Mends words broken over two lines. A hyphen stays if the book uses it elsewhere."""
    written = {word.strip(".,;:!?").lower() for line in lines for word in line.text.split()}
    for line, below in pairwise(lines):
        if _BROKEN_WORD.search(line.text[-3:]) and below.text[:1].islower() and not below.opens:
            rest, _, below.text = below.text.partition(" ")
            hyphened = (line.text.rpartition(" ")[2] + rest).strip(".,;:!?").lower()
            line.text = (line.text if hyphened in written else line.text[:-1]) + rest
    return [line for line in lines if line.text]
