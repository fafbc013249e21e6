"""Entities and their facts: the canon."""

from typing import Annotated, ClassVar, Literal, get_args

from pydantic import BeforeValidator, Field, StringConstraints

from auto_lorebook.lore.names import digest, words
from auto_lorebook.lore.record import Many, Record, one_of

Category = Literal["characters", "locations", "factions", "events", "items", "concepts"]
Status = Literal["authoritative", "trustworthy", "hearsay", "speculation", "disproven"]

CATEGORIES: tuple[Category, ...] = get_args(Category)
STATUSES: tuple[Status, ...] = get_args(Status)
DEFAULT_SECTION = "overview"
# The order in which sections stand on a page. Any other section follows, alphabetically.
SECTIONS = (
    DEFAULT_SECTION,
    "description",
    "role",
    "background",
    "history",
    "relationships",
    "possessions",
    "whereabouts",
    "geography",
    "customs",
    "rumours",
)


def parse_category(value: object) -> str:
    """A category's folder name, from that name or its singular."""
    plural = f"{str(value).strip().lower()}s"
    return plural if plural in CATEGORIES else one_of("category", CATEGORIES)(value)


parse_status = one_of("status", STATUSES)
AnyCategory = Annotated[Category, BeforeValidator(parse_category)]
AnyStatus = Annotated[Status, BeforeValidator(parse_status)]
Filled = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def fact_id(source_id: str, claim: str) -> str:
    """The same claim from the same source gets the same id, on any branch and in any run."""
    return f"f-{digest(source_id, ' '.join(words(claim)) or claim)}"


class Alias(Record):
    shorthand: ClassVar[str] = "name"

    name: Filled
    added_by_ingest: str | None = None


class WorldDate(Record):
    """A date in the setting's own calendar."""

    shorthand: ClassVar[str] = "year"

    year: int
    month: int | None = None
    day: int | None = None


class Relation(Record):
    """An edge from the entity that holds the fact. `to` is an id in canon and a name before it."""

    to: Filled
    type: Filled = "related"


class Citation(Record):
    """Where a source says something, in its own words."""

    source_id: str | None = None
    locator: str | None = None
    speaker: str | None = None
    raw_transcript_span: str | None = None


class Fact(Record):
    shorthand: ClassVar[str] = "text"

    id: str = ""
    text: Filled
    text_source: str | None = None
    about: Many[str] = Field(default=[])
    relation: Relation | None = None
    section: str = DEFAULT_SECTION
    status: AnyStatus = "authoritative"
    status_reason: str | None = None
    status_before: AnyStatus | None = None  # kept when a later fact supersedes this one
    secret: bool = False
    known_to: Many[str] = Field(default=[])
    supersedes: Many[str] = Field(default=[])
    source_id: str | None = None
    locator: str | None = None
    speaker: str | None = None
    raw_transcript_span: str | None = None
    also_cited: Many[Citation] = Field(default=[])
    approved_at: str | None = None
    approved_by: str | None = None
    created_by_ingest: str | None = None
    # Earlier wikis copy a fact to each entity that it concerns; copies share this and a source.
    claim_group_id: str | None = None

    @property
    def citations(self) -> list[Citation]:
        first = Citation(
            source_id=self.source_id,
            locator=self.locator,
            speaker=self.speaker,
            raw_transcript_span=self.raw_transcript_span,
        )
        cited = self.source_id or self.raw_transcript_span
        return [first, *self.also_cited] if cited else list(self.also_cited)


class Entity(Record):
    """One `<category>/<slug>.yaml`. The file's place decides its category and slug."""

    name: Filled = Field(alias="entity")
    category: AnyCategory
    slug: str
    summary: str | None = None
    aliases: Many[Alias] = Field(default=[])
    tags: Many[str] = Field(default=[])
    state: str | None = None
    secret: bool = False
    date: WorldDate | None = None
    created_by_ingest: str | None = None
    facts: Many[Fact] = Field(default=[])

    @property
    def id(self) -> str:
        return f"{self.category}/{self.slug}"

    @property
    def names(self) -> list[str]:
        return [self.name, *(alias.name for alias in self.aliases)]


def entity_path(entity_id: str) -> str:
    return f"{entity_id}.yaml"
