"""Entity files that stand where none is read. They are reported, since one may hold a secret."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import FileError
from auto_lorebook.store.layout import GAMES, SOURCES

_YAML = (".yaml", ".yml")
# No ending, or one that a slip or a text editor gives. Backups such as `.bak` and `~` have neither.
_MAY_BE_YAML = re.compile(r"[^.]*[^.~]|.*\.(y\w{1,4}|txt|text|json)\s*", re.IGNORECASE)
_ENTITY_KEY = re.compile(r"""(?:^|\A\s*\{\s*|^\s*["'])(?:[Ee]ntity|facts)["']?\s*:""", re.MULTILINE)
_OTHER_NAMES = "chars npc npcs pc pcs people persons places groups things objects".split()


def in_category(folder: Path, entry: os.DirEntry[str]) -> Iterator[str]:
    """The files to look at for one entry of a category's folder, by their path from it."""
    if _is_folder(entry):
        yield from _below(folder, entry.name)
    elif _MAY_BE_YAML.fullmatch(entry.name):
        yield entry.name


def outside_categories(root: Path) -> Iterator[str]:
    """The same for the top of the wiki. A folder unlike any category is the person's own."""
    with suppress(OSError), os.scandir(root) as entries:
        for entry in entries:
            if entry.name[0] == "." or entry.name in (*CATEGORIES, GAMES, SOURCES):
                continue
            if not _is_folder(entry):
                if entry.name.lower().endswith(_YAML):
                    yield entry.name
            elif _is_near_miss(root, entry.name):
                yield from _below(root, entry.name)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _is_near_miss(root: Path, name: str) -> bool:
    from difflib import get_close_matches

    lower = name.lower()
    if lower in CATEGORIES:  # on a disk that is blind to case, this is the category itself
        return not (root / lower).exists() or not (root / lower).samefile(root / name)
    return lower in _OTHER_NAMES or bool(get_close_matches(lower, CATEGORIES, cutoff=0.75))


def _below(base: Path, name: str) -> Iterator[str]:
    for place, folders, files in os.walk(base / name):
        folders[:] = [folder for folder in folders if folder[0] != "."]
        within = Path(place).relative_to(base).as_posix()
        yield from (f"{within}/{f}" for f in files if f[0] != "." and _MAY_BE_YAML.fullmatch(f))


def refuse_if_entity(data: bytes, path: str) -> None:
    try:
        text = decode(data, path)[0]
    except FileError:
        text = data.decode("latin-1")
    if _ENTITY_KEY.search(text):
        folder, slug = path.partition("/")[0].lower(), path.rpartition("/")[2].partition(".")[0]
        where = f"Move it to {folder}/{slug}.yaml"
        if folder not in CATEGORIES:
            where = f"Move it to one of {', '.join(CATEGORIES)}, as {slug}.yaml"
        problem = f"this looks like an entity, but none is read here. {where}, or out of the wiki."
        raise FileError(path, problem)
