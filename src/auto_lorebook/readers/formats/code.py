"""Code and configuration: a turn for each line, as it is written, with no speakers."""

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.detect import FORMATS
from auto_lorebook.readers.lines import plain_lines
from auto_lorebook.readers.source_file import SourceFile


def recognises(file: SourceFile) -> bool:
    # `name: value` is as good a speech as a setting, so mostly the name must tell.
    named = file.suffix != "txt" and file.suffix in FORMATS["code"]
    return named or file.text.startswith(("#!/", "<?xml", "<?php", "%YAML"))


def read(file: SourceFile) -> list[Turn]:
    return [
        Turn(line.text, line=line.number, last_line=line.number)
        for line in plain_lines(file.lines)
        if any(map(str.isalnum, line.text))
    ]
