"""Foundry VTT's exported chat log: a turn for each message, cited by line."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.chat_words import FOUNDRY_LINK
from auto_lorebook.readers.elements import parse_html, seen_lines
from auto_lorebook.readers.inline import unescape
from auto_lorebook.readers.lines import Line, collapse, plain_lines
from auto_lorebook.readers.source_file import SourceFile

UNMARKED_WHISPERS = "Foundry does not mark whispers in its log. Mark any secrets as you review."
# The date and time are written as the exporter's locale has them.
_HEAD = re.compile(
    r"\[\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}[^\[\]]{1,12}?\d[:.]\d\d[^\[\]]{0,12}\](?: (.{1,100}))?"
)
_RULE = re.compile(r"-{20,}")
_TAG = re.compile(r"</\w{1,12}>|<(?:br|hr|img|p)\b", re.IGNORECASE)


def recognises(file: SourceFile) -> bool:
    lines = list(plain_lines(file.sample))
    heads = [at for at, line in enumerate(lines) if _HEAD.fullmatch(line.text)]
    if any(at and _RULE.fullmatch(lines[at - 1].text) for at in heads):
        return True
    return heads[:1] == [0] and len(heads) * 2 <= len(lines) + 1


def read(file: SourceFile) -> list[Turn]:
    file.warn(UNMARKED_WHISPERS)
    return [
        Turn(text, speaker, line=body[0].number, last_line=body[-1].number, secret=secret)
        for speaker, body in _messages(file)
        for text, secret in _words(file, body)
        if text
    ]


def _messages(file: SourceFile) -> list[tuple[str | None, list[Line]]]:
    messages: list[tuple[str | None, list[Line]]] = []
    ended = True
    for line in plain_lines(file.lines):
        if head := _HEAD.fullmatch(line.text):
            messages.append((head[1], []))
        elif not _RULE.fullmatch(line.text):
            if ended:
                file.warn("this message has no heading; kept with no speaker.", line.number)
                messages.append((None, []))
            messages[-1][1].append(line)
        ended = bool(_RULE.fullmatch(line.text))
    return [(speaker, body) for speaker, body in messages if body]


def _words(file: SourceFile, body: Sequence[Line]) -> Iterator[tuple[str, bool]]:
    text = FOUNDRY_LINK.sub(r"\1", " ".join(line.text for line in body))
    if not _TAG.search(text):
        yield collapse(unescape(text)), False
        return
    lines = seen_lines(parse_html(text, file.name))
    for secret, group in groupby(lines, lambda line: line.secret):
        yield " ".join(line.text for line in group), secret
