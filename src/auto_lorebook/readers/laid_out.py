"""The lines of a PDF, DOCX or web page become turns, with speakers if it holds a transcript."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.formats import meet, otter, script, teams, zoom
from auto_lorebook.readers.limits import SAMPLE_LINES
from auto_lorebook.readers.lines import Line, outline, paragraphs, unwrap
from auto_lorebook.readers.source_file import SourceFile

_LARGEST_TABLE = 12


def laid_out_turns(file: SourceFile, lines: list[Line], unit: str) -> list[Turn]:
    """Each line's number is that of its `unit`: its page or its paragraph."""
    file.outline = file.outline or outline(lines)
    return [replace(turn, place=(unit, turn.line)) for turn in _turns(lines)]


def _turns(lines: list[Line]) -> list[Turn]:
    sample = lines[:SAMPLE_LINES]
    for kind in (teams, zoom, otter, meet):
        if kind.fits(sample):
            turns: list[Turn] = kind.turns(lines)
            return turns
    spoken = script.turns([replace(line) for line in lines]) if script.fits(sample) else []
    prose = paragraphs(unwrap(lines))
    return spoken if _exchanges(spoken) * 3 >= len(prose) else prose


def _exchanges(turns: list[Turn]) -> int:
    """Manuals and stat blocks have labels too, but not a few that answer one another."""
    speakers = [speaker for speaker, _ in groupby(turn.speaker for turn in turns if turn.speaker)]
    return sum(count for _, count in Counter(speakers).most_common(_LARGEST_TABLE))
