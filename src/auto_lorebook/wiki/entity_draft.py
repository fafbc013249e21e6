"""Edits one entity's file inside a draft, touching only what it is told to."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from auto_lorebook.files.yaml_read import decode
from auto_lorebook.index.entity_file import parse_entity
from auto_lorebook.lore.change import Asked, Comment
from auto_lorebook.lore.entity import Alias, Category, Entity, Fact, Scene, entity_path
from auto_lorebook.lore.errors import NotFoundError
from auto_lorebook.lore.names import name_key, slugify
from auto_lorebook.lore.record import one_line
from auto_lorebook.store.draft import Data, Draft, items, place

_ENTITY_KEYS = [field.alias or name for name, field in Entity.model_fields.items()]
_FACT_KEYS = list(Fact.model_fields)


class _Positions:
    """Where each id stands in a list that is added to and taken from, without searching it."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._tickets: list[int] = []  # one for each entry, rising
        self._by_id: dict[str, list[int]] = {}  # a file edited by hand may hold an id twice
        for entry_id in ids:
            self.append(entry_id)

    def append(self, entry_id: str) -> None:
        self._tickets.append(self._tickets[-1] + 1 if self._tickets else 0)
        self._by_id.setdefault(entry_id, []).append(self._tickets[-1])

    def find(self, entry_id: str) -> int | None:
        tickets = self._by_id.get(entry_id)
        return bisect_left(self._tickets, tickets[0]) if tickets else None

    def remove(self, entry_id: str) -> None:
        del self._tickets[bisect_left(self._tickets, self._by_id[entry_id].pop(0))]


class EntityDraft:
    def __init__(self, draft: Draft, entity_id: str) -> None:
        self.id, self.path = entity_id, entity_path(entity_id)
        current = draft.read(self.path)
        if current is None:
            raise NotFoundError(f"{self.path} has gone. Restore it, or choose another entity.")
        self.entity = parse_entity(current, self.path)  # as it was before these edits
        self.data = draft.edit(self.path)
        self._draft, self._original = draft, current
        self._fact_ids = _Positions(fact.id for fact in self.entity.facts)
        self._scene_ids = [scene.id for scene in self.entity.scenes]

    @classmethod
    def create(
        cls, draft: Draft, name: str, category: Category, ingest: str | None = None
    ) -> "EntityDraft":
        """A new entity, numbered if another name has taken its slug."""
        slug = base = slugify(name)
        number = 1
        while draft.exists(entity_path(f"{category}/{slug}")):
            holder = cls(draft, f"{category}/{slug}")
            if name_key(holder.entity.name) == name_key(name):
                return holder
            number += 1
            slug = f"{base}-{number}"
        entity = Entity(name=one_line(name), category=category, slug=slug, created_by_ingest=ingest)
        draft.put(entity_path(entity.id), entity)
        return cls(draft, entity.id)

    def ask(self, asked: Asked) -> None:
        """Says that the person wants this edit to change who sees what."""
        self._draft.asked |= asked

    def set(self, key: str, value: Any) -> None:
        """Sets a field. None or an empty list removes it."""
        _set(self.data, key, value, _ENTITY_KEYS)

    def add_alias(self, name: str, ingest: str | None = None, *, secret: bool = False) -> None:
        aliases = items(self.data, "aliases")
        known = [str(self.data["entity"]), *(Alias.model_validate(alias).name for alias in aliases)]
        if name_key(name) not in map(name_key, known):
            alias = Alias(name=name, added_by_ingest=ingest, secret=secret).data()
            self.set("aliases", [*aliases, alias if ingest or secret else name])

    def hide_alias(self, name: str) -> None:
        aliases = items(self.data, "aliases")
        for at, alias in enumerate(aliases):
            if Alias.model_validate(alias).name == name:
                aliases[at] = (alias if isinstance(alias, dict) else {"name": name}) | {
                    "secret": True
                }
        self.set("aliases", aliases)

    def has_fact(self, fact_id: str) -> bool:
        return self._fact_ids.find(fact_id) is not None

    def add_fact(self, fact: Data) -> None:
        self._facts().append(fact)
        self._fact_ids.append(fact["id"])

    def fact(self, fact_id: str) -> Data:
        """A copy of a fact as it is stored."""
        position = self._position(fact_id)
        facts = self.data["facts"]
        stored = facts[position] if isinstance(facts, list) else facts
        return dict(stored) if isinstance(stored, dict) else {"text": stored}

    def set_on_fact(self, fact_id: str, **fields: Any) -> None:
        """A fact typed without an id is given its id now, since it may outlive its wording."""
        fact = self.fact(fact_id)
        for key, value in {"id": fact.get("id") or fact_id, **fields}.items():
            _set(fact, key, value, _FACT_KEYS)
        self._facts()[self._position(fact_id)] = fact

    def _facts(self) -> list[Any]:
        """The stored list itself, since copying it for each of thousands of edits is slow."""
        if not isinstance(self.data.get("facts"), list):
            place(self.data, "facts", items(self.data, "facts"), _ENTITY_KEYS)
        facts: list[Any] = self.data["facts"]
        return facts

    def comments(self) -> list[Comment]:
        """The comments that the file had before these edits."""
        return [comment for comments in self._comments.values() for comment in comments]

    @cached_property
    def _comments(self) -> dict[tuple[str, ...], list[Comment]]:
        """By the fact, or other entry, that they stand in."""
        from auto_lorebook.files.yaml_comments import comments_of

        found: dict[tuple[str, ...], list[Comment]] = {}
        for comment in comments_of(decode(self._original, self.path)[0]):
            found.setdefault(comment.place[:2], []).append(comment)
        return found

    def give_fact(self, fact_id: str, taker: "EntityDraft") -> None:
        """Moves a fact, with its comments."""
        fact = self.fact(fact_id)
        moved = self._comments.get(("facts", str(fact.get("id") or fact["text"])), ())
        places = (c._replace(place=("facts", fact_id, *c.place[2:])) for c in moved)
        taker.add_fact({"id": fact_id} | fact | {"id": fact_id})
        self._draft.add_comments(taker.path, places)
        self.remove_fact(fact_id)

    def remove_fact(self, fact_id: str) -> None:
        position, facts = self._position(fact_id), self._facts()
        del facts[position]
        self._fact_ids.remove(fact_id)
        self.set("facts", facts)

    def add_scene(self, scene: Data) -> None:
        self.set("scenes", [*items(self.data, "scenes"), scene])
        self._scene_ids.append(scene["id"])

    def set_on_scene(self, scene_id: str, **fields: Any) -> None:
        scenes, at = items(self.data, "scenes"), self._scene_position(scene_id)
        scenes[at] = dict(scenes[at])
        for key, value in {"id": scene_id, **fields}.items():
            _set(scenes[at], key, value, list(Scene.model_fields))
        self.set("scenes", scenes)

    def remove_scene(self, scene_id: str) -> Data:
        scenes, at = items(self.data, "scenes"), self._scene_position(scene_id)
        removed: Data = scenes.pop(at)
        del self._scene_ids[at]
        self.set("scenes", scenes)
        return removed

    def _scene_position(self, scene_id: str) -> int:
        if scene_id not in self._scene_ids:
            raise NotFoundError(f"{self.path} no longer has the scene {scene_id}.")
        return self._scene_ids.index(scene_id)

    def _position(self, fact_id: str) -> int:
        if (position := self._fact_ids.find(fact_id)) is None:
            raise NotFoundError(f"{self.path} no longer has the fact {fact_id}.")
        return position


class EntityDrafts(dict[str, EntityDraft]):
    """The entities that one draft edits, each opened once, on first use."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def __missing__(self, entity_id: str) -> EntityDraft:
        return self.setdefault(entity_id, EntityDraft(self._draft, entity_id))


def _set(data: Data, key: str, value: Any, order: list[str]) -> None:
    if value is None or value == []:
        data.pop(key, None)
    else:
        place(data, key, value, order)
