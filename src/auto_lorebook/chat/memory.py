"""One agent's memory through one view. What was said in a wider view is not in it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from auto_lorebook.chat.agent import Agent
from auto_lorebook.chat.notes import LAYERS, Kind, Note, NoteFile, memory_files, new_id, with_heirs
from auto_lorebook.chat.shared_turns import whole_conversation
from auto_lorebook.lore.errors import LoreError, NotFoundError
from auto_lorebook.lore.names import slugify
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.wording import gist
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import MEMORY
from auto_lorebook.wiki.view.canon import Canon

SCENE_FIELDS = ("place", "time", "weather", "phase")
MAX_NOTE = 1000  # characters


class Memory:
    """It reads its file once, so make a new one for each turn."""

    def __init__(self, agent: Agent, canon: Canon) -> None:
        self.agent, self.canon = agent, canon
        name = slugify(canon.view.audience or "gm")
        self.file = NoteFile(canon.wiki.folder, f"{MEMORY}/{agent.slug}/{name}.jsonl")
        self._read()

    def _read(self) -> None:
        self._notes: dict[str, Note] = {}
        self._used: set[tuple[str, Kind]] = set()  # a note's id, and a kind made from it
        self._hold(filter(self._shows, self.file.read()))

    def _hold(self, notes: Iterable[Note]) -> None:
        for note in notes:
            self._notes[note.id] = note
            self._used.update((source, note.kind) for source in note.of)

    def _shows(self, note: Note) -> bool:
        view = self.canon.view
        if note.audience != view.audience or (view.until and note.until not in view.past):
            return False
        # A name may have been made secret since. Dropping a guess would confirm it.
        return note.guessed or not self.canon.gives_away(note.line)

    def notes(self, *kinds: Kind) -> list[Note]:
        """Oldest first."""
        return [note for note in self._notes.values() if note.kind in kinds]

    def recent_turns(self) -> list[Note]:
        """Those since the conversation was last started anew."""
        notes = self.notes("turn", "break")
        return notes[max((n + 1 for n, x in enumerate(notes) if x.kind == "break"), default=0) :]

    def new(self, kind: Kind, text: str = "", **fields: Any) -> Note:
        """A note that is not stored yet."""
        view, now = self.canon.view, self.canon.wiki.now()
        made = {"id": new_id(), "at": now, "audience": view.audience, "until": view.until}
        note = Note(kind=kind, text=printable(text.replace("\r", "")).strip(), **made | fields)
        note.guessed = self.canon.gives_away(note.line)
        return note

    def add(self, *notes: Note) -> None:
        if notes:
            self.file.append(notes)
            self._hold(notes)

    def jot(self, kind: Kind, text: str, **fields: Any) -> Note:
        """Stores a short note that a person or a client wrote, unless it is there already."""
        if not 0 < len(text := one_line(text)) <= MAX_NOTE:
            raise LoreError(f"A note takes from 1 to {MAX_NOTE:,} characters.")
        if known := next((n for n in self.notes(kind) if gist(n.text) == gist(text)), None):
            return known
        self.add(note := self.new(kind, text, **fields))
        return note

    def waiting(self, kinds: Sequence[Kind], into: Kind) -> list[Note]:
        """The notes that no note of the kind `into` has been made from."""
        return [note for note in self.notes(*kinds) if (note.id, into) not in self._used]

    def derive(self, made: Note, sources: Sequence[Note], extras: Sequence[Note] = ()) -> None:
        """Stores `made`, unless another process has meanwhile used or forgotten its sources."""
        with self.file.locked():
            if self.file.has_changed():
                self._read()
            if all(s.id in self._notes and (s.id, made.kind) not in self._used for s in sources):
                self.add(*extras, made)

    def scene(self) -> dict[str, str]:
        latest = {note.field: note.text for note in self.notes("scene")}
        return {field: latest[field] for field in SCENE_FIELDS if latest.get(field)}

    def set_scene(self, fields: dict[str, str]) -> None:
        """An empty value clears its field."""
        if any(len(text) > MAX_NOTE for text in fields.values()):
            raise LoreError(f"A part of the scene takes at most {MAX_NOTE:,} characters.")
        self.add(*(self.new("scene", one_line(text), field=f) for f, text in fields.items()))

    def conversation(self, name: str | None) -> list[Note]:
        """The turns of the conversation with this id, or else of the latest.

        A chat comes whole, with what was said while this agent was away, so it is not for a prompt.
        """
        turns = self.notes("turn")
        wanted = name or (turns[-1].conversation if turns else None)
        if found := [turn for turn in turns if turn.conversation == wanted]:
            if wanted and all(turn.number for turn in found):
                whole = whole_conversation(self.canon.wiki.folder, wanted)
                return [
                    t for t in whole if t.audience != self.canon.view.audience or self._shows(t)
                ]
            return found
        called = f' "{name}"' if name else ""
        raise NotFoundError(
            f"{self.agent.name} remembers no conversation{called} in this view. See "
            "`auto-lorebook memory list`."
        )

    def named(self, name: str) -> list[Note]:
        """A note by its id, or a conversation's turns by the conversation's."""
        if found := [n for n in self._notes.values() if name in (n.id, n.conversation)]:
            return found
        raise NotFoundError(
            f'{self.agent.name} remembers nothing with the id "{name}" in this view. See '
            "`auto-lorebook memory list`."
        )

    def resting_on(self, ids: Collection[str]) -> list[Note]:
        """Those notes, and all that were made from them."""
        doomed = with_heirs(list(self._notes.values()), ids)
        return [n for n in self._notes.values() if n.id in doomed and n.kind in LAYERS]

    def forget(self, ids: Collection[str] | None) -> None:
        """Erases those notes and all that were made from them. None means the whole view."""
        view = self.canon.view
        with self.file.locked():
            stored = [note for note in self.file.read() if note.audience == view.audience]
            if ids is None:
                ids = [note.id for note in stored if not view.until or note.until in view.past]
            self.file.remove(with_heirs(stored, ids))
            self._read()


def all_memories(folder: Folder) -> Iterator[tuple[str, list[Note]]]:
    """Each agent's slug with its notes, once for each audience. For the game master alone."""
    return ((slug, notes) for slug, file in memory_files(folder) if (notes := file.read()))
