"""SillyTavern's chat files: a turn for each message as it was last shown, cited by line."""

import re

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.json_text import JsonNode, looks_like_json, nodes, parse, values
from auto_lorebook.readers.messages import message_words
from auto_lorebook.readers.source_file import SourceFile

_FIELD = re.compile(r'"(?:chat_metadata|character_name|mes)"\s*+:')
_REASONING = re.compile(r"\s*+<think(?:ing)?>.*?</think(?:ing)?>", re.DOTALL)
# `is_system` cannot tell these from story, because hiding a message sets it too.
_PROGRAM = "SillyTavern System"


def recognises(file: SourceFile) -> bool:
    if listed := _listed(file):
        return any({"name", "mes"} <= record.keys() for record in listed)
    rows = [row for row in file.sample if row.strip()][:3]
    if not all(row.lstrip().startswith("{") for row in rows[:2]):
        return False
    records = [record for row in rows if _FIELD.search(row) for record in _records(row) or ()]
    return any("chat_metadata" in record or {"name", "mes"} <= record.keys() for record in records)


def read(file: SourceFile) -> list[Turn]:
    if listed := _listed(file):
        return [turn for record in listed if (turn := _turn(record, record.line))]
    turns = []
    for number, row in enumerate(file.lines, 1):
        records = _records(row)
        if records is None:
            file.warn("this line is invalid JSON, so its message is left out.", number)
        turns += [turn for record in records or () if (turn := _turn(record, number))]
    return turns


def _listed(file: SourceFile) -> list[JsonNode]:
    """The messages, where a tool has saved the chat as one JSON list."""
    is_list = file.text.lstrip().startswith("[") and looks_like_json(file)
    return nodes(values(file)[0]) if is_list else []


def _records(row: str) -> list[JsonNode] | None:
    try:
        return nodes(parse(row.rstrip(", "), ""))
    except FileError:
        return None


def _turn(message: JsonNode, line: int) -> Turn | None:
    said, name = message.raw("mes"), message.words("name")
    reasoning = _REASONING.match(said)
    text, secret = message_words(said[reasoning.end() :] if reasoning else said)
    if not text or name == _PROGRAM:
        return None
    secret = secret or message.child("extra").get("type") == "comment"
    return Turn(text, name or None, line=line, last_line=line, secret=secret)
