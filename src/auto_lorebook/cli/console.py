"""Remedies for an unusual console: a locale that is not UTF-8, or a reader that has gone."""

import os
import sys


def restart_in_utf8() -> None:
    """A wiki's file names are UTF-8, and Python can be told so only as it starts."""
    encoding = sys.getfilesystemencoding()
    if os.name == "nt" or sys.flags.utf8_mode:
        return
    if encoding != "ascii" and sys.stdout and sys.stdout.isatty():
        os.environ.setdefault("PYTHONIOENCODING", encoding)
    # What was typed is respelt. What names a file keeps its bytes.
    words = [
        word if os.path.lexists(word) else word.encode(errors="surrogateescape")
        for word in sys.orig_argv[1:]
    ]
    os.execv(sys.executable, [sys.executable, "-X", "utf8", *words])


def discard_output() -> None:
    """Once the reader has gone, Python would complain again as it flushed on exit."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(nowhere, stream.fileno())
