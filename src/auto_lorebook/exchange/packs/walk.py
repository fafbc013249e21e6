"""Lists a wiki's files for a copy, without following a link to anything that is not the wiki's."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from auto_lorebook.store import layout
from auto_lorebook.store.folder import Folder


@dataclass
class Listing:
    files: dict[str, Path] = field(default_factory=dict)  # each path from the root: its real place
    left_out: dict[str, str] = field(default_factory=dict)  # each path: why


def walk(folder: Folder, wanted: Callable[[str], bool], home: Path) -> Listing:
    """`wanted` is asked of folders as well as files. `home` holds keys, and may be in the wiki."""
    listing, home = Listing(), home.resolve()
    due: list[tuple[str, tuple[Path, ...]]] = [("", (folder.root,))]
    while due:
        prefix, above = due.pop()
        for place in sorted(above[-1].iterdir()):
            path = prefix + place.name
            if not wanted(path):
                continue
            real = Path(os.path.realpath(place)) if place.is_symlink() else place
            if real != place and (fault := _link_fault(real, folder.root, above)):
                listing.left_out[path] = fault
            elif _is_settings(real, home, folder.root):
                listing.left_out[path] = "it holds this program's settings or keys"
            elif real.is_dir():
                due.append((f"{path}/", (*above, real)))
            elif real.is_file():
                listing.files[path] = real
            else:
                listing.left_out[path] = "it is a broken link, or not an ordinary file"
    return Listing(dict(sorted(listing.files.items())), dict(sorted(listing.left_out.items())))


def _link_fault(real: Path, root: Path, above: tuple[Path, ...]) -> str | None:
    if not real.is_relative_to(root):
        return "it is a link that leads out of the wiki"
    if any(place.is_relative_to(real) for place in above):
        return "it is a link to a folder that holds it"
    inner = real.relative_to(root).as_posix()
    is_hidden = "/." in inner or (inner.startswith(".") and not layout.is_managed(inner))
    if is_hidden or inner.startswith((layout.HISTORY, layout.CACHE, layout.MEMORY)):
        return "it is a link to a private file"
    return None


def _is_settings(real: Path, home: Path, root: Path) -> bool:
    if root.is_relative_to(home):
        return real.parent == home and real.name in ("config.yaml", "credentials")
    return real == home or str(real).startswith(f"{home}{os.sep}")
