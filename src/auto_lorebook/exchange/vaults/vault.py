"""A vault as it was read, before anything in the wiki is looked at."""

from dataclasses import dataclass
from pathlib import Path

from auto_lorebook.exchange.vaults.files import Files, find_files, is_vault
from auto_lorebook.exchange.vaults.journals import journal_files
from auto_lorebook.exchange.vaults.note import Note
from auto_lorebook.exchange.vaults.properties import has_lore
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest

MAX_NOTES = 50_000


@dataclass
class Vault:
    files: Files
    notes: list[Note]
    encoding: str | None

    @property
    def digest(self) -> str:
        """The same for the same notes, in whatever encoding and with whatever line ends."""
        return digest(*(f"{note.key} {note.digest}" for note in self.notes))


def read_vault(path: Path, encoding: str | None = None) -> Vault | None:
    """None for a file that holds neither a note nor Foundry's journals."""
    if files := journal_files(path, encoding):
        encoding = None  # its notes are made here, in UTF-8
    elif is_vault(path):
        files = find_files(path)
    else:
        return None
    notes = []
    if len(files.notes) > MAX_NOTES:
        raise FileError(str(path), f"it has over {MAX_NOTES:,} entries. Split it into parts.")
    for within, data in files.notes.items():
        note = Note(within, data, encoding)
        is_a_folders = note.is_index or (note.stem,) == note.folders[:1]
        if note.is_drawing:
            files.left_out[within] = "a drawing"
        elif is_a_folders and not note.text and not has_lore(note):
            files.left_out[within] = "an index with no text"
        else:
            notes.append(note)
    return Vault(files, notes, encoding)
