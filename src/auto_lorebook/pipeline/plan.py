"""The `plan` stage: routes each claim to an entity, and sets it beside what canon says."""

from collections.abc import Sequence

from pydantic import Field

from auto_lorebook.engines.protocol import Comparison, Engine
from auto_lorebook.lore.entity import Fact
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import turns_at
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.lore.wording import gist, key_words, overlap
from auto_lorebook.pipeline.read_stage import drafted_marks
from auto_lorebook.pipeline.reading_claims import ReadClaim, claims_of, guess_subject
from auto_lorebook.pipeline.reading_file import Reading, load_approved
from auto_lorebook.pipeline.routing import Route, Router
from auto_lorebook.pipeline.stages import corrections_digest
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.sources import content_digest
from auto_lorebook.wiki.wiki import Wiki

FACTS_COMPARED = 3
# Two claims from one place that share this much of their wording are one claim, put two ways.
_REWORDED = 0.75


class PlannedClaim(ReadClaim):
    repeats: str | None = None
    contradicts: str | None = None
    said_again: list[ReadClaim] = Field(default_factory=list)


class Plan(Record):
    """`plan.yaml`."""

    engine: str | None = None
    reading_digest: str | None = None
    corrections_digest: str | None = None
    entities: list[Route] = Field(default_factory=list)
    claims: list[PlannedClaim] = Field(default_factory=list)


def save_plan(wiki: Wiki, info: SourceInfo, made: Plan) -> None:
    with wiki.changing(f"Plan {info.title}") as draft:
        draft.put(SourcePaths(info.source_id).plan, made)


def work_out_plan(wiki: Wiki, info: SourceInfo, engine: Engine) -> Plan:
    reading_digest = content_digest(wiki.folder.read(SourcePaths(info.source_id).reading))
    reading = load_approved(wiki.folder, info.source_id)
    if reading is None:
        raise LoreError(
            f"{info.title} has no approved reading yet. Run `auto-lorebook read {info.source_id}`."
        )
    router = Router(wiki)
    claims = routed_claims(wiki, info, reading, router, wiki.pending.ignored_names())
    plan = plan_of(wiki, engine, router, undecided_claims(wiki, info, claims))
    plan.reading_digest, plan.corrections_digest = reading_digest, corrections_digest(wiki, info)
    return plan


def plan_of(wiki: Wiki, engine: Engine, router: Router, claims: list[PlannedClaim]) -> Plan:
    router.identify(engine, claims)
    claims = _without_doubles([_renamed(claim, router) for claim in claims])
    _compare(wiki, engine, router, claims)
    used = {name for claim in claims for name in (claim.subject, *claim.about)}
    return Plan(
        engine=engine.name,
        entities=[route for route in router.distinct() if route.name in used],
        claims=claims,
    )


def routed_claims(
    wiki: Wiki, info: SourceInfo, reading: Reading, router: Router, ignored: frozenset[str]
) -> list[PlannedClaim]:
    """The reading's claims, each with an id and a subject, less those about ignored names."""
    corrections = wiki.sources.corrections(info)
    for name in reading.names:
        name.name, *name.aliases = map(corrections.apply, (name.name, *name.aliases))
    router.add_all([name for name in reading.names if name_key(name.name) not in ignored])
    turns, drafted = wiki.sources.turns(info), drafted_marks(wiki, info, reading)
    claims = []
    for read in claims_of(info.source_id, reading, turns, drafted, corrections):
        claim = PlannedClaim(**read.model_dump())
        if not claim.subject and (names := router.mentioned(claim.text)):
            claim.subject, *claim.about = names
        elif not claim.subject:
            claim.subject = guess_subject(claim.text)
            claim.flags.append("The reading does not say whom this is about.")
        claim.about = [name for name in claim.about if name_key(name) not in ignored]
        if claim.relation and name_key(claim.relation.to) in ignored:
            claim.relation = None
        if name_key(claim.subject) not in ignored:
            claims.append(claim)
    return claims


def undecided_claims(
    wiki: Wiki, info: SourceInfo, claims: list[PlannedClaim]
) -> list[PlannedClaim]:
    """Drops claims that were decided before, even if an engine now words them differently."""
    decisions, ids = wiki.pending.decisions(info.source_id), {claim.id for claim in claims}
    past = {key: (old.locator, old.text) for key, old in decisions.rejected.items()}
    for _, fact in wiki.index.citing(info.source_id):
        if fact.source_id == info.source_id:
            past[fact.id] = (fact.locator, fact.text_source or fact.text)
    decided = {*past, *decisions.approved}
    for proposal in wiki.pending.proposals(info.source_id)[0]:
        if proposal.adjusted:  # it stays pending as a person left it
            past[proposal.id] = (proposal.locator, proposal.text_source or proposal.text)
    corrections = wiki.sources.corrections(info)
    # A decided claim that is still in the reading word for word cannot also be another claim.
    turns = wiki.sources.turns(info)
    reworded = [
        (key, turns_at(turns, locator), key_words(corrections.apply(text)))
        for key, (locator, text) in past.items()
        if key not in ids
    ]
    undecided = []
    for claim in (claim for claim in claims if claim.id not in decided):
        said = key_words(claim.text)
        cited = turns_at(turns, claim.locator) if reworded else range(0)
        nearby = ((key, old) for key, place, old in reworded if set(place) & set(cited))
        like = next((key for key, old in nearby if overlap(said, old) >= _REWORDED), None)
        if like and claim.by_hand and wiki.index.fact(like):
            claim.contradicts = like  # a person has changed the bullet that the fact came from
        if claim.by_hand or not like:
            undecided.append(claim)
    return undecided


def _renamed(claim: PlannedClaim, router: Router) -> PlannedClaim:
    """The claim with each name as its entity has it."""
    subject = router.route(claim.subject)
    claim.secret |= router.wiki.index.is_secret_alias(claim.subject)
    claim.subject = subject.name
    claim.flags += subject.flags
    if claim.relation:
        claim.relation.to = router.route(claim.relation.to).name
        claim.about.append(claim.relation.to)
    if claim.relation and claim.relation.to == subject.name:
        claim.relation = None
    names = dict.fromkeys(router.route(name).name for name in claim.about)
    claim.about = [name for name in names if name != subject.name]
    return claim


def _without_doubles(claims: list[PlannedClaim]) -> list[PlannedClaim]:
    """A claim made twice in one source is one proposal with two citations."""
    first: dict[tuple[str, ...], PlannedClaim] = {}
    for claim in claims:
        kept = first.setdefault(gist(claim.text), claim)
        if kept is not claim:
            names = dict.fromkeys([*kept.about, claim.subject, *claim.about])
            kept.about = [name for name in names if name != kept.subject]
            kept.secret |= claim.secret
            if claim.locator not in (said.locator for said in (kept, *kept.said_again)):
                kept.said_again.append(ReadClaim(**claim.model_dump()))
    return list(first.values())


def _compare(wiki: Wiki, engine: Engine, router: Router, claims: list[PlannedClaim]) -> None:
    standing: dict[str, list[Fact]] = {}
    asked: list[tuple[PlannedClaim, list[Fact]]] = []
    for claim in (claim for claim in claims if not claim.contradicts):
        entity_id = router.route(claim.subject).entity_id
        if entity_id and entity_id not in standing:
            entity = wiki.index.entity(entity_id)
            facts = [
                *(entity.facts if entity else ()),
                *(f for _, f in wiki.index.about(entity_id)),
            ]
            standing[entity_id] = [fact for fact in facts if fact.status != "disproven"]
        if facts := _bearing_on(claim, standing.get(entity_id or "", [])):
            if gist(facts[0].text) == gist(claim.text):
                _mark_repeat(claim, facts[0])
            else:
                asked.append((claim, facts))
    questions = [Comparison(c.subject, c.text, [fact.text for fact in facts]) for c, facts in asked]
    given = {(claim.subject, fact.text): fact for claim, facts in asked for fact in facts}
    for (claim, _), verdict in zip(asked, engine.compare(questions), strict=True):
        if verdict and verdict.kind == "repeats":
            _mark_repeat(claim, given[claim.subject, verdict.fact])
        elif verdict:
            claim.contradicts = given[claim.subject, verdict.fact].id


def _mark_repeat(claim: PlannedClaim, fact: Fact) -> None:
    """A rumour that the narrator confirms is news, and so is a secret that comes out."""
    confirms = claim.status == "authoritative" and fact.status in ("hearsay", "speculation")
    if not confirms and claim.secret == is_secret_fact(fact):
        claim.repeats = fact.id


def _bearing_on(claim: PlannedClaim, facts: Sequence[Fact]) -> list[Fact]:
    """The facts most like a claim; among equals, those in its section, then the newest."""
    name, meaning = key_words(claim.subject), gist(claim.text)
    said = key_words(claim.text) - name

    def bearing(fact: Fact) -> tuple[bool, float, bool]:
        shared = overlap(said, key_words(fact.text) - name)
        return gist(fact.text) == meaning, shared, fact.section == claim.section

    return sorted(facts, key=bearing)[::-1][:FACTS_COMPARED]
