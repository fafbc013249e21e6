"""Makes a vault's notes of Foundry VTT's journals: one for each entry, with its links."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from auto_lorebook.exchange.vaults.categories import category_of
from auto_lorebook.exchange.vaults.files import MARKDOWN, Files, portable
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.readers.journals.markdown import Writer
from auto_lorebook.readers.journals.records import Entry, is_journal, journal_of, records
from auto_lorebook.readers.json_text import JsonNode
from auto_lorebook.readers.limits import MAX_SOURCE_BYTES
from auto_lorebook.readers.source_file import SourceFile

LABEL = "Foundry VTT journals"

_SUFFIXES = (".json", ".jsonl", ".db")
_LONGEST_PART = 60
_DEEPEST = 8


def journal_files(path: Path, encoding: str | None = None) -> Files | None:
    """`path` is a file, or a folder of files and no notes. None if there is no journal there."""
    if path.is_dir() and any(next(path.rglob(f"*{end}"), None) for end in MARKDOWN):
        return None
    title = printable(one_line(path.resolve().name if path.is_dir() else path.stem))
    files = Files(path if path.is_dir() else path.parent, title, label=LABEL)
    if not (found := _records(path, encoding, files)):
        return None
    journal = journal_of(found)
    files.warnings += [f"{path.name}: {warning}" for warning in journal.warnings]
    if len(journal.entries) == 1 and not journal.entries[0].is_hidden:
        files.title = printable(journal.entries[0].name)  # its file's name holds an id
    entries = _by_path([part for entry in journal.entries for part in _subjects(entry)])
    notes = {
        key: stem
        for stem, entry in entries.items()
        for key in (entry.name, entry.id, *(page.id for page in entry.pages))
    }
    writer = Writer(journal, str(path), notes)
    for stem, entry in entries.items():
        text = writer.text(entry.name, entry.pages, is_all_hidden=entry.is_hidden)
        front = [f"title: {json.dumps(entry.name, ensure_ascii=False)}"]
        if entry.is_hidden:
            front.append("secret: true")
        files.notes[f"{stem}.md"] = "\n".join(["---", *front, "---", text, ""]).encode()
    return files


def _records(path: Path, encoding: str | None, files: Files) -> list[JsonNode]:
    if path.is_dir() and (path / "CURRENT").is_file() and any(path.glob("MANIFEST-*")):
        problem = "this is a LevelDB database. If it is Foundry's, run `fvtt package unpack` first."
        raise FileError(str(path), problem)
    found: list[JsonNode] = []
    has_journal, room = False, MAX_SOURCE_BYTES
    for each in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if each.suffix.lower() not in _SUFFIXES or not each.is_file():
            continue
        within = each.relative_to(files.root).as_posix()
        if each != path and each.is_symlink():
            files.left_out[within] = "a symbolic link"
        elif (size := each.stat().st_size) > room:
            files.left_out[within] = "over the limit on size"
        else:
            room -= size
            file = SourceFile(each.read_bytes(), str(each), encoding)
            try:
                found += records(file)
                has_journal |= is_journal(file)
            except FileError:
                if each == path and path.suffix.lower() == ".db":
                    raise
                files.left_out[within] = "not readable as JSON"
            files.warnings += file.warnings()
    if has_journal and path.name == "journal.db":
        with suppress(OSError, FileError):  # a world keeps its folders' names beside it
            beside = path.with_name("folders.db")
            found += records(SourceFile(beside.read_bytes(), str(beside), encoding))
    return found if has_journal else []


def _subjects(entry: Entry) -> Iterator[Entry]:
    """An entry such as "NPCs" is a folder, with a page for each of its subjects."""
    words = entry.name.split()
    kinds = [word for word in words if word.endswith("s") or not words[1:]]
    if not (entry.pages[1:] and any(map(category_of, kinds))):
        yield entry
        return
    for page in entry.pages:
        name, folders = page.name or entry.name, [*entry.folders, entry.name]
        if page.html.strip():
            yield Entry(page.id, name, folders, [replace(page, level=1)], page.is_hidden)


def _by_path(entries: list[Entry]) -> dict[str, Entry]:
    paths: dict[str, Entry] = {}
    taken: set[str] = set()
    for entry in entries:
        names = [*entry.folders[:_DEEPEST], entry.name]
        parts = (re.sub(r"[/\[\]#^]|^\.", "-", name)[:_LONGEST_PART].strip() for name in names)
        stem = first = portable("/".join(parts))
        while stem.casefold() in taken:
            stem = f"{len(taken)}/{first}" if stem.endswith("--") else f"{stem}-"
        taken.add(stem.casefold())
        paths[stem] = entry
    return paths
