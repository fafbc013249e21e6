"""CSV with a private column that `csv` does not set apart, and would hide the whole record for."""

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.fields import is_secret_field
from auto_lorebook.readers.formats import csv
from auto_lorebook.readers.source_file import SourceFile


def recognises(file: SourceFile) -> bool:
    return csv.recognises(file) and not all(map(is_secret_field, csv.private_columns(file)))


def read(file: SourceFile) -> list[Turn]:
    return csv.read(file, csv.private_columns(file).__contains__)
