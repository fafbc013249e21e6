"""The index's SQLite file, which is replaced whenever it is damaged or of another version."""

import sqlite3
from contextlib import suppress
from pathlib import Path

# Raise this whenever the tables, or what is derived into them, change.
VERSION = 20
# The note that counts changes to the canon.
EDITION = "edition"
# The stamp of a file that must be read again, whatever its times say.
UNSETTLED = "?"

# Conditions on `entities` that have an index of their own.
HAS_SCENES = """instr(head, '"scenes":')"""
IS_IMPORTED = """instr(head, '"origin":')"""
HAS_DATE = """instr(head, '"date":')"""
HAS_STATE = """instr(head, '"state":')"""
HAS_TOKENS = "instr(head, '{char:')"
IS_VEILED = """(instr(head, '"secret": true') OR instr(head, '"hidden"'))"""  # or a part of it is
BOUND_NAMES = "SELECT number, name FROM bindings ORDER BY entity DESC"

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, stamp TEXT, digest TEXT, problem TEXT, line INTEGER) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_broken ON files (path) WHERE problem NOT NULL;
CREATE TABLE IF NOT EXISTS entities (
    id TEXT UNIQUE, name TEXT, category TEXT, fact_count INTEGER, head TEXT,
    first_approved TEXT, last_approved TEXT, sort_name TEXT, is_marked INTEGER);
CREATE INDEX IF NOT EXISTS entities_order ON entities (category, sort_name, id, fact_count);
CREATE INDEX IF NOT EXISTS entities_marked ON entities (id) WHERE is_marked;
CREATE INDEX IF NOT EXISTS entities_scenes ON entities (id) WHERE {HAS_SCENES};
CREATE INDEX IF NOT EXISTS entities_dated ON entities (id) WHERE {HAS_DATE};
CREATE INDEX IF NOT EXISTS entities_state ON entities (id) WHERE {HAS_STATE};
CREATE INDEX IF NOT EXISTS entities_tokens ON entities (id) WHERE {HAS_TOKENS};
CREATE INDEX IF NOT EXISTS entities_veiled ON entities (id) WHERE {IS_VEILED};
CREATE TABLE IF NOT EXISTS bindings (entity TEXT PRIMARY KEY, number INTEGER, name TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS entity_words USING fts5 (words, tokenize=ascii);
CREATE TABLE IF NOT EXISTS names (
    first TEXT, key TEXT, written TEXT, entity TEXT, is_alias INTEGER);
CREATE INDEX IF NOT EXISTS names_first ON names (first, key);
CREATE INDEX IF NOT EXISTS names_entity ON names (entity);
CREATE TABLE IF NOT EXISTS facts (
    n INTEGER PRIMARY KEY, entity TEXT, position INTEGER, id TEXT, data TEXT, refers INTEGER,
    has_secrecy INTEGER, has_sets INTEGER, has_activation INTEGER);
CREATE INDEX IF NOT EXISTS facts_referring ON facts (n) WHERE refers;
CREATE INDEX IF NOT EXISTS facts_marked ON facts (n) WHERE has_secrecy;
CREATE INDEX IF NOT EXISTS facts_activated ON facts (entity, position) WHERE has_activation;
CREATE INDEX IF NOT EXISTS facts_entity ON facts (entity, position);
CREATE INDEX IF NOT EXISTS facts_id ON facts (id);
CREATE TABLE IF NOT EXISTS cites (fact INTEGER, source TEXT, PRIMARY KEY (fact, source))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS cites_source ON cites (source);
CREATE INDEX IF NOT EXISTS facts_setting ON facts (entity) WHERE has_sets;
CREATE TABLE IF NOT EXISTS endings (fact INTEGER, ended TEXT, PRIMARY KEY (fact, ended))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS endings_ended ON endings (ended);
CREATE VIRTUAL TABLE IF NOT EXISTS fact_words USING fts5 (words, content='', tokenize=ascii);
-- The facts that hold a binding's token, and the words that each is now found by.
CREATE TABLE IF NOT EXISTS tokens (fact INTEGER PRIMARY KEY, words TEXT);
CREATE TABLE IF NOT EXISTS links (
    fact INTEGER, target TEXT, kind TEXT, PRIMARY KEY (fact, target)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS links_target ON links (target);
-- What an event holds of a source. The role is recap, scene, present or mentioned. The last two
-- have the reference as it is written, and the key of the name or the slug in it.
CREATE TABLE IF NOT EXISTS scenes (event TEXT, source TEXT, role TEXT, reference TEXT, key TEXT);
CREATE INDEX IF NOT EXISTS scenes_event ON scenes (event);
CREATE INDEX IF NOT EXISTS scenes_source ON scenes (source);
CREATE INDEX IF NOT EXISTS scenes_key ON scenes (key);
CREATE INDEX IF NOT EXISTS scenes_recaps ON scenes (event) WHERE role = 'recap';
-- The words of an entity's summary and its scenes' summaries, by its row, for the names in them.
CREATE VIRTUAL TABLE IF NOT EXISTS summary_words USING fts5 (words, tokenize=ascii);
-- Each notes file, whether or not its entity exists, and all its words, secret or not.
CREATE TABLE IF NOT EXISTS note_files (n INTEGER PRIMARY KEY, entity TEXT UNIQUE);
CREATE VIRTUAL TABLE IF NOT EXISTS note_words USING fts5 (words, tokenize=ascii);
CREATE TABLE IF NOT EXISTS note_links (entity TEXT, reference TEXT, key TEXT);
CREATE INDEX IF NOT EXISTS note_links_entity ON note_links (entity);
CREATE INDEX IF NOT EXISTS note_links_key ON note_links (key);
CREATE TABLE IF NOT EXISTS stale (page TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (n INTEGER PRIMARY KEY, source TEXT, data TEXT);
CREATE INDEX IF NOT EXISTS passages_source ON passages (source);
CREATE VIRTUAL TABLE IF NOT EXISTS passage_words USING fts5 (words, tokenize=ascii);
CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
COMMIT;
"""


def connect(path: Path | None, *, afresh: bool = False) -> sqlite3.Connection:
    """Opens the index. Where it cannot be kept on disk, it is built in memory."""
    if path:
        if not afresh:
            with suppress(sqlite3.DatabaseError):
                return _open(str(path))
        with suppress(sqlite3.DatabaseError, OSError):
            for suffix in ("", "-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            return _open(str(path))
    return _open(":memory:")


def note(db: sqlite3.Connection, key: str) -> str | None:
    row = db.execute("SELECT value FROM notes WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def set_note(db: sqlite3.Connection, key: str, value: str) -> None:
    db.execute("REPLACE INTO notes VALUES (?, ?)", (key, value))


def _open(place: str) -> sqlite3.Connection:
    db = sqlite3.connect(place, timeout=120, isolation_level=None)
    try:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version == 0:
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(_SCHEMA)
        elif version != VERSION:
            raise sqlite3.DatabaseError("the index is of another version")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA cache_size = -30000")
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db
