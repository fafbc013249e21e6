"""Whose eyes the wiki is seen through, and as of when."""

from dataclasses import dataclass, field

from auto_lorebook.lore.entity import Entity, Fact

PLAYERS = "players"


@dataclass(frozen=True)
class View:
    audience: str | None = None  # None for the game master, "players", or a character's id
    until: str | None = None  # the last source that has happened
    past: frozenset[str] = field(default=frozenset(), repr=False)  # it, and those before it

    @property
    def character(self) -> str | None:
        return None if self.audience == PLAYERS else self.audience

    @property
    def is_whole(self) -> bool:
        return self.audience is None and self.until is None

    def has_happened(self, source_id: str | None) -> bool:
        return self.until is None or source_id is None or source_id in self.past

    def is_in_time(self, fact: Fact) -> bool:
        sources = sources_of(fact)
        return not sources or any(map(self.has_happened, sources))


def sources_of(fact: Fact) -> list[str]:
    cited = (fact.source_id or fact.created_by_ingest, *(c.source_id for c in fact.also_cited))
    return list(filter(None, cited))


def is_secret_fact(fact: Fact) -> bool:
    """A list of who knows something means that the others do not."""
    hidden_tie = fact.relation is not None and fact.relation.is_secret
    return fact.secret or bool(fact.known_to) or hidden_tie


def is_secret_entity(entity: Entity) -> bool:
    return entity.secret or entity.visibility == "hidden"
