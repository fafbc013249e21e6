"""Sends an export to its file, or to stdout."""

import sys
from pathlib import Path

from auto_lorebook.cli.terminal.output import say, show_lines
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.wiki.wiki import Wiki


def deliver(wiki: Wiki, content: str | bytes, output: Path | None, what: str) -> None:
    """In a file or a pipe, text is UTF-8 whatever the locale."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if output:
        wiki.folder.refuse_own(output)
        if output.is_dir():
            raise LoreError(f"{output} is a folder. Give --output a file's name.")
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(data)
        say(f"Wrote {what} to {output}.")
    elif not sys.stdout.isatty() and (raw := getattr(sys.stdout, "buffer", None)):
        sys.stdout.flush()
        raw.write(data)
    elif isinstance(content, str):
        show_lines(content.removesuffix("\n").split("\n"))
    else:
        raise LoreError("This is not text. Name a file for it with --output.")
