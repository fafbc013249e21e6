"""Answers questions about the canon without reading every file."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from auto_lorebook.index import scan
from auto_lorebook.index.database import (
    BOUND_NAMES,
    HAS_DATE,
    HAS_SCENES,
    HAS_STATE,
    HAS_TOKENS,
    IS_IMPORTED,
    IS_VEILED,
    connect,
)
from auto_lorebook.index.note_words import notes_saying
from auto_lorebook.index.rows import EntityRow, OwnedFact, ProgressStep, reference_key
from auto_lorebook.index.spellings import Spellings
from auto_lorebook.index.staleness import Reach
from auto_lorebook.lore.bindings import Cast
from auto_lorebook.lore.entity import Entity, Fact
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.wording import stems
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import CACHE

_VEILED = f"SELECT id FROM entities WHERE {IS_VEILED}"
# The facts that could be secret, by their own marks or by an entity's.
_GUARDED = f"""SELECT n FROM facts WHERE has_secrecy
    UNION SELECT n FROM facts WHERE entity IN ({_VEILED})
    UNION SELECT fact FROM links WHERE target IN ({_VEILED})"""
_IS_PLAIN = """NOT (has_secrecy
    OR instr(data, '"claim_group_id":') OR instr(data, '"drawn_from":'))"""
_COPY = "json_extract(data, '$.claim_group_id')"
_RELATES = """instr(data, '"relation":')"""


class Index:
    def __init__(self, folder: Folder, progress: scan.Progress | None = None) -> None:
        self._folder, self._progress = folder, progress
        self._path = None
        with suppress(OSError, FileError):  # a wiki that cannot be written to can still be read
            folder.private(CACHE)
            self._path = folder.inside(f"{CACHE}/index.sqlite")
        self._db = connect(self._path)
        self.refresh()

    def close(self) -> None:
        self._db.close()

    def refresh(self, only: Iterable[str] | None = None) -> None:
        try:
            scan.refresh(self._db, self._folder, only, self._progress)
        except sqlite3.DatabaseError:
            self._rebuild()

    def _rebuild(self) -> None:
        for place in (self._path, None):  # in memory if the disk is full, say
            self._db.close()
            self._db = connect(place, afresh=True)
            try:
                scan.refresh(self._db, self._folder, None, self._progress)
                return
            except sqlite3.DatabaseError:
                if place is None:
                    raise

    def rows(self, sql: str, *values: object) -> list[Any]:
        """For this package's other modules: a query that survives a damaged index."""
        try:
            return self._db.execute(sql, values).fetchall()
        except sqlite3.DatabaseError:
            self._rebuild()
            return self._db.execute(sql, values).fetchall()

    def _query(self, sql: str, values: Iterable[object]) -> list[Any]:
        """`rows`, in the form of a connection's `execute`."""
        return self.rows(sql, *values)

    def held(self, where: str, *values: object) -> list[OwnedFact]:
        rows = self.rows(f"SELECT entity, data FROM facts {where}", *values)
        return [OwnedFact(entity, Fact.model_validate_json(data)) for entity, data in rows]

    def entity(self, entity_id: str) -> Entity | None:
        for (head,) in self.rows("SELECT head FROM entities WHERE id = ?", entity_id):
            entity = Entity.model_validate_json(head)
            held = self.held("WHERE entity = ? ORDER BY position", entity_id)
            entity.facts = [fact for _, fact in held]
            return entity
        return None

    def outline(self, entity_id: str) -> Entity | None:
        """An entity with only the facts that say how it stands: attributes and relations."""
        for (head,) in self.rows("SELECT head FROM entities WHERE id = ?", entity_id):
            entity = Entity.model_validate_json(head)
            where = f"WHERE entity = ? AND (has_sets OR {_RELATES}) ORDER BY position"
            entity.facts = [fact for _, fact in self.held(where, entity_id)]
            # A fact with no source takes its place in the story from all those above it.
            is_placed = all(fact.source_id for fact in entity.facts)
            return entity if is_placed else self.entity(entity_id)
        return None

    def name_of(self, entity_id: str) -> str | None:
        rows = self.rows("SELECT name FROM entities WHERE id = ?", entity_id)
        return rows[0][0] if rows else None

    def _listed(self, where: str = "", *values: object) -> list[EntityRow]:
        columns = "id, name, category, fact_count, head, first_approved, last_approved"
        rows = self.rows(f"SELECT {columns} FROM entities {where}", *values)
        heads = json.loads(f"[{','.join(row[4] for row in rows)}]")
        return [
            EntityRow._make((*r[:4], head, *r[5:])) for r, head in zip(rows, heads, strict=True)
        ]

    def listing(self) -> list[EntityRow]:
        return self._listed("ORDER BY sort_name, id")

    def listed(self, entity_id: str) -> EntityRow | None:
        return next(iter(self._listed("WHERE id = ?", entity_id)), None)

    def marked(self) -> list[EntityRow]:
        """The entities with tags, activation settings, a binding or any secrecy: usually few."""
        return self._listed("WHERE is_marked ORDER BY id")

    def keyed_or_pinned(self) -> list[OwnedFact]:
        """The facts with keywords or a pin of their own, even if switched off: usually few."""
        found = self.held("WHERE has_activation ORDER BY entity, position")
        return [h for h in found if h.fact.activation.keywords or h.fact.activation.pinned]

    def in_category(self, category: str) -> list[str]:
        where = "category = ? ORDER BY sort_name, id"
        return [e for (e,) in self.rows(f"SELECT id FROM entities WHERE {where}", category)]

    def with_scenes(self) -> list[Entity]:
        """The events that have scenes, without their facts."""
        rows = self.rows(f"SELECT head FROM entities WHERE {HAS_SCENES} ORDER BY id")
        return [Entity.model_validate_json(head) for (head,) in rows]

    def latest_dated(self) -> list[str]:
        """The events that have a date, from the latest."""
        parts = (f"json_extract(head, '$.date.{part}') DESC" for part in ("year", "month", "day"))
        where = f"{HAS_DATE} AND +category = 'events' ORDER BY {', '.join(parts)}"
        return [e for (e,) in self.rows(f"SELECT id FROM entities WHERE {where}")]

    def recap_of(self, source_id: str) -> str | None:
        """The event that is this whole game."""
        where = "source = ? AND role = 'recap' AND event LIKE 'events/%' ORDER BY event"
        rows = self.rows(f"SELECT event FROM scenes WHERE {where}", source_id)
        return rows[0][0] if rows else None

    def events_of(self, source_id: str) -> list[str]:
        """The events that have a scene from this source, or that are its recap."""
        where = "source = ? ORDER BY event"
        return [
            e for (e,) in self.rows(f"SELECT DISTINCT event FROM scenes WHERE {where}", source_id)
        ]

    def events_with(self, references: Iterable[str]) -> list[str]:
        """The events with a scene at which someone of these names or ids may be present."""
        where = "key IN (SELECT value FROM json_each(?)) AND role = 'present' ORDER BY event"
        keys = json.dumps(list(map(reference_key, references)))
        return [e for (e,) in self.rows(f"SELECT DISTINCT event FROM scenes WHERE {where}", keys)]

    def recap_events(self) -> set[str]:
        return {e for (e,) in self.rows("SELECT event FROM scenes WHERE role = 'recap'")}

    def imported_ids(self, source_id: str) -> dict[str, str]:
        """The entity that each of a book's entries is, by the entry's key."""
        where = f"{IS_IMPORTED} AND json_extract(head, '$.origin.source_id') = ? ORDER BY id DESC"
        key = "json_extract(head, '$.origin.entry')"
        return dict(self.rows(f"SELECT {key}, id FROM entities WHERE {where}", source_id))

    def with_state(self) -> list[str]:
        """The entities whose own `state` key says that they are not active."""
        return [e for (e,) in self.rows(f"SELECT id FROM entities WHERE {HAS_STATE}")]

    def with_relations(self) -> list[str]:
        holders = f"SELECT entity FROM facts WHERE {_RELATES}"
        rows = self.rows(f"SELECT id FROM entities WHERE id IN ({holders}) ORDER BY sort_name, id")
        return [entity_id for (entity_id,) in rows]

    def bindings(self) -> dict[int, str]:
        """The id of the entity that has each number."""
        return dict(self.rows("SELECT number, entity FROM bindings ORDER BY entity DESC"))

    def cast(self) -> Cast:
        return Cast(dict(self.rows(BOUND_NAMES)))

    def with_tokens(self) -> list[str]:
        """The entities that have a binding's token in any text."""
        rows = self.rows(
            f"SELECT id FROM entities WHERE {HAS_TOKENS} "
            "UNION SELECT entity FROM tokens JOIN facts ON n = fact"
        )
        return [entity_id for (entity_id,) in rows]

    def neighbours_by_name(self, listed: EntityRow) -> tuple[str | None, str | None]:
        """The ids just before and just after an entity, among those of its category."""
        found = []
        for side, order in (("<", "DESC"), (">", "ASC")):
            where = f"category = ? AND (sort_name, id) {side} (?, ?)"
            rows = self.rows(
                f"SELECT id FROM entities WHERE {where} "
                f"ORDER BY sort_name {order}, id {order} LIMIT 1",
                *(listed.category, listed.name.casefold(), listed.id),
            )
            found.append(rows[0][0] if rows else None)
        return found[0], found[1]

    def note(self, key: str) -> str | None:
        rows = self.rows("SELECT value FROM notes WHERE key = ?", key)
        return rows[0][0] if rows else None

    def set_note(self, key: str, value: str) -> None:
        self.rows("REPLACE INTO notes VALUES (?, ?)", key, value)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.rows("BEGIN IMMEDIATE")
        try:
            yield
        except BaseException:
            self._db.rollback()
            raise
        self._db.commit()

    def counts(self) -> tuple[int, int]:
        """How many entities and facts there are."""
        entities, facts = self.rows("SELECT count(*), total(fact_count) FROM entities")[0]
        return entities, int(facts)

    def named(self, name: str) -> list[str]:
        """The entities with this name; failing that, those with this alias."""
        key = name_key(name)
        rows = self.rows(
            "SELECT is_alias, entity FROM names WHERE first = ? AND key = ? ORDER BY 1, 2",
            key.partition(" ")[0],
            key,
        )
        return list(dict.fromkeys(entity for is_alias, entity in rows if is_alias == rows[0][0]))

    def is_secret_alias(self, name: str) -> bool:
        """Whether whatever is said of this name would be said of someone's hidden self."""
        heads = (row.head for row in map(self.listed, self.named(name)) if row)
        aliases = (alias for head in heads for alias in head.get("aliases", ()))
        return any(a.get("secret") and name_key(a["name"]) == name_key(name) for a in aliases)

    def all_names(self) -> list[str]:
        return [name for (name,) in self.rows("SELECT written FROM names ORDER BY is_alias, key")]

    def names_starting(self, first_words: Iterable[str]) -> list[str]:
        """The entities with a name or alias that starts with one of these words."""
        where = "first IN (SELECT value FROM json_each(?))"
        rows = self.rows(
            f"SELECT DISTINCT entity FROM names WHERE {where}", json.dumps([*first_words])
        )
        return [entity_id for (entity_id,) in rows]

    def with_name_holding(self, name: str, *, whole: bool = True) -> list[str]:
        """The entities that have this within a name or an alias: as `whole` words, or a start."""
        where, key = "instr(' ' || key || ' ', ?)", f" {name_key(name)}{' ' if whole else ''}"
        return [e for (e,) in self.rows(f"SELECT DISTINCT entity FROM names WHERE {where}", key)]

    def name_words(self) -> list[str]:
        [[keys]] = self.rows("SELECT group_concat(key, ' ') FROM names")
        return list(dict.fromkeys((keys or "").split()))

    def spellings(self) -> Spellings:
        return Spellings(self._query)

    def fact(self, fact_id: str) -> OwnedFact | None:
        return next(iter(self.held("WHERE id = ? ORDER BY entity", fact_id)), None)

    def wordings(self, entity_id: str) -> list[tuple[str, str]]:
        """The id and text of each of an entity's facts, without the cost of building them."""
        where = "entity = ? ORDER BY position"
        return self.rows(
            f"SELECT id, json_extract(data, '$.text') FROM facts WHERE {where}", entity_id
        )

    def facts_starting(self, start: str) -> list[OwnedFact]:
        return self.held(
            "WHERE id >= ? AND id < ? ORDER BY id LIMIT 9", start, f"{start}\U0010ffff"
        )

    def superseding(self, fact_id: str) -> list[OwnedFact]:
        return [held for held in self._refers_to(fact_id) if fact_id in held.fact.supersedes]

    def ended_ids(self) -> set[str]:
        return {fact_id for (fact_id,) in self.rows("SELECT ended FROM endings")}

    def ending(self, fact_id: str) -> list[OwnedFact]:
        return self.held(
            "JOIN endings ON n = fact WHERE ended = ? ORDER BY entity, position", fact_id
        )

    def setting_attributes(self, value_id: str | None = None) -> list[str]:
        """The entities with a fact that sets an attribute, and perhaps links to this entity."""
        rows = "SELECT entity FROM facts WHERE has_sets"
        if value_id:
            rows = "SELECT entity FROM links JOIN facts ON n = fact WHERE target = ? AND has_sets"
        found = self.rows(
            f"SELECT id FROM entities WHERE id IN ({rows}) ORDER BY sort_name, id",
            *filter(None, [value_id]),
        )
        return [entity_id for (entity_id,) in found]

    def progress_steps(self) -> list[ProgressStep]:
        """The facts that set a thread's progress, by thread."""
        fields = ", ".join(f"json_extract(data, '$.{key}')" for key in ("source_id", "locator"))
        rows = self.rows(
            f"""SELECT entity, id, {fields},
            iif(instr(data, '"status":'), NULL, json_extract(data, '$.sets.progress')),
            iif({_IS_PLAIN} AND entity NOT IN ({_VEILED}), json_extract(data, '$.text'), NULL)
            FROM facts WHERE entity > 'threads/' AND entity < 'threads0' AND has_sets
            AND instr(data, '"progress":') ORDER BY entity, position"""
        )
        return list(map(ProgressStep._make, rows))

    def setting_state(self, source_id: str) -> list[OwnedFact]:
        """The facts that cite a source and may set a state."""
        where = """source = ? AND has_sets AND instr(data, '"state":') ORDER BY entity, position"""
        return self.held(f"JOIN cites ON n = fact WHERE {where}", source_id)

    def with_undated_state(self) -> list[str]:
        """The entities with a `state` key, or with a fact that sets one and has no source."""
        rows = self.rows(
            f"""SELECT id FROM entities WHERE {HAS_STATE} UNION SELECT entity FROM facts
            WHERE has_sets AND instr(data, '"state":') AND NOT instr(data, '"source_id":')"""
        )
        return [entity_id for (entity_id,) in rows]

    def drawn_from(self, fact_id: str) -> list[OwnedFact]:
        return [held for held in self._refers_to(fact_id) if fact_id in held.fact.drawn_from]

    def _refers_to(self, fact_id: str) -> list[OwnedFact]:
        return self.held("WHERE refers AND instr(data, ?)", json.dumps(fact_id, ensure_ascii=False))

    def citing(self, source_id: str) -> list[OwnedFact]:
        """The facts that cite a source, or that its ingest added."""
        where = "JOIN cites ON n = fact WHERE source = ? ORDER BY entity, position"
        return self.held(where, source_id)

    def guarded(self, source_id: str) -> list[OwnedFact]:
        """The facts that cite a source and could be secret, by their marks or an entity's."""
        linked = f"EXISTS (SELECT 1 FROM links l WHERE l.fact = n AND target IN ({_VEILED}))"
        marked = f"has_secrecy OR entity IN ({_VEILED}) OR {linked}"
        return self.held(f"JOIN cites ON n = fact WHERE source = ? AND ({marked})", source_id)

    def all_guarded(self) -> list[OwnedFact]:
        """The same, whatever they cite."""
        return self.held(f"WHERE n IN ({_GUARDED})")

    def guarded_sources(self) -> set[str]:
        rows = self.rows(f"SELECT DISTINCT source FROM cites WHERE fact IN ({_GUARDED})")
        return {source_id for (source_id,) in rows}

    def marked_without_quote(self) -> list[OwnedFact]:
        """Secrets typed by hand, which no citation ties to the words that they came from."""
        return self.held("""WHERE has_secrecy AND NOT instr(data, '"raw_transcript_span":')""")

    def veiled(self) -> set[str]:
        """The entities that may be secret, or have a secret alias or scene."""
        return {entity_id for (entity_id,) in self.rows(_VEILED)}

    def has_plain_fact(self, entity_id: str, marked_copies: Collection[str]) -> bool:
        """Whether it has a fact with no mark of secrecy, that is no summary or copy of a secret."""
        where = """entity = ? AND NOT (has_secrecy OR instr(data, '"drawn_from":'))"""
        rows = self.rows(f"SELECT {_COPY} FROM facts WHERE {where} LIMIT 1", entity_id)
        return any(group not in marked_copies for (group,) in rows)

    def marked_copies(self) -> set[str]:
        """The `claim_group_id` of each fact that has one, and a mark of secrecy."""
        rows = self.rows(f"SELECT DISTINCT {_COPY} FROM facts WHERE has_secrecy")
        return {group for (group,) in rows if group}

    def has_secrets(self) -> bool:
        marked = "SELECT 1 FROM facts WHERE has_secrecy"
        return bool(self.rows(f"SELECT 1 WHERE EXISTS ({_VEILED}) OR EXISTS ({marked})"))

    def all_drawn(self) -> list[OwnedFact]:
        """The facts that were made from other facts, or from scenes."""
        return self.held("""WHERE refers AND instr(data, '"drawn_from":')""")

    @contextmanager
    def supposing(self, entities: Mapping[str, Entity | None]) -> Iterator[None]:
        """Within it, the index answers as if these were the entities. None means deleted."""
        from auto_lorebook.index.update import Update

        self.rows("BEGIN IMMEDIATE")
        try:
            update = Update(self._db)
            for entity_id, entity in entities.items():
                update.put(entity_id, entity)
            update.finish()
            yield
        finally:
            self._db.rollback()

    def is_cited(self, source_id: str) -> bool:
        return bool(self.rows("SELECT 1 FROM cites WHERE source = ? LIMIT 1", source_id))

    def citation_counts(self) -> dict[str, int]:
        return dict(self.rows("SELECT source, count(*) FROM cites GROUP BY source"))

    def about(self, entity_id: str) -> list[OwnedFact]:
        """Other entities' facts that name this one in `about` or in a relation."""
        where = (
            "JOIN links ON n = fact WHERE target = ? AND kind = 'about' ORDER BY entity, position"
        )
        return self.held(where, entity_id)

    def tied_to(self, entity_id: str) -> list[OwnedFact]:
        """Those of them that have a relation."""
        where = f"target = ? AND kind = 'about' AND {_RELATES} ORDER BY entity, position"
        return self.held(f"JOIN links ON n = fact WHERE {where}", entity_id)

    def referring(self, entity_id: str) -> list[OwnedFact]:
        """Other entities' facts that point at this one or mention it, in any way."""
        return self.held(
            "JOIN links ON n = fact WHERE target = ? ORDER BY entity, position", entity_id
        )

    def saying(self, text: str) -> list[OwnedFact]:
        """The facts that hold these words in this order, in some inflection."""
        where = "WHERE n IN (SELECT rowid FROM fact_words(?)) ORDER BY entity, position"
        return self.held(where, '"' + " ".join(stems(text)) + '"')

    def backlinks(self, entity_id: str) -> list[tuple[str, str]]:
        """The id and name of each entity with a fact that refers to this one."""
        return self.rows(
            "SELECT DISTINCT e.id, e.name FROM links JOIN facts ON n = fact "
            "JOIN entities e ON e.id = entity WHERE target = ? AND kind != 'aside' "
            "ORDER BY e.name, e.id",
            entity_id,
        )

    def note_links(self, entity_id: str) -> list[tuple[str, str]]:
        """Each link that may lead to this entity: whose notes have it, and what it says."""
        return self.rows(
            "SELECT entity, reference FROM note_links WHERE entity != ?1 AND key IN "
            "(SELECT key FROM names WHERE entity = ?1 UNION SELECT ?2)",
            entity_id,
            name_key(entity_id.partition("/")[2]),
        )

    def with_notes(self) -> list[str]:
        """The ids that notes files are named after. An entity of that id may not exist."""
        return [e for (e,) in self.rows("SELECT entity FROM note_files ORDER BY entity")]

    def stale_with_notes(self) -> list[str]:
        return [e for (e,) in self.rows("SELECT page FROM stale JOIN note_files ON entity = page")]

    def images(self) -> list[tuple[str, str]]:
        """Each entity that has a portrait, with its path as it is written."""
        image = "json_extract(head, '$.image')"
        return self.rows(f"SELECT id, {image} FROM entities WHERE {image} NOT NULL")

    def notes_saying(self, names: Iterable[str]) -> list[str]:
        """Those of them whose notes may hold one of these names, in prose or in a link."""
        return sorted(notes_saying(self._query, names))

    def problems(self) -> list[FileError]:
        """The entity files that could not be read."""
        rows = self.rows("SELECT path, problem, line FROM files WHERE problem NOT NULL")
        return [FileError(*row) for row in rows]

    def stale_pages(self) -> list[str]:
        return [page for (page,) in self.rows("SELECT page FROM stale")]

    def mark_stale(self, pages: Sequence[str]) -> None:
        self.rows("INSERT OR IGNORE INTO stale SELECT value FROM json_each(?)", json.dumps(pages))

    def mark_citing_stale(self, source_id: str) -> None:
        reach = Reach(self._query)
        reach.source(source_id)
        self.mark_stale(sorted(reach.pages))

    def mark_fresh(self, pages: Sequence[str]) -> None:
        where = "page IN (SELECT value FROM json_each(?))"
        self.rows(f"DELETE FROM stale WHERE {where}", json.dumps(pages))
