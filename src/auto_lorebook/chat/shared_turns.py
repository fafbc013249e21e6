"""A turn is kept by everyone who heard it, under one id. This reaches all of those copies.

It reads past any one view, so nothing from here may go before a model.
"""

from collections.abc import Collection, Iterator, Sequence

from auto_lorebook.chat.agent import STRANGER
from auto_lorebook.chat.notes import Note, NoteFile, memory_files, with_heirs
from auto_lorebook.store.folder import Folder


def whole_conversation(folder: Folder, conversation: str) -> list[Note]:
    """Every turn once and in order, whoever came or went. The speaker's own copy is preferred."""
    copies = [
        note
        for _, file in memory_files(folder)
        for note in file.read()
        if note.conversation == conversation and note.number
    ]
    copies.sort(key=lambda turn: (turn.heard, (turn.speaker or "").startswith(STRANGER)))
    turns = {turn.id: turn for turn in reversed(copies)}
    return sorted(turns.values(), key=lambda turn: turn.number)


def unsay(folder: Folder, turns: Sequence[Note]) -> list[tuple[NoteFile, list[Note]]]:
    """Erases turns from every memory, with all that came of them. Returns each file's copies."""
    wanted = {(turn.conversation, turn.id) for turn in turns}
    erased = []
    for _, file in memory_files(folder):
        with file.locked():
            stored = file.read()
            if copies := [note for note in stored if (note.conversation, note.id) in wanted]:
                ids = {copy.id for copy in copies}
                doomed = with_heirs(stored, {*ids, *_sifted_with(stored, ids)})
                file.remove(doomed)
                erased.append((file, copies))
    return erased


def _sifted_with(stored: Sequence[Note], ids: Collection[str]) -> Iterator[str]:
    """A model may credit a fact to the wrong turn, so all that it read with them is read again."""
    marks = (note for note in stored if note.kind == "sifted" and not set(note.of).isdisjoint(ids))
    batch = {turn for mark in marks for turn in mark.of}
    return (note.id for note in stored if note.kind != "sent" and not batch.isdisjoint(note.of))
