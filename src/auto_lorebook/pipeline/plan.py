"""The `plan` stage: routes each claim to an entity, and sets it beside what canon says."""

from collections.abc import Sequence

from pydantic import Field

from auto_lorebook.engines.protocol import Engine, PlanJob
from auto_lorebook.lore.attributes import HOLDER, LOCATION
from auto_lorebook.lore.claim import PARTY, Claim
from auto_lorebook.lore.entity import Scene
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import turns_at
from auto_lorebook.lore.wording import gist, key_words, overlap
from auto_lorebook.pipeline.comparing import Comparer, fold, with_threads_closed, without_slight
from auto_lorebook.pipeline.game_story import GameStory, newcomers, scenes_of, with_known_names
from auto_lorebook.pipeline.read_stage import drafted_marks
from auto_lorebook.pipeline.reading_claims import PlannedClaim, claims_of, guess_subject
from auto_lorebook.pipeline.reading_file import Reading, load_approved
from auto_lorebook.pipeline.routing import Route, Router
from auto_lorebook.pipeline.stages import corrections_digest
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.sources import content_digest
from auto_lorebook.wiki.wiki import Wiki

# Two claims from one place that share this much of their wording are one claim, put two ways.
_REWORDED = 0.75


class Plan(Record):
    """`plan.yaml`."""

    engine: str | None = None
    reading_digest: str | None = None
    corrections_digest: str | None = None
    entities: list[Route] = Field(default_factory=list)
    claims: list[PlannedClaim] = Field(default_factory=list)
    left_out: list[str] = Field(default_factory=list)  # claims that the engine judged slight
    passed_over: int = 0  # how many more repeat another, are ignored, or were decided before
    closings: int = 0  # how many of `claims` were added to close a thread
    names: list[str] = Field(default_factory=list)  # notable, though no claim is about them
    party: list[str] = Field(default_factory=list)  # those who are new to it
    party_name: str = PARTY
    story: GameStory | None = None


def save_plan(wiki: Wiki, info: SourceInfo, made: Plan) -> None:
    with wiki.changing(f"Plan {info.title}") as draft:
        draft.put(SourcePaths(info.source_id).plan, made)


def work_out_plan(wiki: Wiki, info: SourceInfo, engine: Engine, keep_all: bool = False) -> Plan:
    reading_digest = content_digest(wiki.folder.read(SourcePaths(info.source_id).reading))
    reading = load_approved(wiki.folder, info.source_id)
    if reading is None:
        raise LoreError(
            f"{info.title} has no approved reading yet. Run `auto-lorebook read {info.source_id}`."
        )
    router = Router(wiki)
    claims = routed_claims(wiki, info, reading, router, wiki.pending.ignored_names())
    offered = _unused_names(reading, router, claims)
    undecided, scenes = undecided_claims(wiki, info, claims), scenes_of(wiki, info, reading)
    plan = plan_of(wiki, engine, router, undecided, scenes, offered, keep_all, info.title)
    accounted_for = len(plan.claims) - plan.closings + len(plan.left_out)
    plan.passed_over = len(reading.bullets) - accounted_for
    plan.reading_digest, plan.corrections_digest = reading_digest, corrections_digest(wiki, info)
    return plan


def _unused_names(reading: Reading, router: Router, claims: Sequence[Claim]) -> list[str]:
    """Those that an engine listed and made no claim about; not those whose claims were struck."""
    drafted = (claim for some in reading.claims.values() for claim in some)
    used = set(map(name_key, _brought_by([*claims, *drafted], router)))
    listed = (name.name for name in reading.names if name.summary or reading.engine)
    return [name for name in listed if name_key(name) in router.routes.keys() - used]


def _brought_by(claims: Sequence[Claim], router: Router) -> set[str]:
    """The names that need no proposal of their own.

    One that an engine doubts does. So does one that it quotes, if only flagged claims would give
    that a page.
    """
    brought = set()
    for claim in claims:
        subject = router.routes.get(name_key(claim.subject))
        is_flagged = claim.flags or (subject and subject.flags)
        for name in (claim.subject, *claim.about, *([claim.relation.to] if claim.relation else [])):
            route = router.routes.get(name_key(name))
            if not route or not (route.flags or (route.quote and is_flagged)):
                brought.add(name)
    return brought


def plan_of(
    wiki: Wiki,
    engine: Engine,
    router: Router,
    claims: list[PlannedClaim],
    scenes: Sequence[Scene] = (),
    offered: Sequence[str] = (),
    keep_all: bool = False,
    title: str = "",
) -> Plan:
    """`offered` are names that no claim uses."""
    claims = _without_doubles(claims)
    names, comparer = router.unmatched(claims), Comparer(router, claims)
    asked = comparer.comparisons()
    told = [scene.summary for scene in scenes if scene.summary and not scene.secret]
    answers = engine.plan(PlanJob(names, asked, told if told[1:] else [], title))
    router.identify(answers.same_as)
    for claim in claims:
        _rename(claim, router)
    slight = {claims[at].id for at in answers.slight} if scenes and not keep_all else set()
    settled = comparer.settle(asked, answers.verdicts)
    claims = with_threads_closed(router, without_slight(router, settled, slight))
    used = {name for claim in claims for name in (claim.subject, *claim.about)}
    brought = _brought_by(claims, router)
    unused = (route for route in map(router.route, offered) if route.name not in brought)
    plan = Plan(engine=engine.name, claims=claims, party=newcomers(router) if scenes else [])
    plan.names = [*{r.name: None for r in unused if not r.entity_id and r.name not in plan.party}]
    if scenes:
        recap = answers.recap or " ".join(told)
        plan.story = GameStory(scenes=with_known_names(router, list(scenes)), recap=recap)
    kept = {claim.id for claim in claims}
    plan.left_out = [claim.text for claim in settled if claim.id not in kept]
    plan.closings = len(kept - {claim.id for claim in settled})
    if plan.party:
        plan.party_name = router.route(PARTY).name
    used.update([*plan.names, *plan.party, plan.party_name])
    plan.entities = [route for route in router.distinct() if route.name in used]
    # These would give empty pages. They stay among the entities, which claims are checked against.
    empty = {route.name for route in plan.entities if route.is_minor and not route.summary}
    plan.names = [name for name in plan.names if name not in empty]
    return plan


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


def _rename(claim: PlannedClaim, router: Router) -> None:
    """Puts each name as its entity has it."""
    subject = router.route(claim.subject)
    claim.secret |= router.wiki.index.is_secret_alias(claim.subject)
    claim.subject = subject.name
    claim.flags += subject.flags
    if claim.relation:
        claim.relation.to = router.route(claim.relation.to).name
        claim.about.append(claim.relation.to)
    if claim.relation and claim.relation.to == subject.name:
        claim.relation = None
    for attribute in (name for name in (LOCATION, HOLDER) if name in claim.sets):
        value = claim.sets[attribute]
        if name_key(value) in (*router.routes, name_key(PARTY)) or router.wiki.index.named(value):
            claim.sets[attribute] = router.route(value).name
            claim.about.append(claim.sets[attribute])
    names = dict.fromkeys(router.route(name).name for name in claim.about)
    claim.about = [name for name in names if name != subject.name]


def _without_doubles(claims: list[PlannedClaim]) -> list[PlannedClaim]:
    first: dict[tuple[str, ...], PlannedClaim] = {}
    for claim in claims:
        if (kept := first.setdefault(gist(claim.text), claim)) is not claim:
            fold(claim, kept)
    return list(first.values())
