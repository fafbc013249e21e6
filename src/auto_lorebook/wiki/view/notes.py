"""A person's notes through a view. A block that would tell anything is left out whole."""

import html
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.bindings import Cast
from auto_lorebook.lore.errors import FileError
from auto_lorebook.readers.notes.links import (
    Link,
    entity_reference,
    is_picture,
    is_remote,
    local_path,
    retarget,
)
from auto_lorebook.readers.notes.text import Excerpt, NotesText, paragraphs
from auto_lorebook.readers.notes.tree import LINKS, MAX_BYTES, Node, Paragraph, TooMuchError
from auto_lorebook.store.layout import ASSETS, notes_path
from auto_lorebook.wiki.pictures import own_file
from auto_lorebook.wiki.view.secrecy import Presence, Secrecy
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.wiki.view.canon import Canon

_CAPTION = re.compile(r"(?<=!\[)[^\[\]|\n]{1,500}+")


@dataclass
class SeenNotes:
    # The person's own text. In a restricted view, each picture goes by `Pictures.shown_path`.
    markdown: str
    # Its links are resolved: each is an `entity` (with an id as its target), a `picture` (with a
    # path), a `web` address, or only `words`.
    tree: Node
    excerpt: Excerpt

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        return list(paragraphs(self.tree))

    @property
    def pictures(self) -> list[str]:
        """Their paths from the root, which are not for showing."""
        return self._targets("picture")

    @property
    def has_secrets(self) -> bool:
        return any(paragraph.secret for paragraph in self.paragraphs)

    @property
    def entities(self) -> list[str]:
        """The ids of those that it links to."""
        return self._targets("entity")

    def _targets(self, kind: str) -> list[str]:
        return list(dict.fromkeys(node.target for node in self.tree.walk() if node.kind == kind))


class NotesJudge:
    """Decides what is left out. The commit's check asks it of text that is not yet saved."""

    def __init__(self, wiki: Wiki, secrecy: Secrecy) -> None:
        self._wiki, self._secrecy = wiki, secrecy

    def shows(self, holder: str) -> bool:
        is_there = self._secrecy.presence(holder) is Presence.SHOWN
        return is_there and not self._secrecy.is_veiled(holder)

    def without_telling(self, excerpt: Excerpt, holder: str) -> Excerpt:
        tells = cache(lambda said: self._tells(said, holder))
        return excerpt.without(
            lambda block, source: (
                any(map(tells, _readings(block, source)))
                or any(self._leads_to_hidden(node, holder) for node in block.walk())
            )
        )

    def _tells(self, text: str, holder: str) -> bool:
        return self._secrecy.gives_away(text) or self._secrecy.retells(text, None, holder)

    def linked(self, node: Node, holder: str) -> tuple[str, list[str]]:
        """How a link names an entity, and the stored ids of all that it could mean."""
        is_wikilink = node.kind in ("wikilink", "embed")
        if not node.target or (not is_wikilink and is_remote(node.target)):
            return "", []
        target = node.target if is_wikilink else local_path(node.target)
        reference = entity_reference(target, is_wikilink, holder)
        if not reference or is_picture(reference):
            return "", []
        return reference, self._wiki.linked(reference)

    def _leads_to_hidden(self, node: Node, holder: str) -> bool:
        reference, ids = self.linked(node, holder)
        return bool(ids) and all(
            self._secrecy.is_hidden_reference(reference, entity_id)
            or self._secrecy.is_hidden(entity_id)
            for entity_id in ids
        )


class NotesInView:
    def __init__(self, canon: "Canon", secrecy: Secrecy, cast: Cast) -> None:
        self._cast = cast
        self._canon, self._secrecy, self._wiki = canon, secrecy, canon.wiki
        self._judge = NotesJudge(canon.wiki, secrecy)
        self._seen: dict[str, SeenNotes | None] = {}

    def of(self, entity_id: str) -> SeenNotes | None:
        if entity_id not in self._seen:
            self._seen[entity_id] = self._seen_notes(entity_id)
        return self._seen[entity_id]

    def beside(self, entity_id: str, other: "Canon") -> SeenNotes | None:
        theirs = other.notes(entity_id)
        return self._seen_notes(entity_id, theirs.excerpt if theirs else Excerpt({}))

    def _seen_notes(self, entity_id: str, players: Excerpt | None = None) -> SeenNotes | None:
        if not self._canon.shows(entity_id) or self._secrecy.is_veiled(entity_id):
            return None
        path = notes_path(entity_id)
        try:
            return self._judged(entity_id, self._read(path), players)
        except (FileError, TooMuchError) as error:
            problem = str(error) if isinstance(error, FileError) else f"{path}: {error}"
            if (notice := f"{problem} Until then, they are not shown.") not in self._wiki.notices:
                self._wiki.notices.append(notice)
            return None

    def _read(self, path: str) -> str:
        real = own_file(self._wiki.folder, path)
        # A link to another entity's notes would take them out from under its secrecy.
        if real != self._wiki.root / path:
            raise FileError(path, "these notes are a link to another place. Put a real file there.")
        try:
            with (self._wiki.root / path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise FileError(path, f"cannot be read ({error.strerror}).") from None
        if len(data) > MAX_BYTES:
            raise FileError(path, f"these notes are over {MAX_BYTES // 1000} kB. Shorten them.")
        return self._cast.text(decode(data, path)[0])

    def _judged(self, holder: str, written: str, players: Excerpt | None) -> SeenNotes | None:
        view, text = self._canon.view, NotesText(written)
        excerpt = text.public if view.audience else text.whole
        if not view.is_whole:
            excerpt = self._judge.without_telling(excerpt, holder)
        if not excerpt.markdown:
            return None
        if view.audience:
            tree = excerpt.tree
            markdown = retarget(excerpt.markdown, lambda link: self._renamed(link, holder))
            markdown = _CAPTION.sub(
                lambda found: "" if is_picture(found[0]) else found[0], markdown
            )
        else:
            tree = text.marked_tree(excerpt, players or text.public)
            markdown = written if view.is_whole else text.as_written(excerpt)
        for node in tree.walk():
            if node.kind in LINKS:
                node.kind, node.target = self._resolved(node, holder)
        return SeenNotes(markdown, tree, excerpt)

    def _resolved(self, node: Node, holder: str) -> tuple[str, str]:
        is_wikilink = node.kind in ("wikilink", "embed")
        if not is_wikilink and is_remote(node.target):
            if not node.plain and node.kind == "image":  # it is never fetched, so it is a link
                node.children = [Node("text", text="Picture")]
            is_safe = node.target.lower().startswith(("http://", "https://", "mailto:"))
            return ("web", node.target) if is_safe else ("words", "")
        target = node.target if is_wikilink else local_path(node.target)
        if is_picture(target):
            path = self._canon.pictures.usable(target, is_wikilink, holder, notes_path(holder))
            if node.kind == "wikilink" and node.plain == target.rpartition("/")[2]:
                node.children = []  # it would show the file's name
            return ("picture", path) if path else ("words", "")
        node.title = node.title if is_wikilink else ""  # only a heading is of use
        reference, ids = self._judge.linked(node, holder)
        known = (e for e in ids if not self._secrecy.is_hidden_reference(reference, e))
        shown = self._canon.targets(known)
        return ("entity", shown[0]) if shown else ("words", "")

    def _renamed(self, link: Link, holder: str) -> str | None:
        if not link.is_picture:
            return None
        pictures = self._canon.pictures
        path = pictures.usable(link.target, link.is_wikilink, holder, notes_path(holder))
        shown = pictures.shown_path(path) if path else f"{ASSETS}/missing.png"
        return shown if link.is_wikilink else f"../{shown}"


def _readings(block: Node, source: str) -> set[str]:
    """Markup can split a name, and an address can spell it in another way."""
    spans = [node for node in block.walk() if node.target or node.title]
    addresses = (unquote(f"{node.target} {node.title}") for node in spans)
    return {block.plain, unquote(html.unescape(source)), *addresses}
