"""Plain text, the last resort: a turn for each line, with wrapped sentences rejoined."""

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.lines import paragraphs, plain_lines, unwrap
from auto_lorebook.readers.source_file import SourceFile


def recognises(file: SourceFile) -> bool:
    return True


def read(file: SourceFile) -> list[Turn]:
    return paragraphs(unwrap(plain_lines(file.lines)))
