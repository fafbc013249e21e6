"""Expected failures. Each message says what happened, where, and what to try."""

import sys
from collections.abc import Iterable


class LoreError(Exception):
    """The root of every failure that is the input's fault rather than a bug."""


class FileError(LoreError):
    """A file that cannot be used as it stands."""

    def __init__(self, path: str, problem: str, line: int | None = None) -> None:
        super().__init__(f"{path}:{line}: {problem}" if line else f"{path}: {problem}")
        self.path, self.problem, self.line = path, problem, line


class LooseEndError(FileError):
    """Worth knowing of, but no fault: a person's notes may link to what is not written yet."""


class NotFoundError(LoreError):
    """A name or id that matches nothing."""


class MissingExtraError(LoreError):
    """Its command works however the program was installed, and whichever pip is on the path."""

    def __init__(self, what: str, extra: str) -> None:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        command = f'{python} -m pip install "auto-lorebook[{extra}]"'
        super().__init__(f"For {what}, install the {extra} extra: {command}")


class ConflictError(LoreError):
    """A file changed between being read and being written. Nothing was written."""


class StoppedError(LoreError):
    """Work ended before it was all done, and the user has been told why."""


class PausedError(StoppedError):
    """Nothing went wrong, but the work waits for the user, who has been told what to do."""


def nearest(wanted: str, known: Iterable[str]) -> str | None:
    """The known spelling that `wanted` is most likely a slip for."""
    from rapidfuzz import fuzz, process, utils

    found = process.extractOne(
        wanted, list(known), scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=70
    )
    return found[0] if found else None


def did_you_mean(wanted: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, with its leading space; empty when nothing is near."""
    guess = nearest(wanted, known)
    return f' Did you mean "{guess}"?' if guess else ""
