"""Commands to suggest, which can be pasted into a shell."""

import re
import shlex
import sys


def command_line(*words: str, wiki: str | None = None) -> str:
    return " ".join(map(_quoted, ["auto-lorebook", *(["--wiki", wiki] if wiki else []), *words]))


def _quoted(word: str) -> str:
    """Double quotes are the one kind that cmd and PowerShell both read."""
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    return '"{}"'.format(word.replace('"', '""')) if sys.platform == "win32" else shlex.quote(word)
