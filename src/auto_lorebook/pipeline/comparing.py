"""Sets a game's claims beside the canon and each other: repeats, changes and contradictions."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import chain, zip_longest

from auto_lorebook.engines.protocol import Comparison, KnownFact, Verdict
from auto_lorebook.lore.attributes import DONE, KNOWN, OPEN, PROGRESS
from auto_lorebook.lore.entity import fact_id
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.lore.wording import gist, key_words, shortened
from auto_lorebook.pipeline.reading_claims import PlannedClaim, ReadClaim
from auto_lorebook.pipeline.routing import Router
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import has_value, in_story_order, party_members, value_of
from auto_lorebook.wiki.view.seen import FactInView, SeenFact

# How many facts are shown beside a claim. A change may end facts that share no word with it.
FACTS_COMPARED, FACTS_COMPARED_TO_A_CHANGE = 2, 4
_STANDING_COMPARED = 8  # more for a change, once every claim has had its share
# The most in all, so that the cost of a game does not grow with the wiki.
MOST_FACTS = 170
_UNSURE = ("hearsay", "speculation")


class _Page:
    """The facts on one entity's page, looked up by their words."""

    def __init__(self, canon: Canon, entity_id: str) -> None:
        self.entity = entity = canon.entity(entity_id)
        own = [FactInView(entity_id, fact) for fact in entity.facts] if entity else []
        held = (*canon.about(entity_id), *own)
        self.facts = [h for h in held if h.fact.status != "disproven" and not h.fact.drawn_from]
        self._name = key_words(" ".join(entity.names)) if entity else set()
        self._sizes: list[int] = []
        self._by_word: dict[str, list[int]] = {}
        for at, (_, fact) in enumerate(self.facts):
            said = key_words(fact.text) - self._name
            self._sizes.append(len(said))
            for word in said:
                self._by_word.setdefault(word, []).append(at)

    @cached_property
    def standing(self) -> list[FactInView]:
        """The likeliest to be ended: those that say how it stands now, and then the latest."""
        now = self.entity.now if self.entity else {}
        giving = {fact.id for name in KNOWN if name in now and (fact := now[name].fact)}
        present = (held for held in reversed(self.facts) if not held.fact.former)
        return sorted(present, key=lambda held: held.fact.id not in giving)[:_STANDING_COMPARED]

    def alike(self, text: str) -> list[tuple[float, FactInView]]:
        said = key_words(text) - self._name
        shared = Counter(at for word in said for at in self._by_word.get(word, ()))
        scores = {at: 2 * n / (len(said) + self._sizes[at]) for at, n in shared.items()}
        best = sorted(scores, key=lambda at: (-scores[at], -at))[:FACTS_COMPARED_TO_A_CHANGE]
        return [(scores[at], self.facts[at]) for at in best]


class Comparer:
    def __init__(self, router: Router, claims: Sequence[PlannedClaim]) -> None:
        self._router, self._claims = router, claims
        self._canon = Canon(router.wiki)
        self._pages: dict[str, _Page] = {}
        self._facts: dict[KnownFact, SeenFact] = {}
        self._members = [member.id for member in party_members(self._canon)]

    def _page(self, entity_id: str) -> _Page:
        if entity_id not in self._pages:
            self._pages[entity_id] = _Page(self._canon, entity_id)
        return self._pages[entity_id]

    def comparisons(self) -> list[Comparison]:
        ranked = [self._bearing_on(claim) for claim in self._claims]
        scored = sorted((pair for pairs in ranked for pair in pairs), key=lambda pair: -pair[0])
        sent = set(list(dict.fromkeys(fact for _, fact in scored))[:MOST_FACTS])
        return [
            Comparison(
                claim.subject,
                claim.text,
                [fact for score, fact in pairs if fact in sent or score >= 1],
                "recap" if claim.is_recalled else claim.status if claim.status in _UNSURE else "",
            )
            for claim, pairs in zip(self._claims, ranked, strict=True)
        ]

    def _bearing_on(self, claim: PlannedClaim) -> list[tuple[float, KnownFact]]:
        """From its subject's page and those that it links to, the likeliest first."""
        router, party = self._router, self._canon.party
        own = router.may_be(claim.subject)
        names = [*claim.about, *router.mentioned(claim.text)]
        linked = [entity_id for name in names for entity_id in router.may_be(name)]
        if party and party.id in own:
            linked += self._members
        elif party and set(own) & set(self._members):
            linked.append(party.id)
        scores: dict[KnownFact, float] = {}

        def offer(score: float, held: FactInView) -> None:
            known = self._known(held)
            scores[known] = max(scores.get(known, 0), score)

        for entity_id in dict.fromkeys([*own, *linked]):
            page = self._page(entity_id)
            for score, held in page.alike(claim.text):
                if entity_id in own or score >= 0.25:
                    offer(score, held)
            for held in self._tied(claim, page) if entity_id in own else ():
                offer(0.7, held)
        for page in map(self._page, own):
            now = page.entity.now if page.entity else {}
            for fact in filter(None, (now[name].fact for name in claim.sets if name in now)):
                offer(0.8, FactInView(page.entity.id if page.entity else "", fact))
            present = (held for held in reversed(page.facts[-20:]) if not held.fact.former)
            for age, held in enumerate(present):
                offer((0.3 if claim.is_change else 0.05) / (age + 1), held)
        most = FACTS_COMPARED_TO_A_CHANGE if claim.is_change else FACTS_COMPARED
        best = sorted(((score, fact) for fact, score in scores.items()), key=lambda p: -p[0])[:most]
        if not claim.is_change:
            return best
        had, pages = {fact for _, fact in best}, map(self._page, dict.fromkeys([*own, *linked]))
        by_turns = chain.from_iterable(zip_longest(*(page.standing for page in pages)))
        more = dict.fromkeys(self._known(held) for held in by_turns if held)
        spare = [fact for fact in more if fact not in had][:_STANDING_COMPARED]
        return [*best, *((-place, fact) for place, fact in enumerate(spare))]

    def _tied(self, claim: PlannedClaim, page: _Page) -> list[FactInView]:
        """The facts that relate the same two entities."""
        ends = self._router.may_be(claim.relation.to) if claim.relation else []
        ties = (held for held in page.facts if ends and held.fact.relation and not held.fact.former)
        return [
            h for h in ties if h.fact.relation and self._canon.target(h.fact.relation.to) in ends
        ]

    def _known(self, held: FactInView) -> KnownFact:
        fact = held.fact
        note = "formerly" if fact.former else fact.status if fact.status in _UNSURE else ""
        known = KnownFact(fact.id, self._canon.name_of(held.entity_id) or "", fact.text, note)
        self._facts[known] = fact
        return known

    def settle(
        self, asked: Sequence[Comparison], verdicts: Sequence[Verdict]
    ) -> list[PlannedClaim]:
        """The claims with these verdicts marked on them, less those that repeat another."""
        claims = self._claims
        exact = [
            Verdict(at, "repeats", fact)
            for at, comparison in enumerate(asked)
            for fact in comparison.facts
            if gist(fact.text) == gist(comparison.text) and fact.subject == claims[at].subject
        ]
        homes = list(range(len(claims)))  # the claim that each has been folded into

        def home(at: int) -> int:
            return at if homes[at] == at else home(homes[at])

        for at, kind, other in verdicts:
            if kind == "repeats" and isinstance(other, int):
                one, kept = home(at), home(other)
                if one != kept and self._can_fold(one, kept):
                    homes[one] = kept
                    fold(claims[one], claims[kept])
        for at, kind, other in (*verdicts, *exact):
            if isinstance(other, KnownFact) and (home(at) == at or kind != "repeats"):
                self._mark(claims[home(at)], kind, self._facts[other])
        for at, kind, other in verdicts:
            if isinstance(other, int) and kind != "repeats" and home(at) != home(other):
                earlier, later = sorted((home(at), home(other)))
                _mark_within(claims[later], kind, claims[earlier])
        for claim in claims:
            if claim.contradicts or claim.ends:
                claim.repeats = None
        return [claim for at, claim in enumerate(claims) if homes[at] == at]

    def _can_fold(self, one: int, kept: int) -> bool:
        """Not if that would lose a change, as when the party comes back to where it was."""
        claim, other = self._claims[one], self._claims[kept]
        between = self._claims[min(one, kept) + 1 : max(one, kept)]
        changed = {name for c in between if c.subject == claim.subject for name in c.sets}
        is_lost = claim.subject != other.subject or bool(changed & claim.sets.keys())
        return claim.secret == other.secret and not (claim.sets and is_lost)

    def _mark(self, claim: PlannedClaim, kind: str, fact: SeenFact) -> None:
        is_unsure = claim.status not in ("authoritative", "trustworthy")
        if kind == "contradicts":
            claim.contradicts = claim.contradicts or fact.id
        elif kind == "ends" and not (fact.former or fact.id in claim.ends):
            claim.ends.append(fact.id)
        elif kind == "repeats" and claim.secret == is_secret_fact(fact):
            # A rumour that is confirmed is news, and so is a secret that comes out.
            confirms = not is_unsure and fact.status in _UNSURE
            if not confirms and (claim.is_recalled or not (fact.former or self._changes(claim))):
                claim.repeats = claim.repeats or fact.id

    def _changes(self, claim: PlannedClaim) -> bool:
        """Whether it sets an attribute to anything but what the wiki has."""
        entity = self._canon.entity(self._router.route(claim.subject).entity_id or "")
        return any(
            not entity or not has_value(self._canon, entity, name, value)
            for name, value in claim.sets.items()
        )


def _mark_within(claim: PlannedClaim, kind: str, earlier: PlannedClaim) -> None:
    if kind == "contradicts":
        claim.flags.append(f'This source also says: "{shortened(earlier.text, 120)}"')
    elif (ended := earlier.repeats or earlier.id) not in claim.ends:
        claim.ends.append(ended)


def fold(claim: PlannedClaim, kept: PlannedClaim) -> None:
    """Makes a claim that was made twice one proposal, with two citations."""
    names = dict.fromkeys([*kept.about, claim.subject, *claim.about])
    kept.about = [name for name in names if name_key(name) != name_key(kept.subject)]
    kept.secret |= claim.secret
    kept.importance = max(kept.importance, claim.importance)
    if claim.subject == kept.subject:
        kept.sets, kept.relation = claim.sets | kept.sets, kept.relation or claim.relation
    for said in (claim, *claim.said_again):
        if said.locator not in (cited.locator for cited in (kept, *kept.said_again)):
            kept.said_again.append(ReadClaim(**said.model_dump()))


def without_slight(
    router: Router, claims: list[PlannedClaim], slight: Collection[str]
) -> list[PlannedClaim]:
    """Leaves out the claims with these ids, unless the wiki would then say something untrue."""
    canon, kept = Canon(router.wiki), []
    last = {(claim.subject, name): claim.id for claim in claims for name in claim.sets}
    gone: set[str] = set()
    standing: set[tuple[str, str]] = set()
    for claim in claims:
        entity = canon.entity(router.route(claim.subject).entity_id or "")
        standing |= {(claim.subject, name) for name in (entity.now if entity else ())}
        keys = {(claim.subject, name) for name in claim.sets}
        claim.ends = [ended for ended in claim.ends if ended not in gone]
        is_news = (
            claim.ends or claim.contradicts or any(last[k] == claim.id for k in keys & standing)
        )
        if claim.id in slight and not (is_news or claim.by_hand or claim.secret):
            gone.add(claim.id)
        else:
            kept.append(claim)
            standing |= keys
    return kept


def with_threads_closed(router: Router, claims: list[PlannedClaim]) -> list[PlannedClaim]:
    """Where a claim about something else ends a thread's latest step, it closes the thread too."""
    canon = Canon(router.wiki)
    latest: dict[str, str] = {}  # each open thread's latest step, by the thread's name
    for held in filter(
        None, (canon.wiki.index.fact(ended) for claim in claims for ended in claim.ends)
    ):
        thread = canon.entity(held.entity_id) if held.entity_id.startswith("threads/") else None
        if thread and value_of(thread, PROGRESS) in (None, OPEN):
            latest[thread.name] = in_story_order(canon, thread.facts, lambda fact: fact)[-1].id
    for claim in (c for c in claims if router.route(c.subject).category == "threads"):
        is_open = claim.sets.get(PROGRESS, OPEN) == OPEN
        latest[claim.subject] = (claim.repeats or claim.id) if is_open else ""
    closing = []
    for name, step in latest.items():
        if by := next((c for c in claims if step in c.ends and c.subject != name), None):
            own = {"id": fact_id(by.id, name), "subject": name, "sets": {PROGRESS: DONE}}
            unlinked: dict[str, object] = {
                "about": [],
                "relation": None,
                "ends": [],
                "contradicts": None,
            }
            closing.append(by.model_copy(update=own | unlinked, deep=True))
    return [*claims, *closing]
