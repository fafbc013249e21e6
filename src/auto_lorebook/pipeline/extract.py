"""The `extract` stage: finds each claim's quote in the source, in code, and writes proposals."""

from collections.abc import Sequence
from dataclasses import replace

from auto_lorebook.lore.entity import Citation
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key, words
from auto_lorebook.lore.proposal import Linked, Proposal
from auto_lorebook.lore.source import SourceInfo, person_behind
from auto_lorebook.lore.transcript import locator, turns_at
from auto_lorebook.lore.wording import key_words, particulars
from auto_lorebook.pipeline.plan import Plan, PlannedClaim
from auto_lorebook.pipeline.reading_claims import ReadClaim
from auto_lorebook.pipeline.routing import Route
from auto_lorebook.pipeline.stages import Inputs
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.pending_edits import finish_ingest
from auto_lorebook.wiki.quotes import Quote, Quotes
from auto_lorebook.wiki.sources import content_digest
from auto_lorebook.wiki.wiki import Wiki

# The share of a claim's key words that must be said around its quote.
_SUPPORT = 0.34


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
        proposals = [p for p in Extractor(wiki, info, plan).all(claims) if p.id not in settled]
        for proposal in proposals:
            draft.put(paths.proposal(proposal.id), proposal)
        draft.put(paths.extraction, Inputs(plan_digest=content_digest(draft.read(paths.plan))))
        finish_ingest(wiki.pending, draft, info.source_id)
    return [*kept, *proposals]


class Extractor:
    def __init__(self, wiki: Wiki, info: SourceInfo, plan: Plan) -> None:
        self._wiki, self._info = wiki, info
        self._turns = wiki.sources.turns(info)
        self._quotes = Quotes(self._turns, wiki.sources.corrections(info))
        self._routes = {route.name: route for route in plan.entities}
        self._subjects = {claim.subject for claim in plan.claims}
        self._narrator = wiki.sources.sidecar(info.source_id).default_speaker
        self._speakers = [*info.context.speakers, *wiki.context().recurring_speakers]
        voices = {turn.speaker for turn in self._turns} | {s.character for s in self._speakers}
        self._voice_words = {word for voice in voices for word in words(voice or "")}

    def _route(self, name: str) -> Route:
        return self._routes.get(name) or Route(name=name)

    def all(self, claims: Sequence[PlannedClaim]) -> list[Proposal]:
        ranked = sorted(
            claims, key=lambda c: (-self._route(c.subject).weight, c.subject, -c.weight)
        )
        proposals = [self._proposal(claim, rank) for rank, claim in enumerate(ranked, 1)]
        return [proposal for proposal in proposals if not self._cited_already(proposal)]

    def _cited_already(self, proposal: Proposal) -> bool:
        held = self._wiki.index.fact(proposal.repeats) if proposal.repeats else None
        cited = [(c.source_id, c.locator) for c in held.fact.citations] if held else []
        return (proposal.source_id, proposal.locator) in cited

    def _proposal(self, claim: PlannedClaim, rank: int) -> Proposal:
        route, quote = self._route(claim.subject), self._quote(claim)
        cited = [c for said in claim.said_again for c in self._citations(said, self._quote(said))]
        first, *others = self._citations(claim, quote) or [self._citation(claim, None)]
        shared = {"id", "text", "relation", "date", "section", "status", "status_reason", "secret"}
        return Proposal(
            **claim.model_dump(include={*shared, "repeats", "contradicts"}),
            **first.model_dump(),
            entity=route.name,
            entity_id=route.entity_id,
            category=route.category,
            aliases=[alias for alias in route.aliases if self._is_said(alias)],
            about=[self._linked(name) for name in claim.about],
            also_cited=[*others, *cited],
            match=quote.match if quote else "none",
            flags=[*claim.flags, *self._doubts(claim, quote)],
            rank=rank,
        )

    def _linked(self, name: str) -> Linked:
        route = self._route(name)
        alone = not route.entity_id and name not in self._subjects
        aliases = list(filter(self._is_said, route.aliases))
        return Linked(name=name, create_as=route.category if alone else None, aliases=aliases)

    def _quote(self, claim: ReadClaim) -> Quote | None:
        near = claim.turns or turns_at(self._turns, claim.locator)
        found = self._quotes.find(claim.quote or claim.text, near)
        if not found and not claim.quote and near:
            # A claim with no quote of its own rests on the turns that it points at.
            whole = self._quotes.exact(self._quotes.around(near, 0), near)
            return replace(whole, match="close") if whole else None
        return found

    def _citations(self, claim: ReadClaim, quote: Quote | None) -> list[Citation]:
        """One for each speech that the quote runs through, the most telling first."""
        speeches, said = self._quotes.speeches(quote) if quote else [], key_words(claim.text)
        speeches.sort(key=lambda speech: -len(said & key_words(speech.text)))
        return [self._citation(claim, speech) for speech in speeches if speech.text]

    def _citation(self, claim: ReadClaim, quote: Quote | None) -> Citation:
        turns = self._turns[quote.turns.start : quote.turns.stop] if quote else []
        person = person_behind(turns[0].speaker, self._speakers) if turns else None
        return Citation(
            source_id=self._info.source_id,
            locator=locator(turns) if turns else claim.locator,
            speaker=claim.speaker or person or claim.default_speaker or self._narrator,
            raw_transcript_span=quote.text if quote else None,
        )

    def _is_said(self, name: str) -> bool:
        vocabulary = self._quotes.vocabulary
        return all(w in vocabulary or w in self._voice_words for w in words(name_key(name)))

    def _doubts(self, claim: PlannedClaim, quote: Quote | None) -> list[str]:
        if not quote:
            return ["Its quote is not in the source."]
        doubts, unsaid = [], []
        said = key_words(claim.text) - key_words(" ".join([claim.subject, *claim.about]))
        heard = key_words(self._quotes.around(quote.turns, 2))
        if not claim.by_hand and len(said & heard) < _SUPPORT * len(said):
            doubts.append("The quote does not seem to say this.")
        for route in map(self._route, () if claim.by_hand else (claim.subject, *claim.about)):
            entity = self._wiki.index.entity(route.entity_id) if route.entity_id else None
            # Tables call a known character by one part of the name.
            known = [part for name in entity.names for part in name.split()] if entity else []
            spellings = [route.name, *route.aliases, *filter(key_words, known)]
            if not any(map(self._is_said, spellings)):
                unsaid.append(route.name)
        mentions = self._wiki.index.spellings().mentions(claim.text)
        routed = " ".join([claim.subject, *claim.about, *(claim.text[a:b] for a, b, _ in mentions)])
        for name in () if claim.by_hand else particulars(claim.text):
            if not (name in routed or name.isdecimal() or self._is_said(name)):
                unsaid.append(name)
        return doubts + [f'The source never uses the name "{name}".' for name in unsaid]
