"""The flags that pick a passage to quote."""

from typing import Annotated

import typer

from auto_lorebook.app.citing import Where
from auto_lorebook.cli.options import filled, option, parse_span

QuotedLines = Annotated[
    str | None,
    option("--lines", metavar="A-B", help="Quote these lines, as `sources show` numbers them."),
]
QuotedWords = Annotated[
    str | None,
    option("--quote", metavar="WORDS", help="Only these words of those lines.", parse=filled),
]


def where(lines: str | None, words: str | None) -> Where | None:
    if words is not None and lines is None:
        raise typer.BadParameter("--quote picks words from --lines, so give that too.")
    return None if lines is None else Where(parse_span(lines), words)
