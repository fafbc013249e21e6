"""`sources/<id>/imported.json`: what each note put into the wiki, as it was put there.

Set against the wiki, it shows what a person has written since.
"""

from collections.abc import Iterator
from typing import Any

from pydantic import Field, ValidationError

from auto_lorebook.exchange.vaults.audience import Audience
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.record import Record
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import SOURCES, SourcePaths
from auto_lorebook.wiki.wiki import Wiki


class Placed(Record):
    entity: str
    title: str = ""  # the note's own
    digest: str = ""
    first_path: str = ""  # if it has moved since: its facts keep their ids
    is_joined: bool = False  # the entity was there before it
    is_hidden: bool = False
    is_enclosed: bool = False  # its text stands between marks of secrecy
    text: str = ""  # without those
    fields: dict[str, Any] = Field(default_factory=dict)
    facts: dict[str, dict[str, Any]] = Field(default_factory=dict)  # by id


class Copied(Record):
    path: str  # in the wiki
    digest: str
    is_ours: bool = True  # or else the wiki had it already


class Ledger(Record):
    audience: Audience = Field(default_factory=Audience)
    notes: dict[str, Placed] = Field(default_factory=dict)  # by path, without `.md`
    pictures: dict[str, Copied] = Field(default_factory=dict)

    def save(self, draft: Draft, source_id: str) -> None:
        text = self.model_dump_json(indent=1, exclude_defaults=True)
        draft.write(SourcePaths(source_id).imported, f"{text}\n")


def ledger_of(wiki: Wiki, source_id: str) -> Ledger | None:
    path = SourcePaths(source_id).imported
    if (data := wiki.folder.read(path)) is None:
        return None
    try:
        return Ledger.model_validate_json(data)
    except ValidationError:
        raise FileError(path, "this record of an import is damaged. Restore it from git.") from None


def ledgers(wiki: Wiki) -> Iterator[tuple[str, Ledger]]:
    for source_id in wiki.folder.names(SOURCES):
        is_there = wiki.folder.exists(SourcePaths(source_id).imported)
        if is_there and (ledger := ledger_of(wiki, source_id)):
            yield source_id, ledger


def placed_by_others(wiki: Wiki, source_id: str) -> dict[tuple[str, str], Placed]:
    """The notes of other imports, by their entity and the name of their file."""
    return {
        (entity_id, key.rpartition("/")[2]): ledger.notes[key]
        for other, ledger in ledgers(wiki)
        if other != source_id
        for key, entity_id in whereabouts(wiki, other, ledger).items()
    }


def whereabouts(wiki: Wiki, source_id: str, ledger: Ledger) -> dict[str, str]:
    """Each note's entity as it is now, after any rename or merge. A deleted one has none."""
    index, found = wiki.index, {}
    by_origin, target = index.imported_ids(source_id), index.spellings().target
    for key, placed in ledger.notes.items():
        holders = (held.entity_id for held in map(index.fact, placed.facts) if held)
        guesses = (by_origin.get(key), target(placed.entity), next(holders, None))
        if entity_id := next((e for e in guesses if e and index.name_of(e)), None):
            found[key] = entity_id
    return found
