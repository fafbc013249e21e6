"""Web pages: a turn for each heading, paragraph, list item and table row, cited by paragraph."""

import re

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.decoding import tidy
from auto_lorebook.readers.elements import parse_html, private_paragraphs, seen_lines
from auto_lorebook.readers.laid_out import laid_out_turns
from auto_lorebook.readers.lines import collapse
from auto_lorebook.readers.secrecy import hidden_at
from auto_lorebook.readers.source_file import SourceFile

# Not `{0,9}+`: Python 3.11.2 keeps what a failed round of a possessive group has consumed.
_PREAMBLE = r"\s*+(?>(?:(?:<\?xml[^>]*+>|<!--(?>.*?-->))\s*+){0,9})"
_PAGE = re.compile(rf"{_PREAMBLE}<(?:!doctype html|html|head|body|meta|title)\b", re.I | re.S)
_FRAGMENT = re.compile(rf"{_PREAMBLE}<(?:div|p|h\d|article|section|table|[ou]l)\b", re.I | re.S)
_TAG = re.compile(r"</\w{1,12}>|<(?:br|p)\b", re.IGNORECASE)


def recognises(file: SourceFile) -> bool:
    if _PAGE.match(file.text):
        return True
    if file.suffix in ("html", "htm", "xhtml"):
        return bool(_TAG.search(file.text))
    # Markdown may open with a tag too.
    closed = file.text.rstrip().endswith(">")
    return file.suffix != "md" and closed and bool(_FRAGMENT.match(file.text))


def read(file: SourceFile) -> list[Turn]:
    page = parse_html(file.text, file.name)
    main = next((element for element in page.walk() if element.tag == "main"), None)
    lines = seen_lines(main) if main else []
    private = private_paragraphs(main if main and lines else page)
    lines = lines or seen_lines(page)
    titles = [collapse(tidy(element.text)) for element in page.walk() if element.tag == "title"]
    headings = [line.text for line in lines if line.level == 1 and not line.secret]
    file.title = next(filter(None, [*titles[:1], *headings]), None)
    return hidden_at(laid_out_turns(file, lines, "paragraph"), private)
