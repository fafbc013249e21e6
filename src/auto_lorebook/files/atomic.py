"""Writes that leave a file whole: the old bytes or the new."""

import os
import tempfile
import time
from pathlib import Path

_DENIED, _IN_USE = 5, 32  # Windows' error codes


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
