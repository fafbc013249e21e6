"""Fits a pack's notes and pictures into a wiki that has its own, so that neither tells."""

import hashlib
import posixpath
import re
from collections.abc import Collection
from contextlib import suppress

from auto_lorebook.exchange.packs.paths import kind_of
from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.entity import entity_path
from auto_lorebook.lore.errors import FileError
from auto_lorebook.readers.notes.joining import joined
from auto_lorebook.readers.notes.links import Link, retarget
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import notes_owner
from auto_lorebook.wiki.wiki import Wiki

_MARK = re.compile(rb"secret|known_to|hidden", re.IGNORECASE)


def fitted(
    wiki: Wiki, files: dict[str, bytes], own: Collection[str], *, overwrite: bool
) -> dict[str, bytes]:
    """A pack's files as they are to be written. `own` has the paths of the wiki's."""
    renamed = {} if overwrite else _new_names(wiki, files, own)
    draft = Draft(wiki.folder, "")

    def new_name(path: str) -> str:
        folder, name = posixpath.split(path)
        return posixpath.join(folder, renamed.get(name.lower(), name))

    def new_target(link: Link) -> str | None:
        return None if new_name(link.target) == link.target else new_name(link.target)

    result = {}
    for path, data in files.items():
        if kind_of(path) == "picture":
            result[new_name(path)] = data
            continue
        result[path] = data
        if data == wiki.folder.read(path):
            continue
        with suppress(FileError):  # a file that cannot be read is not shown
            if holder := notes_owner(path):
                text, mark, encoding = decode(data, path)
                text = retarget(text, new_target)
                if not overwrite and _loses_its_guard(wiki, files, holder):
                    text = joined("", text, secret=True)
                result[path] = mark + text.encode(encoding)
            elif renamed and kind_of(path) == "entity":
                draft.write(path, data)
                if isinstance(image := (stored := draft.edit(path)).get("image"), str):
                    stored["image"] = new_name(image)
                result[path] = draft.read(path) or data
    return result


def _new_names(wiki: Wiki, files: dict[str, bytes], own: Collection[str]) -> dict[str, str]:
    """A link finds a picture by its name, so two different pictures must not share one."""
    pictures = [path for path in files if kind_of(path) == "picture"]
    taken: dict[str, list[str]] = {}
    for path in {*own, *filter(wiki.folder.exists, pictures)}:
        taken.setdefault(posixpath.basename(path).lower(), []).append(path)
    renamed = {}
    for path in pictures:
        name, data = posixpath.basename(path), files[path]
        rivals = (wiki.folder.read(rival) for rival in taken.get(name.lower(), ()))
        if wiki.folder.read(path) != data and any(rival != data for rival in rivals):
            stem, suffix = posixpath.splitext(name)
            renamed[name.lower()] = f"{stem}-{hashlib.sha256(data).hexdigest()[:8]}{suffix}"
    return renamed


def _loses_its_guard(wiki: Wiki, files: dict[str, bytes], holder: str) -> bool:
    """Whether the wiki keeps its own entity, where the pack's may have been what hid the notes."""
    packed, mine = files.get(entity_path(holder)), wiki.folder.read(entity_path(holder))
    return mine not in (None, packed) and (packed is None or bool(_MARK.search(packed)))
