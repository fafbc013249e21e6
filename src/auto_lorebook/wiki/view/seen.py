"""What a view returns, and the list of the stored fields that may go into it.

A seen record is built up from the fields named here, never copied and then blanked. So a field
that is added to a stored record reaches no restricted view until someone has classified it.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast

from pydantic import Field

from auto_lorebook.lore.entity import (
    Activation,
    Alias,
    Citation,
    Entity,
    Fact,
    FactActivation,
    Origin,
    Relation,
    Scene,
    WorldDate,
)
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.source import Setting, SourceInfo

R = TypeVar("R", bound=Record)


class SeenFact(Fact):
    """A fact as one view has it. It must never be written back."""

    former: bool = False  # a fact that this view believes has ended it


@dataclass(frozen=True)
class Attribute:
    """One line of an infobox."""

    text: str
    entity_id: str | None = None  # where the value is an entity
    fact: SeenFact | None = None  # the fact that gave it


class SeenScene(Scene):
    """A scene as one view has it."""


class SeenEntity(Entity):
    """An entity as one view has it, with only that view's facts and scenes."""

    scenes: list[SeenScene]  # type: ignore[assignment]
    facts: list[SeenFact]  # type: ignore[assignment]
    now: dict[str, Attribute] = Field(default_factory=dict, exclude=True)


class FactInView(NamedTuple):
    """A fact in a view, and the entity that holds it."""

    entity_id: str
    fact: SeenFact


@dataclass(frozen=True)
class Fields:
    """Each is a list of names, parted by spaces."""

    safe: str = ""  # they cannot hold a secret, so they are copied
    judged: str = ""  # the view must say what is left of each
    private: str = ""  # only the game master sees them


FIELDS: dict[type[Record], Fields] = {
    Entity: Fields(
        safe="category visibility secret binding completed",
        judged="name slug summary aliases tags state date activation created_by_ingest origin "
        "scenes facts recap_of",
        private="created_at image",  # a picture's name may tell, so `Canon.image` gives it
    ),
    Fact: Fields(
        safe="secret approved_at approved_by claim_group_id importance",
        judged="id about relation section status status_reason status_before status_since "
        "known_to supersedes source_id locator speaker raw_transcript_span also_cited "
        "created_by_ingest sets ends text activation",
        private="text_source drawn_from",
    ),
    Scene: Fields(safe="secret", judged="id name source_id locator summary present mentioned"),
    Relation: Fields(judged="to type status visibility reason event"),
    Citation: Fields(judged="source_id locator speaker raw_transcript_span"),
    Alias: Fields(safe="name secret", private="added_by_ingest"),
    Activation: Fields(
        safe="logic case_sensitive whole_words pinned enabled priority position scan_depth",
        judged="keywords secondary",
    ),
    FactActivation: Fields(safe="pinned enabled", judged="keywords"),
    WorldDate: Fields(safe="year month day"),
    Origin: Fields(safe="known", judged="source_id entry"),
    SourceInfo: Fields(
        safe="source_id source_type session_date shared",
        judged="title source_url",
        private="duration_seconds caption_type fetched_at position transcript_filename encoding "
        "book_rules chapter tracks recordings renumbered secret context name_corrections",
    ),
    Setting: Fields(judged="name description", private="tags"),
}


class _Plan(NamedTuple):
    """How one kind is built. Pydantic would work this out afresh for every record."""

    blank: Record
    factories: list[tuple[str, Any]]
    copied: list[str]
    judged: set[str]


@cache
def _plan(kind: type[Record], restricted: bool) -> _Plan:
    fields, declared = next(FIELDS[b] for b in kind.__mro__ if b in FIELDS), kind.model_fields
    copied = f"{fields.safe} {'' if restricted else fields.private}".split()
    judged = set(fields.judged.split())
    given: dict[str, Any] = dict.fromkeys([*copied, *judged])
    made = ((name, field.default_factory) for name, field in declared.items() if name not in given)
    return _Plan(kind.model_construct(**given), [pair for pair in made if pair[1]], copied, judged)


def build(kind: type[R], stored: Record, *, restricted: bool, **judged: Any) -> R:
    """A `kind` with the fields of `stored` that a view may copy, and those that it has judged."""
    plan = _plan(kind, restricted)
    assert judged.keys() == plan.judged, f"judge these: {plan.judged}"
    empty = {name: make() for name, make in plan.factories}
    values = {name: getattr(stored, name) for name in plan.copied}
    return cast(R, plan.blank.model_copy(update=empty | values | judged))


def whole(kind: type[R], stored: Record, **worked_out: Any) -> R:
    """All of a record, for the game master's unlimited view."""
    seen: object = stored.model_copy(update=worked_out)
    object.__setattr__(seen, "__class__", kind)  # several times faster than building it anew
    return cast(R, seen)
