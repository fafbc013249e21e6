"""Finds an entity by a part of a name. Only the names that a view has are looked at."""

import re
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.wording import is_common
from auto_lorebook.wiki.view.seen import SeenEntity

if TYPE_CHECKING:
    from auto_lorebook.wiki.view.canon import Canon

_OFFERED = 5


def by_part_of_name(canon: "Canon", part: str) -> SeenEntity | None:
    """A person's first name or surname; or else the start of a name; or else words within one."""
    key = name_key(part)
    if not key or is_common(key):
        return None
    ids = sorted(canon.wiki.index.with_name_holding(part, whole=False))
    people = [entity_id for entity_id in ids if entity_id.startswith("characters/")]

    def holds(name: str) -> bool:
        own = re.sub(r"\S+['’]s\b", "", name)  # "Jester's mother" is not called Jester
        return f" {key} " in f" {name_key(own)} "

    def starts(name: str) -> bool:
        return name_key(name).startswith(key)

    found = _fitting(canon, people, holds) or _fitting(canon, ids, starts)
    # A thread's title often holds the name of what it is about, as "Raise the Bell" does.
    things = [entity_id for entity_id in ids if not entity_id.startswith("threads/")]
    found = found or _fitting(canon, things, holds) or _fitting(canon, ids, holds)
    if found[1:]:
        names = [entity.name for entity in found[:_OFFERED]]
        last = "others" if found[_OFFERED:] else names.pop()
        raise LoreError(f'"{part}" could be {", ".join(names)} or {last}. Give more of the name.')
    return found[0] if found else None


def _fitting(canon: "Canon", ids: list[str], fits: Callable[[str], bool]) -> list[SeenEntity]:
    seen = filter(None, map(canon.entity, ids))
    return list(islice((e for e in seen if any(map(fits, e.names))), _OFFERED + 1))
