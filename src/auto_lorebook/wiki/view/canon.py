"""The wiki through one view. Whatever is shown, exported or sent to a model is read from here.

What a view hides is indistinguishable from what does not exist. A `Canon` remembers what it has
read, so make a new one after the wiki changes.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from auto_lorebook.index.rows import EntityRow, OwnedFact
from auto_lorebook.lore.attributes import STATE, STATES
from auto_lorebook.lore.bindings import MARK, Cast
from auto_lorebook.lore.calendar import Calendar
from auto_lorebook.lore.entity import Entity, Fact
from auto_lorebook.lore.errors import FileError, LoreError, NotFoundError, did_you_mean
from auto_lorebook.lore.names import Mention, name_key
from auto_lorebook.lore.source import Setting, SourceInfo
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.store.layout import notes_path
from auto_lorebook.wiki.removed_secrets import RemovedSecrets, removed_secrets
from auto_lorebook.wiki.view.partial_names import by_part_of_name
from auto_lorebook.wiki.view.present import attributes, value_of, without_outdated
from auto_lorebook.wiki.view.records import RecordsInView
from auto_lorebook.wiki.view.secrecy import Presence, Secrecy
from auto_lorebook.wiki.view.seen import (
    FactInView,
    SeenEntity,
    SeenFact,
    SeenScene,
    build,
    whole,
)
from auto_lorebook.wiki.view.sources import SourcesInView
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.lore.proposal import Proposal
    from auto_lorebook.wiki.pictures import Pictures
    from auto_lorebook.wiki.view.notes import NotesInView, SeenNotes

_UNREADABLE = (
    "A file cannot be read, so what is secret is not known. Mend what `auto-lorebook check` names."
)


def make_view(wiki: Wiki, audience: str | None = None, until: str | None = None) -> View:
    """From what a person typed. `until` is the wiki's current chapter unless given, or "all"."""
    if audience is not None:
        groups = {PLAYERS: PLAYERS, "gm": None}
        audience = (
            groups[audience.lower()] if audience.lower() in groups else _character(wiki, audience)
        )
    until = wiki.context().current_chapter if until is None else until
    if until is None or (until == "all" and not wiki.sources.has(until)):
        return View(audience)
    last = find_source(wiki, until, audience).source_id
    ordered = [info.source_id for info in wiki.sources.all()[0]]
    return View(audience, last, frozenset(ordered[: ordered.index(last) + 1]))


def find_source(wiki: Wiki, name: str, audience: str | None) -> SourceInfo:
    try:
        return wiki.sources.find(name)
    except NotFoundError:
        if audience is None:
            raise
        raise NotFoundError(f'No source is called "{name}".') from None  # a guess could spoil


def _character(wiki: Wiki, name: str) -> str:
    ids = wiki.candidates(name)
    ids = [entity_id for entity_id in ids if entity_id.startswith("characters/")] or ids
    if len(ids) == 1:
        return ids[0]
    players = Canon(wiki, View(PLAYERS))
    return players.stored_id(players.find_exactly(name).id)


class Canon:
    def __init__(
        self, wiki: Wiki, view: View | None = None, *, tokens: bool = False, quotes: bool = True
    ) -> None:
        """With `tokens`, `{{char:N}}` is left as it is written.

        Without `quotes`, a limited view leaves them all out, which spares it judging each.
        """
        self.wiki, self.view = wiki, view or View()
        if self.view.audience and wiki.index.problems():
            raise LoreError(_UNREADABLE)
        self._cast = Cast({}) if tokens else wiki.index.cast()
        self._index, self._spellings = wiki.index, wiki.index.spellings()
        self._secrecy = Secrecy(wiki.index, self.view, self._removed_secrets())
        self._sources = SourcesInView(wiki, self.view, self._secrecy, quotes=quotes)
        self._records = RecordsInView(wiki.index, self.view, self._secrecy, self._sources)
        self._entities: dict[str, SeenEntity | None] = {}
        self._outlines: dict[str, SeenEntity | None] = {}
        self._infos: dict[str | None, SourceInfo | None] = {}

    def _removed_secrets(self) -> RemovedSecrets:
        try:
            return removed_secrets(self.wiki.folder) if self.view.audience else RemovedSecrets()
        except FileError:
            raise LoreError(_UNREADABLE) from None

    def stored_id(self, entity_id: str) -> str:
        """The id of an entity's file, which may hold a secret. It is never for showing."""
        return self._records.stored_id(entity_id)

    def entity(self, entity_id: str) -> SeenEntity | None:
        if self.view.is_whole:
            stored = self._index.entity(entity_id)
            return self._whole(stored) if stored else None
        if (entity_id := self.stored_id(entity_id)) not in self._entities:
            stored = self._secrecy.stored(entity_id) if self.shows(entity_id) else None
            seen = self._as_it_stands(self._records.entity(stored)) if stored else None
            self._entities[entity_id] = seen
        return self._entities[entity_id]

    def outline(self, entity_id: str) -> SeenEntity | None:
        """An entity's name and how it stands, at a cost that its other facts do not add to.

        Of its facts, it may have only those with a relation and the last few that set each
        attribute, unquoted.
        """
        entity_id = self.stored_id(entity_id)
        if entity_id not in self._outlines:
            if stored := self._index.outline(entity_id):
                stored.facts = without_outdated(self, stored)
            if stored and self.view.is_whole:
                seen: SeenEntity | None = self._whole(stored)
            elif stored and stored.state == "active" and self.shows(entity_id):
                seen = self._as_it_stands(self._records.outline(stored))
            else:  # all of its facts decide whether a view knows of its `state` key
                seen = self.entity(entity_id)
            self._outlines[entity_id] = seen
        return self._outlines[entity_id]

    def outlines(self, ids: Iterable[str]) -> list[SeenEntity]:
        return list(filter(None, map(self.outline, ids)))

    def _whole_fact(self, stored: Fact) -> SeenFact:
        return whole(SeenFact, stored, former=self._records.is_former(stored.id))

    def _whole(self, stored: Entity) -> SeenEntity:
        facts = list(map(self._whole_fact, stored.facts))
        scenes = [whole(SeenScene, scene) for scene in stored.scenes]
        return self._as_it_stands(whole(SeenEntity, stored, facts=facts, scenes=scenes, now={}))

    def _as_it_stands(self, entity: SeenEntity) -> SeenEntity:
        entity = self._cast.entity(entity)
        entity.now = attributes(self, entity)
        state = value_of(entity, STATE)
        entity.state = state if state in STATES else "active"
        return entity

    def entities(self, ids: Iterable[str]) -> list[SeenEntity]:
        """Those of them that this view has."""
        return list(filter(None, map(self.entity, ids)))

    def all_entities(self) -> list[SeenEntity]:
        return self.entities(listed.id for listed in self._index.listing())

    def with_scenes(self) -> list[SeenEntity]:
        return self.entities(event.id for event in self._index.with_scenes())

    def events_of(self, source_id: str) -> list[SeenEntity]:
        """Those that may have a scene from this source, or be its recap."""
        return self.entities(self._index.events_of(source_id))

    def events_with(self, entity: SeenEntity) -> list[str]:
        """The ids of those that may have a scene with this entity in it. Pass each to `entity`."""
        return self._index.events_with([self.stored_id(entity.id), *entity.names])

    def is_recap(self, entity_id: str) -> bool:
        """Whether it is an event that stands for a whole game."""
        return self.stored_id(entity_id) in self._recap_events

    @cached_property
    def _recap_events(self) -> set[str]:
        return self._index.recap_events()

    def with_relations(self) -> list[SeenEntity]:
        return self.entities(self._index.with_relations())

    def setting_attributes(self, value_id: str | None = None) -> list[SeenEntity]:
        """Those with a fact that sets any attribute; or that may set one to this entity."""
        return self.entities(self._index.setting_attributes(value_id and self.stored_id(value_id)))

    @cached_property
    def party_id(self) -> str | None:
        with suppress(FileError):  # `check` reports it
            if reference := self.wiki.context().party:
                return self.target(reference)
        return None

    @cached_property
    def party(self) -> SeenEntity | None:
        return self.entity(self.party_id) if self.party_id else None

    def shows(self, entity_id: str) -> bool:
        if self.view.is_whole:
            return self._index.name_of(entity_id) is not None
        return self._secrecy.presence(self.stored_id(entity_id)) is Presence.SHOWN

    def name_of(self, entity_id: str) -> str | None:
        name = self._index.name_of(self.stored_id(entity_id)) if self.shows(entity_id) else None
        return self._cast.text(name)

    def listing(self) -> list[EntityRow]:
        return self.only_seen(self._index.listing())

    def only_seen(self, listing: list[EntityRow]) -> list[EntityRow]:
        if self.view.is_whole:
            return list(map(self._resolved, listing)) if self._cast.names else listing
        return list(map(EntityRow.of, self.entities(listed.id for listed in listing)))

    def _resolved(self, listed: EntityRow) -> EntityRow:
        entity = self.entity(listed.id) if MARK in str(listed.head) else None
        return EntityRow.of(entity) if entity else listed

    def in_category(self, category: str) -> list[SeenEntity]:
        return self.entities(self._index.in_category(category))

    def find(self, name: str) -> SeenEntity:
        """For reading: a part of a name will do, if only one entity in this view has it."""
        try:
            return self.find_exactly(name)
        except NotFoundError:
            if found := by_part_of_name(self, name):
                return found
            raise

    def find_exactly(self, name: str) -> SeenEntity:
        if self.view.is_whole:
            return self._whole(self.wiki.find(name))
        key = name_key(name)
        starting = self.entities(sorted(self._index.names_starting(key.split()[:1])))
        named = [entity for entity in starting if key in map(name_key, entity.names)]
        candidates = self.entities(sorted(self.wiki.candidates(name)))
        by_id = [entity for entity in candidates if name.lower() in (entity.id, entity.slug)]
        found = [e for e in named if name_key(e.name) == key] or named or by_id
        if not found and "/" in name:  # an id that this view made up is known only once it is made
            found = [entity for entity in self.all_entities() if entity.id == name.lower()]
        if len(found) > 1:
            raise LoreError(f'"{name}" could be {" or ".join(e.id for e in found)}. Give an id.')
        if not found:
            hint = did_you_mean(name, (n for e in self.listing() for n in (e.name, *e.aliases)))
            raise NotFoundError(f'No entity is called "{name}" in this view.{hint}')
        return found[0]

    def target(self, reference: str) -> str | None:
        """The entity that an `about` or a relation of a fact in this view points at."""
        if not self.view.is_whole:
            return self._records.target(reference)
        target = self._spellings.target(reference)
        return target if target and self.shows(target) else None

    def targets(self, references: Iterable[str]) -> list[str]:
        return list(filter(None, map(self.target, references)))

    def mentions(self, text: str, *, in_titles: bool = False) -> list[Mention]:
        """A name that is a secret alias is left as plain words."""
        found = self._spellings.mentions(text, in_titles=in_titles)
        if self.view.is_whole:
            return found
        known = (mention for mention in found if self._answers_to(mention, text))
        return [m._replace(target=self._records.shown_id(m.target)) for m in known]

    def _answers_to(self, mention: Mention, text: str) -> bool:
        entity = self.entity(mention.target)
        said = name_key(text[mention.start : mention.end])
        return entity is not None and said in map(name_key, entity.names)

    def about(self, entity_id: str) -> list[FactInView]:
        seen = self._facts(self._index.about(self.stored_id(entity_id)))
        if self.view.is_whole:
            return seen
        entity_id = self._records.shown_id(self.stored_id(entity_id))
        return [held for held in seen if entity_id in map(self.target, held.fact.references)]

    def tied_to(self, entity_id: str) -> list[FactInView]:
        """Others' facts whose relation points at this entity."""
        seen = self._facts(self._index.tied_to(self.stored_id(entity_id)))
        return [h for h in seen if h.fact.relation and self.target(h.fact.relation.to) == entity_id]

    def backlinks(self, entity_id: str) -> list[tuple[str, str]]:
        """The id and name of each entity with a fact that refers to this one."""
        if self.view.is_whole:
            return [(e, self._cast.text(name)) for e, name in self._index.backlinks(entity_id)]
        holders = {held.entity_id for held in self.about(entity_id)}
        holders.update(held.entity_id for held in self.naming(entity_id))
        return sorted(((e, self.name_of(e) or "") for e in holders), key=lambda link: link[::-1])

    def naming(self, entity_id: str) -> list[FactInView]:
        """Others' facts that have one of its names in their words."""
        seen = self._facts(self._index.referring(self.stored_id(entity_id)))
        named = ((held, self.mentions(held.fact.text, in_titles=True)) for held in seen)
        return [held for held, found in named if any(m.target == entity_id for m in found)]

    def linking_to(self, entity_id: str) -> list[tuple[str, str]]:
        """The id and name of each entity whose notes link to this one."""
        holders = set()
        for holder, reference in self._index.note_links(self.stored_id(entity_id)):
            if self.view.is_whole:  # which needs no notes parsed
                if self.shows(holder) and self.wiki.linked(reference)[:1] == [entity_id]:
                    holders.add(holder)
            elif (notes := self.notes(holder)) and entity_id in notes.entities:
                holders.add(self._records.shown_id(holder))
        return [(holder, self.name_of(holder) or "") for holder in holders]

    @cached_property
    def _notes(self) -> "NotesInView":
        from auto_lorebook.wiki.view.notes import NotesInView

        return NotesInView(self, self._secrecy, self._cast)

    def notes(self, entity_id: str, *, beside: "Canon | None" = None) -> "SeenNotes | None":
        """A person's own writing about an entity, if this view has any of it.

        All that the view `beside` lacks of it is marked as secret, and not only what has a mark.
        """
        entity_id = self.stored_id(entity_id)
        if not self.wiki.folder.exists(notes_path(entity_id)):
            return None
        return self._notes.beside(entity_id, beside) if beside else self._notes.of(entity_id)

    def image(self, entity_id: str) -> str | None:
        """Its portrait or map, as a path from the root. To show it, pass that to `pictures`."""
        entity_id = self.stored_id(entity_id)
        listed = self._index.listed(entity_id)
        written = listed.head.get("image") if listed else None
        if not written or not self.shows(entity_id) or self._secrecy.is_veiled(entity_id):
            return None
        return self.pictures.portrait(written, entity_id)

    @cached_property
    def pictures(self) -> "Pictures":
        from auto_lorebook.wiki.pictures import Pictures

        return Pictures(self.wiki.folder, self.wiki.notices, anonymous=bool(self.view.audience))

    def gives_away(self, text: str | None) -> bool:
        """For text that is kept outside entities and facts."""
        return not self.view.is_whole and self._secrecy.gives_away(text)

    def safe(self, text: str | None) -> str | None:
        return None if self.gives_away(text) or self._secrecy.retells(text, None) else text

    def would_give_away(self, proposal: "Proposal", entity_id: str | None) -> bool:
        """Whether approving a proposal would show this view the words of a secret."""
        secrecy = self._secrecy
        is_hidden = secrecy.is_secret_proposal(proposal) or self.gives_away(proposal.text)
        return not is_hidden and secrecy.retells(proposal.text, None, entity_id)

    def fact(self, held: OwnedFact | FactInView) -> FactInView | None:
        """A stored fact as this view has it, if it has it at all."""
        if self.view.is_whole:
            return FactInView(held.entity_id, self._cast.fact(self._whole_fact(held.fact)))
        seen = self._records.fact(OwnedFact(*held))
        return seen and FactInView(seen.entity_id, self._cast.fact(seen.fact))

    def _facts(self, stored: Iterable[OwnedFact]) -> list[FactInView]:
        return list(filter(None, map(self.fact, stored)))

    def keyed_or_pinned(self) -> list[FactInView]:
        """The facts that have keywords or a pin of their own in this view, even if switched off."""
        seen = self._facts(self._index.keyed_or_pinned())
        return [h for h in seen if h.fact.activation.keywords or h.fact.activation.pinned]

    def citing(self, source_id: str) -> list[FactInView]:
        return self._facts(self._index.citing(source_id))

    def ending(self, fact: SeenFact) -> list[FactInView]:
        """The facts that put an end to a former one."""
        return [held for held in self._facts(self._index.ending(fact.id)) if held.fact.is_believed]

    def fact_with_id(self, fact_id: str) -> FactInView | None:
        held = self._index.fact(fact_id)
        return self.fact(held) if held else None

    def believes(self, fact_id: str) -> bool:
        held = self._index.fact(fact_id)
        return held is not None and self._records.believes(held)

    def saying(self, text: str) -> list[FactInView]:
        """The facts that may hold these words. What this view lacks of one may have matched."""
        return self._facts(self._index.saying(text))

    @cached_property
    def calendar(self) -> Calendar:
        return self.wiki.context().calendar

    @cached_property
    def places(self) -> dict[str, int]:
        """Where each source comes in the story. For sorting only: it is not filtered."""
        return {info.source_id: n for n, info in enumerate(self._sources.stored)}

    @cached_property
    def games(self) -> list[str]:
        """The ids of those that have been played, in order. For counting: show only `source`."""
        played = (info.source_id for info in self._sources.stored if info.is_game)
        return list(filter(self.view.has_happened, played))

    @cached_property
    def setting(self) -> Setting:
        """Its name and description, unless they give something away."""
        stored = self.wiki.context().setting
        name, description = self.safe(stored.name), self.safe(stored.description)
        restricted = self.view.audience is not None
        return build(Setting, stored, restricted=restricted, name=name, description=description)

    def source(self, source_id: str | None) -> SourceInfo | None:
        """As much as a citation may show of its source."""
        if source_id not in self._infos:
            self._infos[source_id] = self._sources.source(source_id)
        return self._infos[source_id]

    def sources(self) -> list[SourceInfo]:
        """Those whose own words this view may read, in the order of the story."""
        return self._sources.readable()

    def may_read(self, source_id: str) -> bool:
        return self._sources.may_read(source_id)

    def corrected(self, source_id: str, text: str) -> str:
        """Words from a source, with its misheard names put right."""
        return self._sources.mender(source_id)(text)

    def turns(self, source_id: str) -> list[Turn]:
        """A source's words, numbered as in the source. A hidden turn has no text."""
        return self._sources.turns(source_id)

    def turns_to_summarise(self, info: SourceInfo) -> list[Turn]:
        """The same, whether or not the source is shared. A person must approve what is made."""
        return self._sources.safe(info)
