"""The canon as a draft of approvals would leave it, so that each sees those before it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.attributes import usual_word
from auto_lorebook.lore.entity import Category, Fact, entity_path
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import STORY, Proposal
from auto_lorebook.lore.relation_types import MEMBER, usual_type
from auto_lorebook.lore.transcript import locator_start
from auto_lorebook.lore.view import PLAYERS, View, is_secret_fact
from auto_lorebook.lore.wording import gist
from auto_lorebook.review.endings import Endings
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.store.layout import REMOVED_SECRETS
from auto_lorebook.wiki.entity_draft import EntityDraft, EntityDrafts
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

if TYPE_CHECKING:
    from auto_lorebook.story.drafts import StoryDrafts


class DraftedCanon:
    def __init__(self, wiki: Wiki, draft: Draft | None = None) -> None:
        """Without a draft, it is the canon as it stands."""
        self.wiki, self.draft = wiki, draft or wiki.draft("")
        self.entities = EntityDrafts(self.draft)
        self.endings = Endings(self)
        self._refreshed: set[str] = set()
        self._new_secret_names: set[str] = set()
        self._new_names: dict[str, str] = {}  # the entity that each key now names
        self._new_facts: dict[str, str] = {}  # the entity that holds each
        self._gists: dict[str, dict[tuple[str, ...], list[str]]] = {}  # each entity's fact ids

    @cached_property
    def ignored_names(self) -> frozenset[str]:
        return self.wiki.pending.ignored_names()

    @cached_property
    def players(self) -> Canon | None:
        if self.wiki.index.has_secrets() or self.wiki.folder.names(REMOVED_SECRETS):
            with suppress(LoreError):  # while a file is broken, players are shown nothing
                return Canon(self.wiki, View(PLAYERS))
        return None

    @cached_property
    def story(self) -> "StoryDrafts":
        from auto_lorebook.story.drafts import StoryDrafts

        return StoryDrafts(self.wiki)

    def is_disputed(self, proposal: Proposal) -> bool:
        """Whether it contradicts a fact, and nothing says which of the two holds."""
        other = self.counterpart(proposal) if proposal.contradicts else None
        return other is not None and other.fact.id not in proposal.ends

    def is_secret_alias(self, name: str) -> bool:
        return name_key(name) in self._new_secret_names or self.wiki.index.is_secret_alias(name)

    def reference(self, name: str) -> str:
        """The id for a name. A secret alias stays a name, or it would tell whose alias it is."""
        ids = self.named(name)
        return ids[0] if ids and not self.is_secret_alias(name) else name

    def named(self, name: str) -> list[str]:
        new = self._new_names.get(name_key(name))
        return self.wiki.index.named(name) or ([new] if new else [])

    def entity_of(self, proposal: Proposal) -> str | None:
        """The id of the entity that a proposal is for, if it exists by now."""
        if proposal.source_id == STORY:
            return self.story.holder(proposal)
        if proposal.kind == "story":
            return self._game_of(proposal)
        if proposal.entity_id and self.exists(proposal.entity_id):
            return proposal.entity_id
        if proposal.kind == "party":
            return self._party_of(proposal)
        ids = self.named(proposal.entity) or self._by_a_shorter_name(proposal)
        ids = [entity_id for entity_id in ids if self.exists(entity_id)]
        alike = (entity_id for entity_id in ids if entity_id.startswith(f"{proposal.category}/"))
        return next(alike, ids[0] if ids else None)

    def _game_of(self, story: Proposal) -> str | None:
        """The game's own event; or one with its title that holds scenes of this game alone."""
        game = story.recap_of or story.source_id
        drafted = (e.id for e in self.entities.values() if e.data.get("recap_of") == game)
        if found := next(drafted, None) or self.wiki.index.recap_of(game):
            return found
        for event in filter(None, map(self.wiki.index.entity, self.named(story.entity))):
            if not event.recap_of and {scene.source_id for scene in event.scenes} == {game}:
                return event.id
        return None

    def _party_of(self, proposal: Proposal) -> str | None:
        """It may have been given a name of its own since."""
        party = self.wiki.index.spellings().target(self.wiki.context().party or "")
        ids = filter(None, [party, *self.named(proposal.entity)])
        return next((i for i in ids if i.startswith("factions/") and self.exists(i)), None)

    def exists(self, entity_id: str) -> bool:
        """A review may last an hour, so the file is looked at again."""
        if entity_id not in self._refreshed:
            self._refreshed.add(entity_id)
            self.wiki.index.refresh([entity_path(entity_id)])
        return entity_id in self.entities or bool(self.wiki.index.name_of(entity_id))

    def _by_a_shorter_name(self, proposal: Proposal) -> list[str]:
        """Another game, reviewed since this was planned, may have made "Oda" of its "Oda Brack"."""
        ids = set()
        for alias in proposal.aliases:
            for entity_id in self.named(alias):
                name, ingest = self._origin(entity_id)
                if (
                    entity_id.startswith(f"{proposal.category}/")
                    and name_key(name) == name_key(alias)
                    and ingest not in (None, proposal.source_id)
                ):
                    ids.add(entity_id)
        return [*ids] if len(ids) == 1 else []

    def _origin(self, entity_id: str) -> tuple[str, str | None]:
        """An entity's name, and the source whose review made it."""
        if listed := self.wiki.index.listed(entity_id):
            return listed.name, listed.head.get("created_by_ingest")
        entity = self.entities[entity_id].entity
        return entity.name, entity.created_by_ingest

    def fact(self, fact_id: str) -> OwnedFact | None:
        held = self.wiki.index.fact(fact_id)
        owner = held.entity_id if held else self._new_facts.get(fact_id)
        if owner and owner in self.entities and self.entities[owner].has_fact(fact_id):
            stored = self.entities[owner].fact(fact_id)
            return OwnedFact(owner, Fact.model_validate(stored | {"id": fact_id}))
        return held

    def counterpart(self, proposal: Proposal) -> OwnedFact | None:
        """The fact that a proposal repeats or contradicts, if it is still there."""
        if proposal.kind != "fact":
            return None
        if proposal.contradicts:
            return self.fact(proposal.contradicts)
        return next((old for old in self._alike(proposal) if self._holds(old, proposal)), None)

    def _alike(self, proposal: Proposal) -> Iterator[OwnedFact]:
        if proposal.repeats:
            yield from filter(None, [self.fact(proposal.repeats)])
            return
        # Another source that was pending at the same time may have said it since this was planned.
        entity_id = None if proposal.secret else self.entity_of(proposal)
        alike = self._gists_of(entity_id).get(gist(proposal.text), ()) if entity_id else ()
        for held in filter(None, map(self.fact, alike)):
            if held.fact.status == proposal.status and not is_secret_fact(held.fact):
                yield held

    def _holds(self, old: OwnedFact, claim: Proposal) -> bool:
        """Whether a fact was still so when it was said again. If not, saying it is news."""
        if old.fact.id in claim.ends or self.endings.had_ended(old.fact, claim):
            return False
        return not any(self._changed(old.entity_id, claim))

    def _changed(self, entity_id: str, claim: Proposal) -> Iterator[tuple[str, Fact]]:
        """Each attribute that the claim gives a new value, and the fact that gave it the last."""
        for name, value in claim.sets.items():
            earlier = [f for f in self.setting(entity_id, name) if self.comes_by(f, claim)]
            last = max(reversed(earlier), key=self._moment, default=None)
            if last and self._meaning(name, last.sets[name]) != self._meaning(name, value):
                yield name, last

    def overruled_by(self, claim: Proposal) -> Fact | None:
        """A fact that gives an attribute its present value, where the claim gives a later one."""
        if entity_id := self.entity_of(claim):
            for name, last in self._changed(entity_id, claim):
                if all(self.comes_by(fact, claim) for fact in self.setting(entity_id, name)):
                    return last
        return None

    def _meaning(self, attribute: str, value: str) -> str:
        return name_key(usual_word(attribute, self.reference(value)))

    @cached_property
    def _places(self) -> dict[str, int]:
        return Canon(self.wiki).places

    def _moment(self, said: Fact | Proposal) -> tuple[int, float]:
        place = self._places.get(said.source_id or "", len(self._places))
        return place, locator_start(said.locator)

    def comes_by(self, said: Fact | Proposal, claim: Proposal) -> bool:
        """Whether it is no later in the story than the claim. With no source, it may be."""
        return not said.source_id or self._moment(said) <= self._moment(claim)

    def _facts_with(self, entity_id: str, key: str) -> list[Fact]:
        stored = items(self.entities[entity_id].data, "facts")
        facts = (Fact.model_validate(f) for f in stored if isinstance(f, dict) and f.get(key))
        return [fact for fact in facts if fact.is_believed]

    def setting(self, entity_id: str, attribute: str) -> list[Fact]:
        return [fact for fact in self._facts_with(entity_id, "sets") if attribute in fact.sets]

    def is_member(self, entity_id: str, group_id: str) -> bool:
        target = self.wiki.index.spellings().target
        ties = [
            (fact, tie)
            for fact in self._facts_with(entity_id, "relation")
            if (tie := fact.relation)
            and usual_type(tie.type) == MEMBER
            and group_id in (tie.to, target(tie.to))
        ]
        if not ties:
            return False
        fact, tie = max(reversed(ties), key=lambda pair: self._moment(pair[0]))
        return tie.status == "active" and not self.endings.enders(fact.id)

    def _gists_of(self, entity_id: str) -> dict[tuple[str, ...], list[str]]:
        if entity_id not in self._gists:
            gists = self._gists[entity_id] = {}
            for fact_id, text in self.wiki.index.wordings(entity_id):
                gists.setdefault(gist(text), []).append(fact_id)
        return self._gists[entity_id]

    def create(self, name: str, category: Category, source_id: str) -> EntityDraft:
        created = EntityDraft.create(self.draft, name, category, source_id)
        self._new_names.setdefault(name_key(name), created.id)
        self.entities[created.id] = created
        return created

    def add_alias(self, entity_id: str, name: str, source_id: str, *, secret: bool) -> None:
        # A secret name hides every fact that uses it, so one that is in public use is passed over.
        if not self.named(name) and not (secret and self._is_in_public_use(name)):
            self.entities[entity_id].add_alias(name, source_id, secret=secret)
            self._new_names[name_key(name)] = entity_id
            if secret:
                self._new_secret_names.add(name_key(name))

    def _is_in_public_use(self, name: str) -> bool:
        return any(not is_secret_fact(fact) for _, fact in self.wiki.index.saying(name))

    def add_fact(self, entity_id: str, fact: Fact) -> None:
        if not self.entities[entity_id].has_fact(fact.id):
            self.entities[entity_id].add_fact(fact.data())
            self._new_facts[fact.id] = entity_id
            self.endings.note(fact)
            self._gists_of(entity_id).setdefault(gist(fact.text), []).append(fact.id)
