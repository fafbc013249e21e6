"""Finds a text's links and pictures with their places, so that a target alone can be changed."""

import posixpath
import re
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import quote, unquote

from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.markdown import unescape

WIKILINK = re.compile(
    r"(?P<embed>!)?\[\[(?P<name>(?>(?:[^\[\]|#\n\\]|\\(?!\|)){0,500}))"
    r"(?P<part>#(?>(?:[^\[\]|\n\\]){0,500}))?(?:\\?\|(?P<label>[^\[\]\n]{0,500}+))?\]\]"
)
CODE_SPAN = r"(?<!`)(?P<ticks>`{1,3})(?!`)[^\n]{1,1000}?(?<!`)(?P=ticks)(?!`)"
_ADDRESS = r"<[^<>\n]{0,2000}+>|(?>(?:\\.|[^\s()\\]|\([^\s()]{0,200}+\)){1,2000})"
_PIECE = re.compile(
    rf"\\.|{CODE_SPAN}|{WIKILINK.pattern}"
    rf"|^[ >]{{0,40}}\[(?!\^)[^\[\]\n]{{1,200}}\]:\s{{0,40}}(?P<defined>{_ADDRESS})(?= *$| +[\"'(])"
    rf"|!?\[|\](?:\(\s{{0,40}}(?P<address>{_ADDRESS})(?=\s{{0,40}}\)|\s{{1,40}}[\"'(]))?",
    re.MULTILINE,
)
_PICTURE = re.compile(r"\.(?:png|jpe?g|webp|gif|svg|bmp|avif|tiff?|heic)$", re.IGNORECASE)
_REMOTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")


class Link(NamedTuple):
    target: str  # a wikilink's name, or a path with its escapes undone; without any `#heading`
    start: int  # `text[start:end]` is the target as it is written
    end: int
    is_wikilink: bool
    is_embed: bool  # it opens with `!`
    label: str = ""  # what follows a wikilink's `|`

    @property
    def is_picture(self) -> bool:
        return is_picture(self.target)

    def written(self, target: str) -> str:
        """Another target, as it must be written in this one's place."""
        return target if self.is_wikilink else quote(target)


def is_picture(target: str) -> bool:
    """By its name. It may still be of a kind that cannot be shown."""
    return bool(_PICTURE.search(target))


def is_remote(address: str) -> bool:
    return bool(_REMOTE.match(address))


def local_path(address: str) -> str:
    return unquote(re.split("[#?]", address)[0])


def find_links(text: str) -> list[Link]:
    """All that lead to a note or a file, secret or not. Code and web addresses are left out."""
    if "[" not in text:
        return []
    found, opened = [], []
    for piece in _PIECE.finditer(_without_fences(text)):
        if piece["name"] is not None:
            name, label = piece["name"].strip(), piece["label"] or ""
            found.append(Link(name, *piece.span("name"), True, bool(piece["embed"]), label))
        elif piece[0] in ("[", "!["):
            opened.append(piece[0])
        elif piece["defined"] or (piece[0][0] == "]" and opened):
            group = "defined" if piece["defined"] else "address"
            is_embed = group == "address" and opened.pop() == "!["
            address, start = piece[group] or "", piece.start(group)
            if address.startswith("<"):
                address, start = address[1:-1], start + 1
            path = re.split("[#?]", address)[0]
            if not is_remote(path):
                found.append(
                    Link(unquote(unescape(path)), start, start + len(path), False, is_embed)
                )
    return [link for link in found if link.target]


def retarget(text: str, new_target: Callable[[Link], str | None]) -> str:
    """The same text, but for each link to which `new_target` gives another target."""
    parts: list[str] = []
    done = 0
    for link in find_links(text):
        if (target := new_target(link)) is not None:
            parts += text[done : link.start], link.written(target)
            done = link.end
    return "".join([*parts, text[done:]])


def entity_reference(target: str, is_wikilink: bool, holder: str) -> str:
    """The id, or else the name or slug, that a link in the notes of the entity `holder` gives."""
    is_page = target.lower().endswith(".md")
    path = re.sub(r"(?i)(?:\.notes)?(?:\.md)?$", "", target, count=1)
    if not is_wikilink or path.startswith("."):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(holder), path)).lstrip("/")
    folder, _, name = path.rpartition("/")
    if folder in CATEGORIES:
        return path
    return name if is_wikilink or is_page else ""


def fenced_spans(text: str) -> list[tuple[int, int]]:
    """Where each fenced block of code starts and ends."""
    if "```" not in text and "~~~" not in text:
        return []
    from auto_lorebook.readers.notes.parser import fences

    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    found = fences(text.replace("\r", " "))
    return [
        (starts[lines.start], min(starts[min(lines.stop, len(starts) - 1)], len(text)))
        for lines in found
    ]


def _without_fences(text: str) -> str:
    parts: list[str] = []
    done = 0
    for start, end in fenced_spans(text):
        parts += text[done:start], "\n" * (end - start)
        done = end
    return "".join([*parts, text[done:]]).replace("\r", " ")
