"""Writes that leave a file whole: the old bytes or the new."""

import errno
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

_DENIED, _IN_USE = 5, 32  # Windows' error codes
_HERE, _NO_REPLACE, _EXCHANGE = -100, 1, 2  # Linux's AT_FDCWD, and flags for renameat2


def write_through(path: Path, data: bytes) -> None:
    """Writes `data`, and returns only once it is on the disk."""
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def is_held_open(error: OSError) -> bool:
    """Whether Windows refused to move a file, as it does while any program has it open."""
    code = getattr(error, "winerror", None)
    return code == _IN_USE or (code == _DENIED and error.filename2 is not None)


def swap_in(staged: Path, target: Path) -> None:
    """Waits out the moment for which a reader or a virus scanner holds either file."""
    for pause in (0.01, 0.05, 0.2, 0.5, 1):
        try:
            staged.replace(target)
            return
        except OSError as error:
            if not is_held_open(error):
                raise
            time.sleep(pause)
    staged.replace(target)


def displace(staged: Path, target: Path) -> Path:
    """Replaces `target`, and returns where the file that stood there now is, beside `staged`."""
    if _rename(staged, target, _EXCHANGE):
        return staged
    # A second name catches any save but one that renames a file into place between these calls.
    old = staged.with_name(f"{staged.name}.old")
    try:
        os.link(target, old)
    except OSError:
        shutil.copy(target, old)
    swap_in(staged, target)
    return old


def move_new(staged: Path, target: Path) -> None:
    """Raises `FileExistsError` rather than replace anything."""
    if _rename(staged, target, _NO_REPLACE):
        return
    try:
        os.link(staged, target)
    except OSError:
        if target.exists():
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target)) from None
        swap_in(staged, target)
    else:
        staged.unlink()


def _rename(source: Path, target: Path, flag: int) -> bool:
    """False if this system or disk cannot, or if it failed, which a plainer call will explain."""
    if (call := _renameat2()) is None:
        return False
    sys.audit("os.rename", str(source), str(target), -1, -1)  # as Python's own renames do
    return call(_HERE, os.fsencode(source), _HERE, os.fsencode(target), flag) == 0


@cache
def _renameat2() -> Callable[..., int] | None:
    try:
        import ctypes

        return ctypes.CDLL(None).renameat2 if sys.platform == "linux" else None
    except (ImportError, OSError, AttributeError):
        return None


def replace_private(path: Path, data: bytes) -> None:
    """Replaces `path` with a file that only its owner can ever have read (mode 0600)."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    os.close(handle)
    try:
        write_through(Path(name), data)
        swap_in(Path(name), path)
    finally:
        Path(name).unlink(missing_ok=True)


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
