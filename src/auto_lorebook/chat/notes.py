"""What a memory is made of, and the file that keeps it: one JSON object a line."""

import json
import os
import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from filelock import FileLock
from pydantic import Field

from auto_lorebook.files.atomic import replace_private
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import Record
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import MEMORY

Kind = Literal[
    "turn", "fact", "preference", "scenario", "core", "pin", "scene", "sifted", "sent", "break"
]

LAYERS: dict[Kind, str] = {
    "turn": "L0",
    "fact": "L1",
    "preference": "L1",
    "scenario": "L2",
    "core": "L3",
    "pin": "pin",
    "scene": "scene",
}
_PATIENCE = 30  # seconds


def new_id() -> str:
    return secrets.token_hex(4)


class Note(Record):
    id: str
    kind: Kind
    text: str = ""
    at: str = ""
    audience: str | None = None  # the view that it was made in
    until: str | None = None
    conversation: str | None = None
    speaker: str | None = None
    role: Literal["user", "assistant"] | None = None
    number: int = 0  # a chat turn's place in its conversation
    heard: bool = False  # another agent said it
    unasked: bool = False  # a reply that follows no line of the user's
    unfinished: bool = False
    secret: bool = False  # a whisper
    field: str | None = None  # which part of the scene it sets
    of: list[str] = Field(default_factory=list)  # the notes that it was made from
    summarised: bool = False
    guessed: bool = False  # it held a hidden name from the first, which the wiki did not supply

    @property
    def is_compiled(self) -> bool:
        """Whether it only strings together the notes that a model would have summarised."""
        return self.kind in ("scenario", "core") and not self.summarised

    @property
    def is_own(self) -> bool:
        """Whether it is a turn of the agent whose memory holds it."""
        return self.role == "assistant" and not self.heard

    @property
    def line(self) -> str:
        label = self.speaker or self.field
        return f"{'(Not summarised) ' * self.is_compiled}{f'{label}: ' if label else ''}{self.text}"

    def as_json(self) -> dict[str, Any]:
        private = {"audience", "guessed", "number", "unasked"}
        return {"layer": LAYERS[self.kind], **self.model_dump(exclude=private)}


def with_heirs(notes: Sequence[Note], ids: Collection[str]) -> set[str]:
    """One pass is enough, as a note comes after those that it was made from."""
    doomed = set(ids)
    for note in notes:
        # A mark outlives some of its turns, or the rest would be sifted or sent again.
        is_heir = any if note.kind in LAYERS else all
        if note.of and is_heir(source in doomed for source in note.of):
            doomed.add(note.id)
    return doomed


class NoteFile:
    """A crash can tear only the last line, which is passed over. Other lines keep their bytes."""

    def __init__(self, folder: Folder, path: str) -> None:
        self._folder, self.path = folder, path
        self._lock: FileLock | None = None
        self._size = 0  # what this object has read and written
        self.damaged: list[int] = []  # line numbers, as of the last read

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out. It may be nested."""
        if self._lock is None:
            self._folder.private(MEMORY)
            self._lock = FileLock(self._folder.inside(f"{MEMORY}/.lock"), timeout=_PATIENCE)
        try:
            held = self._lock.acquire()
        except TimeoutError:
            raise LoreError("Another auto-lorebook is writing to memory. Try again.") from None
        with held:
            yield

    def _lines(self) -> list[bytes]:
        self._folder.inside(self.path)  # a link must not put the reader's own files in a prompt
        data = self._folder.read(self.path) or b""
        self._size = len(data)
        return data.splitlines()

    def has_changed(self) -> bool:
        """Whether another process has written since the last read."""
        place = self._folder.inside(self.path)
        return (place.stat().st_size if place.exists() else 0) != self._size

    def _parsed(self, line: bytes) -> Note | None:
        try:
            data = json.loads(line)
            if data.get("schema_version", 1) > Note.schema_version:
                raise LoreError("This memory was written by a newer auto-lorebook. Upgrade it.")
            return Note.model_validate(data)
        except (ValueError, TypeError, AttributeError, RecursionError):
            return None

    def read(self) -> list[Note]:
        rows = [(n, self._parsed(line)) for n, line in enumerate(self._lines(), 1) if line.strip()]
        self.damaged = [number for number, note in rows if note is None]
        return [note for _, note in rows if note]

    def append(self, notes: Sequence[Note]) -> None:
        rows = "".join(f"{json.dumps(note.document(), ensure_ascii=False)}\n" for note in notes)
        place = self._folder.inside(self.path)
        with self.locked():
            place.parent.mkdir(parents=True, exist_ok=True)
            place.touch(0o600)
            with place.open("a+b") as file:
                file.seek(max(file.tell() - 1, 0))
                is_torn = file.read(1) not in (b"", b"\n")
                file.seek(0, os.SEEK_END)
                text = f"\n{rows}" if is_torn else rows
                self._size += file.write(text.encode(errors="replace"))
                file.flush()
                os.fsync(file.fileno())

    def remove(self, ids: Collection[str]) -> None:
        """With the last note, the file goes, and any damaged lines with it."""
        with self.locked():
            rows = [(line, self._parsed(line)) for line in self._lines()]
            kept = [(line, note) for line, note in rows if not (note and note.id in ids)]
            place = self._folder.inside(self.path)
            if any(note for _, note in kept):
                replace_private(place, b"".join(line + b"\n" for line, _ in kept))
            else:
                place.unlink(missing_ok=True)


def memory_files(folder: Folder) -> Iterator[tuple[str, NoteFile]]:
    """Each agent's slug with its file, once for each audience."""
    for slug in folder.names(MEMORY):
        for name in folder.names(f"{MEMORY}/{slug}"):
            if name.endswith(".jsonl"):
                yield slug, NoteFile(folder, f"{MEMORY}/{slug}/{name}")
