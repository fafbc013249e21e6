"""Everything that a person needs in view to decide on one proposal."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.entity import ACCOUNT, Entity, is_id
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.source import SourceInfo, moment_url
from auto_lorebook.lore.transcript import turns_at
from auto_lorebook.review.doubts import flags_of
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.story.accounts import replaceable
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
    proposal: Proposal  # with names in place of ids
    entity: Entity | None  # None while it is new
    summary: str | None  # what approving would give the entity
    source_title: str
    link: str | None  # to the moment: a URL, or a file and line
    lines: Sequence[QuotedLine]
    flags: Sequence[str]
    counterpart: OwnedFact | None
    is_disputed: bool
    ended_facts: Sequence[str]  # these and the next two are texts
    ended_proposals: Sequence[str]
    ended_by: Sequence[str]
    former: Collection[str]  # the ids of the entity's facts that are no longer true
    replaces: Sequence[str]  # the paragraphs of a summary or an account that stand now
    strangers: Collection[str]  # those that it names who are not in the wiki
    suggested_aliases: dict[str, str]  # each with whose it would be
    upcoming: Sequence[Proposal]  # the entity's other undecided proposals


class Cards:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._sources: dict[str, tuple[SourceInfo, Quotes]] = {}

    def card(self, proposal: Proposal, upcoming: Sequence[Proposal]) -> Card:
        canon = DraftedCanon(self._wiki)
        entity_id = canon.entity_of(proposal)
        entity = self._wiki.index.entity(entity_id) if entity_id else None
        info, quotes = self._source(proposal.cited_source or "")
        lines, line_number = _lines(quotes, proposal)
        in_file = f"{self._wiki.sources.path(info)}:{line_number}" if line_number else None
        ends = {key: canon.fact(key) for key in canon.endings.of(proposal)}
        pending = partial(self._wiki.pending.proposal, proposal.source_id)
        enders = canon.endings.enders(proposal.id)
        own = {fact.id for fact in entity.facts} if entity else set()
        named = [link.name for link in proposal.about]
        named += (name for scene in proposal.scenes for name in scene.references)
        return Card(
            proposal=proposal.renamed(self._name),
            entity=entity,
            summary=proposal.summary_over(entity.summary if entity else None),
            source_title=info.title,
            link=moment_url(info, proposal.locator) or in_file,
            lines=lines,
            flags=flags_of(canon, proposal),
            counterpart=canon.counterpart(proposal),
            is_disputed=canon.is_disputed(proposal),
            ended_facts=[held.fact.text for held in ends.values() if held],
            ended_proposals=[p.text for key in ends if not ends[key] and (p := pending(key))],
            ended_by=[fact.text for fact in enders]
            + [p.text for p in upcoming if proposal.id in p.ends],
            former=set(filter(canon.endings.enders, self._wiki.index.ended_ids() & own)),
            replaces=_replaced(proposal, entity),
            strangers={name for name in named if not is_id(name) and not canon.named(name)},
            suggested_aliases=self._suggested(proposal),
            upcoming=upcoming,
        )

    def _name(self, reference: str) -> str:
        return (self._wiki.index.name_of(reference) if is_id(reference) else None) or reference

    def _suggested(self, proposal: Proposal) -> dict[str, str]:
        owners = [(proposal.entity, proposal.aliases)]
        owners += ((linked.name, linked.aliases) for linked in proposal.about)
        confirmed = set(map(name_key, proposal.confirmed_aliases))
        return {
            alias: owner
            for owner, aliases in owners
            for alias in aliases
            if name_key(alias) not in confirmed and not self._wiki.index.named(alias)
        }

    def _source(self, source_id: str) -> tuple[SourceInfo, Quotes]:
        if source_id not in self._sources:
            try:
                info = self._wiki.sources.info(source_id)
                self._sources[source_id] = info, Quotes(self._wiki.sources.turns(info))
            except LoreError:  # the proposal carries its quote, so it can be shown regardless
                self._sources[source_id] = SourceInfo(title=source_id), Quotes([])
        return self._sources[source_id]


def _replaced(proposal: Proposal, event: Entity | None) -> list[str]:
    if event and proposal.kind == "scene":
        return [s.summary for s in event.scenes if s.summary and s.id == proposal.scenes[0].id]
    if event and proposal.kind == "account":
        return [fact.text for fact in replaceable(event)]
    if event and proposal.kind == "story" and proposal.section == ACCOUNT:
        return [fact.text for fact in event.account if fact.drawn_from]
    return []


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
