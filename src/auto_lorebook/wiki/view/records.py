"""Turns stored entities, facts and scenes into what a limited view has of them."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from auto_lorebook.index.index import Index
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import (
    BELIEVED,
    DEFAULT_SECTION,
    Citation,
    Entity,
    Fact,
    FactActivation,
    Origin,
    Relation,
    Scene,
    fact_id,
    is_id,
    scene_id,
)
from auto_lorebook.lore.names import digest, slugify
from auto_lorebook.lore.view import View, sources_of
from auto_lorebook.wiki.view.entity_fields import FieldJudge
from auto_lorebook.wiki.view.secrecy import Presence, Secrecy
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity, SeenFact, SeenScene, build
from auto_lorebook.wiki.view.sources import SourcesInView

_DIGEST_ID = re.compile(r"f-[0-9a-f]{10}")


class RecordsInView:
    def __init__(self, index: Index, view: View, secrecy: Secrecy, sources: SourcesInView) -> None:
        self._index, self._view, self._secrecy, self._sources = index, view, secrecy, sources
        self._spellings = index.spellings()
        self._restricted = view.audience is not None
        self._shown_ids: dict[str, str] = {}
        self._stored_ids: dict[str, str] = {}
        self._judges: dict[str, FieldJudge] = {}

    def shown_id(self, entity_id: str) -> str:
        """An entity whose file is named after a secret goes by an id made from its name."""
        if entity_id not in self._shown_ids:
            category, _, slug = entity_id.partition("/")
            shown, plain = entity_id, slugify(self._index.name_of(entity_id) or slug)
            if self._restricted and slug != plain and self._secrecy.gives_away(slug, dated=True):
                shown = f"{category}/{plain}"
                if self._index.name_of(shown) or shown in self._stored_ids:
                    shown += f"-{digest(entity_id, length=4)}"
                self._stored_ids[shown] = entity_id
            self._shown_ids[entity_id] = shown
        return self._shown_ids[entity_id]

    def stored_id(self, entity_id: str) -> str:
        return self._stored_ids.get(entity_id, entity_id)

    def target(self, reference: str) -> str | None:
        reference = self.stored_id(reference)
        target = self._spellings.target(reference)
        if not target or self._secrecy.presence(target) is not Presence.SHOWN:
            return None
        return (
            None if self._secrecy.is_hidden_reference(reference, target) else self.shown_id(target)
        )

    def _targets(self, references: Iterable[str]) -> list[str]:
        return list(filter(None, map(self.target, references)))

    def fact(self, held: OwnedFact) -> FactInView | None:
        held = OwnedFact(self.stored_id(held.entity_id), held.fact)
        secrecy, stored = self._secrecy, held.fact
        if not secrecy.is_visible(held):
            return None
        cited = (c for c in stored.citations if self._view.has_happened(c.source_id))
        first, *others = [self._sources.citation(c, held) for c in cited] or [Citation()]
        superseded = filter(None, map(self._index.fact, stored.supersedes))
        knowers = self._targets(stored.known_to)
        if self._restricted:
            knowers = [who for who in knowers if self.stored_id(who) == self._view.character]
        ended = filter(None, map(self._index.fact, stored.ends))
        fact = build(
            SeenFact,
            stored,
            restricted=self._restricted,
            id=self._fact_id(held),
            text=secrecy.wording(stored) if stored.drawn_from else stored.text,
            about=self._targets(stored.about),
            relation=self._relation(held),
            section=self._safe(stored.section, held) or DEFAULT_SECTION,
            **self._status(held),
            known_to=knowers,
            supersedes=[self._fact_id(old) for old in superseded if secrecy.is_visible(old)],
            sets=self._attributes(held),
            activation=self._activation(held),
            ends=[self._fact_id(old) for old in ended if secrecy.is_visible(old)],
            **first.model_dump(),
            also_cited=others,
            created_by_ingest=stored.created_by_ingest and first.source_id,
        )
        fact.former = self.is_former(stored.id)
        return FactInView(self.shown_id(held.entity_id), fact)

    @cached_property
    def _ended(self) -> set[str]:
        return self._index.ended_ids()

    def is_former(self, fact_id: str) -> bool:
        return fact_id in self._ended and any(map(self.believes, self._index.ending(fact_id)))

    def believes(self, held: OwnedFact) -> bool:
        if self._view.is_whole:
            return held.fact.is_believed
        return self._secrecy.is_visible(held) and self._status(held)["status"] in BELIEVED

    def _attributes(self, held: OwnedFact) -> dict[str, str]:
        """One whose value is a hidden entity is left out, like one that the fact never set."""
        kept = {}
        for name, value in held.fact.sets.items():
            named = self._spellings.target(value) if is_id(value) else None
            if named and self._index.name_of(named) and not self.target(value):
                continue
            value = (named and self.target(value)) or value
            if self._safe(f"{name}: {value}", held):
                kept[name] = value
        return kept

    def _activation(self, held: OwnedFact) -> FactActivation:
        """Its keywords are judged as its entity's are."""
        stored = held.fact.activation
        if not stored.keywords:
            return stored
        judge = self._judge_of(held.entity_id)
        keywords = list(filter(judge.is_fit, stored.keywords)) if judge else []
        return build(FactActivation, stored, restricted=self._restricted, keywords=keywords)

    def _judge_of(self, entity_id: str) -> FieldJudge | None:
        secrecy = self._secrecy
        if entity_id not in self._judges and (stored := secrecy.stored(entity_id)):
            own = [
                fact.model_copy(update={"text": secrecy.wording(fact)})
                if secrecy.is_visible(OwnedFact(entity_id, fact))
                else None
                for fact in stored.facts
            ]
            self._judges[entity_id] = self._judge(stored, own, self._index.about(entity_id))
        return self._judges.get(entity_id)

    def _judge(
        self, stored: Entity, own: Sequence[Fact | None], about: list[OwnedFact]
    ) -> FieldJudge:
        """`own` is what this view has of each of its facts."""
        secrecy, told = self._secrecy, list(filter(None, own))
        untold = [fact for fact, seen in zip(stored.facts, own, strict=True) if not seen]
        for other in about:
            (told if secrecy.is_visible(other) else untold).append(other.fact)
        untold += secrecy.removed_about(stored.id)
        return FieldJudge(self._unveiled(stored), self._view, told, untold, secrecy.gives_away)

    def _unveiled(self, stored: Entity) -> Entity:
        if self._secrecy.is_veiled(stored.id):  # known only through what this character was told
            return Entity(name=stored.name, category=stored.category, slug=stored.slug)
        return stored

    def _fact_id(self, held: OwnedFact) -> str:
        """Earlier wikis name a fact after its entity."""
        may_tell = self._restricted and not _DIGEST_ID.fullmatch(held.fact.id)
        tells = may_tell and self._secrecy.gives_away(held.fact.id)
        return fact_id(held.entity_id, held.fact.text) if tells else held.fact.id

    def _safe(self, text: str | None, held: OwnedFact) -> str | None:
        return None if self._secrecy.gives_away(text, dated=bool(sources_of(held.fact))) else text

    def _reason(self, text: str | None, held: OwnedFact) -> str | None:
        retells = self._secrecy.retells(text, held.fact.source_id, held.entity_id)
        return None if retells else text

    def _relation(self, held: OwnedFact) -> Relation | None:
        stored = held.fact.relation
        if not stored or not (to := self.target(stored.to)) or not self._safe(stored.type, held):
            return None
        return build(
            Relation,
            stored,
            restricted=self._restricted,
            to=to,
            type=stored.type,
            status=self._safe(stored.status, held) or "active",
            visibility="secret" if stored.is_secret else stored.visibility,
            reason=self._reason(self._safe(stored.reason, held), held),
            event=self.target(stored.event) if stored.event else None,
        )

    def _status(self, held: OwnedFact) -> dict[str, str | None]:
        """A fact that was overturned out of this view's sight still stands."""
        fact = held.fact
        heirs = self._index.superseding(fact.id) if fact.status == "disproven" else []
        unseen = bool(heirs) and not any(map(self._secrecy.is_visible, heirs))
        if unseen or not self._view.has_happened(fact.status_since):
            untold = dict.fromkeys(("status_reason", "status_before", "status_since"))
            return {**untold, "status": fact.status_before or "authoritative"}
        reason = None if self._secrecy.gives_away(fact.status_reason) else fact.status_reason
        return {
            "status": fact.status,
            "status_reason": self._reason(reason, held),
            "status_before": fact.status_before,
            "status_since": self._sources.shown_id(fact.status_since),
        }

    def outline(self, stored: Entity) -> SeenEntity:
        """Without what is slow to judge: its quotes, and the fields that others' facts bear on."""
        kept = {"name", "category", "slug", "secret", "visibility", "facts"}
        for fact in stored.facts:
            fact.raw_transcript_span = None
        return self._entity(Entity(**{key: getattr(stored, key) for key in kept}), [])

    def entity(self, stored: Entity) -> SeenEntity:
        return self._entity(stored, self._index.about(stored.id))

    def _entity(self, stored: Entity, about: list[OwnedFact]) -> SeenEntity:
        seen = [self.fact(OwnedFact(stored.id, fact)) for fact in stored.facts]
        own = [held.fact if held else None for held in seen]
        judge, stored = self._judge(stored, own, about), self._unveiled(stored)
        origin = stored.origin
        if origin and self._restricted:  # an entry's key may be a note's path
            origin = build(Origin, origin, restricted=True, source_id=origin.source_id, entry="")
        return build(
            SeenEntity,
            stored,
            restricted=self._restricted,
            name=stored.name,
            slug=self.shown_id(stored.id).partition("/")[2],
            **judge.fields(),
            created_by_ingest=self._sources.shown_id(stored.created_by_ingest),
            origin=origin,
            recap_of=self._sources.shown_id(stored.recap_of),
            facts=list(filter(None, own)),
            scenes=list(filter(None, map(self._scene, stored.scenes))),
        )

    def _scene(self, scene: Scene) -> SeenScene | None:
        if not self._view.has_happened(scene.source_id) or (self._restricted and scene.secret):
            return None
        secrecy = self._secrecy
        return build(
            SeenScene,
            scene,
            restricted=self._restricted,
            id=scene_id(scene) if secrecy.gives_away(scene.id, dated=True) else scene.id,
            name=secrecy.tellable(scene.name, scene.source_id) or Scene().name,
            source_id=self._sources.shown_id(scene.source_id),
            locator=None if secrecy.gives_away(scene.locator, dated=True) else scene.locator,
            summary=secrecy.tellable(scene.summary, scene.source_id),
            present=self._targets(scene.present),
            mentioned=self._targets(scene.mentioned),
        )
