"""Reads an entry that some wiki exported back into the heading and the facts that made it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from auto_lorebook.lore.attributes import STATES, read_attributes
from auto_lorebook.lore.entity import (
    CATEGORIES,
    FORMER_LABEL,
    MAX_SUMMARY,
    NOW_LABEL,
    SECRET_LABEL,
    STATUS_LABELS,
    Fact,
)

ALSO_CALLED = "Also called "

_KINDS = "|".join(category[:-1] for category in CATEGORIES)
_HEADING = re.compile(rf" \(({_KINDS})(?:; (.+?))?\)(?:: (.{{1,{MAX_SUMMARY}}}))?")
_STATUSES = {label: status for status, label in STATUS_LABELS.items()}


@dataclass
class Heading:
    fields: dict[str, Any] = field(default_factory=dict)  # of an entity
    date: str | None = None  # as the other wiki's calendar spells it


def heading_of(name: str, content: str) -> Heading | None:
    """None unless the text opens as `Entity.heading` would have it for that name."""
    opening = content.partition("\n")[0].rstrip()
    if not (
        name and opening.startswith(name) and (found := _HEADING.fullmatch(opening, len(name)))
    ):
        return None
    heading = Heading({"category": f"{found[1]}s", "summary": found[3]})
    notes, _, aliases = (found[2] or "").partition(ALSO_CALLED.lower())
    heading.fields["aliases"] = [alias for alias in aliases.split(", ") if alias.strip()]
    for note in filter(None, notes.split("; ")):
        if note in STATES:
            heading.fields["state"] = note
        else:
            heading.date = note
    return heading


def _secret_aliases(line: str) -> list[str]:
    opening = SECRET_LABEL + ALSO_CALLED
    said = line.removeprefix(opening).removesuffix(".") if line.startswith(opening) else ""
    return [name for name in said.split(", ") if name.strip()]


def secret_aliases(content: str) -> list[str]:
    return [name for line in content.split("\n") for name in _secret_aliases(line.strip())]


def _lines(content: str) -> Iterator[Fact]:
    """What is no longer true keeps its label, since the fact that ended it is not known."""
    for line in dict.fromkeys(map(str.strip, content.split("\n")[1:])):
        said = line.removeprefix(SECRET_LABEL)
        former = FORMER_LABEL if said.startswith(FORMER_LABEL) else ""
        said = said.removeprefix(former)
        label = next(filter(said.startswith, _STATUSES), "")
        if said.removeprefix(label).strip() and not _secret_aliases(line):
            yield Fact.model_validate(
                {"id": line, "text": former + said.removeprefix(label)}
                | {"secret": line.startswith(SECRET_LABEL)}
                | {"status": _STATUSES.get(label, "authoritative")}
            )


def facts_in(content: str) -> list[Fact]:
    """A fact for each line under the heading, with that line as its id."""
    lines = list(_lines(content))
    facts = [fact for fact in lines if not fact.text.startswith(NOW_LABEL)]
    for line in (fact for fact in lines if fact.text.startswith(NOW_LABEL)):
        name, _, value = line.text.removeprefix(NOW_LABEL).partition(": ")
        telling = (
            fact
            for fact in facts
            if fact.secret == line.secret
            and fact.is_believed
            and not fact.text.startswith(FORMER_LABEL)
            and value.casefold() in fact.text.casefold()
        )
        if not value or not (holder := next(telling, None)):
            line.text = f"{name.capitalize()}: {value}" if value else name
            facts.append(holder := line)
        if value:
            holder.sets = holder.sets | read_attributes({name: value})
    return facts
