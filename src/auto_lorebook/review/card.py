"""Everything that a person needs in view to decide on one proposal."""

from collections.abc import Sequence
from dataclasses import dataclass

from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.source import SourceInfo, moment_url
from auto_lorebook.lore.transcript import turns_at
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.wiki.quotes import Quotes, unlabelled
from auto_lorebook.wiki.wiki import Wiki

_NEIGHBOURS = 4


@dataclass(frozen=True)
class QuotedLine:
    """A turn of the source, cut where the quote begins and ends."""

    speaker: str | None
    before: str
    quoted: str = ""
    after: str = ""


@dataclass(frozen=True)
class Card:
    proposal: Proposal
    entity: Entity | None  # None while it is new
    source_title: str
    link: str | None  # to the moment: a URL, or a file and line
    lines: Sequence[QuotedLine]
    flags: Sequence[str]
    counterpart: OwnedFact | None
    suggested_aliases: Sequence[str]
    upcoming: Sequence[Proposal]  # the entity's other undecided proposals


class Cards:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._sources: dict[str, tuple[SourceInfo, Quotes]] = {}

    def card(self, proposal: Proposal, upcoming: Sequence[Proposal]) -> Card:
        canon = DraftedCanon(self._wiki)
        entity_id = canon.entity_of(proposal)
        info, quotes = self._source(proposal.source_id)
        lines, line_number = _lines(quotes, proposal)
        in_file = f"{self._wiki.sources.path(info)}:{line_number}" if line_number else None
        confirmed = set(map(name_key, proposal.confirmed_aliases))
        return Card(
            proposal=proposal,
            entity=self._wiki.index.entity(entity_id) if entity_id else None,
            source_title=info.title,
            link=moment_url(info, proposal.locator) or in_file,
            lines=lines,
            flags=canon.flags(proposal),
            counterpart=canon.counterpart(proposal),
            suggested_aliases=[
                alias
                for alias in proposal.aliases
                if name_key(alias) not in confirmed and not self._wiki.index.named(alias)
            ],
            upcoming=upcoming,
        )

    def _source(self, source_id: str) -> tuple[SourceInfo, Quotes]:
        if source_id not in self._sources:
            try:
                info = self._wiki.sources.info(source_id)
                self._sources[source_id] = info, Quotes(self._wiki.sources.turns(info))
            except LoreError:  # the proposal carries its quote, so it can be shown regardless
                self._sources[source_id] = SourceInfo(title=source_id), Quotes([])
        return self._sources[source_id]


def _lines(quotes: Quotes, proposal: Proposal) -> tuple[list[QuotedLine], int | None]:
    cited, span = turns_at(quotes.turns, proposal.locator), proposal.raw_transcript_span or ""
    quote = quotes.find(unlabelled(span), cited)
    if not quote and span:
        return [QuotedLine(proposal.speaker, "", span)], None
    shown = quote.turns if quote else cited
    if not shown:
        return [], None
    lines, first = [], max(shown.start - _NEIGHBOURS, 0)
    for number, turn in enumerate(quotes.turns[first : shown.stop + _NEIGHBOURS], first):
        start = end = len(turn.text)
        if quote and number in shown:
            start, end = quote.span_in(number, turn)
        lines.append(
            QuotedLine(turn.speaker, turn.text[:start], turn.text[start:end], turn.text[end:])
        )
    return lines, quotes.turns[shown.start].line
