"""Writes the canon, through a view, as another program's lorebook.

An imported entry is written from its own row, with only what has changed since. For an audience it
is not, since a field that we do not understand could hold anything.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from auto_lorebook.exchange.books.book import SECRET, USUAL, Book, Entry, Outgoing
from auto_lorebook.exchange.books.entities import as_entity, is_named_for, name_of, settings_of
from auto_lorebook.exchange.books.format import Format, is_default
from auto_lorebook.exchange.books.formats import FORMATS
from auto_lorebook.exchange.books.formats.serene import SerenePub
from auto_lorebook.exchange.books.shelf import shelved
from auto_lorebook.lore.entity import Entity, Fact
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.wiki.canon import Canon

_LABELS = {"hearsay": "(Hearsay) ", "speculation": "(Speculation) "}
_BOOK_SETTINGS = (
    "description scan_depth scanDepth token_budget tokenBudget recursive_scanning".split()
)


@dataclass(frozen=True)
class _Shelved:
    book: Book
    entries: dict[str, tuple[int, Entry]]  # with its place, by key
    ids: dict[str, str]  # of the entities that they became


class Export:
    def __init__(self, canon: Canon, form: Format, entities: Sequence[Entity], graph: bool) -> None:
        self._canon, self._form, self._graph = canon, form, graph
        self._is_structured = isinstance(form, SerenePub)  # it has fields for relations and scenes
        self._shelf: dict[str, _Shelved | None] = {}
        self.warnings: list[str] = []
        self.items = list(map(self._item, sorted(entities, key=self._place)))
        used = {id(item.book): item.book for item in self.items if item.book}
        self.books = [book for book in used.values() if book.format == form.name]

    def document(self) -> Any:
        name = self._canon.setting.name or self._canon.wiki.root.name
        document = self._form.document(self.items, self.books, name)
        for book in {id(i.book): i.book for i in self.items if i.book}.values():
            is_kept = any(book is first for first in self.books[:1])
            for key in (k for k in _BOOK_SETTINGS if book.shell.get(k) and not is_kept):
                self.losses[f'a book\'s own "{key}"'] = 0
        self._form.losses.update(loss for item in self.items for loss in self._lost(item))
        return document

    @property
    def losses(self) -> Counter[str]:
        return self._form.losses

    def _shelved(self, source_id: str) -> _Shelved | None:
        if source_id not in self._shelf:
            wiki, self._shelf[source_id] = self._canon.wiki, None
            try:
                book = shelved(wiki, wiki.sources.info(source_id)).book
            except LoreError as error:
                self.warnings.append(f"{error} Its entries' other fields are left out.")
                return None
            entries = {entry.key: (place, entry) for place, entry in enumerate(book.entries)}
            self._shelf[source_id] = _Shelved(book, entries, wiki.index.imported_ids(source_id))
        return self._shelf[source_id]

    def _origin(self, entity: Entity) -> tuple[_Shelved, int, Entry] | None:
        found = self._shelved(entity.origin.source_id) if entity.origin else None
        # A copied file has its original's origin too.
        is_it = found and entity.origin and found.ids.get(entity.origin.entry) == entity.id
        if is_it and found and entity.origin and entity.origin.entry in found.entries:
            return found, *found.entries[entity.origin.entry]
        return None

    def _place(self, entity: Entity) -> tuple[int, int, int]:
        """This format's own entries first, so that they keep their numbers; each book in order."""
        if not entity.origin or not (origin := self._origin(entity)):
            return 2, 0, 0
        is_foreign = origin[0].book.format != self._form.name
        return is_foreign, self._canon.places.get(entity.origin.source_id, 0), origin[1]

    def _item(self, stored: Entity) -> Outgoing:
        entity, origin = self._pointing_by_id(stored), self._origin(stored)
        if not origin or not entity.origin or origin[0].book.format not in FORMATS:
            settings = settings_of(entity, self._compact(entity))
            return Outgoing(entity, settings, settings)
        found, _, entry = origin
        name = entity.name if is_named_for(entity.name, entry) else name_of(entry)
        imported = as_entity(entry, entity.origin.source_id, entity.id, name, found.ids)
        was, now = (settings_of(e, self._as_written(e, imported)) for e in (imported, entity))
        if entity.aliases == imported.aliases and entity.activation.keywords == entry.get(
            "keywords"
        ):
            was["keywords"] = now["keywords"] = entry.get("keywords")
        changed = {key: value for key, value in now.items() if was[key] != value}
        if self._canon.view.audience:
            return Outgoing(entity, self._vouched_for(entry, found.book) | now, changed)
        settings = now | {k: v for k, v in entry.settings.items() if k not in changed and v != ""}
        return Outgoing(entity, settings, changed, entry, found.book, imported)

    def _vouched_for(self, entry: Entry, book: Book) -> dict[str, Any]:
        """Numbers and switches cannot hold a secret. Nor can a group, under another name."""
        plain: dict[str, Any] = {
            k: v for k, v in entry.settings.items() if isinstance(v, int | float)
        }
        if groups := [
            name.strip() for name in str(entry.get("group") or "").split(",") if name.strip()
        ]:
            plain["group"] = ", ".join(f"group-{digest(ascii(name), length=6)}" for name in groups)
        withheld = (k for k, v in entry.settings.items() if k not in (*USUAL, *plain))
        lost = [name for name in withheld if not is_default(name, entry.settings[name])]
        lost += ["fields of its own"] * any(FORMATS[book.format]().strays(entry.row or {}))
        self.losses.update(f"{name}, which a view cannot vouch for" for name in lost)
        return plain

    def _pointing_by_id(self, entity: Entity) -> Entity:
        """People may have typed a name where an id belongs."""
        target = self._canon.target
        entity = entity.model_copy(deep=True)
        for relation in (fact.relation for fact in entity.facts if fact.relation):
            relation.to, relation.event = target(relation.to) or "-", target(relation.event or "")
        for scene in entity.scenes:
            scene.present = list(filter(None, map(target, scene.present)))
            scene.mentioned = list(filter(None, map(target, scene.mentioned)))
        return entity

    def _lines(self, facts: Sequence[Fact]) -> Iterator[str]:
        """What is disproven would only mislead a model."""
        for fact in facts:
            is_only_an_edge = fact.relation and fact.relation.names_in(fact.text)
            if fact.status != "disproven" and not (
                is_only_an_edge and (self._is_structured or not self._graph)
            ):
                lines = (_LABELS.get(fact.status, "") + fact.text).split("\n")
                yield "\n".join(SECRET * (is_secret_fact(fact) and bool(s)) + s for s in lines)

    def _elsewhere(self, entity: Entity) -> list[Fact]:
        """Others' facts about it. An imported entry is whole as its author wrote it."""
        canon = self._canon
        holders = ((canon.entity(holder), fact) for holder, fact in canon.about(entity.id))
        return [
            fact
            for holder, fact in holders
            if holder
            and holder.activation.enabled
            and not (holder.origin and holder.origin.source_id == fact.source_id)
        ]

    def _compact(self, entity: Entity) -> str:
        """Only the content reaches a model, so it opens by saying whom it is about."""
        notes = [entity.category[:-1], *[entity.state] * (entity.state != "active")]
        notes += [self._canon.wiki.context().calendar.spell(entity.date)] if entity.date else []
        known, hidden = ([a.name for a in entity.aliases if a.secret is s] for s in (False, True))
        notes += [f"also called {', '.join(known)}"] if known else []
        heading = f"{entity.name} ({'; '.join(notes)})" + f": {entity.summary}" * bool(
            entity.summary
        )
        lines = list(self._lines([*entity.facts, *self._elsewhere(entity)]))
        lines += [f"{SECRET}Also called {', '.join(hidden)}."] if hidden else []
        if not entity.account and not self._is_structured:
            lines += (SECRET * s.secret + one_line(s.summary) for s in entity.scenes if s.summary)
        return "\n".join(dict.fromkeys([heading, *lines]))

    def _as_written(self, entity: Entity, imported: Entity) -> str:
        """An imported entry's text, with what has been added since."""
        has_a_node = self._is_structured and imported.summary
        lines = [entity.summary] if entity.summary and not has_a_node else []
        own = {fact.id for fact in imported.facts if fact.relation} if self._is_structured else ()
        facts = [fact for fact in entity.facts if fact.id not in own]
        facts += self._elsewhere(entity) if entity is not imported else []
        return "\n".join([*lines, *self._lines(facts)])

    def _lost(self, item: Outgoing) -> Iterator[str]:
        entity, form = item.entity, self._form
        if item.book and item.entry and item.entry.row and item.book.format != form.name:
            yield from FORMATS[item.book.format]().strays(item.entry.row)
        if any(fact.raw_transcript_span for fact in entity.facts):
            yield "quotes and citations"
        if any(fact.status == "disproven" for fact in entity.facts):
            yield "disproven facts"
        if not self._is_structured:
            kinds = {
                "relations, but for their words": self._graph
                and any(f.relation for f in entity.facts),
                "scenes": entity.scenes,
                "bindings, but for their names": entity.binding is not None,
                "dates": entity.date and item.entry,
            }
            yield from (kind for kind, has in kinds.items() if has)
        elif entity.scenes and not entity.date:
            yield "scenes of undated events"
