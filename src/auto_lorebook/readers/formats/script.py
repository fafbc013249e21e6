"""Scripts: `MIRA: text`, `**Mira:** text` or `[00:01:04] Mira: text`, a turn for each speech."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from auto_lorebook.lore.transcript import Turn, parse_clock
from auto_lorebook.readers.headings import chapter_name
from auto_lorebook.readers.labels import SpeakerLabels
from auto_lorebook.readers.lines import Line, paragraphs, plain_lines, unwrap
from auto_lorebook.readers.markup import looks_marked_up, marked_up_lines, scan
from auto_lorebook.readers.source_file import SourceFile

_CLOCK = r"[0-9]{1,3}(?::[0-5][0-9]){1,2}(?:[.,][0-9]{1,3})?"
_TIME_FIRST = re.compile(rf"[\[(]({_CLOCK})[\])] ?(?:[-–] )?")
_BARE_TIME = re.compile(rf"({_CLOCK})(?:$| (?:[-–] )?(?=[^:]{{1,80}}:))")
_TIME_AFTER_NAME = re.compile(rf"([^:]{{1,80}}?) ?[\[(]({_CLOCK})[\])] ?(?=:)")


def recognises(file: SourceFile) -> bool:
    marked_up = looks_marked_up(file.sample)
    return fits(scan(file.sample).lines if marked_up else list(plain_lines(file.sample)))


def read(file: SourceFile) -> list[Turn]:
    marked_up = looks_marked_up(file.lines)
    return turns(marked_up_lines(file) if marked_up else list(plain_lines(file.lines)))


def fits(lines: Sequence[Line]) -> bool:
    lines = _take_times([replace(line) for line in lines])
    cast = SpeakerLabels(line.text for line in lines)
    sections = _labels_by_section(lines, cast)
    speeches = sum(section.total() for section in sections)
    blocks = sum(line.opens and not line.heading for line in unwrap(lines))
    # The fields of a note (`Ruler:`) recur too, but only once under each heading.
    talkers = {label for section in sections for label, count in section.items() if count > 1}
    if talkers:
        return speeches * (5 if len(talkers) > 1 else 3) >= blocks
    # Too short for anyone to speak twice: every paragraph must look like a speech.
    return speeches >= max(1, blocks) and all(
        label.isupper() or (len(sections) == 1 and speeches > 1 and _is_speech(lines))
        for section in sections
        for label in section
    )


def turns(lines: list[Line]) -> list[Turn]:
    lines = _take_times(lines)
    return paragraphs(_attribute(lines, SpeakerLabels(line.text for line in lines)))


def _labels_by_section(lines: Sequence[Line], cast: SpeakerLabels) -> list[Counter[str]]:
    sections: list[Counter[str]] = [Counter()]
    for line in lines:
        if line.heading:
            sections.append(Counter())
        elif found := cast.split(line.text):
            sections[-1][found.label] += 1
    return sections


def _is_speech(lines: Sequence[Line]) -> bool:
    return all(line.start is not None or line.text[-1] in '.!?…"”。' for line in lines)


def _take_times(lines: list[Line]) -> list[Line]:
    """Move each timestamp out of the text. It holds until the next one."""
    start = None
    for line in lines:
        if found := _TIME_FIRST.match(line.text) or _BARE_TIME.match(line.text):
            start, line.text, line.opens = parse_clock(found[1]), line.text[found.end() :], True
        elif found := _TIME_AFTER_NAME.match(line.text):
            start, line.text = parse_clock(found[2]), found[1] + line.text[found.end() :]
        line.start = start
    return [line for line in lines if line.text]


def _attribute(lines: Sequence[Line], cast: SpeakerLabels) -> Iterator[Line]:
    speaker = None
    for line in lines:
        line.heading |= line.opens and bool(chapter_name(line.text))
        if line.heading:
            speaker = None
        elif found := cast.split(line.text):
            line.speaker, line.text, line.opens = found.label or None, found.words, True
            # A speech inside a comment does not take over from the one around it.
            speaker = speaker if line.secret else line.speaker
        else:
            line.speaker = speaker
            line.opens |= speaker is None
        yield line
