"""Prints a model's text as it arrives, with no escape code obeyed."""

import re
import shutil
import sys
from typing import Self

import typer

from auto_lorebook.cli.terminal.output import styled
from auto_lorebook.lore.names import UNSPACED
from auto_lorebook.lore.record import printable

_WORD = re.compile(rf"\s*[^\s{UNSPACED}]+|\s*\S|\s+")


class TextStream:
    """A terminal gets a label, and lines broken between words. A pipe gets the text alone."""

    def __init__(self, label: str) -> None:
        self._label = printable(label) if sys.stdout.isatty() else ""
        self._width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
        self._held = ""  # the end of the text so far, which may be half a word
        self._column = 0
        self._has_begun = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_begun:
            self._put(self._held.rstrip())
            typer.echo()

    def write(self, piece: str) -> None:
        if not self._has_begun:
            self._has_begun, self._column = True, len(self._label)
            typer.echo(styled(sys.stdout, [(self._label, "bold")]), nl=False)
        text = self._held + printable(piece.replace("\r", ""))
        *whole, self._held = _WORD.findall(text) or [""]
        for word in whole:
            self._put(word)

    def _put(self, word: str) -> None:
        if word.startswith(" ") and "\n" not in word and self._column + len(word) >= self._width:
            word = f"\n{word.lstrip()}"
        self._column = len(word.rpartition("\n")[2]) + (0 if "\n" in word else self._column)
        typer.echo(word, nl=False)
