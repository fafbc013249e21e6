"""Takes out the text and pictures that a vault brought. What a person wrote there stays."""

import posixpath
from collections.abc import Iterable
from urllib.parse import unquote

from auto_lorebook.exchange.vaults.ledger import Copied, Ledger, Placed, whereabouts
from auto_lorebook.exchange.vaults.writing import Writer, is_as_copied
from auto_lorebook.lore.entity import entity_path
from auto_lorebook.lore.proposal import head_fingerprint
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import NOTES, is_entity_file, notes_path, prose_path
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.wiki import Wiki


def take_back_notes(wiki: Wiki, draft: Draft, source_id: str, ledger: Ledger) -> int:
    """Returns how many notes went. Facts, aliases and entities go as those of any ingest do."""
    ids = whereabouts(wiki, source_id, ledger)
    for key, entity_id in reversed(ids.items()):
        was, writer = ledger.notes[key], Writer(draft, entity_id)
        writer.text(was, Placed(entity=entity_id))
        if was.is_joined:
            aliases = {"aliases": was.fields.get("aliases", [])}
            writer.fields(EntityDraft(draft, entity_id), was, Placed(entity="", fields=aliases))
    Ledger().save(draft, source_id)
    return sum(bool(ledger.notes[key].text) for key in ids)


def withdraw(draft: Draft, was: Placed, entity_id: str) -> None:
    """Takes out all that one note gave an entity."""
    entity, writer = EntityDraft(draft, entity_id), Writer(draft, entity_id)
    nothing = Placed(entity=entity_id)
    writer.text(was, nothing)
    writer.fields(entity, was, nothing)
    writer.facts(entity, was, nothing, "")


def remove_entity(wiki: Wiki, draft: Draft, was: Placed, entity_id: str) -> bool:
    """Deletes a note's own entity, unless a person has edited it or anything else points at it."""
    stored, path = EntityDraft(draft, entity_id), notes_path(entity_id)
    entity, notes = stored.entity, draft.read(path)
    if not entity.origin:
        return False
    source_id = entity.origin.source_id
    Writer(draft, entity_id).text(was, Placed(entity=entity_id))
    head = wiki.pending.decisions(source_id).approved.get(entity.origin.record)
    if (
        draft.exists(path)
        or {fact.id: fact.data(exclude={"approved_at"}) for fact in entity.facts} != was.facts
        or head != head_fingerprint(entity)
        or stored.comments()
        or any(fact.source_id != source_id for _, fact in wiki.index.referring(entity_id))
        or wiki.index.events_with([entity_id, *entity.names])
    ):
        draft.write(path, notes)
        return False
    draft.delete(stored.path)
    draft.delete(prose_path(entity_id))
    return True


def take_back_pictures(wiki: Wiki, draft: Draft, pictures: Iterable[Copied]) -> int:
    """Deletes those that nothing will use, and returns how many."""
    unused = {
        posixpath.basename(picture.path).casefold(): picture.path
        for picture in pictures
        if is_as_copied(draft, picture)
    }
    if not unused:
        return 0
    ids = {listed.id: "image" in listed.head for listed in wiki.index.listing()}
    paths = {*map(notes_path, ids), *(entity_path(e) for e, has_one in ids.items() if has_one)}
    paths |= {path for path in draft.paths if is_entity_file(path) or path.endswith(NOTES)}
    for path in paths:
        text = unquote((draft.read(path) or b"").decode(errors="ignore")).casefold()
        unused = {name: place for name, place in unused.items() if name not in text}
    for place in unused.values():
        draft.delete(place)
    return len(unused)
