"""The shapes of the replies. The schema requires every field; a lax server may omit some."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from auto_lorebook.lore.entity import (
    DEFAULT_SECTION,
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
    to: str
    type: str


class When(Answer):
    year: int
    month: int | None = None
    day: int | None = None


class FoundClaim(Answer):
    # The quote comes before the text, so that the model finds its evidence before it writes.
    first_turn: int
    last_turn: int | None = None
    quote: str
    subject: str
    text: str
    about: list[str] = Field(default_factory=list)
    section: Annotated[str, WithJsonSchema({"type": "string", "enum": list(SECTIONS)})] = (
        DEFAULT_SECTION
    )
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
    importance: int = 1


class FoundSegment(Answer):
    first_turn: int
    title: str


class Doubt(Answer):
    turn: int
    kind: Literal["name", "speaker"]
    name: str | None = None
    note: str


class WindowReading(Answer):
    segments: list[FoundSegment]
    claims: list[FoundClaim]
    names: list[FoundName]
    doubts: list[Doubt]


class Identity(Answer):
    name: int
    same_as: int | None


class Identities(Answer):
    answers: list[Identity]


class Finding(Answer):
    claim: int
    verdict: Literal["repeats", "contradicts"]
    fact: int


class Comparisons(Answer):
    findings: list[Finding]


class FoundSentence(Answer):
    text: str
    facts: list[int]


class Paragraph(Answer):
    sentences: list[FoundSentence]
