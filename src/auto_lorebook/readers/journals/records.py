"""Finds the entries among Foundry's records, of any version, and who may read each page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.wording import counted
from auto_lorebook.readers.json_text import JsonNode, looks_like_json, nodes, values
from auto_lorebook.readers.source_file import SourceFile

_ID = re.compile(r"[A-Za-z0-9]{16}")
# Adventures and exported packs hold their records in lists.
_LISTS = ("journal", "journals", "entries", "items", "documents", "folders")
_OTHER_LISTS = ("actors", "items", "scenes", "tables")
_INHERIT, _OBSERVER = -1, 2


@dataclass
class Page:
    id: str
    name: str
    html: str
    is_hidden: bool
    level: int = 1


@dataclass
class Entry:
    id: str
    name: str
    folders: list[str]  # the outermost first
    pages: list[Page]
    is_hidden: bool


@dataclass
class Journal:
    entries: list[Entry] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # by id, of actors and the like too
    warnings: list[str] = field(default_factory=list)


def is_journal(file: SourceFile) -> bool:
    try:
        return looks_like_json(file) and any(map(_is_entry, records(file)))
    except FileError:  # another reader may be able to pass over the broken part
        return False


def records(file: SourceFile) -> Iterator[JsonNode]:
    waiting = values(file)[::-1]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value[::-1]
        elif isinstance(value, JsonNode):
            yield value
            waiting += [value[key] for key in _LISTS if isinstance(value.get(key), list)]


def _is_entry(record: JsonNode) -> bool:
    if not record.words("name"):
        return False
    if any(_has_text(page) for page in (record, *record.children("pages"))):
        return True
    # Before version 10 an entry held its text itself, as another program's lorebook entry does.
    is_foundrys = isinstance(record.get("flags"), dict) or "permission" in record
    is_foundrys = is_foundrys or bool(_ID.fullmatch(record.raw("_id")))
    has_body = isinstance(record.get("content"), str) or isinstance(record.get("pages"), list)
    return is_foundrys and has_body and "keys" not in record


def _has_text(page: JsonNode) -> bool:
    text = page.child("text")
    return bool(text.raw("content") or text.raw("markdown")) and (
        "format" in text or page.get("type") == "text"
    )


def journal_of(found: Sequence[JsonNode]) -> Journal:
    # A `.db` file is a log: a record's last line counts, and may say that it was deleted.
    latest = {record.raw("_id") or str(at): record for at, record in enumerate(found)}
    live = {key: record for key, record in latest.items() if not record.get("$$deleted")}
    others = [other for r in live.values() for key in _OTHER_LISTS for other in r.children(key)]
    journal = Journal(names={r.raw("_id"): r.words("name") for r in (*others, *live.values())})
    entries = [record for record in live.values() if _is_entry(record)]
    journal.entries = [_entry(record, live) for record in entries]
    pages = [page for entry in journal.entries for page in entry.pages]
    if hidden := sum(page.is_hidden for page in pages):
        journal.warnings.append(
            f"{counted(hidden, 'page')} that not every player may read in Foundry will be secret."
        )
    if unstated := sum(_level(record) is None for record in entries):
        journal.warnings.append(
            f"it does not say who may read {counted(unstated, 'entry')}, so only what is marked "
            "there will be secret."
        )
    if empty := sum(not page.html.strip() for page in pages):
        journal.warnings.append(
            f"left out {counted(empty, 'page')} with no text, such as a picture."
        )
    unread = {id(r) for r in (*others, *live.values()) if "system" in r or "tokens" in r}
    if unread := unread - set(map(id, entries)):
        journal.warnings.append(f"left out {counted(len(unread), 'record')} outside its journals.")
    return journal


def _level(record: JsonNode) -> int | None:
    """What any player may do. A grant to one user may be the game master's, so it is ignored."""
    given = record.get("ownership", record.get("permission"))
    if given is None or given == {}:
        return None
    try:
        return int(given["default"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return 0


def _entry(record: JsonNode, by_id: dict[str, JsonNode]) -> Entry:
    stated, name = _level(record), record.words("name")
    level = _OBSERVER if stated in (None, _INHERIT) else stated or 0
    pages = []
    for page in sorted(nodes(record.get("pages")), key=_order) or [record]:
        own = level if (own := _level(page)) in (None, _INHERIT) else own or 0
        is_hidden = level <= 0 or own < _OBSERVER
        depth = int(page.child("title").number("level") or 1)
        pages.append(Page(page.raw("_id"), page.words("name"), _html(page), is_hidden, depth))
    above: dict[str, str] = {}
    key = _folder(record)
    while key in by_id and key not in above:
        above[key], key = by_id[key].words("name"), _folder(by_id[key])
    folders = [folder for folder in reversed(above.values()) if folder]
    return Entry(record.raw("_id"), name, folders, pages, all(page.is_hidden for page in pages))


def _folder(record: JsonNode) -> str:
    return record.raw("folder") or record.raw("parent")


def _order(page: JsonNode) -> float:
    sort = page.get("sort")
    return sort if isinstance(sort, int | float) else 0


def _html(page: JsonNode) -> str:
    text = page.child("text")
    if text.raw("markdown") and not text.raw("content"):
        from markdown_it import MarkdownIt

        return str(MarkdownIt().enable("table").render(text.raw("markdown")))
    return text.raw("content") or page.raw("content")
