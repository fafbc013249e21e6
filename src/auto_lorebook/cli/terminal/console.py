"""Remedies for an unusual console: a locale that is not UTF-8, or a reader that has gone."""

import errno
import io
import os
import sys
from typing import Any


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


def prepare_streams() -> None:
    """A pipe or file gets UTF-8. A terminal gets what it can show, and a closed stream nothing."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")


class _Pipe(io.FileIO):
    """Drops what is written once its reader has gone."""

    is_broken = False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno != errno.EPIPE and (os.name, error.errno) != ("nt", errno.EINVAL):
                raise
        self.is_broken = True
        return len(data)


def outlive_readers() -> None:
    """A reader that stops early, as `head` does, must not cancel the work that it was told of."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
            is_eager = stream.line_buffering or stream.write_through
            wrapped = io.TextIOWrapper(pipe, stream.encoding, stream.errors, None, is_eager)
            setattr(sys, name, wrapped)


def results_are_lost() -> bool:
    """Whether the reader of standard output has gone."""
    pipe = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    return isinstance(pipe, _Pipe) and pipe.is_broken


def discard_output() -> None:
    """After a write has failed, Python would complain again as it flushed on exit."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(nowhere, stream.fileno())
