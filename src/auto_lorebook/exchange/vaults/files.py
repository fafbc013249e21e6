"""Finds what a vault holds: its notes, the files that they may embed, and what is left out."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from auto_lorebook.exchange.packs.paths import path_fault
from auto_lorebook.files.prompt_files import is_prompt_or_reply
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.readers.limits import MAX_SOURCE_BYTES, TOO_LARGE
from auto_lorebook.store.layout import CONTEXT

MARKDOWN = (".md", ".markdown")

_TEMPLATES = re.compile(r"[\W\d_z]*templates?$", re.IGNORECASE)


@dataclass
class Files:
    """Paths are from the folder that was named, with forward slashes."""

    root: Path
    title: str
    notes: dict[str, bytes] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # why, by path
    label: str = "Markdown notes"
    warnings: list[str] = field(default_factory=list)


def is_vault(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in MARKDOWN


def portable(path: str) -> str:
    """The path as a wiki can store it, since that may be checked out on Windows."""
    path = re.sub(r'[<>:"\\|?*\ufffd]', "-", printable(path))
    return "/".join(f"{part}-" if path_fault(part) else part for part in path.split("/"))


def find_files(path: Path) -> Files:
    """`path` is a folder, or one note."""
    title = printable(one_line(path.resolve().name if path.is_dir() else path.stem))
    files = Files(path if path.is_dir() else path.parent, title)
    notes = _walk(files) if path.is_dir() else [path]
    if not notes:
        raise FileError(str(path), "this folder has no Markdown notes. Name a lorebook's file.")
    if sum(note.stat().st_size for note in notes) > MAX_SOURCE_BYTES:
        raise FileError(str(path), TOO_LARGE.replace("the file is", "its notes are"))
    taken: set[str] = set()
    for note in sorted(notes):
        stem = portable(note.relative_to(files.root).with_suffix("").as_posix())
        while stem.casefold() in taken:
            stem += "-"
        taken.add(stem.casefold())
        files.notes[f"{stem}.md"] = note.read_bytes()
    return files


def _walk(files: Files) -> list[Path]:
    """Hidden folders hold an editor's settings and its bin. Links could lead anywhere."""
    notes = []
    for folder, folders, names in os.walk(files.root):
        for name in sorted([*folders, *names]):
            path = Path(folder, name)
            within = path.relative_to(files.root).as_posix()
            if name[0] == "." or is_prompt_or_reply(name):
                pass
            elif reason := _reason_to_leave(path):
                files.left_out[within] = reason
            elif path.is_dir():
                continue
            elif path.suffix.lower() in MARKDOWN:
                notes.append(path)
            else:
                files.others.append(within)
            if name in folders:
                folders.remove(name)
    return notes


def _reason_to_leave(path: Path) -> str | None:
    if path.is_symlink():
        return "a symbolic link"
    if path.is_dir() and (path / CONTEXT).exists():
        return "a wiki"
    if path.is_dir():
        return "templates" if _TEMPLATES.match(path.name) else None
    if not path.is_file():
        return "not an ordinary file"
    return "a drawing" if ".excalidraw." in path.name and path.suffix in MARKDOWN else None


def attachments(files: Files) -> list[str]:
    """What its notes may embed. Part of an Obsidian vault may use the files of all of it."""
    root = files.root.resolve()
    whole = next((p for p in (root, *root.parents) if (p / ".obsidian").is_dir()), None)
    if not whole:
        beside = (p.name for p in root.iterdir() if p.is_file() and not p.is_symlink())
        return sorted({*files.others, *beside})
    if whole == root and files.others:
        return files.others
    _walk(wider := Files(whole, ""))
    return [Path(os.path.relpath(whole / other, root)).as_posix() for other in wider.others]


class Finder:
    """Finds what a link means as Obsidian does: beside the note, or by the end of its path."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._exact: dict[str, str] = {}
        self._by_ending: dict[str, str] = {}
        for path in sorted(paths, key=lambda path: (path.count("/"), path)):
            parts = _folded(path).split("/")
            self._exact.setdefault("/".join(parts), path)
            for at in range(len(parts)):
                self._by_ending.setdefault("/".join(parts[at:]), path)

    def find(self, target: str, note: str) -> str | None:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(note), target))
        ending = _folded(re.sub(r"^(?:\.{0,2}/)+", "", target))
        return self._exact.get(_folded(beside)) or self._by_ending.get(ending)


def _folded(path: str) -> str:
    """macOS stores a name's accents apart from their letters, and a link does not."""
    return unicodedata.normalize("NFC", re.sub(r'[<>:"\\|?*]', "-", path)).casefold()
