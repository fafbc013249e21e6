"""The `extract` stage: finds each claim's quote in the source, in code, and writes proposals."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from auto_lorebook.lore.entity import ACCOUNT, DEFAULT_SECTION, Citation, fact_id
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Linked, Proposal, mark
from auto_lorebook.lore.source import SourceInfo, people_heard
from auto_lorebook.lore.transcript import locator, turns_at
from auto_lorebook.lore.wording import counted, key_words
from auto_lorebook.pipeline.game_story import GameStory
from auto_lorebook.pipeline.plan import Plan
from auto_lorebook.pipeline.reading_claims import PlannedClaim, ReadClaim
from auto_lorebook.pipeline.routing import Route
from auto_lorebook.pipeline.stages import Inputs
from auto_lorebook.pipeline.support import NO_QUOTE, Support, never_said
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.entity_draft import EntityDrafts
from auto_lorebook.wiki.pending_edits import finish_ingest
from auto_lorebook.wiki.quotes import Quote, Quotes
from auto_lorebook.wiki.sources import content_digest
from auto_lorebook.wiki.wiki import Wiki

_SHARED = set(
    "id text relation sets ends importance date section status status_reason repeats "
    "contradicts".split()
)


def extract(wiki: Wiki, info: SourceInfo) -> list[Proposal]:
    """Replaces the source's undecided proposals, except those that a person has adjusted."""
    paths = SourcePaths(info.source_id)
    with wiki.changing(f"Extract {info.title}") as draft:
        plan = wiki.folder.record(Plan, paths.plan)
        if not plan.reading_digest:
            raise LoreError(
                f"{info.title} has no plan to extract. Run `auto-lorebook plan {info.source_id}`."
            )
        old = wiki.pending.proposals(info.source_id)[0]
        kept = [proposal for proposal in old if proposal.adjusted]
        for proposal in old:
            if not proposal.adjusted:
                draft.delete(paths.proposal(proposal.id))
        decisions, ignored = wiki.pending.decisions(info.source_id), wiki.pending.ignored_names()
        settled = {*decisions.approved, *decisions.rejected}
        settled |= set(wiki.pending.ids(info.source_id)) - {p.id for p in old if not p.adjusted}
        claims = [c for c in plan.claims if name_key(c.subject) not in ignored]
        proposals = [p for p in Extractor(wiki, info, plan).game(claims) if p.id not in settled]
        for proposal in proposals:
            draft.put(paths.proposal(proposal.id), proposal)
        _end_nothing(wiki, draft, {p.id for p in old} - {p.id for p in (*kept, *proposals)})
        draft.put(paths.extraction, Inputs(plan_digest=content_digest(draft.read(paths.plan))))
        finish_ingest(wiki.pending, draft, info.source_id)
    return [*kept, *proposals]


def _end_nothing(wiki: Wiki, draft: Draft, vanished: set[str]) -> None:
    """A fact may have been approved before the proposal that it ends, which has now gone."""
    entities = EntityDrafts(draft)
    for entity_id, fact in (held for key in vanished for held in wiki.index.ending(key)):
        entities[entity_id].set_on_fact(fact.id, ends=[i for i in fact.ends if i not in vanished])


class Extractor:
    def __init__(self, wiki: Wiki, info: SourceInfo, plan: Plan) -> None:
        self._wiki, self._info, self._plan = wiki, info, plan
        self._turns = wiki.sources.turns(info)
        self._decisions = cache(wiki.pending.decisions)
        self._quotes = Quotes(self._turns, wiki.sources.corrections(info))
        self._routes = {route.name: route for route in plan.entities}
        self._subjects = {*(claim.subject for claim in plan.claims), *plan.names}
        self._narrator = wiki.sources.sidecar(info.source_id).default_speaker
        self._speakers = [*info.context.speakers, *wiki.context().recurring_speakers]
        scenes = plan.story.scenes if plan.story else []
        self._support = Support(
            wiki, self._quotes, plan.entities, plan.claims, self._speakers, scenes
        )

    def _route(self, name: str) -> Route:
        return self._routes.get(name) or Route(name=name)

    def game(self, claims: Sequence[PlannedClaim]) -> list[Proposal]:
        """In the order of review: who plays, what was learned, bare names, and the story."""
        plan, ignored = self._plan, self._wiki.pending.ignored_names()
        members = [name for name in plan.party if name_key(name) not in ignored]
        proposals = [self._party(members)] if members else []
        proposals += self.all(claims)
        proposals += [self._name(name) for name in plan.names if name_key(name) not in ignored]
        proposals += [self._story(plan.story)] if plan.story else []
        for rank, proposal in enumerate(proposals, 1):
            proposal.rank = rank
        return proposals

    def all(self, claims: Sequence[PlannedClaim]) -> list[Proposal]:
        ranked = sorted(
            claims, key=lambda c: (-self._route(c.subject).weight, c.subject, -c.weight)
        )
        proposals = [self._fact(claim, rank) for rank, claim in enumerate(ranked, 1)]
        return [proposal for proposal in proposals if not self._cited_already(proposal)]

    def _cited_already(self, proposal: Proposal) -> bool:
        held = self._wiki.index.fact(proposal.repeats) if proposal.repeats else None
        cited = [(c.source_id, c.locator) for c in held.fact.citations] if held else []
        return (proposal.source_id, proposal.locator) in cited

    def _about(self, route: Route) -> dict[str, Any]:
        return {
            "entity": route.name,
            "entity_id": route.entity_id,
            "category": route.category,
            "aliases": list(filter(self._support.is_said, route.aliases)),
            "summary": route.summary,
            "old_summary": self._poorer_summary(route),
            "is_minor": route.is_minor,
        }

    def _poorer_summary(self, route: Route) -> str | None:
        """The entity's own, if an engine wrote it and this source's says more."""
        entity = self._wiki.index.entity(route.entity_id or "") if route.summary else None
        if not (entity and entity.summary):
            return None
        if len(key_words(route.summary or "")) <= len(key_words(entity.summary)):
            return None
        cited = (citation.source_id for fact in entity.facts for citation in fact.citations)
        sources = filter(self._wiki.sources.has, filter(None, {entity.created_by_ingest, *cited}))
        written = mark("summary", entity.summary)
        is_an_engines = any(written in self._decisions(source).approved for source in sources)
        return entity.summary if is_an_engines else None

    def _fact(self, claim: PlannedClaim, rank: int) -> Proposal:
        quote = self._quote(claim)
        again = [(said, self._quote(said)) for said in claim.said_again]
        found = [q for q in (quote, *(q for _, q in again)) if q]
        doubts = self._support.doubts(claim, found) if quote else [NO_QUOTE]
        return Proposal(
            **claim.model_dump(include=_SHARED),
            **self._citation(claim, quote).model_dump(),
            **self._about(self._route(claim.subject)),
            about=[self._linked(name) for name in claim.about],
            secret=claim.secret or any(self._turns[n].secret for q in found for n in q.turns),
            also_cited=[self._citation(said, q) for said, q in again if q],
            match=quote.match if quote else "none",
            flags=[*claim.flags, *doubts],
            rank=rank,
        )

    def _name(self, name: str) -> Proposal:
        route = self._route(name)
        wanted = (route.quote, name, *route.aliases)
        places = (q for said in wanted for q in self._quotes.everywhere(said))
        quote = next(map(self._quotes.sentence_around, places), None)
        return Proposal(
            id=fact_id(self._info.source_id, f"name {name}"),
            kind="name",
            text=f"{name}: {route.summary}" if route.summary else name,
            **self._citation(ReadClaim(text=name), quote).model_dump(),
            **self._about(route),
            secret=any(self._turns[n].secret for n in quote.turns) if quote else False,
            match="exact" if quote else "none",
            flags=[*route.flags, *([] if quote else [never_said(name)])],
        )

    def _party(self, names: Sequence[str]) -> Proposal:
        members = [self._linked(name) for name in names]
        for member in members:
            member.played_by = self._route(member.name).played_by
        unsaid = (name for name in names if not self._support.is_named(self._route(name)))
        return Proposal(
            id=fact_id(self._info.source_id, f"party {' '.join(sorted(names))}"),
            kind="party",
            text=f"In the party: {', '.join(names)}.",
            source_id=self._info.source_id,
            **self._about(self._route(self._plan.party_name)),
            about=members,
            flags=list(map(never_said, unsaid)),
        )

    def _story(self, story: GameStory) -> Proposal:
        return Proposal(
            id=fact_id(self._info.source_id, "story"),
            kind="story",
            entity=self._info.title,
            category="events",
            text=story.recap or f"{counted(len(story.scenes), 'scene')}.",
            section=ACCOUNT if story.recap else DEFAULT_SECTION,
            scenes=story.scenes,
            recap_of=self._info.source_id,
            source_id=self._info.source_id,
        )

    def _linked(self, name: str) -> Linked:
        route = self._route(name)
        alone = not route.entity_id and name not in self._subjects
        return Linked(
            name=name,
            create_as=route.category if alone else None,
            aliases=list(filter(self._support.is_said, route.aliases)),
            summary=route.summary,
        )

    def _quote(self, claim: ReadClaim) -> Quote | None:
        near = claim.turns or turns_at(self._turns, claim.locator)
        found = self._quotes.find(claim.quote or claim.text, near)
        if not found and not claim.quote and near:
            # A claim with no quote of its own rests on the turns that it points at.
            whole = self._quotes.exact(self._quotes.around(near, 0), near)
            return replace(whole, match="close") if whole else None
        return found

    def _citation(self, claim: ReadClaim, quote: Quote | None) -> Citation:
        turns = self._turns[quote.turns.start : quote.turns.stop] if quote else []
        heard = people_heard(turns, self._speakers)
        return Citation(
            source_id=self._info.source_id,
            locator=locator(turns) if turns else claim.locator,
            speaker=claim.speaker or heard or claim.default_speaker or self._narrator,
            raw_transcript_span=self._quotes.as_exchange(quote) if quote else None,
        )
