"""The lines of a PDF, DOCX or web page become turns, with speakers if it holds a transcript."""

from dataclasses import replace

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.formats import meet, otter, script, teams, zoom
from auto_lorebook.readers.limits import SAMPLE_LINES
from auto_lorebook.readers.lines import Line, outline, paragraphs, unwrap
from auto_lorebook.readers.source_file import SourceFile


def laid_out_turns(file: SourceFile, lines: list[Line], unit: str) -> list[Turn]:
    """Each line's number is that of its `unit`: its page or its paragraph."""
    file.outline = file.outline or outline(lines)
    return [replace(turn, place=(unit, turn.line)) for turn in _turns(lines)]


def _turns(lines: list[Line]) -> list[Turn]:
    for kind in (teams, zoom, otter, meet, script):
        if kind.fits(lines[:SAMPLE_LINES]):
            turns: list[Turn] = kind.turns(lines)
            return turns
    return paragraphs(unwrap(lines))
