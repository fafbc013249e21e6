"""The pictures that are part of a wiki: those that its notes and portraits use, secret or not."""

from contextlib import suppress

from auto_lorebook.lore.errors import FileError
from auto_lorebook.readers.notes.links import find_links
from auto_lorebook.wiki.notes_draft import read_notes
from auto_lorebook.wiki.pictures import Pictures
from auto_lorebook.wiki.wiki import Wiki


def used_pictures(wiki: Wiki) -> set[str]:
    """Their paths from the root. It is for copying the files, and never for showing."""
    pictures = Pictures(wiki.folder, [], anonymous=False)
    found = {pictures.portrait(written, entity_id) for entity_id, written in wiki.index.images()}
    for holder in wiki.index.with_notes():
        with suppress(FileError):  # `check` reports it
            links = find_links(read_notes(wiki.draft(""), holder))
            found |= {pictures.find(k.target, k.is_wikilink, holder) for k in links if k.is_picture}
    return set(filter(None, found))
