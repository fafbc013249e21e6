"""What the pipeline asks of an engine. Engines only propose: they read no file and write none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from auto_lorebook.lore.claim import Name, Segment
from auto_lorebook.lore.source import SourceInfo, Speaker, WikiContext
from auto_lorebook.lore.transcript import Turn


@dataclass(frozen=True)
class Assignment:
    """A source to read, with all that is known around it."""

    # Corrections are already applied. Turn numbers count from 0 in this whole sequence.
    turns: Sequence[Turn]
    source: SourceInfo = field(default_factory=SourceInfo)
    context: WikiContext = field(default_factory=WikiContext)
    speakers: Sequence[Speaker] = ()  # the source's own first, then the wiki's regulars
    known: Sequence[Name] = ()  # every entity in the wiki
    ignored: frozenset[str] = frozenset()  # the `name_key` of each name never to propose
    corrections: Sequence[tuple[str, str]] = ()  # those that changed this source
    # Read only these runs of turns, each as exactly one segment.
    passages: Sequence[range] = ()
    hint: str | None = None  # a person's advice on a second try
    focus: str | None = None  # the one topic to draw lore about
    attempt: int = 0  # counts a person's requests to read the same passage again


@dataclass(frozen=True)
class Failure:
    turns: range
    reason: str


@dataclass
class Findings:
    segments: list[Segment] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)  # every name that a claim uses
    warnings: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)  # turns that no segment covers


@dataclass(frozen=True)
class Candidate:
    name: Name
    facts: Sequence[str]  # a few things that are said of it


@dataclass(frozen=True)
class UnmatchedName:
    """A name that is not exactly in the wiki, beside those that it may be another name for."""

    who: Candidate
    candidates: Sequence[Candidate]  # entities in the wiki, and other new names in this source


@dataclass(frozen=True)
class Comparison:
    """A new claim, beside the few facts that bear on it."""

    subject: str
    claim: str
    facts: Sequence[str]


@dataclass(frozen=True)
class Verdict:
    kind: Literal["repeats", "contradicts"]
    fact: str  # one of the facts given for this claim's subject


class Engine(Protocol):
    name: str

    def read(self, assignment: Assignment) -> Findings:
        """Cut the source into segments, and find the claims in each."""

    def identify(self, unmatched_names: Sequence[UnmatchedName]) -> list[int | None]:
        """For each name, the position of the candidate that it is, or None if it is new."""

    def compare(self, comparisons: Sequence[Comparison]) -> list[Verdict | None]:
        """For each claim, the fact that it repeats or contradicts, or None if it is news."""
