"""Keeps a merge of two versions of one entity from showing what neither version showed.

Each side may have dropped another of two marks, or one may have made public what the other has
reworded or added to since. git merges a file alone, so this goes by the marks in that file.
"""

from collections.abc import Sequence
from typing import Any

from auto_lorebook.index.entity_file import entity_from
from auto_lorebook.lore.entity import Alias, Entity, Fact, Scene
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.view import is_secret_entity, is_secret_fact
from auto_lorebook.store.draft import Data, items

_SHORTHAND = {"facts": "text", "aliases": "name", "scenes": "name"}


def _words(part: Fact | Alias | Scene) -> tuple[str | None, ...]:
    if isinstance(part, Fact):
        return (part.text,)
    return (part.name, part.summary) if isinstance(part, Scene) else (part.name,)


def _is_hidden(entity: Entity, part: Fact | Alias | Scene) -> bool:
    is_marked = is_secret_fact(part) if isinstance(part, Fact) else part.secret
    return is_marked or is_secret_entity(entity)


def keep_secrets(merged: Data, sides: Sequence[Data], path: str) -> list[str]:
    """Adds marks to `merged`, and returns the words that it has kept hidden."""
    if "entity" not in merged:
        return []
    path = f"concepts/{path.rpartition('/')[2]}"  # git's path may have any folders; any will do
    try:
        entity, *versions = (entity_from(data, path) for data in (merged, *sides))
    except FileError:  # a broken file closes every restricted view
        return []
    open_sides = [side for side in versions if not is_secret_entity(side)]
    for field in ("name", "summary") if not is_secret_entity(entity) else ():
        said = getattr(entity, field)
        if said and said not in (getattr(side, field) for side in open_sides):
            merged["secret"] = True
            return [entity.name]
    return [words for key in _SHORTHAND for words in _keep_parts(merged, entity, versions, key)]


def _keep_parts(merged: Data, entity: Entity, versions: Sequence[Entity], key: str) -> list[str]:
    shown: set[object] = set()
    hidden: set[object] = set()
    knowers: dict[object, set[str]] = {}
    for side in versions:
        for part in getattr(side, key):
            (hidden if _is_hidden(side, part) else shown).update(_words(part))
            knowers.setdefault(_words(part), set()).update(getattr(part, "known_to", ()))
    entries, kept = items(merged, key), []
    for at, part in enumerate(getattr(entity, key)):
        if not hidden.intersection(filter(None, _words(part))) - shown:
            continue
        marks: dict[str, Any] = {} if _is_hidden(entity, part) else {"secret": True}
        told = getattr(part, "known_to", [])
        if (allowed := [who for who in told if who in knowers.get(_words(part), ())]) != told:
            marks = {"secret": True, "known_to": allowed}
        if marks:
            stored = (
                entries[at] if isinstance(entries[at], dict) else {_SHORTHAND[key]: entries[at]}
            )
            entries[at] = stored | marks
            merged[key] = entries
            kept.append(str(_words(part)[0]))
    return kept
