"""The shapes of the replies. The schema requires every field; a lax server may omit some."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field, WithJsonSchema

from auto_lorebook.lore.entity import (
    DEFAULT_SECTION,
    ORDINARY,
    SECTIONS,
    Category,
    Status,
    parse_category,
    parse_status,
)
from auto_lorebook.providers.schemas import Answer


def _or(parse: Callable[[object], str], cautious: str) -> Callable[[object], str]:
    """One odd word must not cost a window all its claims."""

    def lenient(value: object) -> str:
        try:
            return parse(value)
        except ValueError:
            return cautious

    return lenient


class ClaimedRelation(Answer):
    to: str = Field(validation_alias=AliasChoices("to", "target"))
    type: str


class When(Answer):
    year: int
    month: int | None = None
    day: int | None = None


class FoundAttribute(Answer):
    name: str
    value: str | None = None


def _pairs(value: Any) -> Any:
    """Strict schemas have no mappings, but a model without one may well write a mapping."""
    return [{"name": k, "value": v} for k, v in value.items()] if isinstance(value, dict) else value


def _one_of(*words: str) -> Any:
    """The schema lists the words, and code copes with any other."""
    return WithJsonSchema({"type": "string", "enum": list(words)})


class FoundClaim(Answer):
    kind: Annotated[str, _one_of("lore", "event", "state", "thread")] = "lore"
    # The quote comes before the text, so that the model finds its evidence before it writes.
    first_turn: int
    last_turn: int | None = None
    quote: str
    subject: str
    text: str
    importance: int = ORDINARY
    sets: Annotated[list[FoundAttribute], BeforeValidator(_pairs)] = Field(default_factory=list)
    about: list[str] = Field(default_factory=list)
    section: Annotated[str, _one_of(*SECTIONS)] = DEFAULT_SECTION
    status: Annotated[Status, BeforeValidator(_or(parse_status, "hearsay"))]
    reason: str | None = None
    speaker: str | None = None
    secret: bool = False
    relation: ClaimedRelation | None = None
    date: When | None = None


class FoundName(Answer):
    name: str
    category: Annotated[Category, BeforeValidator(_or(parse_category, "concepts"))]
    aliases: list[str] = Field(default_factory=list)
    summary: str | None = None
    importance: int = 1
    played_by: str | None = None


class FoundSegment(Answer):
    first_turn: int
    kind: Annotated[str, _one_of("play", "recap", "other")] = "play"
    title: str = ""
    summary: str | None = None
    present: list[str] = Field(default_factory=list)


class Doubt(Answer):
    turn: int = 0
    kind: Literal["name", "speaker"]
    name: str | None = None
    note: str


class WindowReading(Answer):
    segments: list[FoundSegment]
    claims: list[FoundClaim]
    names: list[FoundName]
    doubts: list[Doubt] = Field(default_factory=list)


class SameName(Answer):
    name: int
    candidate: int | None = None


class Finding(Answer):
    claim: str
    verdict: Literal["repeats", "ends", "contradicts"]
    other: str


class PlanReply(Answer):
    same: list[SameName] = Field(default_factory=list)
    findings: list[Finding]
    slight: list[str] = Field(default_factory=list)
    recap: str = ""


class FoundSentence(Answer):
    text: str
    facts: list[int]


class Paragraph(Answer):
    sentences: list[FoundSentence]
