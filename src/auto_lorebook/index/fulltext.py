"""BM25 over the index's word tables, at a cost that stays bounded for common words."""

import json
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from auto_lorebook.index.index import Index
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.wording import stem, stems

Kind = Literal["entity", "fact", "note", "scene", "passage"]

# Scoring costs about a microsecond a row and term, so past this many rows it is narrowed first.
_MOST_SCORED = 5000
_MOST_NAMESAKES = 200


class Passage(NamedTuple):
    source_id: str
    first_turn: int
    last_turn: int
    piece: int  # which part of one overlong turn
    first_line: int
    last_line: int
    locator: str
    text: str


def _any(terms: Sequence[str]) -> str:
    # A term is letters and digits alone, so in quotes it can never be an operator.
    return "(" + " OR ".join(f'"{term}"' for term in terms) + ")"


def _table(kind: Kind) -> str:
    return "summary_words" if kind == "scene" else f"{kind}_words"


class FullText:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._counts: dict[tuple[Kind, str], int] = {}

    def count(self, kind: Kind, term: str) -> int:
        """How many rows hold a term, up to just past the number that would be scored."""
        if (kind, term) not in self._counts:
            self._counts[kind, term] = self._count_any(kind, [term])
        return self._counts[kind, term]

    def _count_any(self, kind: Kind, terms: Sequence[str]) -> int:
        rows = f"SELECT rowid FROM {_table(kind)}(?) LIMIT {_MOST_SCORED + 1}"
        return int(self._index.rows(f"SELECT count(*) FROM ({rows})", _any(terms))[0][0])

    def scores(
        self, kind: Kind, terms: Sequence[str], limit: int, sources: Collection[str] | None = None
    ) -> dict[int, float]:
        """The best rows for any of the terms, best first. A term may be several words."""
        if not terms or not (matches := self._count_any(kind, terms)):
            return {}
        if matches <= _MOST_SCORED:
            return self._best(kind, _any(terms), limit, sources)
        terms = [term for term in terms if self.count(kind, term)]
        rare = [term for term in terms if self.count(kind, term) <= _MOST_SCORED]
        if rare == terms:
            return self._best(kind, _any(terms), limit, sources)
        if rare:
            return self._best(kind, f"{_any(rare)} AND {_any(terms)}", limit, sources)
        # Every word is everywhere: settle for the newest rows that have all of them, or any.
        every = " AND ".join(_any([term]) for term in terms)
        cap = f"ORDER BY rowid DESC LIMIT {_MOST_SCORED // 2}"
        return self._best(kind, every, limit, sources, cap) or self._best(
            kind, _any(terms), limit, sources, cap
        )

    def _best(
        self, kind: Kind, query: str, limit: int, sources: Collection[str] | None, cap: str = ""
    ) -> dict[int, float]:
        within = "SELECT n FROM passages WHERE source IN (SELECT value FROM json_each(?2))"
        where = f"?2 = 'null' OR +rowid IN ({within})"
        table = _table(kind)
        rows = f"SELECT rowid, -bm25({table}) AS score FROM {table}(?1) WHERE {where} {cap}"
        allowed = json.dumps(None if sources is None else list(sources))
        best = f"SELECT * FROM ({rows}) ORDER BY score DESC, 1 LIMIT {limit}"
        return dict(self._index.rows(best, query, allowed))

    def has_pairs(self, kind: Kind, terms: Sequence[str]) -> bool:
        """Whether matching pairs of words is cheap enough."""
        return all(self.count(kind, term) <= _MOST_SCORED for term in terms)

    def entity_id(self, n: int) -> str:
        return str(self._index.rows("SELECT id FROM entities WHERE rowid = ?", n)[0][0])

    def with_name_word(self, word: str) -> list[str]:
        """The entities that have this word in a name or an alias."""
        described = "SELECT id FROM entities WHERE rowid IN (SELECT rowid FROM entity_words(?))"
        where = f"entity IN ({described}) AND instr(' ' || key || ' ', ?)"
        rows = self._index.rows(
            f"SELECT DISTINCT entity FROM names WHERE {where} LIMIT {_MOST_NAMESAKES}",
            _any([stem(word)]),
            f" {word} ",
        )
        return [entity_id for (entity_id,) in rows]

    def facts_of(self, entity_id: str) -> list[int]:
        """An entity's own facts, then those that refer to it, each from the newest."""
        own = self._index.rows("SELECT n FROM facts WHERE entity = ? ORDER BY position", entity_id)
        others = self._index.rows("SELECT fact FROM links WHERE target = ? ORDER BY 1", entity_id)
        return list(dict.fromkeys(n for (n,) in (*reversed(own), *reversed(others))))

    def notes_owner(self, n: int) -> str:
        return str(self._index.rows("SELECT entity FROM note_files WHERE n = ?", n)[0][0])

    def fact(self, n: int) -> OwnedFact:
        return self._index.held("WHERE n = ?", n)[0]

    def passage(self, n: int) -> Passage:
        return Passage(
            *json.loads(self._index.rows("SELECT data FROM passages WHERE n = ?", n)[0][0])
        )

    def passages(self, source_id: str) -> list[Passage]:
        rows = self._index.rows("SELECT data FROM passages WHERE source = ?", source_id)
        return [Passage(*json.loads(data)) for (data,) in rows]

    def rows_of(self, kind: Kind) -> list[int]:
        table = {
            "entity": "entities",
            "fact": "facts",
            "note": "note_files",
            "scene": "summary_words",
            "passage": "passages",
        }[kind]
        return [n for (n,) in self._index.rows(f"SELECT rowid FROM {table} ORDER BY 1")]

    def source_stamps(self) -> dict[str, str]:
        stamps: dict[str, str] = json.loads(self._index.note("sources") or "{}")
        return stamps

    def documents(self) -> list[str]:
        return list(json.loads(self._index.note("documents") or "[]"))

    def put_passages(
        self,
        source_id: str,
        stamp: str | None,
        passages: Sequence[tuple[Passage, str]],
        *,
        is_document: bool,
    ) -> None:
        """Replaces a source's passages, each given with the text that it should be found by."""
        rows = self._index.rows
        with self._index.transaction():
            old = "SELECT n FROM passages WHERE source = ?"
            rows(f"DELETE FROM passage_words WHERE rowid IN ({old})", source_id)
            rows("DELETE FROM passages WHERE source = ?", source_id)
            # Neighbours get neighbouring numbers, with a gap between one source and the next.
            first = (rows("SELECT max(n) FROM passages")[0][0] or 0) + 2
            for n, (passage, text) in enumerate(passages, first):
                rows("INSERT INTO passages VALUES (?, ?, ?)", n, source_id, json.dumps(passage))
                rows(
                    "INSERT INTO passage_words (rowid, words) VALUES (?, ?)",
                    n,
                    " ".join(stems(text)),
                )
            stamps = {k: v for k, v in (self.source_stamps() | {source_id: stamp}).items() if v}
            self._index.set_note("sources", json.dumps(stamps))
            others = [other for other in self.documents() if other != source_id]
            documents = [*others, source_id] if is_document else others
            self._index.set_note("documents", json.dumps(documents))
