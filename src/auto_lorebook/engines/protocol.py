"""What the pipeline asks of an engine. Engines only propose: they read no file and write none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from auto_lorebook.lore.claim import Name, Segment
from auto_lorebook.lore.source import SourceInfo, Speaker, WikiContext
from auto_lorebook.lore.transcript import Turn


@dataclass
class Standing:
    """How things stand before a source, in lines of text."""

    party: list[str] = field(default_factory=list)  # its name, its members, and where it is
    threads: list[str] = field(default_factory=list)  # the open ones, each with its latest step
    now: dict[str, str] = field(default_factory=dict)  # by name, for those that the source names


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
    standing: Standing = field(default_factory=Standing)


@dataclass(frozen=True)
class Failure:
    turns: range
    reason: str


@dataclass
class Findings:
    segments: list[Segment] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)  # those that claims use, and others to offer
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


class KnownFact(NamedTuple):
    id: str
    subject: str
    text: str
    note: str = ""  # such as "hearsay" or "formerly"


@dataclass(frozen=True)
class Comparison:
    """A new claim, beside the few facts that bear on it."""

    subject: str
    text: str
    facts: Sequence[KnownFact] = ()
    note: str = ""


@dataclass(frozen=True)
class PlanJob:
    names: Sequence[UnmatchedName] = ()
    claims: Sequence[Comparison] = ()  # in the order of the source
    scenes: Sequence[str] = ()  # their summaries, for a recap
    title: str = ""  # the source's


class Verdict(NamedTuple):
    claim: int  # its place in the job
    kind: Literal["repeats", "ends", "contradicts"]
    other: KnownFact | int  # a fact, or another claim


@dataclass
class PlanAnswers:
    same_as: dict[int, int] = field(default_factory=dict)  # a name's place, and its candidate's
    verdicts: list[Verdict] = field(default_factory=list)  # none for a claim that is simply new
    slight: set[int] = field(default_factory=set)  # claims not worth a person's review
    recap: str = ""


class Engine(Protocol):
    name: str

    def read(self, assignment: Assignment) -> Findings:
        """Cut the source into segments, and find the claims in each."""

    def plan(self, job: PlanJob) -> PlanAnswers:
        """Say which names are one, and how each claim stands to the facts and the other claims."""
