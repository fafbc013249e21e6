"""Finds notes that are not shown, and links and pictures that lead nowhere."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator
from functools import cached_property

from auto_lorebook.lore.entity import entity_path
from auto_lorebook.lore.errors import FileError, LooseEndError, LoreError, did_you_mean
from auto_lorebook.readers.notes.links import Link, entity_reference, find_links
from auto_lorebook.readers.notes.text import NotesText
from auto_lorebook.store.layout import ASSETS, notes_path
from auto_lorebook.wiki.notes_draft import read_notes
from auto_lorebook.wiki.pictures import Pictures
from auto_lorebook.wiki.wiki import Wiki

_MARKER = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)


def notes_faults(wiki: Wiki, entity_ids: Collection[str]) -> Iterator[FileError]:
    checker = _Checker(wiki)
    for entity_id in entity_ids:
        try:
            yield from checker.notes(entity_id)
        except FileError as error:
            yield error
        except LoreError as error:
            yield FileError(notes_path(entity_id), str(error))


def portrait_fault(wiki: Wiki, entity_id: str, written: str) -> str | None:
    told: list[str] = []
    Pictures(wiki.folder, told, anonymous=False).portrait(written, entity_id)
    return told[0].removeprefix(f"{entity_path(entity_id)}: ") if told else None


class _Checker:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._told: list[str] = []
        self._pictures = Pictures(wiki.folder, self._told, anonymous=False)

    def notes(self, entity_id: str) -> Iterator[FileError]:
        wiki, path = self._wiki, notes_path(entity_id)
        if not wiki.folder.exists(entity_path(entity_id)):
            yield FileError(path, f"these notes have no entity. {self._remedy(entity_id)}")
        text = read_notes(wiki.draft(""), entity_id)
        _ = NotesText(text).whole.tree  # which refuses notes that are past a limit
        if marker := _MARKER.search(text):
            problem = "a git conflict is unresolved. Keep the lines you want."
            yield FileError(path, problem, text.count("\n", 0, marker.start()) + 1)
        for link in find_links(text):
            if fault := (self._picture if link.is_picture else self._link)(link, entity_id):
                yield LooseEndError(path, fault, text.count("\n", 0, link.start) + 1)

    def _remedy(self, entity_id: str) -> str:
        category, _, slug = entity_id.partition("/")
        for other in self._wiki.candidates(slug):
            return f"If they are about {other}, move their text to {notes_path(other)}."
        return (
            "Rename the file after the entity that they are about, or add one with `auto-lorebook "
            f'entities new "{slug.replace("-", " ").title()}" --category {category}`.'
        )

    def _picture(self, link: Link, holder: str) -> str | None:
        path = self._pictures.find(link.target, link.is_wikilink, holder)
        if path is None:
            remedy = f"Put it in {ASSETS}/, or correct the path."
            return f'the picture "{link.target}" is not in the wiki. {remedy}'
        if self._pictures.content_name(path):
            return None
        return next((told for told in self._told if told.startswith(path)), None)

    def _link(self, link: Link, holder: str) -> str | None:
        wiki = self._wiki
        reference = entity_reference(link.target, link.is_wikilink, holder)
        if reference and any(map(wiki.candidates, (reference, reference.rpartition("/")[2]))):
            return None
        if self._is_another_file(link, holder):
            return None
        hint = did_you_mean(reference or link.target, wiki.index.all_names())
        return f'the link to "{link.target}" leads nowhere.{hint or " Correct it, or remove it."}'

    def _is_another_file(self, link: Link, holder: str) -> bool:
        """Such as a game's page, a source, a handout or a note of the person's own."""
        names = (link.target, f"{link.target}.md")
        folders = ("", posixpath.dirname(holder))
        paths = (
            posixpath.normpath(posixpath.join(f, n.lstrip("/"))) for f in folders for n in names
        )
        if any(not path.startswith("..") and self._wiki.folder.exists(path) for path in paths):
            return True
        return link.is_wikilink and any(name.lower() in self._file_names for name in names)

    @cached_property
    def _file_names(self) -> set[str]:
        found: set[str] = set()
        for _, folders, files in os.walk(self._wiki.root):
            folders[:] = [name for name in folders if name[0] != "."]
            found.update(map(str.lower, files))
        return found
