"""Google Meet's transcript, as text or Markdown. A time heads every few minutes of speeches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from auto_lorebook.lore.transcript import Turn, parse_clock
from auto_lorebook.readers.inline import plain_words
from auto_lorebook.readers.labels import split_label
from auto_lorebook.readers.lines import Line, paragraphs, plain_lines
from auto_lorebook.readers.markup import may_hide_secrets
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.readers.speeches import with_ends

_TIME = re.compile(r"(\d\d:[0-5]\d:[0-5]\d)(?: \{#[^{}]*\})?")
_FOOTER = re.compile(
    r"(?:transcription|meeting) ended after \d|this editable transcript was computer.generated",
    re.IGNORECASE,
)
_HEADING = re.compile(r"#{1,6}(?: |$)")


def recognises(file: SourceFile) -> bool:
    return fits(list(_bare(file.sample))) and not may_hide_secrets(file.text)


def read(file: SourceFile) -> list[Turn]:
    return turns(list(_bare(file.lines)))


def fits(lines: Sequence[Line]) -> bool:
    if any(_FOOTER.match(line.text) for line in lines):
        return any(split_label(line.text) for line in lines)
    # A title and the attendees stand above the first time.
    first = next((n for n, line in enumerate(lines[:30]) if _TIME.fullmatch(line.text)), len(lines))
    spoken = [line for line in lines[first:] if not _TIME.fullmatch(line.text)]
    return sum(bool(split_label(line.text)) for line in spoken) * 5 > len(spoken) * 4


def turns(lines: Sequence[Line]) -> list[Turn]:
    return with_ends(paragraphs(_attribute(lines)))


def _bare(rows: Sequence[str]) -> Iterator[Line]:
    for line in plain_lines(rows):
        heading = _HEADING.match(line.text)
        line.text = plain_words(line.text[heading.end() :] if heading else line.text)
        line.heading = bool(heading)
        if line.text.strip("_-"):
            yield line


def _attribute(lines: Sequence[Line]) -> Iterator[Line]:
    speaker = start = None
    for line in lines:
        if time := _TIME.fullmatch(line.text):
            start = parse_clock(time[1])
        elif _FOOTER.match(line.text):
            continue
        elif not line.heading and (found := split_label(line.text)):
            speaker = found.label
            yield replace(line, text=found.words, speaker=speaker, start=start, opens=True)
        else:
            speaker = None if line.heading else speaker
            yield replace(line, speaker=speaker, start=start, opens=line.opens or not speaker)
