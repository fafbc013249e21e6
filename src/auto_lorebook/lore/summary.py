"""A generated summary, which stands only as long as the facts that it was written from."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from auto_lorebook.lore.entity import Entity, Fact
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import Record, new_list


class Ground(NamedTuple):
    """A fact that a summary may draw on."""

    fact: Fact
    is_past: bool  # it was true, and no longer is


class Subject(NamedTuple):
    entity: Entity
    grounds: list[Ground]


class CitedSentence(Record):
    text: str
    facts: list[str]


class Prose(Record):
    """`.wiki-state/prose/<category>/<slug>.yaml`."""

    model: str = ""
    sentences: list[CitedSentence] = Field(default_factory=new_list)
    # A mark for each fact that the model was shown, cited or not: any may have coloured the text.
    written_from: str = ""

    def stands(self, name: str, facts: Sequence[Ground]) -> bool:
        return bool(self.sentences) and set(self.written_from.split()) <= marks(name, facts)

    def is_current(self, name: str, facts: Sequence[Ground]) -> bool:
        return set(self.written_from.split()) == marks(name, facts)


def marks(name: str, facts: Sequence[Ground]) -> set[str]:
    return {
        digest(
            name, fact.id, fact.text, f"past {fact.status}" if is_past else fact.status, length=6
        )
        for fact, is_past in facts
    }
