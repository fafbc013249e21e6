"""The front end for Python programs. Its records are its own, since they may never lose a field."""

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from auto_lorebook.app.context import chosen_options, context_for
from auto_lorebook.app.search import search_view
from auto_lorebook.app.unattended import Unattended
from auto_lorebook.app.views import open_view, reopen_view
from auto_lorebook.app.wikis import find_wiki
from auto_lorebook.lore.entity import parse_category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.view import is_secret_entity, is_secret_fact
from auto_lorebook.recall import documents
from auto_lorebook.recall.messages import split_messages
from auto_lorebook.story import threads
from auto_lorebook.story.brief import brief
from auto_lorebook.story.sheet import markdown, sheet
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.dossier import facts_by_section, writing_json
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity

_USER = Unattended()
_MOST_HITS = 1000


@dataclass(frozen=True, kw_only=True)
class Citation:
    """Where a source says something. A view may withhold any part."""

    source_id: str | None
    locator: str | None
    speaker: str | None
    quote: str | None


@dataclass(frozen=True, kw_only=True)
class Fact:
    """One approved statement, held by the entity `entity_id`."""

    id: str
    entity_id: str
    text: str
    section: str
    status: str
    secret: bool
    citations: tuple[Citation, ...]
    former: bool


@dataclass(frozen=True, kw_only=True)
class Entity:
    """A person, place or thing, with its own facts and others' facts that are about it."""

    id: str
    name: str
    category: str
    aliases: tuple[str, ...]
    summary: str | None
    tags: tuple[str, ...]
    state: str
    secret: bool
    facts: tuple[Fact, ...]
    now: Mapping[str, str] = field(hash=False)
    notes: str | None
    image: str | None


@dataclass(frozen=True, kw_only=True)
class Hit:
    """An "entity", a "fact", a "note" or a "passage" of a source, as `kind` says."""

    kind: str
    text: str
    entity_id: str | None
    fact: Fact | None
    source_id: str | None
    locator: str | None


@dataclass(frozen=True, kw_only=True)
class Context:
    """Lore to put before a model, and the entities that it tells of."""

    text: str
    tokens: int
    entity_ids: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Thread:
    """An open quest, promise, debt or mystery. `quiet` counts the games since its `latest` step."""

    id: str
    name: str
    kind: str | None
    progress: str
    latest: str | None
    quiet: int | None


@dataclass(frozen=True, kw_only=True)
class Brief:
    """How things stand before the next game. `text` is the whole sheet, in Markdown."""

    recap: str | None
    party: tuple[str, ...]
    location: str | None
    threads: tuple[Thread, ...]
    at_hand: tuple[str, ...]
    text: str


class Lorebook:
    """A wiki. It holds nothing open, so there is nothing to close."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @classmethod
    def open(cls, wiki: str | os.PathLike[str]) -> "Lorebook":
        """By a registered nickname, or by its folder."""
        return cls(find_wiki(wiki if isinstance(wiki, str) else Path(wiki)))

    @property
    def path(self) -> Path:
        return self._path

    def view(self, audience: str, *, until: str | None = None) -> "View":
        """For "gm", "players" or a character's name; as it stood after a source, or "all" of them.

        With no `until`, it follows the wiki's current chapter, if there is one.
        """
        if not isinstance(audience, str) or not audience.strip():
            raise LoreError('Name the audience: "players", a character, or "gm" for everything.')
        with open_view(self._path, _USER, audience, until) as canon:
            return View(self._path, canon.view.audience, until)

    def __repr__(self) -> str:
        return f"Lorebook.open({str(self._path)!r})"


class View:
    """What one audience may know. Each call reads the wiki as it stands, from any thread."""

    def __init__(self, path: Path, audience: str | None, until: str | None) -> None:
        self._path, self._audience, self._until = path, audience, until

    def _canon(self) -> AbstractContextManager[Canon]:
        return reopen_view(self._path, _USER, self._audience, self._until)

    def entity(self, name: str) -> Entity:
        """By its name, alias or id. A hidden one raises `NotFoundError`, as a missing one does."""
        with self._canon() as canon:
            return _entity(canon, canon.find_exactly(name))

    def entities(self, category: str | None = None) -> list[Entity]:
        """All of them, or those in one category, by name."""
        try:
            wanted = None if category is None else parse_category(category)
        except ValueError as error:
            raise LoreError(str(error)) from None
        with self._canon() as canon:
            found = canon.in_category(wanted) if wanted else canon.all_entities()
            return [_entity(canon, entity) for entity in found]

    def search(self, query: str, *, limit: int = 10) -> list[Hit]:
        """Entities, facts, notes and passages, best first."""
        if not 1 <= limit <= _MOST_HITS:
            raise LoreError(f"Give a limit from 1 to {_MOST_HITS:,}.")
        with self._canon() as canon:
            results = search_view(canon, _USER, query, None, limit)
        for note in results.notes:
            _USER.warn(note)
        return list(map(_hit, results.hits))

    def context(
        self, text: str | Sequence[str], *, budget: int | None = None, depth: int | None = None
    ) -> Context:
        """The lore that a text, or the last `depth` of some messages, calls for.

        Left out, `budget` and `depth` are the user's saved options, or 2000 and 6.
        """
        options, _ = chosen_options(budget, depth)
        if options.budget < 0 or options.depth < 0:
            raise LoreError("Give a budget and a depth of 0 or more.")
        messages = split_messages(text) if isinstance(text, str) else text
        with self._canon() as canon:
            found = context_for({"": canon}, _USER, messages, options)
        for warning in found.warnings:
            _USER.warn(warning)
        entity_ids = tuple(entry.id for entry in (*found.pinned, *found.selected))
        return Context(text=found.text, tokens=found.tokens, entity_ids=entity_ids)

    def brief(self) -> Brief:
        """Last time, the party and where it is, the open threads, and who is at hand."""
        with self._canon() as canon:
            found = brief(canon)
            text = markdown(sheet(canon, found))
        told = found.as_json()
        return Brief(
            recap=told["recap"],
            party=tuple(told["party"]),
            location=told["location"],
            threads=tuple(map(_thread, found.threads)),
            at_hand=tuple(who["entity"] for who in told["at_hand"]),
            text=text,
        )


def _thread(thread: threads.Thread) -> Thread:
    return Thread(
        id=thread.entity.id,
        name=thread.entity.name,
        kind=thread.kind,
        progress=thread.progress,
        latest=thread.step.text if thread.step else None,
        quiet=thread.quiet,
    )


def _fact(held: FactInView) -> Fact:
    fact = held.fact
    citations = tuple(
        Citation(
            source_id=c.source_id, locator=c.locator, speaker=c.speaker, quote=c.raw_transcript_span
        )
        for c in fact.citations
    )
    return Fact(
        id=fact.id,
        entity_id=held.entity_id,
        text=fact.text,
        section=fact.section,
        status=fact.status,
        secret=is_secret_fact(fact),
        citations=citations,
        former=fact.former,
    )


def _entity(canon: Canon, entity: SeenEntity) -> Entity:
    facts = (held for section in facts_by_section(canon, entity).values() for held in section)
    return Entity(
        id=entity.id,
        name=entity.name,
        category=entity.category,
        aliases=tuple(entity.names[1:]),
        summary=entity.summary,
        tags=tuple(entity.tags),
        state=entity.state,
        secret=is_secret_entity(entity),
        facts=tuple(map(_fact, sorted(facts, key=lambda held: held.fact.former))),
        now={name: attribute.text for name, attribute in entity.now.items()},
        **writing_json(canon, entity.id),
    )


def _hit(hit: documents.Hit) -> Hit:
    return Hit(
        kind=hit.kind,
        text=hit.text,
        entity_id=hit.entity_id,
        fact=_fact(FactInView(hit.entity_id, hit.fact)) if hit.entity_id and hit.fact else None,
        source_id=hit.cited.source_id if hit.cited else None,
        locator=hit.cited.locator if hit.cited else None,
    )
