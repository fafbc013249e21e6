"""Foundry VTT's journals, as JSON or `.db`: a turn for each heading and paragraph, cited so."""

from dataclasses import replace

from auto_lorebook.lore.markdown import escape
from auto_lorebook.lore.privacy import is_private
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.journals.records import is_journal, journal_of, records
from auto_lorebook.readers.laid_out import laid_out_turns
from auto_lorebook.readers.lines import Line
from auto_lorebook.readers.markup import scan
from auto_lorebook.readers.source_file import SourceFile


def recognises(file: SourceFile) -> bool:
    return is_journal(file)


def read(file: SourceFile) -> list[Turn]:
    from auto_lorebook.readers.journals.markdown import Writer

    journal = journal_of(list(records(file)))
    for warning in journal.warnings:
        file.warn(warning)
    writer, lines, number = Writer(journal, file.name, {}), list[Line](), 0
    for entry in journal.entries:
        if not (text := writer.text(entry.name, entry.pages)):
            continue
        is_hidden = entry.is_hidden or any(map(is_private, [entry.name, *entry.folders]))
        if len(journal.entries) == 1 and not is_hidden:
            file.title = entry.name
        for line in scan([f"# {escape(entry.name)}", "", *text.split("\n")]).lines:
            number += line.opens
            lines.append(replace(line, number=number, secret=line.secret or is_hidden))
    return laid_out_turns(file, lines, "paragraph")
