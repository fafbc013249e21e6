"""The canon as a draft of approvals would leave it, so that each sees those before it."""

from contextlib import suppress
from functools import cached_property

from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import Category, Fact, entity_path
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.view import PLAYERS, View, is_secret_fact
from auto_lorebook.lore.wording import gist
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import REMOVED_SECRETS
from auto_lorebook.wiki.entity_draft import EntityDraft, EntityDrafts
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


class DraftedCanon:
    def __init__(self, wiki: Wiki, draft: Draft | None = None) -> None:
        """Without a draft, it is the canon as it stands."""
        self.wiki, self.draft = wiki, draft or wiki.draft("")
        self.entities = EntityDrafts(self.draft)
        self._refreshed: set[str] = set()
        self._new_names: dict[str, str] = {}  # the entity that each key now names
        self._new_facts: dict[str, str] = {}  # the entity that holds each
        self._gists: dict[str, dict[tuple[str, ...], list[str]]] = {}  # each entity's fact ids

    @cached_property
    def ignored_names(self) -> frozenset[str]:
        return self.wiki.pending.ignored_names()

    @cached_property
    def _players(self) -> Canon | None:
        if self.wiki.index.has_secrets() or self.wiki.folder.names(REMOVED_SECRETS):
            with suppress(LoreError):  # while a file is broken, players are shown nothing
                return Canon(self.wiki, View(PLAYERS))
        return None

    def flags(self, proposal: Proposal) -> list[str]:
        """Its own, and one that depends on what has been marked secret since it was made."""
        players = None if proposal.repeats else self._players
        if players and players.would_give_away(proposal, self.entity_of(proposal)):
            return [*proposal.flags, "This repeats a secret. Approving it tells the players."]
        return proposal.flags

    def named(self, name: str) -> list[str]:
        new = self._new_names.get(name_key(name))
        return self.wiki.index.named(name) or ([new] if new else [])

    def entity_of(self, proposal: Proposal) -> str | None:
        """The id of the entity that a proposal is for, if it exists by now."""
        if proposal.entity_id and self._exists(proposal.entity_id):
            return proposal.entity_id
        ids = self.named(proposal.entity) or self._by_a_shorter_name(proposal)
        ids = [entity_id for entity_id in ids if self._exists(entity_id)]
        alike = (entity_id for entity_id in ids if entity_id.startswith(f"{proposal.category}/"))
        return next(alike, ids[0] if ids else None)

    def _exists(self, entity_id: str) -> bool:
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
        if fact_id := proposal.contradicts or proposal.repeats:
            return self.fact(fact_id)
        # Another source that was pending at the same time may have said it since this was planned.
        entity_id = None if proposal.secret else self.entity_of(proposal)
        alike = self._gists_of(entity_id).get(gist(proposal.text), ()) if entity_id else ()
        for held in filter(None, map(self.fact, alike)):
            if held.fact.status == proposal.status and not is_secret_fact(held.fact):
                return held
        return None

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

    def _is_in_public_use(self, name: str) -> bool:
        return any(not is_secret_fact(fact) for _, fact in self.wiki.index.saying(name))

    def add_fact(self, entity_id: str, fact: Fact) -> None:
        if not self.entities[entity_id].has_fact(fact.id):
            self.entities[entity_id].add_fact(fact.data())
            self._new_facts[fact.id] = entity_id
            self._gists_of(entity_id).setdefault(gist(fact.text), []).append(fact.id)
