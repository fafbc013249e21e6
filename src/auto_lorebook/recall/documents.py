"""The kinds of thing that can be found, each as one view has it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from auto_lorebook.index.fulltext import FullText, Kind, Passage
from auto_lorebook.recall.passages import as_seen
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity, SeenFact

SNIPPET = 220
# The index has one row for a file of notes, and one for an event's scenes. Each part that a view
# has is numbered within that, so that hidden words neither find anything nor move it up.
PART_LABELS: dict[Kind, str] = {"note": "notes", "scene": "scene"}
_PARTS = 1 << 20


@dataclass
class Hit:
    kind: Kind
    text: str
    entity_id: str | None = None
    entity: str | None = None
    fact: SeenFact | None = None
    passage: Passage | None = None
    source_title: str | None = None
    link: str | None = None
    highlights: list[tuple[int, int]] = field(default_factory=list)
    now: dict[str, str] = field(default_factory=dict)  # an entity's attributes
    is_secret: bool = False  # of a paragraph of notes, or a scene
    evidence: float = 0  # that the query is about it, by their rare words: from 0 to about 1
    likeness: float = 0  # of meaning, where vectors were used

    @property
    def cited(self) -> SeenFact | Passage | None:
        return self.fact or self.passage

    @property
    def citation(self) -> str:
        where = self.cited
        parts = [self.source_title or where.source_id, where.locator] if where else []
        return ", ".join(filter(None, parts))

    @property
    def findable(self) -> str:
        """A fact or a note is about its entity even where it does not name it."""
        named = self.kind == "entity" or not self.entity or self.entity in self.text
        return self.text if named else f"{self.entity}: {self.text}"

    def snippet(self) -> tuple[int, int]:
        """The stretch of a long text that has the most different highlighted words."""

        def variety(start: int) -> int:
            inside = (span for span in self.highlights if start <= span[0] < start + SNIPPET - 40)
            return len({self.text[low:high].lower() for low, high in inside})

        if len(self.text) <= SNIPPET * 1.3:
            return 0, len(self.text)
        best = max((start for start, _ in self.highlights), key=variety, default=0)
        start = self.text.rfind(" ", max(best - 60, 0), max(best - 30, 0)) + 1 or max(best - 30, 0)
        end = self.text.find(" ", start + SNIPPET, start + SNIPPET + 30)
        return start, min(end if end > 0 else start + SNIPPET, len(self.text))

    def as_json(self) -> dict[str, Any]:
        row: dict[str, Any] = {"kind": self.kind, "text": self.text}
        row |= {"snippet": self.text[slice(*self.snippet())], "highlights": self.highlights}
        if self.entity_id:
            row |= {"entity_id": self.entity_id, "entity": self.entity}
        if self.kind == "entity":
            row["now"] = self.now
        if self.kind in PART_LABELS:
            row["secret"] = self.is_secret
        if self.fact:
            fact = self.fact
            row |= {"id": fact.id, "status": fact.status, "quote": fact.raw_transcript_span}
            row["former"] = fact.former
        if self.passage:
            row |= {"first_line": self.passage.first_line, "last_line": self.passage.last_line}
        if where := self.cited:
            row |= {"source_id": where.source_id, "locator": where.locator, "link": self.link}
        return row


def entity_hit(entity: SeenEntity) -> Hit:
    now = {name: attribute.text for name, attribute in entity.now.items()}
    return Hit("entity", entity.description, entity.id, entity.name, now=now)


def fact_hit(canon: Canon, held: FactInView) -> Hit:
    return Hit("fact", held.fact.text, held.entity_id, canon.name_of(held.entity_id), held.fact)


def parts(canon: Canon, kind: Kind, n: int) -> dict[int, Hit]:
    """What the view has of one file of notes, or of one event's scenes."""
    index = FullText(canon.wiki.index)
    if kind == "note":
        entity = canon.outline(holder := index.notes_owner(n))
        notes = canon.notes(holder)
        said = [(text, secret) for text, secret in notes.paragraphs] if notes else []
    else:
        entity = canon.entity(index.entity_id(n))
        said = [(s.summary, s.secret) for s in entity.scenes if s.summary] if entity else []
    return {
        row: Hit(kind, text, entity.id, entity.name, is_secret=secret)
        for row, (text, secret) in enumerate(said, n * _PARTS)
        if entity
    }


def all_documents(canon: Canon, kind: Kind) -> Iterator[tuple[int, Hit]]:
    for n in FullText(canon.wiki.index).rows_of(kind):
        if kind in PART_LABELS:
            yield from parts(canon, kind, n).items()
        elif hit := document(canon, kind, n):
            yield n, hit


def document(canon: Canon, kind: Kind, n: int) -> Hit | None:
    """A row of the index, or None if the view does not have it."""
    text = FullText(canon.wiki.index)
    if kind == "entity":
        entity = canon.entity(text.entity_id(n))
        return entity_hit(entity) if entity else None
    if kind == "fact":
        held = canon.fact(text.fact(n))
        return held and fact_hit(canon, held)
    if kind in PART_LABELS:
        return parts(canon, kind, n // _PARTS).get(n)
    passage = as_seen(canon, text.passage(n))
    return passage and Hit(kind, passage.text, passage=passage)
