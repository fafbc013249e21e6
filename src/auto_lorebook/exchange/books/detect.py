"""Tells a lorebook's format by its content: by its own marks, or else by its entries' fields."""

from collections.abc import Sequence
from typing import Any

from auto_lorebook.exchange.books.book import RULES, Book, Row
from auto_lorebook.exchange.books.fact_entries import rejoin
from auto_lorebook.exchange.books.format import Format
from auto_lorebook.exchange.books.formats import FORMATS
from auto_lorebook.exchange.books.formats.card import DIALECT
from auto_lorebook.exchange.books.slots import at, text
from auto_lorebook.lore.errors import FileError

_UNKNOWN = (
    "this is not a lorebook in a format that is known: {}. To draw facts from other JSON, use "
    "`auto-lorebook run`."
)
# Fields that only one format's entries have, the most telling first.
_SIGNS = {
    "risu": {"insertorder", "secondkey", "alwaysActive"},
    "novelai": {"displayName", "contextConfig", "forceActivation", "text"},
    "agnai": {"entry", "keywords"},
    "sillytavern": {"key", "keysecondary"},
    "card-book": {"keys", "insertion_order", "insertionOrder", "content"},
}


def is_card(value: Any) -> bool:
    marked = str(at(value, "spec")).startswith("chara_card")
    paths = ("first_mes", "data.first_mes", "character_book", "data.character_book")
    return marked or any(at(value, path) is not None for path in paths)


def _unwrapped(value: Any, name: str) -> tuple[Any, str]:
    """The book within, and what to call the whole if it was in something else."""
    if is_card(value):
        book = at(value, "data.character_book") or value.get("character_book")
        if not book:
            raise FileError(name, "this card has no lorebook, so there is nothing to import.")
        version = "V3" if value.get("spec") == "chara_card_v3" else "V2"
        return book, f"Character Card {version}"
    if at(value, "spec") == "lorebook_v3":
        return value.get("data"), "V3 lorebook"
    for path, label in (("lorebook", "NovelAI scenario"), ("content.lorebook", "NovelAI story")):
        if isinstance(at(value, path), dict):
            return at(value, path), label
    return value, ""


def _rows(shell: Row, name: str) -> list[Row]:
    found = shell.get("entries", shell.get("data"))
    if not isinstance(found, dict | list):
        raise FileError(name, _UNKNOWN.format('it has no "entries"'))
    rows = list(found.values()) if isinstance(found, dict) else found
    for place, row in enumerate(rows, 1):
        if row is not None and not isinstance(row, dict):
            raise FileError(name, f"entry {place} is not a JSON object. Mend or remove it.")
    return [row for row in rows if row is not None]  # a null is the hole that a deletion left


def _format(shell: Row, rows: Sequence[Row], name: str) -> Format:
    marks = {
        "novelai": "lorebookVersion" in shell,
        "agnai": shell.get("kind") == "memory",
        "risu": shell.get("type") == "risu",
        "serene-pub": isinstance(at(shell, "extensions.serenepub"), dict),
    }
    fields = {key for row in rows for key in row}
    signs = {kind: bool(fields & telling) for kind, telling in _SIGNS.items()}
    signs["novelai"] &= "content" not in fields
    signs["agnai"] &= "content" not in fields
    bare = "sillytavern" if isinstance(shell.get("entries"), dict) else "card-book"
    found = [kind for tests in (marks, signs) for kind, passes in tests.items() if passes]
    if rows and not found:
        raise FileError(name, _UNKNOWN.format("its entries have no keys or content"))
    form = FORMATS[found[0] if found else bare]()
    if rows and fields.isdisjoint(form.slots["content"].paths):
        lacking = f'no entry has the "{form.slots["content"].paths[0]}" of a {form.label}'
        raise FileError(name, _UNKNOWN.format(lacking))
    return form


def read_book(value: Any, name: str, rules: int = RULES) -> Book:
    """`value` is the file's JSON, and `name` what to call the file in an error."""
    inner, label = _unwrapped(value, name)
    shell = {"data": inner} if isinstance(inner, list) else inner
    if not isinstance(shell, dict):
        raise FileError(name, _UNKNOWN.format("it holds no JSON object"))
    rows = _rows(shell, name)
    form, fields = _format(shell, rows, name), {key for row in rows for key in row}
    if form.name == "sillytavern" and ("is_creation" in shell or "keys" in fields):
        label = "Chub lorebook"
    elif form.name == "card-book" and fields & {"insertionOrder", "secondaryKeys"}:
        label = DIALECT
    elif form.name not in ("card-book", "novelai"):
        label = form.label
    if form.name == "risu":
        shell = {k: v for k, v in shell.items() if k != "entries"} | {"data": rows}
    elif "entries" not in shell:
        shell = {k: v for k, v in shell.items() if k != "data"} | {"entries": rows}
    form.rules = rules
    try:
        book = form.read(shell, rows, label)
    except ValueError as fault:
        raise FileError(name, f"{fault}. Mend it, or export the book again.") from None
    rejoin(book)
    owner = at(value, "data.name") if is_card(value) else None
    character = text(owner) if isinstance(owner, str) else ""
    book.name = book.name or character
    for entry in book.entries:
        entry.character = character
    return book
