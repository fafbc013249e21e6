"""Keeps a note's links and pictures working in its new place, changing only their targets."""

import posixpath
import re
from collections.abc import Collection, Sequence
from urllib.parse import quote, unquote

from auto_lorebook.exchange.vaults.files import Finder
from auto_lorebook.exchange.vaults.note import Note
from auto_lorebook.exchange.vaults.pictures import Pictures
from auto_lorebook.exchange.vaults.placing import Place, Placer
from auto_lorebook.exchange.vaults.plugins import blocks
from auto_lorebook.index.index import Index
from auto_lorebook.lore.names import name_key

_LINK = re.compile(
    r"(?P<code>`[^`]*`)"
    r"|(?P<embed>!?)\[\[(?P<name>[^\[\]|#^\\]+)(?P<part>[#^][^\[\]|\\]*)?(?P<label>\\?\|[^\[\]]*)?\]\]"
    r"|(?P<opening>\]\(\s*|^ {0,3}\[[^\[\]^]+\]: +)"
    r"(?P<path><[^<>:]+>|(?>(?:[^\s():#]|\([^\s()]*\))+))(?=[#\s)]|$)"
    r"|<img\s[^<>]*?src=[\"'](?P<source>[^\"'<>:]+)[\"'][^<>]*>"
)
_NO_WIKILINK = re.compile(r"[\[\]|#^\\/]")


class Links:
    def __init__(
        self,
        index: Index,
        placer: Placer,
        pictures: Pictures,
        notes: Sequence[Note],
        hidden: Collection[str],
    ) -> None:
        self._index, self._placer, self._pictures = index, placer, pictures
        places = placer.places
        self._notes = Finder(places)
        # A link that followed a hidden note to an entity of another name would tell who that is.
        self._masks = {
            note.key
            for note in notes
            if note.key in hidden and places[note.key].is_joined
            if name_key(note.name) != name_key(places[note.key].name)
        }
        self._by_name = {
            name_key(a): n.key for n in notes if n.key not in hidden for a in n.aliases
        }
        self._by_name |= {name_key(note.name): note.key for note in notes}

    def _note(self, target: str, note: str) -> str | None:
        target = re.sub(r"\.(md|markdown)$", "", target.strip().removesuffix("\\"))
        return self._notes.find(target, note) or self._notes.find(f"{target}/index", note)

    def _place(self, key: str | None) -> Place | None:
        return self._placer.places[key] if key and key not in self._masks else None

    def place(self, target: str, note: str) -> Place | None:
        """The entity that a link in a note means, by a path, a name or an alias."""
        name, index = target.rpartition("/")[2].removesuffix(".md"), self._index
        if key := self._note(target, note) or self._by_name.get(name_key(name)):
            return self._place(key)
        known = [] if index.is_secret_alias(name) else index.named(name)
        return Place(known[0], index.name_of(known[0]) or name) if known else None

    def embed(self, written: str, note: str) -> str | None:
        """A property's picture, as a path in the wiki."""
        found = re.search(r"\[\[([^\[\]|#]+)|\]\(<?([^()<>]+)", written)
        target = found[1] or found[2] if found else written
        return self._pictures.copy(target.strip(), note)

    def moved(self, text: str, note: str) -> str:
        def line(text: str) -> str:
            return _LINK.sub(lambda link: self._link(link, note) or link[0], text)

        # An admonition is a callout in a fence.
        return "".join(
            line(block) if language is None or language.startswith("ad-") else block
            for language, block in blocks(text)
        )

    def _link(self, link: re.Match[str], note: str) -> str | None:
        if link["name"]:
            return self._wikilink(link, note)
        if link["source"]:
            path = self._pictures.copy(link["source"], note)
            return path and f"![]({quote(f'../{path}')})"
        if not link["path"]:
            return None
        target, mark, part = link["path"].strip("<>").partition("#")
        if not (path := self._pictures.copy(target, note)):
            place = self.place(unquote(target), note)
            path = place and f"{place.id}.md"
        return path and f"{link['opening']}{quote(f'../{path}')}{mark}{quote(part)}"

    def _wikilink(self, link: re.Match[str], note: str) -> str | None:
        written, rest = link["name"].strip(), f"{link['part'] or ''}{link['label'] or ''}"
        if path := self._pictures.copy(written, note):
            return f"{link['embed']}[[{posixpath.basename(path)}{rest}]]"
        place = self._place(self._note(written, note))
        if not place or ("/" not in written and self._placer.owners(written) == [place.id]):
            return None
        is_clear = self._placer.owners(place.name) == [place.id]
        name = place.name if is_clear and not _NO_WIKILINK.search(place.name) else place.id
        shown = written.rpartition("/")[2].removesuffix(".md")
        if not link["label"] and shown != name:
            is_in_a_table = link.string.lstrip("> ").startswith("|")
            rest += f"\\|{shown}" if is_in_a_table else f"|{shown}"
        return f"{link['embed']}[[{name}{rest}]]"
