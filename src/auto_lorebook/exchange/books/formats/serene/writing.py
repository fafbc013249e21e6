"""Writes the cast, history, scenes and graph of a Serene Pub book, patching what was imported."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from itertools import count
from typing import Any, TypeVar

from auto_lorebook.exchange.books.book import Book, Outgoing, Row
from auto_lorebook.exchange.books.entities import part_id
from auto_lorebook.exchange.books.formats.serene.private_lore import by_audience, for_its_keepers
from auto_lorebook.exchange.books.formats.serene.reading import (
    META,
    PEOPLE,
    PRIVATE,
    SHEETS,
    TYPES,
    binding_number,
    sheet_of,
)
from auto_lorebook.exchange.books.slots import at, put, rows_at
from auto_lorebook.lore.bindings import numbers_in, token
from auto_lorebook.lore.entity import Entity, Fact, Scene
from auto_lorebook.lore.view import is_secret_entity

T = TypeVar("T")


def _patched(row: Row | None, fields: Callable[[T], Row], now: T, was: T | None) -> Row:
    """An imported row with the fields that have changed since, or else a new one."""
    if row is None:
        return fields(now)
    old = fields(was) if was else {}
    return deepcopy(row) | {key: v for key, v in fields(now).items() if old.get(key, ...) != v}


def _largest_id(value: Any) -> int:
    if isinstance(value, dict):
        own = [value[key] for key in ("localId", "entryLocalId") if type(value.get(key)) is int]
        return max([0, *own, *map(_largest_id, value.values())])
    return max(map(_largest_id, value), default=0) if isinstance(value, list) else 0


class StoryWriter:
    """Local ids mean something only in one book, so only `own`'s rows can be patched."""

    def __init__(
        self, shell: Row, items: Sequence[Outgoing], own: Book | None, bindings: bool, graph: bool
    ) -> None:
        self._shell, self._own, self._bindings, self._graph = shell, own, bindings, graph
        self._items = {item.entity.id: item for item in items if not item.fact_id}
        self._fresh = count(_largest_id(own.shell if own else None) + 1)
        self._ids: dict[tuple[str, str], Any] = {}
        self._rows: dict[str, Row] = {}  # by entity
        self._extras: dict[str, int] = {}  # the local ids of those who are bound only for a scene
        self.losses: Counter[str] = Counter()
        # Rows that stand for an entity, or for one of its facts: those not written again are gone.
        self._claimed = {id(row) for e in (own.entries if own else ()) for row in e.parts.values()}

    def _part(self, item: Outgoing, name: str) -> Row | None:
        if not item.entry or item.book is not self._own:
            return None
        if name == "history":
            return at(item.entry.row, META) if at(item.entry.row, f"{META}.localId") else None
        source_id = item.entity.origin.source_id if item.entity.origin else ""
        ours = {part_id(source_id, key): row for key, row in item.entry.parts.items()}
        return item.entry.parts.get(name) or ours.get(name[2:])

    def _local_id(self, kind: str, entity_id: str | None) -> Any:
        item = self._items.get(entity_id or "")
        if item is None or (kind == "history" and not _is_history(item.entity)):
            return None
        if kind == "binding" and (item.entity.binding is None or not self._bindings):
            return None
        if (kind, item.entity.id) not in self._ids:
            known = at(self._part(item, kind), "localId")
            self._ids[kind, item.entity.id] = next(self._fresh) if known is None else known
        return self._ids[kind, item.entity.id]

    def needs_a_row(self, item: Outgoing) -> bool:
        """Not a character of whom there is nothing to say beyond a node or a binding."""
        is_mute = item.entity.category == "characters" and not item.settings["content"]
        return not is_mute or bool(item.entry and item.entry.row)

    def rows(self, row: Row, item: Outgoing) -> list[Row]:
        """An entity's row with Serene Pub's own fields, and any others that its secrets need."""
        was = item.entry.row if item.entry and item.book is self._own else None
        rows = [self._marked(row, item, was)]
        binding_of = partial(self._local_id, "binding")
        if item.fact_id:
            return for_its_keepers(row, item, binding_of)
        if self._bindings:
            rows = by_audience(row, item, was, binding_of)
        self._rows[item.entity.id] = rows[0]
        return rows

    def _marked(self, row: Row, item: Outgoing, own: Row | None) -> Row:
        meta = _patched(
            (at(row, META) or {}) if own else None, self._kind, item.entity, item.imported
        )
        if own and at(own, f"{META}.entryType") == PRIVATE:
            meta["entryType"] = PRIVATE  # only `by_audience` may open it to everyone
        was = {scene.id: scene for scene in item.imported.scenes} if item.imported else {}
        if meta.get("entryType") == "history" and (item.entity.scenes or was):
            meta["scenes"] = [
                self._scene(self._part(item, scene.id), scene, was.get(scene.id))
                for scene in item.entity.scenes
            ]
        if not self._bindings and meta.pop("bindingLocalId", None) is not None:
            if meta.get("entryType") == PRIVATE:
                self.losses["that lore is private to a character"] += 1
            meta["entryType"] = "world"
        if meta:
            put(row, META, meta)
        return row

    def _kind(self, entity: Entity) -> Row:
        if entity.date and _is_history(entity):
            history = {"entryType": "history", "localId": self._local_id("history", entity.id)}
            return history | entity.date.model_dump() | {"isCompleted": entity.completed}
        binding = self._local_id("binding", entity.id)
        if binding is not None and is_secret_entity(entity):
            return {"entryType": PRIVATE, "bindingLocalId": binding}
        return {"entryType": TYPES.get(entity.category, "world"), "category": entity.category}

    def _scene(self, row: Row | None, scene: Scene, was: Scene | None) -> Row:
        found: Row = {} if row else {"localId": next(self._fresh)}
        found |= _patched(row, lambda s: {"name": s.name, "summary": s.summary}, scene, was)
        for key, names in PEOPLE.items():
            if not (row and was and getattr(was, key) == getattr(scene, key)):
                name = next((name for name in names if name in found), names[0])
                cast = (self._in_cast(ref) for ref in getattr(scene, key) if ref in self._items)
                found[name] = [who for who in cast if who is not None]
        return found

    def _in_cast(self, entity_id: str) -> Any:
        """A scene knows its people only by their bindings, so one who has none is given one."""
        entity = self._items[entity_id].entity
        if not self._bindings:
            self.losses["a scene's cast, which Serene Pub reads only with bindings"] = 0
            return entity.name
        if (known := self._local_id("binding", entity_id)) is not None:
            return known
        if entity.category != "characters":
            self.losses["what a scene mentions, but for characters"] = 0
            return None
        if entity_id not in self._extras:
            self._extras[entity_id] = next(self._fresh)
        return self._extras[entity_id]

    def finish(self) -> None:
        meta = at(self._shell, META)
        if self._bindings:
            self._write_cast()
        else:
            meta.update({key: [] for key in ("bindings", *SHEETS)})
        if self._graph:
            self._write_graph()
        else:
            meta.pop("narrativeGraph", None)

    def _imported(self, path: str) -> list[Row]:
        return rows_at(self._own.shell, f"{META}.{path}") if self._own else []

    def _replace(self, path: str, rows: Sequence[tuple[Row | None, Row]]) -> None:
        """Each row is given with the imported one that it stands for, whose place it takes."""
        old = self._imported(path)
        patched = {id(was): row for was, row in rows if was}
        kept = [
            patched.get(id(r), r) for r in old if id(r) in patched or id(r) not in self._claimed
        ]
        if rows or old or not self._own:
            put(self._shell, f"{META}.{path}", [*kept, *(row for was, row in rows if not was)])

    def _write_cast(self) -> None:
        rows: list[tuple[Row | None, Row]] = []
        sheets: list[Row] = []
        for item in self._items.values():
            entity, was = item.entity, self._part(item, "binding")
            if entity.binding is None:
                continue
            row = deepcopy(was) or self._new_binding(entity, sheets)
            if binding_number(row) != entity.binding:
                row["bindingText"] = token(entity.binding)
            if "title" in item.changed and was and (sheet := sheet_of(self._shell, was)):
                put(sheet, "card.data.name" if at(sheet, "card.data") else "card.name", entity.name)
            rows.append((was, row))
        taken = {item.entity.binding for item in self._items.values()}
        rows += ((None, row) for row in self._extra_bindings())
        before = self._imported("bindings")
        self._claimed.update(id(row) for row in before if binding_number(row) in taken)
        self._replace("bindings", rows)
        linked = rows_at(self._shell, f"{META}.bindings")
        for kind, key in SHEETS.items():
            gone = {str(b.get(key)) for b in before} - {str(b.get(key)) for b in linked}
            kept = [
                s
                for s in rows_at(self._shell, f"{META}.{kind}")
                if str(s.get("localId")) not in gone
            ]
            kept += sheets if kind == "characters" else []
            if kept or gone - {"None"} or not self._own:
                put(self._shell, f"{META}.{kind}", kept)

    def _extra_bindings(self) -> list[Row]:
        """With no card, as for a character in the background there."""
        if not self._extras:
            return []
        items = self._items.values()
        used = numbers_in(ascii([self._own and self._own.shell, *(i.entity for i in items)]))
        free = count(1 + max([*used, *(item.entity.binding or 0 for item in items)]))
        return [
            {"localId": local_id, "bindingText": token(next(free)), "kind": "character"}
            | dict.fromkeys(SHEETS.values())
            | {"ownName": self._items[entity_id].entity.name}
            for entity_id, local_id in self._extras.items()
        ]

    def _new_binding(self, entity: Entity, sheets: list[Row]) -> Row:
        data = {"name": entity.name, "description": entity.summary or ""}
        card = {"spec": "chara_card_v2", "spec_version": "2.0", "data": data}
        sheets.append({"localId": next(self._fresh), "card": card})
        return {
            "localId": self._local_id("binding", entity.id),
            "kind": "character",
            "characterLocalId": sheets[-1]["localId"],
            "personaLocalId": None,
        }

    def _write_graph(self) -> None:
        edges = []
        for item in self._items.values():
            was = {fact.id: fact for fact in item.imported.facts} if item.imported else {}
            for fact in item.entity.facts:
                if fact.relation and fact.relation.to in self._items and fact.status != "disproven":
                    row, old = self._part(item, fact.id), was.get(fact.id)
                    edge = _patched(row, self._edge, fact, old)
                    if not row:
                        edge = self._end("from", item.entity.id) | edge
                    if not (row and old and old.relation and old.relation.to == fact.relation.to):
                        edge.pop("toLocalId", None)
                        edge |= self._end("to", fact.relation.to)
                    edges.append((row, edge))
        nodes = []
        for entity_id, item in self._items.items():
            row, is_new = self._part(item, "node"), item.book is None or item.book is not self._own
            is_needed = ("node", entity_id) in self._ids or entity_id in self._extras
            if row or is_needed or (is_new and item.entity.category == "characters"):
                node = _patched(row, self._node, item.entity, item.imported)
                if entity_id in self._extras:
                    node["bindingLocalId"] = self._extras[entity_id]
                if row and node.get("aliases") != row.get("aliases"):
                    _keep_absorbed_apart(node)
                nodes.append((row, node))
        if nodes or at(self._shell, f"{META}.narrativeGraph"):
            if not at(self._shell, f"{META}.narrativeGraph"):
                put(self._shell, f"{META}.narrativeGraph.version", 1)
            self._replace("narrativeGraph.nodes", nodes)
            self._replace("narrativeGraph.relationships", edges)
        for node in () if self._bindings else rows_at(self._shell, f"{META}.narrativeGraph.nodes"):
            node["bindingLocalId"] = None

    def _end(self, side: str, entity_id: str) -> Row:
        """One end of a link: one of the cast, or else an entry."""
        item, row = self._items[entity_id], self._rows.get(entity_id)
        if row is None or item.entity.category == "characters" or self._part(item, "node"):
            node = self._local_id("node", entity_id)
            return {side: {"kind": "cast", "node": node}, f"{side}LocalId": node}
        if at(row, f"{META}.entryLocalId") is None:
            put(row, f"{META}.entryLocalId", next(self._fresh))
        return {side: {"kind": "entry", "entry": at(row, f"{META}.entryLocalId")}}

    def _node(self, entity: Entity) -> Row:
        return {
            "localId": self._local_id("node", entity.id),
            "name": entity.name,
            "aliases": [alias.name for alias in entity.aliases if not alias.secret],
            "summary": entity.summary,
            "nodeState": entity.state,
            "nodeVisibility": "hidden" if entity.secret else entity.visibility,
            "bindingLocalId": self._local_id("binding", entity.id),
            "parentLocalId": None,
        }

    def _edge(self, fact: Fact) -> Row:
        assert fact.relation
        return {
            "relationshipType": fact.relation.type,
            "description": "" if fact.relation.names_in(fact.text) else fact.text,
            "status": fact.relation.status,
            "visibility": "secret" if fact.secret or fact.known_to else fact.relation.visibility,
            "reason": fact.relation.reason,
            "historyEntryLocalId": self._local_id("history", fact.relation.event),
        }


def _keep_absorbed_apart(node: Row) -> None:
    """The names that a merge there folded in have a list of their own."""
    if isinstance(absorbed := node.get("absorbedAliases"), list):
        node["absorbedAliases"] = [name for name in absorbed if name in node["aliases"]]
        node["aliases"] = [name for name in node["aliases"] if name not in absorbed]


def _is_history(entity: Entity) -> bool:
    return entity.category == "events" and entity.date is not None
