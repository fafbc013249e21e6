"""What a person should know of a drafted import: what players would see, and what it leaves out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from auto_lorebook.exchange.vaults.importing import VaultImport
from auto_lorebook.exchange.vaults.ledger import Placed
from auto_lorebook.exchange.vaults.note import Note
from auto_lorebook.exchange.vaults.properties import bookkeeping
from auto_lorebook.exchange.vaults.secrecy import has_secrets, open_lines
from auto_lorebook.exchange.vaults.vault import Vault
from auto_lorebook.lore.names import NameFinder

_NAMED = 5


class Row(NamedTuple):
    path: str
    entity_id: str
    name: str
    is_joined: bool
    seen: str  # by players


def rows(vault: Vault, job: VaultImport) -> list[Row]:
    """One for each note that is new to the wiki."""
    hidden_names = NameFinder()
    for entity in job.outcome.added:
        for name in entity.names if entity.secret else ():
            hidden_names.add(name, entity.name)
    return [
        Row(note.path, *place, _seen(note, job.ledger.notes[note.key], hidden_names))
        for note in vault.notes
        if (place := job.outcome.arrived.get(note.key))
    ]


def _seen(note: Note, placed: Placed, hidden_names: NameFinder) -> str:
    if placed.is_hidden:
        reason = " (secret)" if note.is_marked_secret else " (prep)" if note.is_prep else ""
        return f"nothing{reason}"
    if placed.text and not open_lines(placed.text):
        return "no text (secret)"
    less = []
    if has_secrets(placed.text) or any(fact.get("secret") for fact in placed.facts.values()):
        less.append("its secrets")
    said = "\n".join([*open_lines(placed.text), *(fact["text"] for fact in placed.facts.values())])
    if named := sorted({mention.target for mention in hidden_names.find(said)}):
        less.append(f"what names {_some(named)}")
    return f"all but {' and '.join(less)}" if less else "all"


def leftovers(vault: Vault) -> Iterator[str]:
    """What is left out of the notes themselves."""
    if paths := [note.path for note in vault.notes if note.plugin_code]:
        yield f"Left out (queries, buttons and other plugins' code): in {_some(paths)}"
    if names := {name for note in vault.notes for name in bookkeeping(note)}:
        yield f"Left out (an editor's own properties): {_some(sorted(names))}"


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    rest = f" and {len(listed) - _NAMED:,} more" if listed[_NAMED:] else ""
    return ", ".join(listed[:_NAMED]) + rest
