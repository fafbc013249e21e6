"""The smallest PDF and DOCX files that hold given words."""

import io
import zipfile

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def named(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def pdf(*pages, bookmarks=(), password=None):
    """Each page is its lines. One that opens with `#` is set large."""
    writer = PdfWriter()
    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for rows in pages:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        page[NameObject("/Resources")] = named(Font=named(F=font))
        stream.set_data(
            "\n".join(
                f"BT /F {20 if row[0] == '#' else 10} Tf 50 {750 - 25 * n} Td "
                f"({row.lstrip('#')}) Tj ET"
                for n, row in enumerate(rows)
            ).encode()
        )
        page.replace_contents(stream)
    for title, number in bookmarks:
        writer.add_outline_item(title=title, page_number=number - 1)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(out := io.BytesIO())
    return out.getvalue()


def paragraph(text, style=None):
    styled = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    rows = "<w:br/>".join(f"<w:t>{row}</w:t>" for row in text.split("\n"))
    return f"<w:p>{styled}<w:r>{rows}</w:r></w:p>"


def docx(*blocks, prologue=""):
    with zipfile.ZipFile(
        out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        body = f"{prologue}<w:document {WORD}><w:body>{''.join(blocks)}</w:body></w:document>"
        archive.writestr(zipfile.ZipInfo("word/document.xml"), body, zipfile.ZIP_DEFLATED)
    return out.getvalue()
