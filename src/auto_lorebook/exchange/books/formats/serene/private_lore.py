"""In Serene Pub a `character` entry is private to its character, and all else is for everyone."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from auto_lorebook.exchange.books.book import Outgoing, Row
from auto_lorebook.exchange.books.formats.serene.reading import META, PRIVATE, SECRETS_OF
from auto_lorebook.exchange.books.slots import at, put
from auto_lorebook.lore.entity import SECRET_LABEL
from auto_lorebook.lore.view import is_secret_entity, is_secret_fact

BindingOf = Callable[[str], Any]  # a binding's local id, by entity; None if it has none


def by_audience(row: Row, item: Outgoing, was: Row | None, binding_of: BindingOf) -> list[Row]:
    """An entity's row, parted into one for everyone and one for each who keeps a secret of it.

    `was` is the row as it was imported, which stays whole while its text is unchanged.
    """
    if at(row, f"{META}.entryType") == PRIVATE:
        return _private_row(row, item) if was and "content" in item.changed else [row]
    if was and "content" not in item.changed:
        old = set(map(str.strip, str(was.get("content")).split("\n")))
        lines = [line for line in item.settings["content"].split("\n") if line.strip() not in old]
        return [row, *_secret_rows(row, item, _parted(lines, item, binding_of)[1])]
    shared, secrets = _parted(row["content"].split("\n"), item, binding_of)
    if not was and len(secrets) == 1 and _is_only_told(item):
        row["content"] = "\n".join(map(_unlabelled, row["content"].split("\n")))
        return [_bound(row, next(iter(secrets)))]
    row["content"] = "\n".join(shared)
    return [row, *_secret_rows(row, item, secrets)]


def for_its_keepers(row: Row, item: Outgoing, binding_of: BindingOf) -> list[Row]:
    """A single fact's row. If it is a secret, each who keeps it has a copy instead."""
    lines = row["content"].split("\n")
    is_private = at(row, f"{META}.entryType") == PRIVATE
    keepers = {} if is_private else _parted(lines, item, binding_of)[1]
    told = {"content": "\n".join(map(_unlabelled, lines))}
    return [_bound(deepcopy(row) | told, keeper) for keeper in keepers] or [row]


def _unlabelled(line: str) -> str:
    return line.removeprefix(SECRET_LABEL)


def _is_only_told(item: Outgoing) -> bool:
    """Whether even its name is for those who have been told. Cast and history need their rows."""
    entity = item.entity
    has_a_part = entity.binding is not None or entity.date is not None
    return not has_a_part and all(fact.known_to for fact in entity.facts)


def _bound(row: Row, binding: Any) -> Row:
    put(row, META, {"entryType": PRIVATE, "bindingLocalId": binding})
    return row


def _parted(
    lines: list[str], item: Outgoing, binding_of: BindingOf
) -> tuple[list[str], dict[Any, list[str]]]:
    """A secret goes to those who know it, or else to its subject. With neither, it stays."""
    knowers = {
        line: fact.known_to for fact in item.entity.facts for line in fact.text.split("\n") if line
    }
    shared: list[str] = []
    secrets: dict[Any, list[str]] = {}
    for line in lines:
        keepers = []
        if line.startswith(SECRET_LABEL):
            known_to = next((who for said, who in knowers.items() if line.endswith(said)), [])
            keepers = [found for who in known_to if (found := binding_of(who)) is not None]
            if not keepers and (own := binding_of(item.entity.id)) is not None:
                keepers = [own]
        for keeper in keepers:
            secrets.setdefault(keeper, []).append(_unlabelled(line))
        if not keepers:
            shared.append(line)
    return shared, secrets


def _secret_rows(row: Row, item: Outgoing, secrets: dict[Any, list[str]]) -> list[Row]:
    """Each has the keys of `row`, and a mark by which an import joins the two again."""
    rows = []
    for keeper, lines in secrets.items():
        title = f"{item.settings['title']} (private)"
        new = deepcopy(row) | {"id": None, "name": title, "comment": title}
        new["content"] = "\n".join(lines)
        put(new, SECRETS_OF, item.settings["title"])
        rows.append(_bound(new, keeper))
    return rows


def _private_row(row: Row, item: Outgoing) -> list[Row]:
    """What a person has revealed or added openly leaves a private row for one of its own."""
    lines = row["content"].split("\n")
    row["content"] = "\n".join(map(_unlabelled, lines))
    came_private = item.imported and any(map(is_secret_fact, item.imported.facts))
    shared = "\n".join(line for line in lines if not line.startswith(SECRET_LABEL)).strip()
    has_an_open_fact = not all(map(is_secret_fact, item.entity.facts))
    if not (came_private and shared and has_an_open_fact) or is_secret_entity(item.entity):
        return [row]
    secret = "\n".join(_unlabelled(line) for line in lines if line.startswith(SECRET_LABEL))
    public = deepcopy(row) | {"content": shared}
    meta = {key: value for key, value in at(row, META).items() if key != "bindingLocalId"}
    put(public, META, meta | {"entryType": "world"})
    if not secret:
        return [public]
    return [public, *_secret_rows(public, item, {at(row, f"{META}.bindingLocalId"): [secret]})]
