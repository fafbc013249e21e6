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
        rows = [f"# {escape(entry.name)}", "", *text.split("\n")]
        shown = set() if is_hidden else _shown(file, rows)
        for line in scan(rows).lines:
            number += line.opens
            is_secret = line.secret or line.number - 1 not in shown
            lines.append(replace(line, number=number, secret=is_secret))
    return laid_out_turns(file, lines, "paragraph")


def _shown(file: SourceFile, rows: list[str]) -> set[int]:
    """The rows that players would see if the entry were imported."""
    from auto_lorebook.readers.notes.text import NotesText
    from auto_lorebook.readers.notes.tree import TooMuchError

    try:
        notes = NotesText("\n".join(rows))
        return set() if notes.is_secret else set(notes.public.lines)
    except TooMuchError:
        file.warn(f'"{rows[0][2:]}" is too long to search for secrets, so it is secret. Split it.')
        return set()
