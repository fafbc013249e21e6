"""Turns one entity file into an `Entity`."""

from functools import lru_cache
from typing import Any

from auto_lorebook.files.yaml_read import decode, line_of, load, validate
from auto_lorebook.lore.entity import Entity, fact_id, scene_id
from auto_lorebook.lore.errors import FileError

_SLIPS = {
    "facts": ("fact",),
    "secret": ("secrect", "secrete", "secrt", "is_secret"),
    "status": (),
    "known_to": ("knownto", "known_by", "know_to"),
}


def parse_entity(data: bytes, path: str) -> Entity:
    """Every fact gets an id: one typed by hand without one is named after its text."""
    if not path.endswith(".yaml"):
        raise FileError(path, "entity files end in .yaml. Rename it.")
    category, _, slug = path.removesuffix(".yaml").partition("/")
    text = decode(data, path)[0]
    stored = load(text, path)
    _refuse_slips(stored, (), path, text)
    entity = validate(Entity, {**stored, "category": category, "slug": slug}, path, text)
    for fact in entity.facts:
        fact.id = fact.id or fact_id(fact.source_id or slug, fact.text)
    for scene in entity.scenes:
        scene.id = scene.id or scene_id(scene)
    return entity


@lru_cache(maxsize=1024)
def _meant(key: object) -> str | None:
    """The key that this is a slip for, where ignoring it would hide facts or show a secret."""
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
    relation = stored.get("relation")
    if where and str(stored.get("visibility")).lower() in ("secret", "hidden"):
        problem = "`visibility` is not read here. Write `secret: true`."
        raise FileError(path, problem, line_of(text, [*where, "visibility"]))
    if isinstance(relation, dict) and relation.get("secret"):
        problem = "`secret` is not read within a relation. Write `visibility: secret`."
        raise FileError(path, problem, line_of(text, [*where, "relation", "secret"]))
    for key in () if where else ("facts", "scenes"):
        entries = stored.get(key)
        for at, entry in enumerate(entries if isinstance(entries, list) else ()):
            _refuse_slips(entry, (key, at), path, text)
