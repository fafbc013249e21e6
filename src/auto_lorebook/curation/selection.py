"""Picks entities by what they are, and puts them in order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from auto_lorebook.index.rows import EntityRow
from auto_lorebook.lore.attributes import STATE, usual_word
from auto_lorebook.lore.entity import entity_path, tier
from auto_lorebook.lore.names import words
from auto_lorebook.lore.wording import stems
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import has_value

Order = Literal["name", "priority", "position", "created", "changed"]


@dataclass(frozen=True)
class Filter:
    category: str | None = None
    tags: Sequence[str] = ()
    tier: str | None = None
    search: str | None = None
    where: Sequence[tuple[str, str]] = ()  # each an attribute and its value; "" for any

    def __bool__(self) -> bool:
        return any(vars(self).values())


def select(canon: Canon, wanted: Filter) -> list[EntityRow]:
    """The entities that meet every condition, by name."""
    said = " ".join(stems(wanted.search or ""))
    found = canon.saying(wanted.search or "")
    saying = {holder for holder, fact in found if said in " ".join(stems(fact.text))}
    phrase = " ".join(words(wanted.search or "")) or wanted.search or ""
    keyed = canon.keyed_or_pinned() if phrase else []
    saying.update(holder for holder, fact in keyed if _any_holds(fact.activation.keywords, phrase))

    def fits(listed: EntityRow) -> bool:
        tags = listed.head.get("tags", [])
        if phrase and listed.id not in saying:
            texts = [listed.name, *listed.aliases, *tags, listed.head.get("summary", "")]
            texts += listed.head.get("activation", {}).get("keywords", [])
            if not _any_holds(texts, phrase):
                return False
        return (
            wanted.category in (None, listed.category)
            and wanted.tier in (None, tier(listed.priority))
            and {tag.casefold() for tag in wanted.tags} <= {tag.casefold() for tag in tags}
        )

    return _standing(canon, list(filter(fits, canon.listing())), wanted.where)


def _any_holds(texts: Sequence[str], phrase: str) -> bool:
    return any(phrase in " ".join(words(text)) for text in texts)


def _standing(
    canon: Canon, found: list[EntityRow], where: Sequence[tuple[str, str]]
) -> list[EntityRow]:
    """Most entities have no attribute at all, and are judged without being read."""
    if not where:
        return found
    setters = {entity.id: entity for entity in canon.setting_attributes()}
    plain_fits = all(name == STATE and usual_word(name, v) in ("", "active") for name, v in where)

    def fits(listed: EntityRow) -> bool:
        entity = setters.get(listed.id)
        if not entity and (STATE in listed.head or listed.category == "threads"):
            entity = canon.entity(listed.id)
        return all(has_value(canon, entity, *pair) for pair in where) if entity else plain_fits

    return list(filter(fits, found))


def in_order(canon: Canon, found: list[EntityRow], order: Order) -> list[EntityRow]:
    """Names and positions rise; priorities and times fall, so the first is the most or latest."""

    def saved(listed: EntityRow) -> str:
        seconds = (canon.wiki.root / entity_path(canon.stored_id(listed.id))).stat().st_mtime
        return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")

    def position(listed: EntityRow) -> tuple[bool, int]:
        place = listed.head.get("activation", {}).get("position")
        return place is None, place or 0

    keys: dict[Order, Callable[[EntityRow], Any]] = {
        "name": lambda listed: 0,
        "priority": lambda listed: -listed.priority,
        "position": position,
        "created": lambda e: e.head.get("created_at") or e.first_approved or saved(e),
        "changed": lambda listed: (saved(listed), listed.last_approved),
    }
    return sorted(found, key=keys[order], reverse=order in ("created", "changed"))
