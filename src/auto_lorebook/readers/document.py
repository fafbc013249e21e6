"""What reading a file gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from auto_lorebook.lore.transcript import Turn


class Mark(NamedTuple):
    """A heading or bookmark. Level 1 is the outermost."""

    line: int
    level: int
    title: str


@dataclass
class Document:
    turns: list[Turn]
    format: str = "text"  # the name that `--format` takes and `info.yaml` keeps
    suffix: str = "txt"  # starts the source's id, and ends its stored file's name
    encoding: str | None = None  # only where it was guessed or given
    title: str | None = None
    warnings: list[str] = field(default_factory=list)
    outline: list[Mark] = field(default_factory=list)
