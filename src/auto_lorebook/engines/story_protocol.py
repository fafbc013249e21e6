"""What the story's commands ask of an engine. As ever, it only proposes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.entity import Relation
from auto_lorebook.lore.names import Mention

Purpose = Literal["account", "recap"]


@dataclass(frozen=True)
class SceneSummary:
    """What happened in a scene. The people go by the names of `Assignment.known`."""

    name: str = ""
    summary: str = ""
    present: list[str] = field(default_factory=list)
    mentioned: list[str] = field(default_factory=list)
    failure: str | None = None


@dataclass(frozen=True)
class RelationText:
    """A fact or a summary that may tell of a relation."""

    text: str
    mentions: Sequence[Mention]
    names: Mapping[str, Name]  # by id: those that it mentions or is about
    subject: str | None = None  # the id of the one whose fact it is


@dataclass(frozen=True)
class StatedRelation:
    source: str  # an id, as is `relation.to`
    relation: Relation


class StoryEngine(Protocol):
    def summarise(self, scenes: Sequence[Assignment]) -> list[SceneSummary]:
        """Each assignment has one passage, which is the scene."""

    def join(
        self, runs: Sequence[Sequence[str]], purpose: Purpose, attempt: int = 0, words: int = 0
    ) -> list[str]:
        """One text for each run of summaries. A recap is asked to keep within `words`."""

    def relate(self, passages: Sequence[RelationText]) -> list[list[StatedRelation] | None]:
        """The relations that each passage states, or None where it could not be read."""
