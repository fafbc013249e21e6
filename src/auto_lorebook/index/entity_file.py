"""Turns one entity file into an `Entity`."""

from auto_lorebook.files.yaml_read import decode, load, validate
from auto_lorebook.lore.entity import Entity, fact_id
from auto_lorebook.lore.errors import FileError


def parse_entity(data: bytes, path: str) -> Entity:
    """Every fact gets an id: one typed by hand without one is named after its text."""
    if not path.endswith(".yaml"):
        raise FileError(path, "entity files end in .yaml. Rename it.")
    category, _, slug = path.removesuffix(".yaml").partition("/")
    text = decode(data, path)[0]
    entity = validate(Entity, {**load(text, path), "category": category, "slug": slug}, path, text)
    for fact in entity.facts:
        fact.id = fact.id or fact_id(fact.source_id or slug, fact.text)
    return entity
