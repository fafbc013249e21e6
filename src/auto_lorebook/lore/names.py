"""How names are compared, found in text, and turned into file names."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

MAX_SLUG_BYTES = 120

# Scripts written without spaces: each character counts as a word.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
# Accents and Indic vowel signs, which `\w` leaves out although they are part of a word.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
LETTER = rf"(?:[^\W_{UNSPACED}]|[{_MARKS}])"
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
ACCENT = re.compile("(?<=[a-zA-Z\u0370-\u03ff])[\u0300-\u036f]+")
REGEX_KEY = re.compile(r"/(.+)/([dgimsuvy]*)", re.DOTALL)  # a keyword written /pattern/flags
# A comma inside a /regular expression/ does not end the entry.
_ENTRY = re.compile(r"\s*(/(?:\\.|[^\\/])+/[a-z]*(?=\s*(?:[,，]|$))|[^,，]+)")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


@cache
def _any_word() -> re.Pattern[str]:
    """Its ranges are slow to compile, and most commands meet only ASCII."""
    return re.compile(rf"[{UNSPACED}]|{LETTER}+")


@lru_cache(maxsize=1 << 16)
def _fold(word: str) -> str:
    bare = ACCENT.sub("", unicodedata.normalize("NFKD", word))
    return unicodedata.normalize("NFC", bare).casefold()


def words(text: str) -> list[str]:
    """The words of `text`, without case, punctuation or Latin accents."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [_fold(word) for word in _any_word().findall(text)]


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each of `words(text)` stands in `text`."""
    return [
        found.span() for found in (_ASCII_WORD if text.isascii() else _any_word()).finditer(text)
    ]


def name_key(name: str) -> str:
    """What two spellings of one name share: "The Drowned Bell" and "drowned-bell" have one key."""
    parts = words(name)
    if len(parts) > 1 and parts[0] == "the":
        del parts[0]
    return " ".join(parts) or name.strip()


def without_articles(names: Iterable[str]) -> list[str]:
    """Gives "Drowned Bell" for "the Drowned Bell". One word alone could mean anything."""
    return [name[4:] for name in names if name.lower().startswith("the ") and " " in name[4:]]


def split_list(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (entry.strip() for entry in _ENTRY.findall(text)))))


def digest(*parts: str | bytes, length: int = 10) -> str:
    data = b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(data).hexdigest()[:length]


def slugify(name: str) -> str:
    """A file stem for `name` that keeps its script, and is safe on Windows and case-blind disks."""
    plain = _fold(re.sub("['’]", "", name))
    slug = re.sub(rf"(?:(?!{LETTER})[^{UNSPACED}])+", "-", plain)
    slug = slug.encode()[:MAX_SLUG_BYTES].decode(errors="ignore").strip("-")
    if not slug or _WINDOWS_DEVICE.fullmatch(slug):
        return f"{slug or 'entity'}-{digest(name, length=6)}"
    return slug


class Spelling(NamedTuple):
    """One name or alias, and whom it stands for."""

    key: str
    written: str
    target: str


class Mention(NamedTuple):
    start: int
    end: int
    target: str


class Starting:
    """The spellings that start with one word. Thousands may, so they are looked up by key."""

    def __init__(self, spellings: Iterable[Spelling] = ()) -> None:
        self.by_key: dict[str, list[Spelling]] = {}  # each in order of preference
        self._sizes: list[int] = []
        for spelling in spellings:
            self.add(spelling)

    def add(self, spelling: Spelling) -> None:
        self.by_key.setdefault(spelling.key, []).append(spelling)
        if (size := spelling.key.count(" ") + 1) not in self._sizes:
            self._sizes = sorted([*self._sizes, size], reverse=True)

    def at(self, parts: Sequence[str], at: int) -> list[tuple[int, Spelling]]:
        """Those that stand at `parts[at]`, longest first, with their lengths in words."""
        return [
            (size, spelling)
            for size in self._sizes
            if at + size <= len(parts)
            for spelling in self.by_key.get(" ".join(parts[at : at + size]), ())
        ]


def find_mentions(
    text: str, spelled: Callable[[str], Starting | None], *, in_titles: bool = False
) -> Iterator[Mention]:
    """The names in `text`, longest first and never overlapping.

    With `in_titles`, a thread's title is followed by the names within it: "Raise the Drowned Bell"
    speaks of the bell too.
    """
    parts = words(text)
    spans: list[tuple[int, int]] = []
    free = 0
    for at, word in enumerate(parts):
        if at < free or not (options := spelled(word)):
            continue
        for size, (_, written, target) in options.at(parts, at):
            spans = spans or word_spans(text)
            # A woman called Hope is not meant by every "hope".
            if size > 1 or written.islower() or not text[spans[at][0]].islower():
                yield Mention(spans[at][0], spans[at + size - 1][1], target)
                if not (in_titles and target.startswith("threads/")):
                    free = at + size
                    break


def all_named(text: str, spelled: Callable[[str], Starting | None]) -> set[Spelling]:
    """Every spelling that `text` could hold, in any case and even within a longer one."""
    parts = words(text)
    options = ((at, spelled(word)) for at, word in enumerate(parts))
    return {spelling for at, some in options if some for _, spelling in some.at(parts, at)}


class NameFinder:
    """Finds a fixed set of names in text. Where two share a spelling, the first added wins."""

    def __init__(self) -> None:
        self._by_first_word: dict[str, Starting] = {}

    def add(self, name: str, target: str) -> None:
        key = name_key(name)
        first = key.partition(" ")[0]
        self._by_first_word.setdefault(first, Starting()).add(Spelling(key, name, target))

    def find(self, text: str) -> list[Mention]:
        return list(find_mentions(text, self._by_first_word.get))

    def all_named(self, text: str) -> set[Spelling]:
        return all_named(text, self._by_first_word.get) if self._by_first_word else set()
