"""PDF files, with the characters that their fonts do not give. Those stored as `pdf` lack them."""

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.formats import pdf
from auto_lorebook.readers.pdf_glyphs import Mender
from auto_lorebook.readers.source_file import SourceFile


def recognises(file: SourceFile) -> bool:
    return pdf.recognises(file)


def read(file: SourceFile) -> list[Turn]:
    return pdf.read(file, Mender())
