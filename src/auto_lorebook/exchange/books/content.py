"""An entity as an entry's text, and knowing that text again when a book comes back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from auto_lorebook.exchange.books.book import Entry
from auto_lorebook.exchange.books.entities import name_of
from auto_lorebook.exchange.books.own_text import ALSO_CALLED
from auto_lorebook.lore.attributes import OPEN, PROGRESS
from auto_lorebook.lore.entity import FORMER_LABEL, SECRET_LABEL, STATUS_LABELS, Entity, Fact
from auto_lorebook.lore.record import one_line
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import (
    heading,
    is_former,
    labels,
    now_line,
    now_lines,
    present_first,
)
from auto_lorebook.wiki.view.seen import SeenEntity

_OPENINGS = (SECRET_LABEL, FORMER_LABEL, *STATUS_LABELS.values())
_LABELS = re.compile(f"^(?:{'|'.join(map(re.escape, _OPENINGS))})+")


@dataclass(frozen=True)
class Content:
    canon: Canon
    graph: bool  # whether relations are wanted
    is_structured: bool  # the format has fields of its own for relations and scenes

    def new(self, entity: SeenEntity) -> str:
        """Only the content reaches a model, so it opens by saying whom it is about."""
        date = self.canon.calendar.spell(entity.date) if entity.date else None
        opening = heading(
            self.canon, entity, date, [a.name for a in entity.aliases if not a.secret]
        )
        lines = [f"{opening}: {entity.summary}" if entity.summary else opening]
        lines += now_lines(self.canon, entity)
        facts = present_first(self.canon, [*_unpinned(entity), *self._elsewhere(entity)])
        lines += self._lines(facts)
        lines += self._notes(entity)
        if hidden := [alias.name for alias in entity.aliases if alias.secret]:
            lines.append(f"{SECRET_LABEL}{ALSO_CALLED}{', '.join(hidden)}.")
        if not entity.account and not self.is_structured:
            for scene in entity.scenes:
                if scene.summary:
                    lines.append((SECRET_LABEL if scene.secret else "") + one_line(scene.summary))
        return "\n".join(dict.fromkeys(lines))

    def revised(self, entity: Entity, imported: Entity) -> str:
        """An imported entry's text, with what has been added since."""
        has_a_node = self.is_structured and imported.summary
        lines = [entity.summary] if entity.summary and not has_a_node else []
        edges = {fact.id for fact in imported.facts if fact.relation} if self.is_structured else ()
        facts = [fact for fact in _unpinned(entity) if fact.id not in edges]
        if isinstance(entity, SeenEntity):
            # The entry's own text stays first, and in its author's order.
            lines += now_lines(self.canon, entity) if any(f.sets for f in entity.facts) else []
            facts += self._elsewhere(entity)
        lines += self._lines(sorted(facts, key=is_former))
        if isinstance(entity, SeenEntity):
            lines += [line for line in self._notes(entity) if line not in lines]
        return "\n".join(lines)

    def alone(self, fact: Fact) -> str:
        """A fact in an entry of its own, where even a relation has to be put in words."""
        return "".join(replace(self, is_structured=False)._lines([fact]))

    def _notes(self, entity: SeenEntity) -> list[str]:
        notes = self.canon.notes(entity.id)
        paragraphs = notes.paragraphs if notes else []
        return [(SECRET_LABEL if secret else "") + text for text, secret in paragraphs]

    def _lines(self, facts: Iterable[Fact]) -> Iterator[str]:
        """What is disproven would only mislead a model."""
        edges_in_words = self.graph and not self.is_structured
        for fact in facts:
            is_only_an_edge = fact.relation and fact.relation.names_in(fact.text)
            if fact.status == "disproven" or (is_only_an_edge and not edges_in_words):
                continue
            # Labels stand on every line, since an import reads it line by line.
            label = labels(fact)
            yield "\n".join(label + line if line else "" for line in fact.text.split("\n"))

    def _elsewhere(self, entity: Entity) -> Iterator[Fact]:
        """Others' facts about it. An imported entry is whole as its author wrote it."""
        for holder_id, fact in self.canon.about(entity.id):
            holder = self.canon.entity(holder_id)
            if not (holder and holder.activation.enabled and fact.activation.enabled):
                continue
            if not holder.origin or holder.origin.source_id != fact.source_id:
                yield fact


def _unpinned(entity: Entity) -> list[Fact]:
    """A pinned fact's own entry is always on, so here it would only be said twice."""
    return [fact for fact in entity.facts if not fact.activation.pinned]


def is_an_echo(canon: Canon, entry: Entry) -> bool:
    """Whether an entry is this wiki's own export of an entity, with nothing new in it."""
    opening, *lines = entry.get("content").split("\n")
    said = {line for line in map(_unlabelled, lines) if line and not line.startswith(ALSO_CALLED)}
    for entity in canon.entities(canon.wiki.index.named(name_of(entry))):
        known = _lines_of(canon, entity, _all_facts(canon, entity))
        known.add(now_line(PROGRESS, OPEN))
        known |= {one_line(scene.summary or "") for scene in entity.scenes}
        if opening.startswith(f"{entity.name} ({entity.kind}") and said <= known:
            return True
    return False


def without_ours(canon: Canon, entry: Entry, entity_id: str, source_id: str) -> Entry:
    """A book that went out and came back has our own facts in its text, which are not its."""
    known: set[str] = set()
    if entity := canon.entity(entity_id):
        facts = _all_facts(canon, entity)
        known = _lines_of(canon, entity, [f for f in facts if f.created_by_ingest != source_id])
    kept = (line for line in entry.get("content").split("\n") if _unlabelled(line) not in known)
    return replace(entry, settings=entry.settings | {"content": "\n".join(kept).strip()})


def _all_facts(canon: Canon, entity: Entity) -> list[Fact]:
    return [*entity.facts, *(held.fact for held in canon.about(entity.id))]


def _unlabelled(line: str) -> str:
    return _LABELS.sub("", line).strip()


def _lines_of(canon: Canon, entity: SeenEntity, facts: list[Fact]) -> set[str]:
    """The lines that an export could make of an entity's summary and notes, and these facts."""
    texts = [entity.summary or "", *(fact.text for fact in facts)]
    if notes := canon.notes(entity.id):
        texts += [_unlabelled(paragraph.text) for paragraph in notes.paragraphs]
    for name, value in (pair for fact in facts for pair in fact.sets.items()):
        shown = canon.name_of(canon.target(value) or "")
        texts += [now_line(name, value), now_line(name, shown or value)]
    texts += [now_line(name, attribute.text) for name, attribute in entity.now.items()]
    return {line.strip() for text in texts for line in text.split("\n")} - {""}
