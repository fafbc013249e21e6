"""Answers questions about the canon without reading every file."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from auto_lorebook.index import scan
from auto_lorebook.index.database import connect
from auto_lorebook.index.spellings import Spellings
from auto_lorebook.lore.entity import DEFAULT_PRIORITY, Entity, Fact
from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.names import name_key, words
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import CACHE


class Held(NamedTuple):
    """A fact, and the entity whose file holds it."""

    entity_id: str
    fact: Fact


class Listed(NamedTuple):
    """An entity without its facts."""

    id: str
    name: str
    category: str
    fact_count: int
    head: dict[str, Any]  # its other fields, as they are stored
    first_approved: str
    last_approved: str

    @property
    def priority(self) -> int:
        return int(self.head.get("activation", {}).get("priority", DEFAULT_PRIORITY))

    @property
    def aliases(self) -> list[str]:
        return [alias["name"] for alias in self.head.get("aliases", ())]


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
        for place in (self._path, None):
            self._db.close()
            self._db = connect(place, afresh=True)
            with suppress(*([sqlite3.DatabaseError] if place else [])):  # a full disk, say
                return scan.refresh(self._db, self._folder, None, self._progress)
        return None

    def _rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(sql, values).fetchall()
        except sqlite3.DatabaseError:
            self._rebuild()
            return self._db.execute(sql, values).fetchall()

    def _held(self, where: str, *values: object) -> list[Held]:
        rows = self._rows(f"SELECT entity, data FROM facts {where}", *values)
        return [Held(entity, Fact.model_validate_json(data)) for entity, data in rows]

    def entity(self, entity_id: str) -> Entity | None:
        for (head,) in self._rows("SELECT head FROM entities WHERE id = ?", entity_id):
            entity = Entity.model_validate_json(head)
            held = self._held("WHERE entity = ? ORDER BY position", entity_id)
            entity.facts = [fact for _, fact in held]
            return entity
        return None

    def name_of(self, entity_id: str) -> str | None:
        rows = self._rows("SELECT name FROM entities WHERE id = ?", entity_id)
        return rows[0][0] if rows else None

    def listing(self) -> list[Listed]:
        rows = self._rows("SELECT * FROM entities")
        heads = json.loads(f"[{','.join(row[4] for row in rows)}]")
        found = [
            Listed._make((*row[:4], head, *row[5:])) for row, head in zip(rows, heads, strict=True)
        ]
        return sorted(found, key=lambda listed: (listed.name.casefold(), listed.id))

    def counts(self) -> tuple[int, int]:
        """How many entities and facts there are."""
        entities, facts = self._rows("SELECT count(*), total(fact_count) FROM entities")[0]
        return entities, int(facts)

    def named(self, name: str) -> list[str]:
        """The entities with this name; failing that, those with this alias."""
        key = name_key(name)
        rows = self._rows(
            "SELECT is_alias, entity FROM names WHERE first = ? AND key = ? ORDER BY 1, 2",
            key.partition(" ")[0],
            key,
        )
        return list(dict.fromkeys(entity for is_alias, entity in rows if is_alias == rows[0][0]))

    def all_names(self) -> list[str]:
        return [name for (name,) in self._rows("SELECT written FROM names ORDER BY is_alias, key")]

    def spellings(self) -> Spellings:
        return Spellings(self._db)

    def fact(self, fact_id: str) -> Held | None:
        return next(iter(self._held("WHERE id = ? ORDER BY entity", fact_id)), None)

    def facts_starting(self, start: str) -> list[Held]:
        return self._held(
            "WHERE id >= ? AND id < ? ORDER BY id LIMIT 9", start, f"{start}\U0010ffff"
        )

    def superseding(self, fact_id: str) -> list[Held]:
        found = self._held("WHERE instr(data, '\"supersedes\":') ORDER BY entity, position")
        return [held for held in found if fact_id in held.fact.supersedes]

    def citing(self, source_id: str) -> list[Held]:
        """The facts that cite a source, or that its ingest added."""
        where = "JOIN cites ON n = fact WHERE source = ? ORDER BY entity, position"
        return self._held(where, source_id)

    def is_cited(self, source_id: str) -> bool:
        return bool(self._rows("SELECT 1 FROM cites WHERE source = ? LIMIT 1", source_id))

    def citation_counts(self) -> dict[str, int]:
        return dict(self._rows("SELECT source, count(*) FROM cites GROUP BY source"))

    def about(self, entity_id: str) -> list[Held]:
        """Other entities' facts that name this one in `about` or in a relation."""
        where = (
            "JOIN links ON n = fact WHERE target = ? AND kind = 'about' ORDER BY entity, position"
        )
        return self._held(where, entity_id)

    def referring(self, entity_id: str) -> list[Held]:
        """Other entities' facts that point at this one or mention it, in any way."""
        return self._held(
            "JOIN links ON n = fact WHERE target = ? ORDER BY entity, position", entity_id
        )

    def saying(self, text: str) -> list[Held]:
        """The facts that hold these words in this order, in some inflection."""
        where = "WHERE n IN (SELECT rowid FROM fact_words(?)) ORDER BY entity, position"
        return self._held(where, '"' + " ".join(words(text)) + '"')

    def backlinks(self, entity_id: str) -> list[tuple[str, str]]:
        """The id and name of each entity with a fact that refers to this one."""
        return self._rows(
            "SELECT DISTINCT e.id, e.name FROM links JOIN facts ON n = fact "
            "JOIN entities e ON e.id = entity WHERE target = ? AND kind != 'aside' "
            "ORDER BY e.name, e.id",
            entity_id,
        )

    def problems(self) -> list[FileError]:
        """The entity files that could not be read."""
        rows = self._rows("SELECT path, problem, line FROM files WHERE problem NOT NULL")
        return [FileError(*row) for row in rows]

    def stale_pages(self) -> list[str]:
        return [page for (page,) in self._rows("SELECT page FROM stale")]

    def mark_stale(self, pages: Sequence[str]) -> None:
        self._rows("INSERT OR IGNORE INTO stale SELECT value FROM json_each(?)", json.dumps(pages))

    def mark_citing_stale(self, source_id: str) -> None:
        self._rows(
            "INSERT OR IGNORE INTO stale SELECT entity FROM facts JOIN cites ON n = fact WHERE "
            "source = ?1 UNION SELECT target FROM links JOIN cites USING (fact) WHERE source = ?1",
            source_id,
        )

    def mark_fresh(self, pages: Sequence[str]) -> None:
        where = "page IN (SELECT value FROM json_each(?))"
        self._rows(f"DELETE FROM stale WHERE {where}", json.dumps(pages))
