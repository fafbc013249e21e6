"""Sets an entity's fields from `FIELD=VALUE` text."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from auto_lorebook.files.yaml_read import explain
from auto_lorebook.lore.attributes import (
    HOLDER,
    KIND,
    LOCATION,
    OPEN,
    PROGRESS,
    PROGRESSES,
    usual_word,
)
from auto_lorebook.lore.change import Asked
from auto_lorebook.lore.entity import MAX_SUMMARY, SETTABLE, TIERS, Activation, Entity
from auto_lorebook.lore.errors import LoreError, did_you_mean
from auto_lorebook.lore.names import name_key, split_list
from auto_lorebook.lore.record import one_line, one_of
from auto_lorebook.lore.view import is_secret_entity
from auto_lorebook.store.draft import items
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.wiki import Wiki

ATTRIBUTES = (LOCATION, HOLDER, KIND, PROGRESS)  # which only a fact can set
FIELDS = (*SETTABLE, *ATTRIBUTES, *Activation.model_fields)
_LISTS = ("aliases", "tags", "keywords", "secondary")
_ASSIGNMENT = re.compile(r"(?:activation\.)?([a-z][\w-]*?)([+-]?)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class FieldEdit:
    field: str
    operator: str  # "" sets; "+" and "-" add to a list and take from it
    value: Any  # None puts the field back to its default


def is_assignment(text: str) -> bool:
    return bool(_ASSIGNMENT.fullmatch(text))


def parse_assignment(text: str) -> FieldEdit:
    found = _ASSIGNMENT.fullmatch(text)
    if not found:
        raise LoreError(f'"{text}" sets nothing. Write FIELD=VALUE, such as priority=80.')
    field, operator, value = found[1].replace("-", "_"), found[2], found[3].strip()
    if field in ("name", "entity", "slug", "category"):
        command = "move" if field == "category" else "rename"
        raise LoreError(
            f"References depend on the {field}. See `auto-lorebook entities {command} --help`."
        )
    if field not in (*FIELDS, "tier"):
        hint = did_you_mean(field, FIELDS) or f" Use one of: {', '.join(FIELDS)}."
        free = "For any other attribute, see `auto-lorebook facts add --help`."
        raise LoreError(f'An entity has no field "{field}".{hint} {free}')
    if field in _LISTS:
        return FieldEdit(field, operator, split_list(value))
    if field == "date" and not operator:  # read later, by the wiki's calendar
        return FieldEdit(field, "", value or None)
    if operator:
        raise LoreError(f"{field} is not a list. Write {field}=VALUE.")
    if field == "summary" and len(value) > MAX_SUMMARY:
        raise LoreError(f"A summary has at most {MAX_SUMMARY} characters. Put the rest in facts.")
    return _checked(field, usual_word(field, value) or None)


def _checked(field: str, value: str | None) -> FieldEdit:
    try:
        if field == "tier":
            return _checked("priority", str(TIERS[one_of("tier", list(TIERS))(value)]))
        if field == PROGRESS:
            return FieldEdit(field, "", one_of(field, PROGRESSES)(value or OPEN))
        if field in ATTRIBUTES:
            return FieldEdit(field, "", value and one_line(value))
        if field in SETTABLE:
            stub = {"entity": "-", "category": "events", "slug": "-", field: value}
            return FieldEdit(field, "", Entity.model_validate(stub).data().get(field))
        return FieldEdit(field, "", Activation.model_validate({field: value}).data().get(field))
    except ValidationError as error:
        raise LoreError(f"{field} was not set: {explain(error)}") from None
    except ValueError as error:
        raise LoreError(str(error)) from None


def assign(wiki: Wiki, entity: EntityDraft, assignment: FieldEdit) -> None:
    field, value = assignment.field, assignment.value
    holder = entity.data if field in SETTABLE else dict(entity.data.get("activation") or {})
    if field in _LISTS:
        value = _combined(items(holder, field), assignment)
    if field == "date" and value:
        value = wiki.context().calendar.parse(value).data()
    if field == "aliases" and assignment.operator != "-":
        for alias in assignment.value:
            if taken := [other for other in wiki.index.named(alias) if other != entity.id]:
                raise LoreError(f'"{alias}" names {taken[0]} already.')
    if field == "binding" and (other := wiki.index.bindings().get(value, entity.id)) != entity.id:
        name = wiki.index.name_of(other)
        raise LoreError(f"Binding {value} is {name}'s already. Unset it there first.")
    if field in ("secret", "visibility"):
        entity.ask(Asked.to_mark(value in (True, "hidden")))
    elif field == "aliases" and is_secret_entity(entity.entity):
        entity.ask(Asked.TO_HIDE)  # whatever uses the new name
    if field in SETTABLE:
        entity.set(field, value)
    else:
        changed = {
            k: v for k, v in (holder | {field: value}).items() if k != field or v not in (None, [])
        }
        entity.set("activation", changed or None)


def _combined(stored: list[Any], assignment: FieldEdit) -> list[Any]:
    """Entries that stay are left as they were written."""

    def key(entry: Any) -> str:
        text = str(entry["name"] if isinstance(entry, dict) else entry)
        return name_key(text) if assignment.field == "aliases" else text.casefold()

    given = {key(entry): entry for entry in assignment.value}
    if assignment.operator == "-":
        return [entry for entry in stored if key(entry) not in given]
    kept = {key(e): e for e in stored if assignment.operator == "+" or key(e) in given}
    return [*kept.values(), *(entry for name, entry in given.items() if name not in kept)]
