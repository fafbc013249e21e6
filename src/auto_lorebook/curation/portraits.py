"""Brings a picture into the wiki."""

from itertools import count
from pathlib import Path

from auto_lorebook.lore.errors import FileError
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import ASSETS
from auto_lorebook.wiki.pictures import MAX_BYTES, opened, own_file

_SUFFIXES = {"JPEG": "jpg", "MPO": "jpg"}


def take_picture(draft: Draft, given: Path, slug: str) -> str:
    """Its path from the root. One from outside is copied in, and replaces no other."""
    root = draft.folder.root
    real = (given if given.exists() else root / given).resolve()
    if not real.is_file():
        raise FileError(str(given), "there is no such file. Give the path of a picture.")
    with real.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    with opened(data, str(given)) as image:
        image.load()
        suffix = _SUFFIXES.get(image.format or "", str(image.format).lower())
    inside = real.relative_to(root).as_posix() if real.is_relative_to(root) else None
    if inside and own_file(draft.folder, inside):
        return inside
    paths = (f"{ASSETS}/{slug}{f'-{n}' if n > 1 else ''}.{suffix}" for n in count(1))
    path = next(path for path in paths if draft.read(path) in (None, data))
    draft.write(path, data)
    return path
