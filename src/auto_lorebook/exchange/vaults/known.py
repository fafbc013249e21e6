"""What the players know already, which a hidden note must not take from them."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.names import NameFinder
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.store.layout import notes_path
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


class Known:
    """It leaves out what `source_id` brought, and the entities that are `its_own`."""

    def __init__(self, wiki: Wiki, source_id: str, its_own: Collection[str]) -> None:
        self._wiki, self._source_id, self._its_own = wiki, source_id, its_own
        # While a file cannot be read, players are shown nothing.
        self._players = None if wiki.index.problems() else Canon(wiki, View(PLAYERS))

    def shows(self, entity_id: str) -> bool:
        return not self._players or self._players.shows(entity_id)

    def has_facts(self, entity_id: str) -> bool:
        """Whether they have learnt of it in some other way."""
        if not self._players or not (entity := self._players.entity(entity_id)):
            return False
        facts = [*entity.facts, *(held.fact for held in self._players.about(entity_id))]
        return any(fact.source_id != self._source_id for fact in facts)

    def names_heard(self, names: Collection[str]) -> set[str]:
        """To make one of these secret would hide the text that has it."""
        finder = NameFinder()
        for name in names:
            finder.add(name, name)
        texts = self._texts(self._players, names, finder) if names and self._players else ()
        return {spelling.target for text in texts for spelling in finder.all_named(text)}

    def _texts(self, players: Canon, names: Iterable[str], finder: NameFinder) -> Iterator[str]:
        for name in names:
            told = (held.fact for held in players.saying(name))
            yield from (fact.text for fact in told if fact.source_id != self._source_id)
        for listed in self._wiki.index.listing():
            if listed.id in self._its_own:
                continue
            if finder.all_named(str(listed.head)) and (entity := players.entity(listed.id)):
                yield from (*entity.names, entity.summary or "")
                yield from (f"{scene.name}. {scene.summary or ''}" for scene in entity.scenes)
            if self._wiki.folder.exists(notes_path(listed.id)):
                notes = players.notes(listed.id)
                yield from [notes.markdown] if notes else []

    def losses(self, new: Mapping[str, Entity | None], near: Collection[str]) -> set[str]:
        """The entities `near` a change that would lose something in the players' view."""
        if not (self._players and near):
            return set()
        before = self._seen(self._players, near)
        with self._wiki.index.supposing(new):
            after = self._seen(Canon(self._wiki, View(PLAYERS)), near)
        return {entity_id for entity_id, _ in before - after}

    def _seen(self, players: Canon, ids: Collection[str]) -> set[tuple[str, str]]:
        seen = set()
        for entity in players.entities(ids):
            said = [*entity.names, *entity.tags, entity.summary]
            facts = [fact for fact in entity.facts if fact.source_id != self._source_id]
            said += [text for fact in facts for text in (fact.text, fact.raw_transcript_span)]
            if notes := players.notes(entity.id):
                said += notes.markdown.split("\n")
            said += [state.text for state in entity.now.values() if not state.fact]
            events = players.entities(players.events_with(entity))
            said += [scene.summary for event in events for scene in event.scenes]
            seen |= {(entity.id, text) for text in said if text}
        return seen
