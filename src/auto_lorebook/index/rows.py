"""What the index's queries give back."""

from typing import Any, NamedTuple

from auto_lorebook.lore.entity import DEFAULT_PRIORITY, Entity, Fact, is_id
from auto_lorebook.lore.names import name_key


class OwnedFact(NamedTuple):
    """A fact, and the entity whose file holds it."""

    entity_id: str
    fact: Fact


class EntityRow(NamedTuple):
    """An entity without its facts."""

    id: str
    name: str
    category: str
    fact_count: int
    head: dict[str, Any]  # its other fields, as they are stored
    first_approved: str
    last_approved: str

    @classmethod
    def of(cls, entity: Entity) -> "EntityRow":
        head = entity.data(exclude={"facts"})
        times = sorted(fact.approved_at for fact in entity.facts if fact.approved_at) or [""]
        return cls(
            entity.id, entity.name, entity.category, len(entity.facts), head, times[0], times[-1]
        )

    @property
    def priority(self) -> int:
        return int(self.head.get("activation", {}).get("priority", DEFAULT_PRIORITY))

    @property
    def aliases(self) -> list[str]:
        return [alias["name"] for alias in self.head.get("aliases", ())]


def reference_key(reference: str) -> str:
    """People may have typed a name for an id."""
    is_an_id = is_id(reference)
    return name_key(reference.removesuffix(".yaml").partition("/")[2] if is_an_id else reference)


class ProgressStep(NamedTuple):
    thread: str
    fact_id: str
    source_id: str | None
    locator: str | None
    progress: str | None  # None if the fact has a status
    plain_text: str | None  # None unless only its words or its date could hide it from a view
