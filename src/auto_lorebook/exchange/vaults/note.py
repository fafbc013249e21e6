"""One note of a vault: its name, its properties, its text, and how it is marked."""

import re
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from auto_lorebook.exchange.books.slots import keys, text, truth
from auto_lorebook.exchange.vaults.categories import category_of
from auto_lorebook.exchange.vaults.plugins import without_plugins
from auto_lorebook.files.yaml_read import load
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import digest, name_key, words
from auto_lorebook.lore.privacy import hides_record, is_private, is_private_field
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.stray_marks import says_secret
from auto_lorebook.lore.wording import shortened
from auto_lorebook.readers.inline import plain_words
from auto_lorebook.readers.source_file import NoTextError, SourceFile

_FRONT = re.compile(r"\s*---[ \t]*(\n.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_KEY = re.compile(r"^[^\s:#][^:\n]{0,80}:", re.MULTILINE)
_TITLE = re.compile(r"# +(.*\S)[ \t]*(?:\n|\Z)|(\S.*)\n={2,}[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"\s*(?:[-*] )?\**(\w[\w -]{0,40}?)\**:: *(.*)\n?")  # Dataview's
_TAG_LINE = re.compile(r"^(?:#[\w/-]+[ \t]*)+$", re.MULTILINE)
_HIDING = re.compile(r"%%|<!--|\|\|")
_INDEXES = ("index", "_index", "readme")
_PREP = frozenset("prep preps preparation planning plans upcoming todo ideas drafts".split())
_LONGEST_NAME = 100


def is_guarded(name: object, value: object = "") -> bool:
    """Of a property, such as `gm_notes` or `secret_lover`, or one that holds a comment."""
    inner = list(value.items()) if isinstance(value, dict) else []
    inner += [("", item) for item in value] if isinstance(value, list) else []
    said = str(value) if isinstance(value, str) else ""
    is_marked = _HIDING.search(said) or any(map(is_private, re.findall(r"#([\w/-]+)", said)))
    is_named = is_private_field(str(name))
    return bool(is_marked) or is_named or any(is_guarded(*pair) for pair in inner)


class Note:
    def __init__(self, path: str, data: bytes, encoding: str | None = None) -> None:
        self.path, self.key = path, path.removesuffix(".md")
        self.stem, self.folders = PurePosixPath(path).stem, PurePosixPath(path).parts[-2::-1]
        self.warnings: list[str] = []
        self.properties: dict[str, Any] = {}
        self.aliases: list[str] = []
        self.tags: list[str] = []
        file, whole = SourceFile(data, path, encoding), ""
        with suppress(NoTextError):
            whole = file.text if data.strip() else ""
        self.warnings += file.warnings()
        self.text = self._without_properties(whole).lstrip("\n")
        self.digest = digest(whole.strip())
        self.name = self._take_title()
        self._take_fields()
        self.text, self.plugin_code = without_plugins(self.text, self._values())
        self.text = self.text.lstrip("\n").rstrip()
        labels = [self.properties.get(name) for name in ("category", "type")]
        labels = [item for label in labels for item in listed(label)]
        self.category = next(
            filter(None, map(category_of, [*labels, *self.folders, *self.tags])), None
        )

    def _without_properties(self, whole: str) -> str:
        front = _FRONT.match(whole)
        if not front or (front[1].strip() and not _KEY.search(front[1])):
            return whole
        try:
            found = load(front[1], self.path)
            self.properties = {str(key).strip().lower(): value for key, value in found.items()}
            self.aliases = [plain_words(name) for name in self._listed("aliases", "alias")]
            self.tags = [tag.lstrip("#") for tag in self._listed("tags", "tag")]
        except (FileError, ValueError):
            self.properties, self.aliases, self.tags = {"secret": True}, [], []
            self.warnings.append(
                f"{self.path}: its properties cannot be read, so it is secret in case."
            )
            return f"```yaml{front[1]}```{whole[front.end() :]}"
        return whole[front.end() :]

    def _listed(self, *names: str) -> list[str]:
        return [item for name in names for item in keys(self.properties.get(name) or [])]

    def _take_title(self) -> str:
        """A first heading is the title if the file is named after it, or has no real name."""
        stem = self.folders[0] if self.is_index else self.stem
        is_slug = bool(re.fullmatch(r"[\d_ -]+|(?i:untitled|index|readme)[ \d]*", stem))
        is_slug = is_slug or (stem.islower() and " " not in stem)
        given = (self.properties.get(key) for key in ("title", "name"))
        plain = (t for t in given if isinstance(t, str) and not re.search(r"<%|\{\{", t))
        name = next((plain_words(t) for t in plain if not _HIDING.search(t)), "")
        first = _TITLE.match(self.text)
        heading = (
            plain_words(first[1] or first[2]) if first and not _HIDING.search(first[0]) else ""
        )
        if first and heading and not re.search(r"<%|\{\{|`", first[0]):
            is_alone = not re.search(r"^# ", self.text[first.end() :], re.MULTILINE)
            is_fuller = set(words(stem)) <= set(words(heading))
            is_open = not any(is_private(word) for word in {*words(heading)} - {*words(stem)})
            if not name and is_open and is_alone and (is_slug or is_fuller):
                name = heading
            is_only_a_name = not re.search(r"!\[", first[0])
            if is_only_a_name and name_key(heading) == name_key(name or stem):
                name, self.text = name or heading, self.text[first.end() :]
        if name and not is_slug and name_key(name) != name_key(stem):
            self.aliases.append(stem)
        return shortened(printable(one_line(name or stem)), _LONGEST_NAME) or "Untitled"

    def _take_fields(self) -> None:
        """Lines such as `race:: elf` at the top are properties too."""
        while (found := _FIELD.match(self.text)) and found[1].lower() not in self.properties:
            if found[2].count("%%") % 2 or "<!--" in found[2]:
                break
            self.properties[found[1].lower()] = found[2].strip()
            self.text = self.text[found.end() :]

    def _values(self) -> dict[str, str]:
        given = self.properties.items()
        return {"file.name": self.name} | {
            name: ", ".join(text(item) for item in listed(value))
            for name, value in given
            if not is_guarded(name, value)
            and all(isinstance(item, str | int | float) for item in listed(value))
        }

    def says(self, name: str, wanted: bool) -> bool:
        with suppress(ValueError):
            return truth(self.properties.get(name)) is wanted
        return False

    @property
    def is_index(self) -> bool:
        """Whether it stands for its folder."""
        return self.stem.lower() in _INDEXES and bool(self.folders)

    @property
    def is_drawing(self) -> bool:
        return any(name.startswith(("excalidraw-plugin", "tldraw")) for name in self.properties)

    @property
    def is_marked_secret(self) -> bool:
        if any(self.says(name, True) for name in self.properties if says_secret(name)):
            return True
        if any(hides_record(name, value) for name, value in self.properties.items()):
            return True
        loose = [tag for line in _TAG_LINE.findall(self.text) for tag in line.split()]
        return any(map(is_private, [*self.folders, self.stem, *self.tags, *loose]))

    @property
    def is_prep(self) -> bool:
        """Whether it looks like plans for a game, rather than a record of the world."""
        kinds = [str(self.properties.get(name)) for name in ("type", "category", "status")]
        labels = words(" ".join([*self.folders, self.stem, self.name, *self.tags, *kinds]))
        return self.says("draft", True) or not _PREP.isdisjoint(labels)


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
