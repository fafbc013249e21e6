"""Prints a sheet: wrapped and in bold on a terminal, and as Markdown anywhere else."""

import sys
from collections.abc import Sequence

from auto_lorebook.cli.terminal.output import show, show_indented, show_lines
from auto_lorebook.story.sheet import Line, for_discord, markdown


def show_sheet(lines: Sequence[Line], *, discord: bool = False, plain: bool = False) -> None:
    """`plain` is for words that are read aloud, which stay as they are in a pipe too."""
    if discord or not (plain or sys.stdout.isatty()):
        show_lines((for_discord if discord else markdown)(lines).split("\n"))
        return
    # The marks stay, so that what is copied from the screen is Markdown too.
    for before, line in zip([None, *lines], lines, strict=False):
        if before and before.kind != "heading" and not before.kind == line.kind == "item":
            show()
        if line.kind in ("title", "heading"):
            show((f"{'#' if line.kind == 'title' else '##'} {line.text}", "bold cyan"))
        else:
            show_indented("- " if line.kind == "item" else "", (line.lead, "bold"), line.text)
