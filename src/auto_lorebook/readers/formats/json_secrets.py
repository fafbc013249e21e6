"""JSON with a private key that `json` does not set apart, and would hide the whole record for."""

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.fields import is_secret_field
from auto_lorebook.readers.formats import json
from auto_lorebook.readers.source_file import SourceFile


def recognises(file: SourceFile) -> bool:
    return json.recognises(file) and not all(map(is_secret_field, json.private_keys(file)))


def read(file: SourceFile) -> list[Turn]:
    return json.read(file, json.private_keys(file).__contains__)
