"""Keeps a vault's notes in the wiki as a source, and recognises the vault when it comes again."""

from typing import NamedTuple

from auto_lorebook.exchange.books.stored_books import describe
from auto_lorebook.exchange.packs.paths import path_fault
from auto_lorebook.exchange.vaults.ledger import Ledger, ledgers
from auto_lorebook.exchange.vaults.note import Note
from auto_lorebook.exchange.vaults.placing import paired
from auto_lorebook.exchange.vaults.vault import Vault
from auto_lorebook.lore.source import NOTES
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.wiki import Wiki


class Earlier(NamedTuple):
    source_id: str
    title: str
    ledger: Ledger


def earlier_import(wiki: Wiki, vault: Vault, *, is_sought: bool = False) -> Earlier | None:
    """With `is_sought`, a person has said that there is one, so the nearest will do."""
    found = []
    for source_id, ledger in ledgers(wiki):
        title, old = wiki.sources.info(source_id).title, ledger.notes
        pairs = paired(old, vault.notes)
        same = sum(old[pairs[n.key]].digest == n.digest for n in vault.notes if n.key in pairs)
        is_titled = title.casefold() == vault.files.title.casefold()
        # One that `reject-ingest` has emptied is used again.
        is_sure = is_titled and len(pairs) >= min(len(old), len(vault.notes)) / 2
        is_sure = is_sure or same > max(len(old), len(vault.notes)) / 2
        if is_sure or (is_sought and (pairs or is_titled)):
            found.append(((is_sure, same, len(pairs)), Earlier(source_id, title, ledger)))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def is_cut_already(wiki: Wiki, note: Note) -> bool:
    """Whether the first release made this very note into facts, as part of another folder."""
    for entity in filter(None, map(wiki.index.entity, wiki.index.named(note.stem))):
        if entity.origin and not wiki.folder.exists(SourcePaths(entity.origin.source_id).imported):
            path = f"{SourcePaths(entity.origin.source_id).folder}/{NOTES}/{entity.origin.entry}.md"
            data = None if path_fault(path) else wiki.folder.read(path)
            if data and Note(note.path, data).digest == note.digest:
                return True
    return False


def shelve(wiki: Wiki, draft: Draft, source_id: str, vault: Vault) -> None:
    """The notes as they were, with all that the import leaves out of them."""
    folder = f"{SourcePaths(source_id).folder}/{NOTES}"
    draft.delete_tree(folder)
    for path, data in vault.files.notes.items():
        # Under its own name, Obsidian would lead links to this copy and not to the entity.
        draft.write(f"{folder}/{path}.txt", data)
    fields = {"source_type": NOTES, "transcript_filename": NOTES, "encoding": vault.encoding}
    describe(wiki, draft, source_id, vault.files.title, fields)
