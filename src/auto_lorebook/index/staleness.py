"""Which pages a change reaches, beyond those of the entities that it edits or links to."""

import json
from collections.abc import Callable, Collection, Iterable
from typing import Any

from auto_lorebook.index.note_words import notes_saying
from auto_lorebook.index.spellings import Spellings
from auto_lorebook.store.layout import GAMES, game_page, is_folder_name

# Among the ids of stale pages: all of `index.md`, the start of one row in it, and its games.
CONTENTS = "index"
ROW = "row of "
GAME_ROWS = ROW + GAMES
# The index's note that the pages which it found when it was built have been held against the YAML.
PAGES_COMPARED = "pages compared"

_ANY = "IN (SELECT value FROM json_each(?1))"
_LINKED = "SELECT target FROM links JOIN facts ON n = fact"
_CITED = "SELECT source FROM cites JOIN facts ON n = fact"


class Reach:
    """Gathers pages. Each step costs what it finds, whatever the size of the wiki."""

    def __init__(self, query: Callable[[str, tuple[str]], Iterable[Any]]) -> None:
        self._query = query
        self.pages: set[str] = set()

    def _ask(self, sql: str, values: Collection[object]) -> set[Any]:
        if not values:
            return set()
        return {found for (found,) in self._query(sql, (json.dumps([*values]),))}

    def games(self, source_ids: Iterable[str]) -> None:
        self.pages.update(map(game_page, filter(is_folder_name, source_ids)))

    def _games_telling(self, fact_ids: Collection[str]) -> None:
        self.games(self._ask(f"{_CITED} WHERE id {_ANY}", fact_ids))
        recaps = "SELECT source FROM facts JOIN scenes ON event = entity AND role = 'recap'"
        self.games(self._ask(f"{recaps} WHERE id {_ANY}", fact_ids))

    def wording(self, fact_ids: Collection[str]) -> None:
        """A fact stands on the page of the game that gave it, and of the game that ended it."""
        self._games_telling(fact_ids)
        enders = f"SELECT source FROM endings JOIN cites USING (fact) WHERE ended {_ANY}"
        self.games(self._ask(enders, fact_ids))

    def names(self, entity_ids: Collection[str]) -> None:
        self.wording(self._ask(f"SELECT id FROM facts WHERE entity {_ANY}", entity_ids))
        linking = f"SELECT id FROM links JOIN facts ON n = fact WHERE target {_ANY}"
        self.wording(self._ask(linking, entity_ids))

    def endings(self, fact_ids: Collection[str]) -> None:
        """These facts may have become former, or stopped being so."""
        self.pages |= self._ask(f"{_LINKED} WHERE id {_ANY}", fact_ids)
        self._games_telling(fact_ids)
        self.attributes(self._ask(f"SELECT entity FROM facts WHERE id {_ANY}", fact_ids))

    def attributes(self, entity_ids: Collection[str]) -> None:
        """A place lists who is there, a group who is still in it, and any page its open threads."""
        self.pages.update(entity_ids)
        ties = f"""entity {_ANY} AND (has_sets OR instr(data, '"relation":'))"""
        self.pages |= self._ask(f"{_LINKED} WHERE {ties}", entity_ids)
        threads = [entity_id for entity_id in entity_ids if entity_id.startswith("threads/")]
        self.pages |= self._ask(f"{_LINKED} WHERE entity {_ANY}", threads)
        linking = f"SELECT entity FROM links JOIN facts ON n = fact WHERE target {_ANY}"
        self.pages |= self._ask(linking, threads)
        self.games(self._ask(f"{_CITED} WHERE entity {_ANY}", threads))

    def scenes(self, event_ids: Collection[str]) -> None:
        """Scenes stand on their games' pages, and on the pages of those who were there."""
        self.games(self._ask(f"SELECT source FROM scenes WHERE event {_ANY}", event_ids))
        present = f"SELECT reference FROM scenes WHERE role = 'present' AND event {_ANY}"
        found = map(Spellings(self._query).target, self._ask(present, event_ids))
        self.pages.update(filter(None, found))

    def scenes_naming(self, keys: Collection[str]) -> None:
        """A name in a scene may now stand for someone else, or be spelt anew."""
        self.pages |= self._ask(f"SELECT event FROM scenes WHERE key {_ANY}", keys)
        self.games(self._ask(f"SELECT source FROM scenes WHERE key {_ANY}", keys))
        for key in self._ask(f"SELECT key FROM scenes WHERE key {_ANY}", keys):
            first = key.partition(" ")[0]
            alike = self._query("SELECT key, entity FROM names WHERE first = ?", (first,))
            self.pages.update(entity_id for name, entity_id in alike if name == key)

    def summaries_saying(self, stems: str) -> None:
        """A name in a summary is a link, if the name is known."""
        saying = "SELECT id FROM entities WHERE rowid IN (SELECT rowid FROM summary_words(?))"
        found = {entity_id for (entity_id,) in self._query(saying, (f'"{stems}"',))}
        self.pages |= found
        self.games(self._ask(f"SELECT source FROM scenes WHERE event {_ANY}", found))

    def recaps(self, event_ids: Collection[str]) -> None:
        recaps = f"SELECT source FROM scenes WHERE role = 'recap' AND event {_ANY}"
        self.games(self._ask(recaps, event_ids))

    def notes_saying(self, names: Iterable[str]) -> None:
        """A link in someone's notes may now lead somewhere else, or nowhere."""
        found = notes_saying(self._query, names)
        self.pages.update(found)
        self.recaps(found)

    def source(self, source_id: str) -> None:
        """Its title may have changed, or its place in the story."""
        ids = [source_id]
        self.games(ids)
        self.pages.add(GAME_ROWS)
        citing = f"JOIN cites USING (fact) WHERE source {_ANY}"
        self.pages |= self._ask(f"SELECT target FROM links {citing}", ids)
        self.endings(self._ask(f"SELECT ended FROM endings {citing}", ids))
        self.wording(
            self._ask(f"SELECT id FROM facts JOIN cites ON n = fact WHERE source {_ANY}", ids)
        )
        holders = f"SELECT entity FROM facts JOIN cites ON n = fact WHERE source {_ANY}"
        self.attributes(self._ask(holders, ids))
        events = self._ask(f"SELECT event FROM scenes WHERE source {_ANY}", ids)
        self.scenes(events)
        self.pages |= events
        recaps = f"SELECT event FROM scenes WHERE role = 'recap' AND source {_ANY}"
        self.pages.update(ROW + event_id for event_id in self._ask(recaps, ids))
