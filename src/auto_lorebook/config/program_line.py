"""`models.command` as a program and its arguments. No shell ever sees it."""

import os
import shlex
from pathlib import Path

_SHELL_ONLY = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1", "2>/dev/null"}


def split_line(line: str, *, is_windows: bool = os.name == "nt") -> list[str]:
    """Quotes group words. On Windows a backslash is part of a path, and escapes nothing."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if is_windows:
        lexer.escape, lexer.quotes = "", '"'
    try:
        return list(lexer)
    except ValueError:
        raise ValueError("a quote is never closed, or the line ends in a backslash.") from None


def program_words(command: str | list[str]) -> list[str]:
    """Raises ValueError for a command that could not run as its writer meant."""
    words = split_line(command) if isinstance(command, str) else command
    if not words or not words[0].strip() or any("\0" in word for word in words):
        raise ValueError("name a program, such as: llm -m MODEL")
    if isinstance(command, str) and (signs := [word for word in words if word in _SHELL_ONLY]):
        raise ValueError(f'no shell runs this, so "{signs[0]}" cannot work. Put it in a script.')
    words = [str(Path.home()) + w[1:] if w.startswith(("~/", "~\\")) else w for w in words]
    program = Path(words[0])
    if program.name != words[0] and not program.is_absolute():
        # It would be whatever the working folder holds, which may be someone else's wiki.
        raise ValueError(f'give the full path of "{words[0]}", or a name that is on your PATH.')
    return words
