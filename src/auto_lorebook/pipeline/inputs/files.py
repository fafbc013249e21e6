"""Files and folders on disk: read within the size limit, and listed as a person would sort them."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from auto_lorebook.audio.media import is_media
from auto_lorebook.files.prompt_files import is_prompt_or_reply
from auto_lorebook.lore.errors import FileError, did_you_mean
from auto_lorebook.pipeline.inputs.upload import Notify
from auto_lorebook.readers.detect import FORMATS
from auto_lorebook.readers.limits import MAX_SOURCE_BYTES, TOO_LARGE
from auto_lorebook.store import layout

_SUFFIXES = {"", "markdown", "text", *(suffix for each in FORMATS.values() for suffix in each)}
_TOOL_FOLDERS = ("node_modules", "__pycache__", "__MACOSX")
_NAMES_SHOWN = 8
_A_RECORDING = "a recording among files to read; name it to transcribe it"


def natural_key(name: str) -> tuple[str, str]:
    """Puts `session-2` before `Session-10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name


def read_file(path: Path) -> bytes:
    try:
        if stat.S_ISREG((found := path.stat()).st_mode) and found.st_size > MAX_SOURCE_BYTES:
            raise FileError(str(path), TOO_LARGE)
        with path.open("rb") as file:
            return read_stream(file)
    except (FileNotFoundError, NotADirectoryError):
        nearby = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
        problem = f"there is no such file.{did_you_mean(path.name, set(nearby) - {path.name})}"
        raise FileError(str(path), problem) from None
    except OSError as error:
        raise FileError(str(path), f"cannot be read ({error.strerror}).") from None


def read_stream(stream: IO[bytes]) -> bytes:
    """One byte past the limit is enough for the reader to refuse it."""
    return stream.read(MAX_SOURCE_BYTES + 1)


def files_in(folder: Path, notify: Notify, *, recordings: bool = False) -> list[Path]:
    """Those that may be sources, at any depth. `notify` hears of the rest."""
    skipped: dict[str, list[str]] = {}
    found = []
    for path, reason in _entries(folder):
        if reason and not (recordings and reason == _A_RECORDING):
            skipped.setdefault(reason, []).append(path.relative_to(folder).as_posix())
        else:
            found.append(path)
    for reason, names in skipped.items():
        more = f" and {len(names) - _NAMES_SHOWN} more" if names[_NAMES_SHOWN:] else ""
        notify(f"Skipped {', '.join(names[:_NAMES_SHOWN])}{more} in {folder}: {reason}.")
    return found


def _entries(folder: Path) -> Iterator[tuple[Path, str | None]]:
    waiting = _listing(folder)
    while waiting:
        path = waiting.pop()
        reason = _reason_to_skip(path)
        if reason or not path.is_dir():
            yield path, reason
        else:
            waiting += _listing(path)


def _listing(folder: Path) -> list[Path]:
    # By stem, so that `game.txt` comes before `game-2.txt`.
    return sorted(folder.iterdir(), key=lambda p: (natural_key(p.stem), p.name), reverse=True)


def _reason_to_skip(path: Path) -> str | None:
    if path.name.startswith((".", "~$")) or path.name in _TOOL_FOLDERS:
        return "hidden, or a tool's own"
    if is_prompt_or_reply(path.name):
        return "a prompt or a reply, from --by-hand"
    if path.is_symlink():
        return "a link, which may lead anywhere; name it to read it"
    if not os.access(path, os.R_OK):
        return "not readable"
    if path.is_dir():
        return "a wiki" if (path / layout.STATE).is_dir() else None
    if is_media(path.name):
        return _A_RECORDING
    known = path.is_file() and path.suffix.lower().removeprefix(".") in _SUFFIXES
    return None if known else "not a kind of file that can be read"
