"""Brings the index into line with changed files, and notes which pages that makes stale."""

import json
import sqlite3
from collections import defaultdict
from typing import Any

from pydantic_core import from_json, to_json

from auto_lorebook.index.database import BOUND_NAMES, EDITION, HAS_TOKENS, note, set_note
from auto_lorebook.index.note_links import linked_pages, store_links
from auto_lorebook.index.note_words import store_notes
from auto_lorebook.index.rows import EntityRow, reference_key
from auto_lorebook.index.spellings import Spellings
from auto_lorebook.index.staleness import ROW, Reach
from auto_lorebook.lore.bindings import MARK, Cast
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.wording import stems


def _about(fact: dict[str, Any]) -> list[str]:
    return [*fact.get("about", ()), *([fact["relation"]["to"]] if "relation" in fact else ())]


def _asides(fact: dict[str, Any]) -> list[str]:
    """References that put the fact on no other page."""
    event = fact.get("relation", {}).get("event")
    return [
        *fact.get("known_to", ()),
        *([event] if event else ()),
        *filter(None, fact.get("sets", {}).values()),
    ]


def _words(fact: dict[str, Any]) -> str:
    return " ".join(stems(" ".join([fact["text"], *_about(fact), *_asides(fact)])))


def _flags(fact: dict[str, Any], data: str) -> tuple[bool, ...]:
    """The last four columns of its row. Its JSON is searched, as a relation may hold the mark."""
    refers = "supersedes" in fact or "drawn_from" in fact or "ends" in fact
    has_secrecy = '"secret":true' in data or '"known_to":' in data or '"visibility":' in data
    return refers, has_secrecy, '"sets":' in data, '"activation":{' in data


def _veil(head: dict[str, Any]) -> tuple[object, object]:
    return head.get("secret"), head.get("visibility")


def _scene_rows(entity: Entity) -> set[tuple[str, str, str | None, str | None]]:
    rows: set[tuple[str, str, str | None, str | None]] = set()
    if entity.recap_of:
        rows.add((entity.recap_of, "recap", None, None))
    for scene in entity.scenes:
        source_id = scene.source_id or entity.recap_of or ""
        rows.add((source_id, "scene", None, None))
        for role, references in (("present", scene.present), ("mentioned", scene.mentioned)):
            rows.update((source_id, role, ref, reference_key(ref)) for ref in references)
    return rows


class Update:
    """One batch of changes, inside the caller's transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.from_nothing = not db.execute("SELECT 1 FROM files LIMIT 1").fetchone()
        self._unlinked: set[int] = set()
        self._changed_names: set[str] = set()
        self._changed_heads: set[str] = set()
        self._renamed: set[str] = set()  # entities that came, went, or changed name or secrecy
        self._respelt: set[str] = set()  # the keys of names and aliases that came or went
        self._reworded: set[str] = set()  # the ids of facts that may read or link differently
        self._is_recast = False
        self._ended: set[str] = set()  # facts that may have become former, or stopped being so
        self._restated: set[str] = set()  # entities whose attributes may have changed
        self._reach = Reach(db.execute)
        self.stale = self._reach.pages

    def put(self, entity_id: str, entity: Entity | None) -> None:
        """Stores an entity, or with None forgets it."""
        data = entity.data() if entity else {}
        facts = data.pop("facts", [])
        head = json.dumps(data) if entity else None
        found = self._db.execute("SELECT head, rowid FROM entities WHERE id = ?", (entity_id,))
        old_head, old_row = found.fetchone() or (None, None)
        self.stale.add(entity_id)
        if entity_id.startswith("threads/"):
            self._restated.add(entity_id)
        if head != old_head:
            self._put_names(entity_id, entity)
            self._put_scenes(entity_id, entity)
            if old_head and _veil(json.loads(old_head)) != _veil(data):
                self._renamed.add(entity_id)
            self._put_binding(entity_id, entity)
            self._changed_heads.add(entity_id)
            self.stale.add(ROW + entity_id)
            if not self.from_nothing:
                self._mark_neighbours(entity_id)
        if old_row is not None:
            self._db.execute("DELETE FROM entities WHERE rowid = ?", (old_row,))
            self._db.execute("DELETE FROM entity_words WHERE rowid = ?", (old_row,))
            self._db.execute("DELETE FROM summary_words WHERE rowid = ?", (old_row,))
        if entity:
            self._reach.games(filter(None, [entity.recap_of]))
            listed = EntityRow.of(entity)
            marked = bool({"tags", "activation", "visibility", "secret", "binding"} & data.keys())
            row = (*listed[:4], head, *listed[5:], entity.name.casefold(), marked)
            insert = "INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
            n = self._db.execute(insert, row).lastrowid
            said = " ".join(stems(entity.description))
            self._db.execute("INSERT INTO entity_words (rowid, words) VALUES (?, ?)", (n, said))
            if summaries := [*filter(None, [entity.summary, *(s.summary for s in entity.scenes)])]:
                insert = "INSERT INTO summary_words (rowid, words) VALUES (?, ?)"
                self._db.execute(insert, (n, " ".join(stems(" ".join(summaries)))))
        self._put_facts(entity_id, facts)

    def put_notes(self, entity_id: str, data: bytes | None) -> None:
        store_notes(self._db, entity_id, data)
        self.stale.update(store_links(self._db, entity_id, data))
        self.stale.add(entity_id)
        self._reach.recaps([entity_id])

    def _put_names(self, entity_id: str, entity: Entity | None) -> None:
        delete = "DELETE FROM names WHERE entity = ? RETURNING key, written, is_alias"
        old = set(self._db.execute(delete, (entity_id,)))
        names = entity.names if entity else []
        new = [(name_key(name), name, position > 0) for position, name in enumerate(names)]
        for key, name, is_alias in new:
            row = (key.partition(" ")[0], key, name, entity_id, is_alias)
            self._db.execute("INSERT INTO names VALUES (?, ?, ?, ?, ?)", row)
        keys, differing = {key for key, _, _ in (*old, *new)}, old.symmetric_difference(new)
        self._changed_names |= keys
        self._respelt.update(key for key, _, _ in differing)
        if not all(is_alias for _, _, is_alias in differing):
            self._renamed.add(entity_id)
            self._respelt.update([*keys, reference_key(entity_id)])

    def _put_scenes(self, entity_id: str, entity: Entity | None) -> None:
        if not self.from_nothing:
            self._reach.scenes([entity_id])
            self._db.execute("DELETE FROM scenes WHERE event = ?", (entity_id,))
        if entity and (rows := _scene_rows(entity)):
            insert = "INSERT INTO scenes VALUES (?, ?, ?, ?, ?)"
            self._db.executemany(insert, ((entity_id, *row) for row in rows))

    def _put_binding(self, entity_id: str, entity: Entity | None) -> None:
        old = self._db.execute("DELETE FROM bindings WHERE entity = ? RETURNING *", (entity_id,))
        new = []
        if entity and entity.binding is not None:
            new.append((entity_id, entity.binding, entity.name))
        self._is_recast |= old.fetchall() != new
        self._db.executemany("INSERT INTO bindings VALUES (?, ?, ?)", new)

    def _mark_neighbours(self, entity_id: str) -> None:
        """Pages that show this entity's name: those it links to, and those that link to it."""
        rows = self._db.execute(
            "SELECT target FROM links JOIN facts ON n = fact WHERE entity = ?", (entity_id,)
        )
        self.stale.update(target for (target,) in rows)
        rows = self._db.execute("SELECT fact FROM links WHERE target = ?", (entity_id,))
        self._unlinked.update(n for (n,) in rows)
        if entity_id in self._renamed:
            self._reach.names([entity_id])  # while the links to its old name are still there

    def _put_facts(self, entity_id: str, facts: list[dict[str, Any]]) -> None:
        # Facts that have not changed keep their rows, so one approval touches one fact.
        old = defaultdict(list)
        for n, was, data in self._db.execute(
            "SELECT n, position, data FROM facts WHERE entity = ?", (entity_id,)
        ):
            old[data].append((n, was))
        fresh = []
        for position, fact in enumerate(facts):
            data = to_json(fact).decode()
            if not old.get(data):
                fresh.append((position, fact, data))
                continue
            n, was = old[data].pop(0)
            if was != position:
                self._db.execute("UPDATE facts SET position = ? WHERE n = ?", (position, n))
                self._unlinked.add(n)
        for data, rows in old.items():
            for n, _ in rows:
                self._drop_fact(n, entity_id, json.loads(data))
        self._add_facts(entity_id, fresh)

    def _add_facts(self, entity_id: str, fresh: list[tuple[int, dict[str, Any], str]]) -> None:
        first = (self._db.execute("SELECT max(n) FROM facts").fetchone()[0] or 0) + 1
        rows, said, cites = [], [], []
        for n, (position, fact, data) in enumerate(fresh, first):
            rows.append((n, entity_id, position, fact["id"], data, *_flags(fact, data)))
            said.append((n, _words(fact)))
            self._note_changes(entity_id, fact)
            ended = ((n, fact_id) for fact_id in set(fact.get("ends", ())))
            if "ends" in fact:
                self._db.executemany("INSERT INTO endings VALUES (?, ?)", ended)
            if MARK in data:
                self._db.execute("INSERT INTO tokens VALUES (?, ?)", said[-1])
            cited = {citation.get("source_id") for citation in (fact, *fact.get("also_cited", ()))}
            cites += [(n, source) for source in cited | {fact.get("created_by_ingest")} if source]
            self._unlinked.add(n)
        self._reach.games({source for _, source in cites})
        self._db.executemany("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        self._db.executemany("INSERT INTO fact_words (rowid, words) VALUES (?, ?)", said)
        self._db.executemany("INSERT INTO cites VALUES (?, ?)", cites)

    def _note_changes(self, entity_id: str, fact: dict[str, Any]) -> None:
        self._reworded.add(fact["id"])
        self._ended.update(fact.get("ends", ()))
        if "sets" in fact:
            self._restated.add(entity_id)

    def _drop_fact(self, n: int, entity_id: str, fact: dict[str, Any]) -> None:
        self._note_changes(entity_id, fact)
        self._db.execute("DELETE FROM endings WHERE fact = ?", (n,))
        self._unlink(n)
        self._unlinked.discard(n)
        self._db.execute("DELETE FROM facts WHERE n = ?", (n,))
        cited = self._db.execute("DELETE FROM cites WHERE fact = ? RETURNING source", (n,))
        self._reach.games(source for (source,) in cited.fetchall())
        rows = self._db.execute("DELETE FROM tokens WHERE fact = ? RETURNING words", (n,))
        resolved = [words for (words,) in rows]
        self._forget_words(n, resolved[0] if resolved else _words(fact))

    def _forget_words(self, n: int, words: str) -> None:
        self._db.execute(
            "INSERT INTO fact_words (fact_words, rowid, words) VALUES ('delete', ?, ?)", (n, words)
        )

    def _unlink(self, n: int) -> None:
        rows = self._db.execute("DELETE FROM links WHERE fact = ? RETURNING target", (n,))
        self.stale.update(target for (target,) in rows.fetchall())

    def finish(self) -> None:
        """Links each new fact, and each old one that holds a name which came or went."""
        if self.stale:
            set_note(self._db, EDITION, str(int(note(self._db, EDITION) or 0) + 1))
        cast = Cast(dict(self._db.execute(BOUND_NAMES)))
        self._resolve_facts(cast)
        self._resolve_heads(cast)
        respelt: set[int] = set()
        for key in () if self.from_nothing else self._changed_names:
            phrase = " ".join(stems(key))
            rows = self._db.execute("SELECT rowid FROM fact_words(?)", (f'"{phrase}"',))
            naming = {n for (n,) in rows}
            self._unlinked |= naming
            if key in self._respelt:
                respelt |= naming
                self._reach.summaries_saying(phrase)
        spellings = Spellings(self._db.execute)
        rows = self._db.execute(
            "SELECT n, entity, data FROM facts WHERE n IN (SELECT value FROM json_each(?))",
            (json.dumps(sorted(self._unlinked)),),
        )
        for n, owner, data in rows:
            if not self.from_nothing:
                self._unlink(n)
            fact = from_json(data)
            self._link(n, owner, fact | {"text": cast.text(fact["text"])}, spellings)
            if n in respelt:
                self._reworded.add(fact["id"])
            if "sets" in fact:
                self._restated.add(owner)
        self._reach.scenes(self._changed_heads)
        if not self.from_nothing:
            self._reach.wording(self._reworded)
            self._reach.names(self._renamed)
            self._reach.scenes_naming(self._respelt)
            self._reach.notes_saying(self._respelt)
            self.stale.update(linked_pages(self._db, self._renamed))
            self._reach.endings(self._ended)
            self._reach.attributes(self._restated)

    def _resolve_facts(self, cast: Cast) -> None:
        """A fact with a token is found by, and linked to, whoever the token now stands for."""
        only = "" if self._is_recast else "WHERE n IN (SELECT value FROM json_each(?))"
        rows = self._db.execute(
            f"SELECT n, data, words FROM tokens JOIN facts ON n = fact {only}",
            (json.dumps([*self._unlinked]),) if only else (),
        )
        for n, data, was in rows.fetchall():
            fact = from_json(data)
            now = _words(fact | {"text": cast.text(fact["text"])})
            self._forget_words(n, was)
            self._db.execute("INSERT INTO fact_words (rowid, words) VALUES (?, ?)", (n, now))
            self._db.execute("REPLACE INTO tokens VALUES (?, ?)", (n, now))
            self._unlinked.add(n)
            self._reworded.add(fact["id"])

    def _resolve_heads(self, cast: Cast) -> None:
        rows = self._db.execute(f"SELECT id, rowid FROM entities WHERE {HAS_TOKENS}")
        for entity_id, n in rows.fetchall():
            if self._is_recast or entity_id in self.stale:
                [[head]] = self._db.execute("SELECT head FROM entities WHERE rowid = ?", (n,))
                said = " ".join(stems(cast.text(Entity.model_validate_json(head).description)))
                self._db.execute("UPDATE entity_words SET words = ? WHERE rowid = ?", (said, n))
            if self._is_recast:
                self.stale.update([entity_id, ROW + entity_id])
                self._mark_neighbours(entity_id)
                self._changed_heads.add(entity_id)
                self._renamed.add(entity_id)

    def _link(self, n: int, owner: str, fact: dict[str, Any], spellings: Spellings) -> None:
        links = {to: "aside" for ref in _asides(fact) if (to := spellings.target(ref))}
        links |= {m.target: "mention" for m in spellings.mentions(fact["text"], in_titles=True)}
        links |= {to: "about" for ref in _about(fact) if (to := spellings.target(ref))}
        links.pop(owner, None)
        self.stale.update([owner, *links])
        for target, kind in links.items():
            self._db.execute("INSERT INTO links VALUES (?, ?, ?)", (n, target, kind))
