"""The wiki through one view. Whatever is shown, exported or sent to a model is read from here.

What a view hides is indistinguishable from what does not exist. A `Canon` remembers what it has
read, so make a new one after the wiki changes.
"""

from collections.abc import Iterable
from functools import cached_property

from auto_lorebook.index.rows import EntityRow, OwnedFact
from auto_lorebook.lore.bindings import MARK, Cast
from auto_lorebook.lore.entity import DEFAULT_SECTION, Citation, Entity, Fact, Scene, fact_id
from auto_lorebook.lore.errors import LoreError, NotFoundError, did_you_mean
from auto_lorebook.lore.names import Mention, name_key
from auto_lorebook.lore.source import Setting, SourceInfo
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.lore.view import PLAYERS, View, sources_of
from auto_lorebook.wiki.view.entity_fields import head_in_view
from auto_lorebook.wiki.view.secrecy import Presence, Secrecy
from auto_lorebook.wiki.view.sources import SourcesInView
from auto_lorebook.wiki.wiki import Wiki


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
    return ids[0] if len(ids) == 1 else Canon(wiki, View(PLAYERS)).find(name).id


class Canon:
    def __init__(self, wiki: Wiki, view: View | None = None, *, tokens: bool = False) -> None:
        """With `tokens`, `{{char:N}}` is left as it is written."""
        self.wiki, self.view = wiki, view or View()
        self._cast = Cast({}) if tokens else wiki.index.cast()
        self._index, self._spellings = wiki.index, wiki.index.spellings()
        self._secrecy = Secrecy(wiki.index, self.view)
        self._entities: dict[str, Entity | None] = {}
        self._sources = SourcesInView(wiki, self.view, self._secrecy)
        self._infos: dict[str | None, SourceInfo | None] = {}
        if self.view.audience and wiki.index.problems():
            raise LoreError(
                "An entity's file cannot be read, so what is secret is not known. Mend what "
                "`auto-lorebook check` names."
            )

    def entity(self, entity_id: str) -> Entity | None:
        if self.view.is_whole:
            stored = self._index.entity(entity_id)
            return stored and self._cast.entity(stored)
        if entity_id not in self._entities:
            stored = self._secrecy.stored(entity_id) if self.shows(entity_id) else None
            self._entities[entity_id] = stored and self._cast.entity(self._seen(stored))
        return self._entities[entity_id]

    def entities(self, ids: Iterable[str]) -> list[Entity]:
        """Those of them that this view has."""
        return list(filter(None, map(self.entity, ids)))

    def shows(self, entity_id: str) -> bool:
        if self.view.is_whole:
            return self._index.name_of(entity_id) is not None
        return self._secrecy.presence(entity_id) is Presence.SHOWN

    def name_of(self, entity_id: str) -> str | None:
        return self._cast.text(self._index.name_of(entity_id)) if self.shows(entity_id) else None

    def listing(self) -> list[EntityRow]:
        return self.only_seen(self._index.listing())

    def only_seen(self, listing: list[EntityRow]) -> list[EntityRow]:
        if self.view.is_whole:
            return list(map(self._resolved, listing)) if self._cast.names else listing
        return list(map(EntityRow.of, self.entities(listed.id for listed in listing)))

    def _resolved(self, listed: EntityRow) -> EntityRow:
        entity = self.entity(listed.id) if MARK in str(listed.head) else None
        return EntityRow.of(entity) if entity else listed

    def in_category(self, category: str) -> list[Entity]:
        return self.entities(self._index.in_category(category))

    def find(self, name: str) -> Entity:
        if self.view.is_whole:
            return self._cast.entity(self.wiki.find(name))
        key = name_key(name)
        starting = self.entities(sorted(self._index.names_starting(key.split()[:1])))
        named = [entity for entity in starting if key in map(name_key, entity.names)]
        candidates = self.entities(sorted(self.wiki.candidates(name)))
        by_id = [entity for entity in candidates if name.lower() in (entity.id, entity.slug)]
        found = [e for e in named if name_key(e.name) == key] or named or by_id
        if len(found) > 1:
            raise LoreError(f'"{name}" could be {" or ".join(e.id for e in found)}. Give an id.')
        if not found:
            hint = did_you_mean(name, (n for e in self.listing() for n in (e.name, *e.aliases)))
            raise NotFoundError(f'No entity is called "{name}" in this view.{hint}')
        return found[0]

    def target(self, reference: str) -> str | None:
        """The entity that an `about` or a relation of a fact in this view points at."""
        target = self._spellings.target(reference)
        return target if target and self.shows(target) else None

    def targets(self, references: Iterable[str]) -> list[str]:
        return list(filter(None, map(self.target, references)))

    def mentions(self, text: str) -> list[Mention]:
        """A name that is a secret alias is left as plain words."""
        found = self._spellings.mentions(text)
        return found if self.view.is_whole else [m for m in found if self._answers_to(m, text)]

    def _answers_to(self, mention: Mention, text: str) -> bool:
        entity = self.entity(mention.target)
        said = name_key(text[mention.start : mention.end])
        return entity is not None and said in map(name_key, entity.names)

    def about(self, entity_id: str) -> list[OwnedFact]:
        seen = list(filter(None, map(self.fact, self._index.about(entity_id))))
        if self.view.is_whole:
            return seen
        return [held for held in seen if entity_id in map(self.target, held.fact.references)]

    def backlinks(self, entity_id: str) -> list[tuple[str, str]]:
        """The id and name of each entity with a fact that refers to this one."""
        if self.view.is_whole:
            return [(e, self._cast.text(name)) for e, name in self._index.backlinks(entity_id)]
        holders = {held.entity_id for held in self.about(entity_id)}
        for holder, fact in filter(None, map(self.fact, self._index.referring(entity_id))):
            if any(mention.target == entity_id for mention in self.mentions(fact.text)):
                holders.add(holder)
        return sorted(((e, self.name_of(e) or "") for e in holders), key=lambda link: link[::-1])

    def gives_away(self, text: str | None) -> bool:
        """For text that is kept outside entities and facts."""
        return not self.view.is_whole and self._secrecy.gives_away(text)

    def safe(self, text: str | None) -> str | None:
        return None if self.gives_away(text) else text

    def fact(self, held: OwnedFact) -> OwnedFact | None:
        """A stored fact as this view has it, if it has it at all."""
        if self.view.is_whole:
            return OwnedFact(held.entity_id, self._cast.fact(held.fact))
        if not self._secrecy.is_visible(held):
            return None
        fact, dated = held.fact.model_copy(deep=True), bool(sources_of(held.fact))

        def safe(text: str | None) -> str | None:
            return None if self._secrecy.gives_away(text, dated=dated) else text

        fact.about = self.targets(fact.about)
        if fact.relation and (to := self.target(fact.relation.to)) and safe(fact.relation.type):
            fact.relation.to, fact.relation.reason = to, safe(fact.relation.reason)
            fact.relation.event = self.target(fact.relation.event or "")
        else:
            fact.relation = None
        self._restore_status(fact)
        fact.status_reason = self.safe(fact.status_reason)
        fact.section = safe(fact.section) or DEFAULT_SECTION
        superseded = filter(None, map(self._index.fact, fact.supersedes))
        fact.supersedes = [old.fact.id for old in superseded if self._secrecy.is_visible(old)]
        citations = [
            self._sources.citation(c, fact)
            for c in fact.citations
            if self.view.has_happened(c.source_id)
        ]
        first, *fact.also_cited = citations or [Citation()]
        fact = fact.model_copy(update=first.model_dump())
        fact.created_by_ingest = fact.created_by_ingest and first.source_id
        fact.known_to = self.targets(fact.known_to)
        if self.view.audience:
            fact.text_source = None
            fact.known_to = [who for who in fact.known_to if who == self.view.character]
            if self._secrecy.gives_away(fact.id):  # earlier wikis name a fact after its entity
                fact.id = fact_id(held.entity_id, fact.text)
        fact.drawn_from = []
        return OwnedFact(held.entity_id, self._cast.fact(fact))

    def _restore_status(self, fact: Fact) -> None:
        """A fact that was overturned out of this view's sight still stands."""
        heirs = self._index.superseding(fact.id) if fact.status == "disproven" else []
        unseen = bool(heirs) and not any(map(self._secrecy.is_visible, heirs))
        if unseen or not self.view.has_happened(fact.status_since):
            fact.status, fact.status_reason = fact.status_before or "authoritative", None
            fact.status_before = fact.status_since = None

    def _seen(self, stored: Entity) -> Entity:
        held = [self.fact(OwnedFact(stored.id, fact)) for fact in stored.facts]
        facts = [seen.fact for seen in held if seen]
        unseen = [fact for fact, seen in zip(stored.facts, held, strict=True) if not seen]
        if self._secrecy.is_veiled(stored.id):  # known only through what this character was told
            return Entity(name=stored.name, category=stored.category, slug=stored.slug, facts=facts)
        told, untold = list(facts), unseen
        for other in self._index.about(stored.id):
            (told if self._secrecy.is_visible(other) else untold).append(other.fact)
        head = head_in_view(stored, self.view, told, untold, self.gives_away)
        scenes = list(filter(None, map(self._scene, stored.scenes)))
        return head.model_copy(update={"facts": facts, "scenes": scenes})

    def _scene(self, scene: Scene) -> Scene | None:
        if not self.view.has_happened(scene.source_id) or (self.view.audience and scene.secret):
            return None
        seen = {
            "name": self._secrecy.tellable(scene.name, scene.source_id) or Scene().name,
            "summary": self._secrecy.tellable(scene.summary, scene.source_id),
            "present": self.targets(scene.present),
            "mentioned": self.targets(scene.mentioned),
        }
        return scene.model_copy(update=seen)

    @cached_property
    def places(self) -> dict[str, int]:
        """Where each source comes in the story. For sorting only: it is not filtered."""
        return {info.source_id: n for n, info in enumerate(self.wiki.sources.all()[0])}

    @cached_property
    def setting(self) -> Setting:
        """Its name and description, unless they give something away."""
        stored = self.wiki.context().setting
        return Setting(name=self.safe(stored.name), description=self.safe(stored.description))

    def source(self, source_id: str | None) -> SourceInfo | None:
        """As much as a citation may show of its source."""
        if source_id not in self._infos:
            self._infos[source_id] = self._sources.source(source_id)
        return self._infos[source_id]

    def sources(self) -> list[SourceInfo]:
        """Those whose own words this view may read, in the order of the story."""
        return self._sources.readable()

    def turns(self, source_id: str) -> list[Turn]:
        """A source's words, numbered as in the source. A hidden turn has no text."""
        return self._sources.turns(source_id)

    def turns_to_summarise(self, info: SourceInfo) -> list[Turn]:
        """The same, whether or not the source is shared. A person must approve what is made."""
        return self._sources.safe(info)
