"""What a view may know: which entities exist for it, and which names it must never see."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from auto_lorebook.index.index import Index
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import ACCOUNT, Entity, Fact, Scene
from auto_lorebook.lore.names import NameFinder, Spelling, name_key
from auto_lorebook.lore.view import View, is_secret_entity, is_secret_fact, sources_of
from auto_lorebook.lore.wording import ORDINARY, gist, sentences
from auto_lorebook.wiki.removed_secrets import RemovedSecrets
from auto_lorebook.wiki.view.retelling import Secrets

if TYPE_CHECKING:
    from auto_lorebook.lore.proposal import Proposal


class Presence(Enum):
    SHOWN = auto()
    ABSENT = auto()  # it has no entry in this view, but its name has been heard
    FUTURE = auto()
    SECRET = auto()


class Secrecy:
    """It looks only at the entities that it is asked about, and remembers each answer."""

    def __init__(self, index: Index, view: View, removed: RemovedSecrets) -> None:
        self._index, self._view, self._removed = index, view, removed
        self._removed_names = NameFinder()
        for name in removed.names:
            self._removed_names.add(name, "")
        self._spellings, self._cast = index.spellings(), index.cast()
        self._entities: dict[str, Entity | None] = {}
        self._presences: dict[str, Presence] = {}
        self._secret_copies: dict[str, set[object]] = {}  # by source
        self._by_marks: dict[str, Presence] = {}
        self._recalling = lru_cache(maxsize=1024)(self._has_hidden_name)
        self._secrets: dict[tuple[str, str], Secrets] = {}  # by source, or by entity

    def stored(self, entity_id: str) -> Entity | None:
        if entity_id not in self._entities:
            self._entities[entity_id] = self._index.entity(entity_id)
        return self._entities[entity_id]

    def _if_marked(self, entity_id: str) -> Entity | None:
        """Most entities have no mark outside their facts, and need not be read to learn that."""
        return self.stored(entity_id) if entity_id in self._marked else None

    @cached_property
    def _marked(self) -> set[str]:
        return self._index.veiled()

    def guarded(self, source_id: str) -> list[OwnedFact]:
        """The facts that cite a source and could be secret. Many sources have none."""
        return self._index.guarded(source_id) if source_id in self._guarded_sources else []

    @cached_property
    def _guarded_sources(self) -> set[str]:
        return self._index.guarded_sources()

    def is_veiled(self, entity_id: str) -> bool:
        """Whether all that the entity's file holds is secret from this audience."""
        if self._view.audience in (None, entity_id):
            return False
        entity = self._if_marked(entity_id)
        return entity is not None and is_secret_entity(entity)

    def is_secret_proposal(self, proposal: "Proposal") -> bool:
        holders = [proposal.entity_id or "", *self._index.named(proposal.entity)]
        is_tied_secretly = proposal.relation is not None and proposal.relation.is_secret
        return proposal.secret or is_tied_secretly or any(map(self.is_veiled, holders))

    def is_told(self, fact: Fact) -> bool:
        character = self._view.character
        return character is not None and character in map(self._spellings.target, fact.known_to)

    def may_know(self, held: OwnedFact) -> bool:
        """By the fact's own marks and its date, before its words are looked at."""
        return not self._is_withheld(held) and self._view.is_in_time(held.fact)

    def _is_withheld(self, held: OwnedFact) -> bool:
        secret = self._view.audience and (
            self._is_secret(held.fact) or self.is_veiled(held.entity_id)
        )
        return bool(secret) and not self.is_told(held.fact)

    def _is_secret(self, fact: Fact) -> bool:
        """Where an earlier wiki has copies of a fact, a mark on one hides them all."""
        if fact.copy_key and fact.source_id and fact.source_id not in self._secret_copies:
            marked = (other for _, other in self.guarded(fact.source_id))
            self._secret_copies[fact.source_id] = {f.copy_key for f in marked if is_secret_fact(f)}
        copies = self._secret_copies.get(fact.source_id or "", ()) if fact.copy_key else ()
        return is_secret_fact(fact) or fact.copy_key in copies

    def is_visible(self, held: OwnedFact) -> bool:
        if not self.may_know(held) or self.presence(held.entity_id) is not Presence.SHOWN:
            return False
        event = held.fact.relation and held.fact.relation.event
        undated = event and not sources_of(held.fact)  # so its event dates it
        if undated and self.presence(self._spellings.target(event or "") or "") is Presence.FUTURE:
            return False
        return self.wording(held.fact) is not None

    def wording(self, fact: Fact) -> str | None:
        """What may be said of a fact. A drawn account loses only the sentences that tell."""
        if fact.drawn_from:
            bases = filter(None, map(self._index.fact, fact.drawn_from))
            if not all(map(self.may_know, bases)) or self.hidden_scenes.keys() & fact.drawn_from:
                return None
            if fact.section == ACCOUNT:
                return self.tellable(fact.text, fact.source_id)
            if self.retells(fact.text, fact.source_id):
                return None
        return None if self.gives_away(fact.text, dated=bool(sources_of(fact))) else fact.text

    @cached_property
    def hidden_scenes(self) -> dict[str, Scene]:
        events = self._index.with_scenes() if self._view.audience else ()
        return {s.id: s for e in events for s in e.scenes if s.secret or is_secret_entity(e)}

    def tellable(self, text: str | None, source_id: str | None) -> str | None:
        """A summary of a source, less each sentence that has a hidden name or retells a secret."""
        kept = (
            said
            for said in sentences(text or "")
            if not self.gives_away(said, dated=bool(source_id))
            and not self.retells(said, source_id)
        )
        return "".join(kept).strip() or None

    def retells(self, text: str | None, source_id: str | None, subject: str | None = None) -> bool:
        """Whether `text` repeats a secret from its source, or about its subject or anyone named."""
        if not text or not self._view.audience or not self._has_secrets:
            return False
        subjects = [subject] if subject else []
        for sentence in sentences(self._cast.text(text)):
            named = (mention.target for mention in self._spellings.mentions(sentence))
            near = [
                self._secrets_citing(source_id or ""),
                *map(self._secrets_of, {*subjects, *named}),
            ]
            if any(some.are_quoted_by(sentence) or some.are_retold_by(sentence) for some in near):
                return True
            if self._unquoted_secrets.are_retold_by(sentence, subjects):
                return True
        return False

    def repeats_any_secret(self, sentence: str) -> bool:
        """For words that nobody has checked. It costs as much as the wiki has secrets."""
        return self._all_secrets.are_retold_by(sentence, [])

    @cached_property
    def _has_secrets(self) -> bool:
        return bool(self._removed.facts) or self._index.has_secrets()

    @cached_property
    def _all_secrets(self) -> Secrets:
        return self._gather(self._index.all_guarded(), self.removed_facts)

    @cached_property
    def _unquoted_secrets(self) -> Secrets:
        removed = [fact for fact in self.removed_facts if not fact.raw_transcript_span]
        return self._gather(self._index.marked_without_quote(), removed)

    def _secrets_citing(self, source_id: str) -> Secrets:
        if ("source", source_id) not in self._secrets:
            removed = [fact for fact in self.removed_facts if source_id in sources_of(fact)]
            self._secrets["source", source_id] = self._gather(self.guarded(source_id), removed)
        return self._secrets["source", source_id]

    def _secrets_of(self, entity_id: str) -> Secrets:
        if ("entity", entity_id) not in self._secrets:
            entity = self.stored(entity_id)
            own = [OwnedFact(entity_id, fact) for fact in entity.facts] if entity else []
            facts = own + self._index.about(entity_id)
            self._secrets["entity", entity_id] = self._gather(facts, self.removed_about(entity_id))
        return self._secrets["entity", entity_id]

    def _gather(self, facts: Iterable[OwnedFact], removed: list[Fact]) -> Secrets:
        hidden = (
            self._cast.fact(fact).model_copy(update={"about": [holder, *fact.about]})
            for holder, fact in facts
            if self._is_withheld(OwnedFact(holder, fact))
            or (not fact.drawn_from and self.gives_away(fact.text, dated=True))
        )
        return Secrets([*hidden, *removed], self._spellings.mentions)

    @cached_property
    def removed_facts(self) -> list[Fact]:
        """Secrets that were deleted, less those that have since been told openly."""
        scenes = self._index.with_scenes() if self._removed.facts else []
        told = {scene.id for event in scenes for scene in event.scenes} - self.hidden_scenes.keys()
        return [f for f in self._removed.facts if f.id not in told and not self._is_told_again(f)]

    def _is_told_again(self, removed: Fact) -> bool:
        alike = (held for held in self._index.saying(removed.text) if self.may_know(held))
        return any(
            gist(fact.text) == gist(removed.text) and not self.gives_away(fact.text, dated=True)
            for _, fact in alike
        )

    def removed_about(self, entity_id: str) -> list[Fact]:
        target = self._spellings.target
        return [fact for fact in self.removed_facts if entity_id in map(target, fact.about)]

    def presence(self, entity_id: str) -> Presence:
        if entity_id not in self._presences:
            presence = self._presence_by_marks(entity_id)
            if presence is Presence.SHOWN and self._name_gives_away(entity_id):
                presence = Presence.ABSENT
            self._presences[entity_id] = presence
        return self._presences[entity_id]

    def _name_gives_away(self, entity_id: str) -> bool:
        """As "The Fall of" someone hidden does."""
        if entity_id == self._view.character or not self.gives_away(self._index.name_of(entity_id)):
            return False
        entity = self.stored(entity_id)
        assert entity
        dated = bool(entity.created_by_ingest) or any(map(sources_of, entity.facts))
        return self.gives_away(entity.name, dated=dated)

    def is_hidden(self, entity_id: str) -> bool:
        """Whether even its name must not be seen."""
        if self._presence_by_marks(entity_id) in (Presence.SECRET, Presence.FUTURE):
            return True
        is_absent = self.presence(entity_id) is Presence.ABSENT
        return is_absent and self.gives_away(self._index.name_of(entity_id))

    def _presence_by_marks(self, entity_id: str) -> Presence:
        if entity_id not in self._by_marks:
            if self._is_plainly_known(entity_id):
                self._by_marks[entity_id] = Presence.SHOWN
            else:
                entity = self.stored(entity_id)
                self._by_marks[entity_id] = self._judge(entity) if entity else Presence.ABSENT
        return self._by_marks[entity_id]

    def _is_plainly_known(self, entity_id: str) -> bool:
        """The usual case of `_judge`, which the index can tell without reading the entity."""
        is_unmarked = self._view.until is None and entity_id not in self._marked
        return is_unmarked and self._index.has_plain_fact(entity_id, self._marked_copies)

    @cached_property
    def _marked_copies(self) -> set[str]:
        return self._index.marked_copies()

    def _judge(self, entity: Entity) -> Presence:
        view, own = self._view, _firsthand(OwnedFact(entity.id, fact) for fact in entity.facts)
        if entity.id == view.character:
            return Presence.SHOWN
        veiled, future = self.is_veiled(entity.id), self._is_future(entity)

        def reveals(held: OwnedFact) -> bool:
            dated = not future or bool(sources_of(held.fact))
            return self.may_know(held) and dated and (not veiled or self.is_told(held.fact))

        # An entity that an ingest made is known only through what is said of it.
        is_made = entity.created_by_ingest and not (entity.origin and entity.origin.known)
        needs_a_fact = veiled or future or (view.audience and is_made)
        if not needs_a_fact or any(map(reveals, own)):
            return Presence.SHOWN
        scenes = (s for s in entity.scenes if view.has_happened(s.source_id) and not s.secret)
        if not (future or veiled) and any(scenes):
            return Presence.SHOWN
        if not future and any(map(reveals, _firsthand(self._index.about(entity.id)))):
            return Presence.SHOWN
        others = _firsthand(self._index.referring(entity.id))
        if any(map(reveals, others)):
            return Presence.ABSENT
        if future and not veiled and not (view.audience and self._only_secrets(own)):
            return Presence.FUTURE
        return Presence.SECRET if veiled or own or others else Presence.SHOWN

    def _only_secrets(self, own: list[OwnedFact]) -> bool:
        return bool(own) and all(is_secret_fact(fact) for _, fact in own)

    def _is_future(self, entity: Entity) -> bool:
        if entity.created_by_ingest:
            return not self._view.has_happened(entity.created_by_ingest)
        times = [self._view.has_happened(scene.source_id) for scene in entity.scenes]
        times += map(self._view.is_in_time, entity.facts)
        return bool(times) and not any(times)

    def gives_away(self, text: str | None, *, dated: bool = False) -> bool:
        """Whether `text` holds a hidden name. Words from a past source cannot spoil the future."""
        if not text or (dated and not self._view.audience) or not self._may_hide_names:
            return False
        return self._recalling(text, dated=dated)

    @cached_property
    def _may_hide_names(self) -> bool:
        return bool(self._view.until or self._removed.names or self._has_secrets)

    def _has_hidden_name(self, text: str, *, dated: bool) -> bool:
        hidden = {Presence.SECRET} if dated else {Presence.SECRET, Presence.FUTURE}
        text = self._cast.text(text)
        meant: dict[str, list[Spelling]] = {}
        for spelling in self._spellings.all_named(text) | self._removed_names.all_named(text):
            meant.setdefault(spelling.key, []).append(spelling)

        def is_hidden(spelling: Spelling) -> bool:
            return (
                not spelling.target
                or self._presence_by_marks(spelling.target) in hidden
                or self._is_secret_alias(spelling)
            )

        return any(
            all(map(is_hidden, owners)) and not _is_an_ordinary_word(key, text)
            for key, owners in meant.items()
        )

    def is_hidden_reference(self, reference: str, target: str) -> bool:
        """A link made by a secret alias would tell whose alias it is."""
        if reference == target or not self._view.audience:
            return False
        entity, key = self._if_marked(target), name_key(reference.rpartition("/")[2])
        secret = {name_key(a.name) for a in entity.aliases if a.secret} if entity else set()
        return key in secret and target != self._view.character

    def _is_secret_alias(self, spelling: Spelling) -> bool:
        if self._view.audience in (None, spelling.target):
            return False
        entity = self._if_marked(spelling.target)
        if entity is None or spelling.written == entity.name:
            return False
        marked = any(alias.secret for alias in entity.aliases if alias.name == spelling.written)
        return marked or is_secret_entity(entity)


def _firsthand(facts: Iterable[OwnedFact]) -> list[OwnedFact]:
    """A summary that names someone is no sign that they may be named: it may predate the secret."""
    return [held for held in facts if not held.fact.drawn_from]


def _is_an_ordinary_word(key: str, text: str) -> bool:
    """Whether text that uses capitals has, say, "hope" and not the name Hope."""
    if " " in key or text.islower() or key not in text or not key.isascii():
        return False
    if not all(found.islower() for found in re.findall(re.escape(key), text, re.IGNORECASE)):
        return False
    from wordfreq import zipf_frequency

    return zipf_frequency(key, "en") >= ORDINARY
