"""Copies a wiki to a new folder. The two share no file, and the copy can be written to."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from auto_lorebook.exchange.packs.walk import Listing, walk
from auto_lorebook.index.vectors import add_vectors, stored_vectors
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.store import layout
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.journal import Journal
from auto_lorebook.wiki.wiki import start_wiki

_STAYS_BEHIND = (layout.HISTORY, layout.CACHE, f"{layout.MEMORY}/.lock")
_STAGE = ".unfinished-fork"


def check_target(source: Folder, target: Path) -> None:
    if target.is_relative_to(source.root):
        raise LoreError(f"{target} is inside the wiki to be copied. Name a folder outside it.")
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise LoreError(f"{target} is not an empty folder. Name a new or empty one.")


@contextmanager
def forked(source: Folder, target: Path, home: Path) -> Iterator[Listing]:
    """Makes the copy, and takes it away again if that or the block fails."""
    check_target(source, target)
    made = [place for place in (target, *target.parents) if not place.exists()]
    stage, moved = target / _STAGE, []
    try:
        # In a hidden folder first, so that a killed process leaves nothing that passes for a wiki.
        stage.mkdir(parents=True)
        listing = _copy(source, stage, home)
        for place in list(stage.iterdir()):
            moved.append(place.rename(target / place.name))
        stage.rmdir()
        yield listing
    except BaseException as error:
        for place in (stage, *moved):
            with suppress(OSError):
                (shutil.rmtree if place.is_dir() else os.unlink)(place)
        for place in made:
            with suppress(OSError):
                place.rmdir()
        if isinstance(error, OSError):
            raise LoreError(
                f"Cannot fork: {error.filename or target}: {error.strerror or error}. Nothing was "
                "made. Free some space or mend the permissions, and try again."
            ) from None
        raise


def _copy(source: Folder, target: Path, home: Path) -> Listing:
    with Journal(source).at_rest():
        listing = walk(source, _goes_along, home)
        for path, real in listing.files.items():
            _copy_file(real, target / path)
    start_wiki(target)
    for model, vectors in stored_vectors(source).items():
        add_vectors(Folder(target), model, vectors)
    return listing


def _goes_along(path: str) -> bool:
    return path not in _STAYS_BEHIND and path.rpartition("/")[2].lower() != ".git"


def _copy_file(real: Path, copy: Path) -> None:
    """A private file stays private. Its time is kept, since listings can sort by it."""
    was = real.stat()
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.touch(was.st_mode & 0o777 | stat.S_IRUSR | stat.S_IWUSR)
    shutil.copyfile(real, copy)
    os.utime(copy, ns=(was.st_atime_ns, was.st_mtime_ns))
