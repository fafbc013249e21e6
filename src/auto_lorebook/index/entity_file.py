"""Turns one entity file into an `Entity`."""

from functools import lru_cache
from typing import Any

from auto_lorebook.files.yaml_read import decode, line_of, load, unshared, validate
from auto_lorebook.lore.entity import Entity, fact_id, scene_id
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.stray_marks import stray_marks
from auto_lorebook.store.draft import items

_SLIPS = {"facts": ("fact",), "status": ()}


def parse_entity(data: bytes, path: str) -> Entity:
    """Every fact gets an id: one typed by hand without one is named after its text."""
    if not path.endswith(".yaml"):
        raise FileError(path, "entity files end in .yaml. Rename it.")
    text = decode(data, path)[0]
    return entity_from(load(text, path), path, text)


def entity_from(stored: dict[str, Any], path: str, text: str = "") -> Entity:
    """`text`, from which the data was loaded, gives an error its line."""
    category, _, slug = path.removesuffix(".yaml").partition("/")
    _refuse_slips(stored, (), path, text)
    stored = _hidden_by_stray_marks(stored)
    entity = validate(Entity, {**stored, "category": category, "slug": slug}, path, text)
    for fact in entity.facts:
        fact.id = fact.id or fact_id(fact.source_id or slug, fact.text)
    for scene in entity.scenes:
        scene.id = scene.id or scene_id(scene)
    return entity


def _hidden_by_stray_marks(stored: dict[str, Any]) -> dict[str, Any]:
    marks = list(stray_marks(stored))
    stored = unshared(stored) if marks else stored
    for mark in marks:
        thing = stored
        if mark.on:
            key, at = str(mark.on[0]), int(mark.on[1])
            entries = stored[key] = items(stored, key)
            if not isinstance(entries[at], dict):
                entries[at] = {"text" if key == "facts" else "name": entries[at]}
            thing = entries[at]
        if mark.at[-1:] in (("visibility",), ("status",), ("state",)):  # which take set words
            thing.pop(str(mark.at[-1]), None)
        thing["secret"] = True
    return stored


@lru_cache(maxsize=1024)
def _meant(key: object) -> str | None:
    """The key that this is a slip for, where ignoring it would lose facts or their doubt."""
    typed = str(key).strip().lower().replace("-", "_").replace(" ", "_")
    for vital, slips in _SLIPS.items():
        if key != vital and (sorted(typed) == sorted(vital) or typed in slips):
            return vital
    return None


def _refuse_slips(stored: Any, where: tuple[str | int, ...], path: str, text: str) -> None:
    if not isinstance(stored, dict):
        return
    for key in filter(_meant, stored):
        problem = f"`{key}` is not a key that is read. Write `{_meant(key)}`, or another word."
        raise FileError(path, problem, line_of(text, [*where, key]))
    for key in () if where else ("facts", "scenes"):
        entries = stored.get(key)
        for at, entry in enumerate(entries if isinstance(entries, list) else ()):
            _refuse_slips(entry, (key, at), path, text)
