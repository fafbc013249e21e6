"""Writes that leave a file whole: the old bytes or the new."""

import os
import tempfile
from pathlib import Path


def write_through(path: Path, data: bytes) -> None:
    """Writes `data`, and returns only once it is on the disk."""
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def replace_private(path: Path, data: bytes) -> None:
    """Replaces `path` with a file that only its owner can ever have read (mode 0600)."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    os.close(handle)
    try:
        write_through(Path(name), data)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
