"""Puts a site's files in a folder, and touches nothing there that it did not write.

A file is the site's own only if the manifest lists it and it still opens with the mark, so neither
a doctored manifest nor a file put in a page's place can cost anyone their work.
"""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from auto_lorebook.files.atomic import read_if_there, replace_private
from auto_lorebook.lore.errors import FileError
from auto_lorebook.pages.picture_copies import COPY_NAME, is_copy

MANIFEST = ".auto-lorebook-site.json"
MARK = "Made by auto-lorebook export site. The next export overwrites this file."

_VERSION = 1
_COMMENTS = {".html": "<!-- {} -->", ".svg": "<!-- {} -->", ".css": "/* {} */", ".js": "/* {} */"}
_PART = r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]*"
_OWN_PATH = re.compile(rf"(?:{_PART}/)?{_PART}")
_START_OVER = "Delete the old site's files, or choose another --output."


@dataclass(frozen=True)
class Written:
    changed: int
    removed: int


def write_site(folder: Path, files: Mapping[str, str | bytes]) -> Written:
    """`files` are by their path from `folder`. A refusal comes before the first write."""
    if blocker := next((p for p in (folder, *folder.parents) if p.is_file()), None):
        raise FileError(str(blocker), "this is a file. Give --output a folder.")
    listed = listed_files(folder)
    for path in sorted({*files, *listed}):
        _refuse_links(folder, path)
    folded = {path.casefold() for path in listed}
    for path in files:
        _refuse_foreign(folder, path, is_listed=path.casefold() in folded)
    stale = [path for path in sorted(listed - set(files)) if _is_marked(folder / path)]

    # Listed before they are written, so that an interrupted export can be run again.
    _record(folder, {*files, *stale})
    for path in stale:
        (folder / path).unlink()
    changed = sum(_put(folder / path, text) for path, text in files.items())
    for emptied in {(folder / path).parent for path in stale} - {folder}:
        with suppress(OSError):
            emptied.rmdir()
    _record(folder, files)
    return Written(changed, len(stale))


def listed_files(folder: Path) -> set[str]:
    _refuse_links(folder, MANIFEST)
    data = read_if_there(folder / MANIFEST)
    if data is None:
        return set()
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        manifest = json.loads(data)
        if manifest["schema_version"] > _VERSION:
            raise FileError(str(folder / MANIFEST), "a newer auto-lorebook wrote this. Upgrade.")
        if isinstance(manifest["files"], list) and all(map(_OWN_PATH.fullmatch, manifest["files"])):
            return set(manifest["files"])
    raise FileError(
        str(folder / MANIFEST), f"this list of the site's files is damaged. {_START_OVER}"
    )


def _record(folder: Path, paths: Iterable[str]) -> None:
    manifest = {"schema_version": _VERSION, "files": sorted(paths)}
    data = f"{json.dumps(manifest, ensure_ascii=False, indent=1)}\n".encode()
    if read_if_there(folder / MANIFEST) != data:
        replace_private(folder / MANIFEST, data)


def _refuse_links(folder: Path, path: str) -> None:
    top = folder / path.partition("/")[0]
    for place in (top, folder / path):
        # Only resolving shows a Windows junction.
        if place.is_symlink() or top.resolve().parent != folder.resolve():
            raise FileError(
                str(place),
                "this is a link, and a site is never written through one. Remove it, or choose "
                "another --output.",
            )


def _refuse_foreign(folder: Path, path: str, *, is_listed: bool) -> None:
    place = folder / path
    if place.parent.exists() and not place.parent.is_dir():
        place = place.parent
    elif not place.exists() or (is_listed and _is_marked(place, or_empty=True)):
        return
    elif _is_marked(place):
        # Writing on would leave the earlier site's other pages, and their secrets, behind.
        raise FileError(
            str(place), f"this is from a site, but {MANIFEST} does not list it. {_START_OVER}"
        )
    raise FileError(
        str(place),
        "the site needs this place, and did not write what is there. Move it, or choose another "
        "--output. Nothing was written.",
    )


def _is_marked(place: Path, *, or_empty: bool = False) -> bool:
    """An interrupted write can leave a file empty, or a picture cut short."""
    if not place.is_file():
        return False
    if COPY_NAME.fullmatch(place.name):
        return or_empty or is_copy(place)
    with place.open("rb") as file:
        start = file.read(2 * len(MARK))
    return MARK.encode() in start or (or_empty and not start)


def _put(place: Path, data: str | bytes) -> bool:
    if isinstance(data, str):
        data = f"{_COMMENTS[place.suffix].format(MARK)}\n{data}".encode(errors="replace")
    if read_if_there(place) == data:
        return False
    place.parent.mkdir(exist_ok=True)
    place.unlink(missing_ok=True)  # a hard link to it, as in a backup, keeps the old bytes
    with place.open("xb") as file:
        file.write(data)
    return True
