"""A folder of notes as the first release read it: a note is an entry, and each paragraph a fact.

Only a vault that came in that way is read so. `exchange.vaults` brings in any other.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from auto_lorebook.exchange.books.book import Book, Entry, category_named
from auto_lorebook.exchange.books.slots import keys, text, truth
from auto_lorebook.files.yaml_read import load
from auto_lorebook.lore.entity import DEFAULT_SECTION, MAX_SUMMARY, RELATIONSHIPS, Fact, Relation
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import name_key, words
from auto_lorebook.lore.privacy import TAG, is_private
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.formats import markdown
from auto_lorebook.readers.source_file import SourceFile

LABEL = "Markdown notes"

_FRONT = re.compile(r"---[ \t]*(\n.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_WIKILINK = re.compile(r"\[\[([^\[\]|#^\\]+)[^\[\]|]*(?:\|([^\[\]]*))?\]\]")
_LINK = re.compile(r"\[([^\[\]]*)\]\(<?([^()<>:]+?\.md)(?:#[^()]*)?>?\)")
_BLOCK_ID = re.compile(r"(?:^| )\^[\w-]+$")
_CALLOUT = re.compile(r"[> ]*> ?\[![\w-]+\][-+]? ?(.*)")
_ITEM = re.compile(r"(\s*)(?:[-*+]|\d+[.)]) (.*)")
# Properties that are read in another way, or that are an editor's own.
_NO_LORE = re.compile(
    r"alias(es)?|tags?|summary|description|category|type|title|id|uid|permalink|draft|position"
    r"|cssclass(es)?|(dg-|obsidian).*|publish|banner.*|image|icon|.*(created|modified|updated)"
)


def read_notes(notes: Mapping[str, bytes], encoding: str | None = None) -> Book:
    """`notes` are by their paths within the folder."""
    book = Book("notes", LABEL, [])
    read = [_Note(path, notes[path], encoding, book.notes) for path in sorted(notes)]
    by_name = {name_key(alias): note.key for note in read for alias in note.aliases}
    # Of two notes with one name, a link means the one nearer the top, unless it gives a path.
    for note in sorted(read, key=lambda note: -note.key.count("/")):
        parts = note.key.split("/")
        by_name |= {name_key("/".join(parts[at:])): note.key for at in range(len(parts))}
    book.entries = [note.entry(by_name) for note in read]
    return book


def _links(markup: str) -> Iterator[tuple[str, str]]:
    """Each link's target, and the words that it shows."""
    for target, label in _WIKILINK.findall(markup):
        yield target.strip().removesuffix(".md"), label or target.rpartition("/")[2]
    for label, target in _LINK.findall(markup):
        yield unquote(target).removesuffix(".md").lstrip("./"), label


def _is_guarded(name: str) -> bool:
    """Of a property, such as `gm_notes` or `secret_lover`."""
    return any(map(is_private, words(name)))


def _is_all_tags(turn: Turn) -> bool:
    return not TAG.sub("", turn.text).strip()


def _private_lines(lines: Sequence[str]) -> Iterator[int]:
    """The lines of a callout titled "DM only", or of a list under the item "Secrets"."""
    in_callout, under = False, None
    for number, line in enumerate(lines, 1):
        callout, item = _CALLOUT.match(line), _ITEM.match(line.expandtabs(4))
        in_callout = bool(line.strip()) and (in_callout or bool(callout and is_private(callout[1])))
        indent = len(line.expandtabs(4)) - len(line.lstrip())
        if under is not None and line.strip() and indent <= under:
            under = None
        if under is None and item and is_private(item[2]):
            under = len(item[1])
        if in_callout or under is not None:
            yield number


class _Note:
    def __init__(self, path: str, data: bytes, encoding: str | None, notes: list[str]) -> None:
        self._path, self.key = PurePosixPath(path), path.rpartition(".")[0]
        self._file = SourceFile(data, path, encoding)
        self._turns = markdown.read(self._file) if data.strip() else []
        self._properties: dict[str, Any] = {}
        try:
            front = _FRONT.match(self._file.text) if data.strip() else None
            found = load(front[1], path) if front and ":" in front[1] else {}
            self._properties = {str(key).lower(): value for key, value in found.items()}
            self.aliases = self._listed("aliases", "alias")
            self._tags = [tag.lstrip("#") for tag in self._listed("tags", "tag")]
        except (FileError, ValueError):
            self._properties, self.aliases, self._tags = {"secret": True}, [], []
            notes.append(f"{path}: its properties cannot be read, so it is secret in case.")
        notes += map(str, self._file.warnings())

    def _listed(self, *names: str) -> list[str]:
        return [item for name in names for item in keys(self._properties.get(name) or [])]

    def _is(self, name: str, wanted: bool) -> bool:
        with suppress(ValueError):
            return truth(self._properties.get(name)) is wanted
        return False

    def entry(self, by_name: Mapping[str, str]) -> Entry:
        folders = self._path.parts[-2::-1]
        labels = [self._properties.get("category"), self._properties.get("type"), *folders]
        secret = any(self._is(name, True) for name in self._properties if is_private(name))
        secret |= self._is("publish", False) or self._is("dg-publish", False)
        loose = (t for turn in self._turns for t in TAG.findall(turn.text) if _is_all_tags(turn))
        secret |= any(map(is_private, [*folders, *self._tags, *loose]))
        summary = self._properties.get("summary") or self._properties.get("description")
        summary = text(summary) if isinstance(summary, str) else ""
        head = {
            "category": next(filter(None, map(category_named, [*labels, *self._tags])), None),
            "aliases": self.aliases,
            "tags": self._tags,
            "secret": secret,
            "summary": summary if 0 < len(summary) <= MAX_SUMMARY else None,
        }
        facts = [Fact(text=summary)] if len(summary) > MAX_SUMMARY else []
        facts += [*self._paragraphs(by_name), *self._details(), *self._relations(by_name)]
        unique = {f"{self.key} {fact.section} {fact.secret} {fact.text}": fact for fact in facts}
        facts = [fact.model_copy(update={"id": key}) for key, fact in unique.items()]
        is_its_folders = self._path.stem.lower() in ("index", "_index", "readme") and folders
        title = folders[0] if is_its_folders else self._path.stem
        return Entry({"title": title}, key=self.key, head=head, facts=facts)

    def _paragraphs(self, by_name: Mapping[str, str]) -> Iterator[Fact]:
        section, secret_from = DEFAULT_SECTION, 0  # the level of a heading such as "Secrets"
        hidden = set(_private_lines(self._file.lines)) if self._turns else set()
        for turn in self._turns:
            markup = "\n".join(self._file.lines[turn.line - 1 : max(turn.line, turn.last_line)])
            if turn.heading and not turn.secret:
                level = len(markup) - len(markup.lstrip("#")) or 1
                if not secret_from or level <= secret_from:
                    secret_from = level if is_private(turn.text) else 0
                is_title = turn is self._turns[0] and level == 1
                section = DEFAULT_SECTION if is_title else turn.text.lower()
                continue
            # A comment may share the line, and its links with it.
            shown = (target for target, label in _links(markup) if label.strip() in turn.text)
            about = dict.fromkeys(by_name.get(name_key(target)) for target in shown)
            label = turn.text.partition(":")[0] if ":" in turn.text else ""
            secret = turn.secret or bool(secret_from) or turn.line in hidden or "||" in markup
            secret = secret or any(map(is_private, [label, *TAG.findall(turn.text)]))
            said = _BLOCK_ID.sub("", turn.text).replace("||", "").strip()
            if not said or _is_all_tags(turn):
                continue
            yield Fact(text=said, section=section, secret=secret, about=list(filter(None, about)))

    def _details(self) -> Iterator[Fact]:
        for name, value in self._properties.items():
            values = value if isinstance(value, list) else [value]
            plain = all(type(v) in (str, int, float) and "[[" not in str(v) for v in values)
            said = ", ".join(filter(None, map(text, values))) if plain else ""
            if said and not _NO_LORE.fullmatch(name) and not self._is(name, True):
                label = name.replace("_", " ").capitalize()
                yield Fact(text=f"{label}: {said}", section="details", secret=_is_guarded(name))

    def _relations(self, by_name: Mapping[str, str]) -> Iterator[Fact]:
        """A property that holds a link, such as `faction: "[[Tidewardens]]"`."""
        for name, value in self._properties.items():
            for target, label in _links(str(value).replace("[['", "[[").replace("']]", "]]")):
                if name.strip() and (key := by_name.get(name_key(target))) not in (None, self.key):
                    yield Fact(
                        text=f"{name.capitalize()}: {label}",
                        relation=Relation(to=str(key), type=name),
                        section=RELATIONSHIPS,
                        secret=_is_guarded(name),
                    )
