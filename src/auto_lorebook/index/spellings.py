"""Looks names up in the index, one word at a time, so that cost follows the text."""

from collections.abc import Callable, Iterable
from typing import Any

from auto_lorebook.lore.entity import is_id
from auto_lorebook.lore.names import Mention, Spelling, Starting, all_named, find_mentions, name_key


class Spellings:
    """Remembers what it has looked up, so make a new one after the index changes."""

    def __init__(self, query: Callable[[str, tuple[str]], Iterable[Any]]) -> None:
        self._query = query
        self._seen: dict[str, Starting | None] = {}
        self._exists: dict[str, bool] = {}

    def _starting(self, word: str) -> Starting | None:
        if word not in self._seen:
            rows = self._query(
                "SELECT key, written, entity FROM names WHERE first = ? ORDER BY is_alias, entity",
                (word,),
            )
            found = [Spelling(*row) for row in rows]
            self._seen[word] = Starting(found) if found else None
        return self._seen[word]

    def mentions(self, text: str, *, in_titles: bool = False) -> list[Mention]:
        return list(find_mentions(text, self._starting, in_titles=in_titles))

    def all_named(self, text: str) -> set[Spelling]:
        return all_named(text, self._starting)

    def target(self, reference: str) -> str | None:
        """The id that an `about` or `to` stands for. People may write a name there."""
        if is_id(reference):
            entity_id = reference.removesuffix(".yaml")
            if entity_id not in self._exists:
                rows = self._query("SELECT 1 FROM names WHERE entity = ? LIMIT 1", (entity_id,))
                self._exists[entity_id] = bool(list(rows))
            exists = self._exists[entity_id]
            # Another branch may have renamed or merged it, leaving the old name as an alias.
            return entity_id if exists else self.target(entity_id.partition("/")[2]) or entity_id
        key = name_key(reference)
        options = self._starting(key.partition(" ")[0])
        return options.by_key[key][0].target if options and key in options.by_key else None
