"""Reads the cast, history, scenes and graph of a Serene Pub book into its entries."""

from collections import Counter
from contextlib import suppress
from typing import Any

from auto_lorebook.exchange.books.book import FIRST_RULES, Book, Entry, Row, category_named
from auto_lorebook.exchange.books.entities import name_of
from auto_lorebook.exchange.books.format import OURS
from auto_lorebook.exchange.books.slots import at, keys, number, rows_at, text
from auto_lorebook.lore.attributes import STATES
from auto_lorebook.lore.bindings import numbers_in
from auto_lorebook.lore.entity import (
    ACCOUNT,
    MAX_SUMMARY,
    RELATIONSHIPS,
    SECRET_LABEL,
    VISIBILITIES,
    Fact,
    Relation,
    Scene,
    WorldDate,
)
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.wording import counted

META = "extensions.serenepub"
PRIVATE = "character"  # the type of entry that only its character is told
SECRETS_OF = f"{OURS}.secrets_of"  # on such an entry, the title of the one that we parted it from
TYPES = {"locations": "location", "items": "item"}
PEOPLE = {
    "present": ("participantCharacters", "participants"),
    "mentioned": ("mentionedCharacters", "mentioned"),
}
SHEETS = {"characters": "characterLocalId", "personas": "personaLocalId"}


def _said(row: Any, path: str) -> str:
    return text(at(row, path) or "")


def _by_id(rows: list[Row]) -> dict[str, Row]:
    return {str(row["localId"]): row for row in rows if row.get("localId") is not None}


def binding_number(binding: Row) -> int | None:
    return next(iter(numbers_in(_said(binding, "bindingText"))), None)


def sheet_of(shell: Row, binding: Row) -> Row | None:
    """The character's or persona's card that a binding is linked to."""
    for kind, key in SHEETS.items():
        if sheet := _by_id(rows_at(shell, f"{META}.{kind}")).get(str(binding.get(key))):
            return sheet
    return None


def _is_private(entry: Entry) -> bool:
    meta = at(entry.row, META)
    return at(meta, "entryType") == PRIVATE or at(meta, "notCommonKnowledge") is True


class StoryReader:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._bound: dict[str, Entry] = {}  # each by its local id
        self._nodes: dict[str, Entry] = {}
        self._events: dict[str, Entry] = {}
        self._people: dict[str, Entry] = {}  # by name
        self._linked: dict[str, Entry] = {}  # entries, by the ids that links know them by
        self._is_current = book.rules != FIRST_RULES
        self._titled = {name_key(e.get("title")): e for e in reversed(book.entries)}
        self._counts: Counter[str] = Counter()

    def read(self) -> None:
        shell, rows = self._book.shell, list(self._book.entries)
        nodes = rows_at(shell, f"{META}.narrativeGraph.nodes")
        node_names = {str(node.get("bindingLocalId")): _said(node, "name") for node in nodes}
        for binding in rows_at(shell, f"{META}.bindings"):
            self._bind(binding, node_names.get(str(binding.get("localId")), ""))
        for node in nodes:
            self._node(node)
        for entry in rows:
            self._row(entry, at(entry.row, META) or {})
        if self._is_current:
            for entry in rows:
                self._type(entry, at(entry.row, META))
            self._guard([entry for entry in rows if _is_private(entry)])
        relationships = rows_at(shell, f"{META}.narrativeGraph.relationships")
        if loose := sum(not self._relate(relationship) for relationship in relationships):
            self._book.notes.append(f"Left out {counted(loose, 'relationship')} with a loose end.")

    def _unique(self, stem: str) -> str:
        self._counts[stem] += 1
        return f"{stem} {self._counts[stem]}"

    def _person(self, name: str, part: str, row: Row) -> Entry:
        """The entry of that title, unless it has such a part already, or else a new one."""
        key = name_key(name)
        entry = self._people.get(key) or self._titled.get(key)
        if entry is None or part in entry.parts:
            entry = Entry({"title": name}, key=self._unique(f"cast {key}").removesuffix(" 1"))
            self._book.entries.append(entry)
        entry.parts[part] = row
        entry.head["category"] = entry.head.get("category") or "characters"
        self._people.setdefault(key, entry)
        return entry

    def _bind(self, binding: Row, fallback: str) -> None:
        sheet, given = sheet_of(self._book.shell, binding), binding_number(binding)
        name = _said(sheet, "card.data.name") or _said(sheet, "card.name")
        if self._is_current:
            name = _said(binding, "ownName") or name
        if (name := name or _said(binding, "name") or fallback) and given is not None:
            entry = self._person(name, "binding", binding)
            self._bound[str(binding.get("localId"))] = entry
            entry.head["binding"] = given if self._unique(f"char {given}").endswith(" 1") else None

    def _node(self, node: Row) -> None:
        entry, name = self._bound.get(str(node.get("bindingLocalId"))), _said(node, "name")
        if entry is None or "node" in entry.parts:
            entry = self._person(name or "Unnamed", "node", node)
        entry.parts["node"] = node
        self._nodes[str(node.get("localId"))] = entry
        state, seen = _said(node, "nodeState"), _said(node, "nodeVisibility")
        aliases = keys([*entry.head.get("aliases", ()), *keys(node.get("aliases") or [])])
        if self._is_current:
            aliases = keys([*aliases, *keys(node.get("absorbedAliases") or [])])
        entry.head |= {
            "aliases": aliases,
            "summary": _said(node, "summary")[:MAX_SUMMARY] or entry.head.get("summary"),
            "state": state if state in STATES else None,
            "visibility": seen if seen in VISIBILITIES else None,
        }
        self._people |= {key: entry for key in map(name_key, aliases) if key not in self._people}

    def _row(self, entry: Entry, meta: Any) -> None:
        if own := category_named(at(meta, "category")):
            entry.head["category"] = own
        if (owner := self._bound.get(str(at(meta, "bindingLocalId")))) and owner is not entry:
            entry.about.append(owner.key)
        if at(meta, "entryType") != "history":
            return
        self._events[str(meta.get("localId"))] = entry
        entry.head |= {"category": "events", "completed": meta.get("isCompleted") is True}
        entry.head["section"] = ACCOUNT
        with suppress(ValueError):  # with no year, it is undated
            month, day = (number(meta.get(part) or 0) or None for part in ("month", "day"))
            date = WorldDate(year=number(meta.get("year")), month=month, day=month and day)
            entry.head |= {"date": date, "name": f"History {date}"}
        entry.head["scenes"] = [self._scene(entry, row) for row in rows_at(meta, "scenes")]

    def _type(self, entry: Entry, meta: Any) -> None:
        for category, name in TYPES.items():
            if at(meta, "entryType") == name:
                entry.head["category"] = category
        if (local_id := at(meta, "entryLocalId")) is not None:
            self._linked[str(local_id)] = entry

    def _guard(self, private: list[Entry]) -> None:
        joined = set()
        for entry in private:
            owner = self._bound.get(str(at(entry.row, f"{META}.bindingLocalId")))
            whole = self._titled.get(name_key(_said(entry.row, SECRETS_OF)) or "-")
            if whole and not _is_private(whole):
                self._join(entry, whole, owner)
                joined.add(id(entry))
                continue
            entry.is_private, entry.knowers = True, {"": [owner.key] if owner else []}
            for scene in entry.head.get("scenes", ()):
                scene.secret = True
            if owner and not owner.head.get("secret"):
                owner.is_known = True
            if entry.parts.keys() & {"binding", "node"}:
                # It is one of the cast too, who stays in sight. Its keys might tell what it says.
                entry.is_known = True
                entry.settings |= {"keywords": [], "secondary": []}
        self._book.entries[:] = [e for e in self._book.entries if id(e) not in joined]
        if private:
            self._book.notes.append(
                f"Private lore in {counted(len(private), 'entry')} is secret here too."
            )

    def _join(self, part: Entry, whole: Entry, owner: Entry | None) -> None:
        """Our export parts an entity's secrets from the rest of its text."""
        whole.parts[f"secrets {part.key}"] = part.row or {}
        for line in filter(None, map(str.strip, part.get("content").split("\n"))):
            line = SECRET_LABEL + line.removeprefix(SECRET_LABEL)
            if line not in whole.knowers:
                whole.settings["content"] = f"{whole.get('content')}\n{line}"
            knowers = whole.knowers.setdefault(line, [])
            # A secret stands in its subject's own lore whether or not they know it.
            if owner and owner is not whole:
                knowers.append(owner.key)

    def _end(self, row: Row, side: str) -> Entry | None:
        kind = at(row, f"{side}.kind") if self._is_current else None
        if kind == "entry":
            return self._linked.get(str(at(row, f"{side}.entry")))
        node = at(row, f"{side}.node") if kind == "cast" else row.get(f"{side}LocalId")
        return self._nodes.get(str(node))

    def _scene(self, event: Entry, row: Row) -> Scene:
        name = _said(row, "name") or Scene().name
        scene = Scene(id=self._unique(f"scene {name}"), name=name)
        scene.summary = _said(row, "summary") or None
        for key, names in PEOPLE.items():
            listed: list[Any] = next(
                (row[name] for name in names if isinstance(row.get(name), list)), []
            )
            found = (
                self._people.get(name_key(who))
                if isinstance(who, str)
                else self._bound.get(str(who))
                for who in listed
            )
            setattr(scene, key, list(dict.fromkeys(entry.key for entry in found if entry)))
        event.parts[scene.id] = row
        return scene

    def _relate(self, row: Row) -> bool:
        one, other = self._end(row, "from"), self._end(row, "to")
        if not one or not other or one is other:
            return False
        event = self._events.get(str(row.get("historyEntryLocalId")))
        relation = Relation.model_validate(
            {key: _said(row, key) or None for key in ("status", "visibility", "reason")}
            | {"to": other.key, "type": _said(row, "relationshipType") or None}
            | {"event": event.key if event else None}
        )
        names = [end.get("title") or name_of(end) for end in (one, other)]
        fact = Fact(
            id=self._unique(" ".join(["relation", *names, relation.type])),
            text=_said(row, "description") or relation.worded(*names),
            relation=relation,
            section=RELATIONSHIPS,
            secret=any(end.is_private and not end.is_known for end in (one, other)),
        )
        one.facts.append(fact)
        one.parts[fact.id] = row
        return True
