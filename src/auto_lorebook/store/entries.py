"""The journal's entries on disk. Each is a zip of a change's files, from before it and after."""

import json
import zlib
from collections.abc import Collection
from dataclasses import dataclass

from auto_lorebook.lore.errors import FileError
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import HISTORY, NOTES

Files = dict[str, bytes | None]

_AFTER = ".after"


@dataclass(frozen=True)
class JournalEntry:
    id: str
    label: str
    undoes: str | None
    left: dict[str, str | None]  # path: the digest of what the change left there


def packed(entry: JournalEntry, before: Files, after: Files) -> bytes:
    """Of what a change left, only YAML and notes are kept, since nothing else can be merged."""
    import io
    import zipfile

    manifest = {"label": entry.label, "undoes": entry.undoes, "left": entry.left}
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("manifest.json", json.dumps(manifest))
        for number, path in enumerate(entry.left):
            is_text = path.endswith((".yaml", NOTES))
            method = zipfile.ZIP_DEFLATED if is_text else zipfile.ZIP_STORED
            if (data := before[path]) is not None:
                archive.writestr(str(number), data, method, compresslevel=1)
            if is_text and (data := after[path]) is not None:
                archive.writestr(f"{number}{_AFTER}", data, method, compresslevel=1)
    return out.getvalue()


def read_entry(
    folder: Folder, entry_id: str, only: Collection[str] | None = None
) -> tuple[JournalEntry, Files, Files]:
    """An entry, with its files before and after. An "after" that was not kept is None."""
    import zipfile

    path = f"{HISTORY}/{entry_id}.zip"
    try:
        with zipfile.ZipFile(folder.root / path) as archive:
            entry = JournalEntry(entry_id, **json.loads(archive.read("manifest.json")))
            kept = set(archive.namelist())
            wanted = [pair for pair in enumerate(entry.left) if only is None or pair[1] in only]

            def files(suffix: str) -> Files:
                members = ((f"{n}{suffix}", p) for n, p in wanted)
                return {p: archive.read(name) if name in kept else None for name, p in members}

            return entry, files(""), files(_AFTER)
    except (FileNotFoundError, zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError):
        problem = "this history entry is missing or damaged. Delete it to carry on."
        raise FileError(path, problem) from None
