"""Whom people's notes link to, secretly or not. Each link is kept by the name that it gives."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress

from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.readers.notes.links import entity_reference, find_links
from auto_lorebook.readers.notes.tree import MAX_BYTES


def store_links(db: sqlite3.Connection, holder: str, data: bytes | None) -> set[str]:
    """Returns the pages that have gained or lost a link."""
    before = linked_pages(db, [holder])
    db.execute("DELETE FROM note_links WHERE entity = ?", (holder,))
    with suppress(LoreError):  # notes that cannot be read are not shown either
        text = decode(data, holder)[0] if data and len(data) <= MAX_BYTES else ""
        links = (link for link in find_links(text) if not link.is_picture)
        for reference in {
            entity_reference(link.target, link.is_wikilink, holder) for link in links
        }:
            row = holder, reference, name_key(reference.rpartition("/")[2])
            db.execute("INSERT INTO note_links VALUES (?, ?, ?)", row)
    return before ^ linked_pages(db, [holder])


def linked_pages(db: sqlite3.Connection, holders: Iterable[str]) -> set[str]:
    """All that a link in these entities' notes could mean."""
    pages: set[str] = set()
    meant = "SELECT entity FROM names WHERE first = ? AND key = ?"
    for holder in holders:
        rows = db.execute("SELECT reference, key FROM note_links WHERE entity = ?", (holder,))
        for reference, key in rows.fetchall():
            pages.update(e for (e,) in db.execute(meant, (key.partition(" ")[0], key)))
            slug = reference.rpartition("/")[2]
            for entity_id in {f"{c}/{s}" for c in CATEGORIES for s in (slug, slug.lower())}:
                if db.execute("SELECT 1 FROM entities WHERE id = ?", (entity_id,)).fetchone():
                    pages.add(entity_id)
    return pages
