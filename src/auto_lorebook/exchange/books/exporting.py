"""Writes the canon, through a view, as another program's lorebook.

An imported entry is written from its own row, with only what has changed since. For an audience it
is not, since a field that we do not understand could hold anything.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from auto_lorebook.exchange.books.book import USUAL, Book, Entry, Outgoing, Settings
from auto_lorebook.exchange.books.content import Content
from auto_lorebook.exchange.books.entities import (
    as_imported,
    settings_of,
)
from auto_lorebook.exchange.books.fact_entries import fact_entry
from auto_lorebook.exchange.books.format import Format, is_default
from auto_lorebook.exchange.books.formats import FORMATS
from auto_lorebook.exchange.books.formats.serene import SerenePub
from auto_lorebook.exchange.books.stored_books import is_a_book, shelved
from auto_lorebook.lore.attributes import STATE
from auto_lorebook.lore.entity import NOW_LABEL, Entity
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import digest
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import SeenEntity

_BOOK_SETTINGS = (
    "description scan_depth scanDepth token_budget tokenBudget recursive_scanning".split()
)


@dataclass(frozen=True)
class _Original:
    """The entry that an entity was imported from."""

    source_id: str
    book: Book
    place: int
    entry: Entry
    ids: dict[str, str]  # of the entities that the book's entries became, by key


class Export:
    def __init__(
        self, canon: Canon, form: Format, entities: Sequence[SeenEntity], graph: bool
    ) -> None:
        self._canon, self._form, self._graph = canon, form, graph
        self._is_structured = isinstance(form, SerenePub)
        self._content = Content(canon, graph, self._is_structured)
        self._shelf: dict[str, dict[str, _Original]] = {}  # by source, then by entity
        self.warnings: list[str] = []
        self.items = list(map(self._item, sorted(entities, key=self._place)))
        self._used = {id(item.book): item.book for item in self.items if item.book}.values()
        self.books = [book for book in self._used if book.format == form.name]

    def document(self) -> Any:
        name = self._canon.setting.name or self._canon.wiki.root.name
        self._form.description = self._canon.setting.description
        apart = [entry for item in self.items for entry in self._fact_entries(item)]
        document = self._form.document([*self.items, *apart], self.books, name)
        kept = self.books[0] if self.books else None
        for book in self._used:
            for key in _BOOK_SETTINGS:
                if book is not kept and book.shell.get(key):
                    self.losses[f'a book\'s own "{key}"'] = 0
        self._form.losses.update(loss for item in self.items for loss in self._lost(item))
        return document

    @property
    def losses(self) -> Counter[str]:
        return self._form.losses

    def _originals(self, source_id: str) -> dict[str, _Original]:
        wiki = self._canon.wiki
        try:
            if not is_a_book(wiki, info := wiki.sources.info(source_id)):
                return {}
            book = shelved(wiki, info).book
        except LoreError as error:
            self.warnings.append(f"{error} Its entries' other fields are left out.")
            return {}
        # Where a copied file has its original's origin too, this gives only one of them.
        ids = wiki.index.imported_ids(source_id)
        return {
            ids[entry.key]: _Original(source_id, book, place, entry, ids)
            for place, entry in enumerate(book.entries)
            if entry.key in ids
        }

    def _original(self, entity: Entity) -> _Original | None:
        if not entity.origin:
            return None
        if (source_id := entity.origin.source_id) not in self._shelf:
            self._shelf[source_id] = self._originals(source_id)
        return self._shelf[source_id].get(entity.id)

    def _place(self, entity: Entity) -> tuple[int, int, int]:
        """This format's own entries first, so that they keep their numbers; each book in order."""
        if not (original := self._original(entity)):
            return 2, 0, 0
        is_foreign = original.book.format != self._form.name
        return is_foreign, self._canon.places.get(original.source_id, 0), original.place

    def _fact_entries(self, item: Outgoing) -> Iterator[Outgoing]:
        for fact in item.entity.facts:
            if fact.activation.stands_alone and (text := self._content.alone(fact)):
                yield fact_entry(item, fact, text)

    def _switched_on(self, entity: SeenEntity) -> SeenEntity:
        """Without the facts that are switched off, or the attributes that they give."""
        facts = [fact for fact in entity.facts if fact.activation.enabled]
        if len(facts) == len(entity.facts):
            return entity
        self.losses["facts that are switched off"] += 1
        now = {k: v for k, v in entity.now.items() if not v.fact or v.fact.activation.enabled}
        state = "active" if STATE in entity.now and STATE not in now else entity.state
        return entity.model_copy(update={"facts": facts, "now": now, "state": state})

    def _item(self, stored: SeenEntity) -> Outgoing:
        entity, original = self._pointing_by_id(self._switched_on(stored)), self._original(stored)
        if not original or original.book.format not in FORMATS:
            settings = settings_of(entity, self._content.new(entity))
            return Outgoing(entity, settings, settings)
        entry, book = original.entry, original.book
        imported = as_imported(entry, entity, original.source_id, original.ids)
        was = settings_of(imported, self._content.revised(imported, imported))
        now = settings_of(entity, self._content.revised(entity, imported))
        if entry.is_ours:
            self._keep_the_heading(entity, imported, was, now)
        if entry.alone:  # its text has gained what other entries said
            was["content"] = None
        keywords = entry.get("keywords")
        if entity.aliases == imported.aliases and entity.activation.keywords == keywords:
            was["keywords"] = now["keywords"] = keywords
        changed = {key: value for key, value in now.items() if was.get(key) != value}
        if self._canon.view.audience:
            return Outgoing(entity, self._vouched_for(entry, book) | now, changed)
        settings = now | {k: v for k, v in entry.settings.items() if k not in changed and v != ""}
        return Outgoing(entity, settings, changed, entry, book, imported)

    def _keep_the_heading(
        self, entity: SeenEntity, imported: Entity, was: Settings, now: Settings
    ) -> None:
        """Text that came from another wiki's facts is written afresh, once it has to change."""

        def said(entity: Entity) -> object:
            facts = [
                (f.text, f.status, f.secret, f.known_to, f.sets, f.activation.pinned)
                for f in entity.facts
            ]
            return entity.names, entity.state, entity.summary, facts

        added = set(now["content"].split("\n")) - set(was["content"].split("\n"))
        has_grown = any(NOW_LABEL not in line for line in added)
        now["content"] = self._content.new(entity)
        was["content"] = None if has_grown or said(entity) != said(imported) else now["content"]

    def _vouched_for(self, entry: Entry, book: Book) -> dict[str, Any]:
        """Numbers and switches cannot hold a secret. Nor can a group, under another name."""
        plain: dict[str, Any] = {
            k: v for k, v in entry.settings.items() if isinstance(v, int | float)
        }
        named = str(entry.get("group") or "").split(",")
        if groups := [name.strip() for name in named if name.strip()]:
            plain["group"] = ", ".join(f"group-{digest(ascii(name), length=6)}" for name in groups)
        withheld = (k for k, v in entry.settings.items() if k not in (*USUAL, *plain))
        lost = [name for name in withheld if not is_default(name, entry.settings[name])]
        if any(FORMATS[book.format]().strays(entry.row or {})):
            lost.append("fields of its own")
        self.losses.update(f"{name}, which a view cannot vouch for" for name in lost)
        return plain

    def _pointing_by_id(self, entity: SeenEntity) -> SeenEntity:
        """People may have typed a name where an id belongs."""
        target = self._canon.target
        entity = entity.model_copy(deep=True)
        for relation in (fact.relation for fact in entity.facts if fact.relation):
            relation.to, relation.event = target(relation.to) or "-", target(relation.event or "")
        for fact in entity.facts:
            fact.known_to = [target(who) or who for who in fact.known_to]
        for scene in entity.scenes:
            scene.present = self._canon.targets(scene.present)
            scene.mentioned = self._canon.targets(scene.mentioned)
        return entity

    def _lost(self, item: Outgoing) -> Iterator[str]:
        entity, form = item.entity, self._form
        if item.book and item.entry and item.entry.row and item.book.format != form.name:
            yield from FORMATS[item.book.format]().strays(item.entry.row)
        if any(fact.raw_transcript_span for fact in entity.facts):
            yield "quotes and citations"
        notes = self._canon.notes(entity.id)
        if self._canon.image(entity.id) or (notes and notes.pictures):
            yield "pictures"
        if any(fact.status == "disproven" for fact in entity.facts):
            yield "disproven facts"
        if self._is_structured:
            if entity.scenes and not entity.date:
                yield "scenes of undated events"
            elif any(scene.secret for scene in entity.scenes):
                yield "that a scene is secret"
            return
        if self._graph and any(fact.relation for fact in entity.facts):
            yield "relations, but for their words"
        if entity.scenes:
            yield "scenes"
        if entity.binding is not None:
            yield "bindings, but for their names"
        if entity.date and item.entry:
            yield "dates"
