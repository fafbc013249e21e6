"""Markdown and Obsidian notes: a turn for each heading, paragraph, list item and table row."""

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.lines import paragraphs, unwrap
from auto_lorebook.readers.markup import looks_marked_up, marked_up_lines
from auto_lorebook.readers.source_file import SourceFile


def recognises(file: SourceFile) -> bool:
    # Prose without markup is valid as either, so there the name decides.
    return file.suffix == "md" or looks_marked_up(file.lines)


def read(file: SourceFile) -> list[Turn]:
    return paragraphs(unwrap(marked_up_lines(file)))
