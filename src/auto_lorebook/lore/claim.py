"""What an engine finds in a source, before anyone has decided on it."""

from pydantic import Field

from auto_lorebook.lore.entity import (
    DEFAULT_SECTION,
    ORDINARY,
    AnyCategory,
    AnyStatus,
    Attributes,
    Entity,
    Importance,
    Relation,
    WorldDate,
)
from auto_lorebook.lore.record import Record

PARTY = "The Party"  # what engines call the player characters together
RECAP = "Recap"  # opens the title of a segment that retells earlier games

# Flags on a name that is not itself in doubt. They keep it from `--yes`, but not from a person.
ONLY_A_NAME = "Nothing sure is said of this name."
GUESSED_CATEGORY = "This name's category is a guess."


class Claim(Record):
    """Standing knowledge about the world, in words that make sense alone."""

    text: str
    subject: str = ""  # a name
    quote: str = ""  # unbroken words of the source, as the engine was shown them
    # The first and last turn that hold the quote, counted from 0.
    first_turn: int | None = None
    last_turn: int | None = None
    about: list[str] = Field(default_factory=list)  # other names whose pages should show it
    relation: Relation | None = None  # from the subject to a name
    sets: Attributes = Field(default_factory=dict)  # of the subject; an entity by its name
    importance: Importance = ORDINARY
    date: WorldDate | None = None  # when the subject, an event, happened
    section: str = DEFAULT_SECTION
    status: AnyStatus = "authoritative"
    status_reason: str | None = None
    speaker: str | None = None  # only where the turn's own label is missing or misleading
    secret: bool = False
    # Doubts that a person must see, so `--yes` skips a claim that has any.
    flags: list[str] = Field(default_factory=list)
    weight: float = 0  # orders the claims about one subject, highest first

    @property
    def turns(self) -> range:
        if self.first_turn is None:
            return range(0)
        return range(self.first_turn, max(self.first_turn, self.last_turn or 0) + 1)


class Name(Record):
    """Someone or something that claims are about. Known entities go by the wiki's name."""

    name: str
    category: AnyCategory = "concepts"
    aliases: list[str] = Field(default_factory=list)
    summary: str | None = None  # what it lastingly is, in a few words
    played_by: str | None = None  # a speaker's label, for a player character
    weight: float = 0  # orders subjects in review, highest first
    is_minor: bool = False  # it has only a small part in this source
    quote: str = ""  # words of the source that help a person to judge it
    # Doubts about the name or its category. They hold back the claims about it too.
    flags: list[str] = Field(default_factory=list)

    @classmethod
    def of(cls, entity: Entity) -> "Name":
        return cls(name=entity.name, category=entity.category, aliases=entity.names[1:])


class Segment(Record):
    """A run of turns on one topic. A source's segments cover it in order, with no gap."""

    first_turn: int
    last_turn: int
    title: str
    speaker: str | None = None
    # A segment with any of these three is a scene of the story.
    summary: str | None = None
    present: list[str] = Field(default_factory=list)
    mentioned: list[str] = Field(default_factory=list)
    claims: list[Claim] = Field(default_factory=list)
    doubts: list[str] = Field(default_factory=list)  # names and speakers that a person should check
