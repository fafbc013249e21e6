"""Entities and their facts: the canon."""

import re
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from auto_lorebook.lore.attributes import STATES, read_attributes
from auto_lorebook.lore.names import digest, words
from auto_lorebook.lore.record import Many, Record, new_list, one_of
from auto_lorebook.lore.stray_marks import is_for_everyone

Category = Literal["characters", "locations", "factions", "events", "items", "concepts", "threads"]
Status = Literal["authoritative", "trustworthy", "hearsay", "speculation", "disproven"]

CATEGORIES: tuple[Category, ...] = get_args(Category)
STATUSES: tuple[Status, ...] = get_args(Status)
BELIEVED = ("authoritative", "trustworthy")

DEFAULT_SECTION = "overview"
RELATIONSHIPS = "relationships"
ACCOUNT = "account"  # the section that holds an event's text, a fact a paragraph
# The order in which sections stand on a page. Any other section follows, alphabetically.
SECTIONS = (
    DEFAULT_SECTION,
    "description",
    "role",
    "background",
    "history",
    RELATIONSHIPS,
    "possessions",
    "whereabouts",
    "geography",
    "customs",
    "rumours",
)
VISIBILITIES = ("normal", "legendary", "hidden")
RELATION_STATUSES = ("active", "resolved", "broken", "evolved")
RELATION_VISIBILITIES = ("acknowledged", "secret", "public")
LOGICS = ("and_any", "and_all", "not_any", "not_all")
TIERS = {"core": 80, "major": 50, "minor": 20, "detail": 0}  # each with its lowest priority
MAX_SCAN_DEPTH = 1000
DEFAULT_PRIORITY = 50
MINOR, ORDINARY, MAJOR = 1, 2, 3  # how much a fact matters to the story
MAX_SUMMARY = 200

# What opens a fact in the plain text that a model reads.
SECRET_LABEL = "(Secret) "
FORMER_LABEL = "(Formerly) "
NOW_LABEL = "(Now) "  # opens an attribute
STATUS_LABELS = {"hearsay": "(Hearsay) ", "speculation": "(Speculation) "}


def parse_logic(value: object) -> str:
    return one_of("logic", LOGICS)(str(value).strip().replace(" ", "_").replace("-", "_"))


def parse_category(value: object) -> str:
    """A category's folder name, from that name or its singular."""
    plural = f"{str(value).strip().lower()}s"
    return plural if plural in CATEGORIES else one_of("category", CATEGORIES)(value)


parse_status = one_of("status", STATUSES)
AnyCategory = Annotated[Category, BeforeValidator(parse_category)]
AnyStatus = Annotated[Status, BeforeValidator(parse_status)]
Filled = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def is_id(reference: str) -> bool:
    """Whether it has the form of an entity's id, rather than of a name or of plain text."""
    category, slash, _ = reference.partition("/")
    return bool(slash) and category in CATEGORIES


def _ids(value: Any) -> Any:
    """A wiki may have used this key for something else, before it had a meaning."""
    entries = value if isinstance(value, list) else [value]
    return [entry for entry in entries if isinstance(entry, str | int | float)]


def _path(value: Any) -> str | None:
    """As with `_ids`, anything else is ignored."""
    return value.strip() or None if isinstance(value, str) else None


def _importance(value: Any) -> int:
    return int(value) if str(value) in ("1", "2", "3") else ORDINARY


Attributes = Annotated[dict[str, str], BeforeValidator(read_attributes)]
Importance = Annotated[int, BeforeValidator(_importance)]


def fact_id(source_id: str, claim: str) -> str:
    """The same claim from the same source gets the same id, on any branch and in any run."""
    return f"f-{digest(source_id, ' '.join(words(claim)) or claim)}"


class Alias(Record):
    shorthand: ClassVar[str] = "name"

    name: Filled
    added_by_ingest: str | None = None
    secret: bool = False


class WorldDate(Record):
    """A date in the setting's own calendar."""

    shorthand: ClassVar[str] = "year"

    year: int
    month: int | None = None
    day: int | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, data: Any) -> Any:
        """Year first only: `3/4/1492` could be either way round."""
        text = data.get("year") if isinstance(data, dict) and len(data) == 1 else data
        if not isinstance(text, str):
            return data
        found = re.fullmatch(r"(-?\d+)(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text.strip())
        if not found:
            raise ValueError(f'"{text}" is not a date. Write YEAR, YEAR-MONTH or YEAR-MONTH-DAY.')
        return {
            key: part for key, part in zip(cls.model_fields, found.groups(), strict=True) if part
        }

    @property
    def order(self) -> tuple[int, int, int]:
        return self.year, self.month or 0, self.day or 0

    def __str__(self) -> str:
        return "-".join([str(self.year), *(f"{n:02}" for n in (self.month, self.day) if n)])


class Relation(Record):
    """An edge from the entity that holds the fact. `to` is an id in canon and a name before it."""

    to: Filled
    type: Filled = "related"
    status: str = "active"  # or resolved, broken, evolved
    visibility: str = "acknowledged"  # or secret, public
    reason: str | None = None
    event: str | None = None

    @property
    def is_secret(self) -> bool:
        return not is_for_everyone(self.visibility or "acknowledged")

    def worded(self, source: str, target: str) -> str:
        """A type may be a noun, a verb or an adjective in any language, so this is no sentence."""
        status = "" if self.status == "active" else f", {self.status}"
        reason = f" ({self.reason})" if self.reason else ""
        return f"{source} → {target}: {self.type}{status}{reason}"

    def names_in(self, text: str) -> tuple[str, str] | None:
        """The two names, if `text` is no more than what `worded` makes of them."""
        ending = self.worded("", "").removeprefix(" → ")
        source, arrow, target = text.removesuffix(ending).partition(" → ")
        return (source, target) if arrow and text.endswith(ending) else None


class Activation(Record):
    """When an entity's lore is put before a model."""

    # With no keywords, its name, aliases and tags serve.
    keywords: Many[str] = Field(default_factory=new_list)
    secondary: Many[str] = Field(default_factory=new_list)
    logic: Annotated[str, BeforeValidator(parse_logic)] = "and_any"
    case_sensitive: bool = False
    whole_words: bool = True
    pinned: bool = False
    enabled: bool = True
    priority: int = Field(default=DEFAULT_PRIORITY, ge=0, le=1000)
    position: int | None = None
    scan_depth: int | None = Field(default=None, ge=0, le=MAX_SCAN_DEPTH)  # in messages


class FactActivation(Record):
    """When one fact is put before a model, apart from the rest of its entity."""

    model_config = ConfigDict(frozen=True)

    keywords: Many[str] = Field(default_factory=new_list)
    pinned: bool = False
    enabled: bool = True

    @property
    def stands_alone(self) -> bool:
        """Whether it can bring its fact in when the entity is not called up."""
        return self.enabled and (self.pinned or bool(self.keywords))


@cache
def _with_its_entity() -> FactActivation:
    """Nearly every fact has this one, so they share it."""
    return FactActivation()


def _fact_activation(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """As with `_ids`, what makes no sense is ignored. The settings beside it still hold."""
    try:
        return validate(value)
    except ValidationError as error:
        odd = {problem["loc"][0] for problem in error.errors() if problem["loc"]}
        return validate({key: value[key] for key in value if key not in odd} if odd else {})


def tier(priority: int) -> str:
    return next(name for name, lowest in TIERS.items() if priority >= lowest)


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
    about: Many[str] = Field(default_factory=new_list)
    relation: Relation | None = None
    sets: Attributes = Field(default_factory=dict)  # of the entity that holds it
    # The facts that were true until this one.
    ends: Annotated[list[str], BeforeValidator(_ids)] = Field(default_factory=new_list)
    section: str = DEFAULT_SECTION
    importance: Importance = ORDINARY
    activation: Annotated[FactActivation, WrapValidator(_fact_activation)] = Field(
        default_factory=_with_its_entity
    )
    status: AnyStatus = "authoritative"
    status_reason: str | None = None
    # What it was before being superseded, or before being changed after the source `status_since`.
    status_before: AnyStatus | None = None
    status_since: str | None = None
    secret: bool = False
    known_to: Many[str] = Field(default_factory=new_list)
    supersedes: Many[str] = Field(default_factory=new_list)
    # The facts or scenes that it was made from. Hiding one of them hides it.
    drawn_from: Many[str] = Field(default_factory=new_list)
    source_id: str | None = None
    locator: str | None = None
    speaker: str | None = None
    raw_transcript_span: str | None = None
    also_cited: Many[Citation] = Field(default_factory=new_list)
    approved_at: str | None = None
    approved_by: str | None = None
    created_by_ingest: str | None = None
    # Earlier wikis copy a fact to each entity that it concerns; copies share this and a source.
    claim_group_id: str | None = None

    @property
    def copy_key(self) -> tuple[str | None, str] | None:
        return (self.source_id, self.claim_group_id) if self.claim_group_id else None

    @property
    def is_believed(self) -> bool:
        return self.status in BELIEVED

    @property
    def is_a_label(self) -> bool:
        """Whether it only gives an attribute its value, as "Race: Elf" from a property does."""
        label, _, said = self.text.partition(": ")
        value = self.sets.get(label.lower(), "")
        return bool(value) and (said == value or (is_id(value) and not self.raw_transcript_span))

    @property
    def references(self) -> list[str]:
        """Every entity that its fields point at, by id or by name."""
        ends = [self.relation.to, self.relation.event] if self.relation else []
        return [
            *self.about,
            *self.known_to,
            *filter(None, ends),
            *filter(is_id, self.sets.values()),
        ]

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


class Scene(Record):
    """An unbroken run of a source, filed under an event."""

    id: str = ""
    name: Filled = "Scene"
    source_id: str | None = None
    locator: str | None = None
    summary: str | None = None
    present: Many[str] = Field(default_factory=new_list)
    mentioned: Many[str] = Field(default_factory=new_list)
    secret: bool = False

    @property
    def citation(self) -> Citation:
        return Citation(source_id=self.source_id, locator=self.locator)

    @property
    def references(self) -> list[str]:
        return [*self.present, *self.mentioned]


def scene_id(scene: Scene) -> str:
    return f"s-{digest(scene.source_id or '', scene.locator or scene.name)}"


class Origin(Record):
    """Which entry of an imported book an entity is."""

    source_id: str
    entry: str
    known: bool = False  # players may know of it, though no fact tells of it

    @property
    def record(self) -> str:
        """Its key among its source's decisions."""
        return f"entry {self.entry}"


class Entity(Record):
    """One `<category>/<slug>.yaml`. The file's place decides its category and slug."""

    name: Filled = Field(alias="entity")
    category: AnyCategory
    slug: str
    summary: str | None = None
    # Its portrait or map, as a path from the wiki's root.
    image: Annotated[str | None, BeforeValidator(_path)] = None
    aliases: Many[Alias] = Field(default_factory=new_list)
    tags: Many[str] = Field(default_factory=new_list)
    state: Annotated[str, BeforeValidator(one_of("state", STATES))] = "active"
    visibility: Annotated[str, BeforeValidator(one_of("visibility", VISIBILITIES))] = "normal"
    secret: bool = False
    binding: int | None = Field(default=None, ge=0, lt=10**9)
    date: WorldDate | None = None
    completed: bool = False
    recap_of: str | None = None  # for an event that is one whole game: its source
    activation: Activation = Field(default_factory=Activation)
    created_at: str | None = None
    created_by_ingest: str | None = None
    origin: Origin | None = None
    scenes: Many[Scene] = Field(default_factory=new_list)
    facts: Many[Fact] = Field(default_factory=new_list)

    @property
    def id(self) -> str:
        return f"{self.category}/{self.slug}"

    @property
    def kind(self) -> str:
        """Its category, in the singular."""
        return self.category[:-1]

    @property
    def description(self) -> str:
        """What a search finds it by, apart from its facts."""
        labels = ", ".join([*self.names, *self.tags, *self.activation.keywords])
        return f"{labels}: {self.summary}" if self.summary else labels

    @property
    def account(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.section == ACCOUNT]

    @property
    def names(self) -> list[str]:
        return [self.name, *(alias.name for alias in self.aliases)]

    def heading(self, date: str | None, aliases: list[str]) -> str:
        """Such as "Maren Vale (character; deceased; also called the Lamp Widow)"."""
        notes = [self.kind]
        if self.state != "active":
            notes.append(self.state)
        if date:
            notes.append(date)
        if aliases:
            notes.append(f"also called {', '.join(aliases)}")
        return f"{self.name} ({'; '.join(notes)})"


# The fields that a person or a book may set. Nothing refers to them, as it does to a name.
SETTABLE = "summary image aliases tags state visibility secret binding date completed".split()


def entity_path(entity_id: str) -> str:
    return f"{entity_id}.yaml"
