"""Proposed facts, and the lasting record of what was decided about them."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

from pydantic import AliasChoices, Field

from auto_lorebook.lore.entity import (
    DEFAULT_SECTION,
    ORDINARY,
    TIERS,
    AnyCategory,
    AnyStatus,
    Attributes,
    Citation,
    Entity,
    Fact,
    Filled,
    Importance,
    Relation,
    Scene,
    WorldDate,
    fact_id,
)
from auto_lorebook.lore.names import digest, name_key
from auto_lorebook.lore.record import Many, Record, new_list

# How a quote was found in its source: word for word, nearly, or not at all.
Match = Literal["exact", "close", "none"]


# What approving a proposal writes.
#   fact      One fact on `entity`.
#   name      Only the entity, with its summary and aliases. The quote is where it is named.
#   party     A membership of the faction `entity` for each in `about`.
#   story     Under the event `entity`: its `scenes`, and an account. With `recap_of`, the event is
#             one whole game. `text` is its recap if `section` is the account; if not, it has none.
# The story's own commands draft the rest, in which entities go by their ids.
#   scene     The name, summary and people of the one in `scenes`, which is in the wiki.
#   account   An event's text, of which `facts` are the paragraphs.
#   relation  `relation`, as the one in `facts` states it. That may stand for a scene's summary.
Kind = Literal["fact", "name", "party", "story", "scene", "account", "relation"]
# The `source_id` of those drafts, since they hold up no source. No source's id starts with a dot.
STORY = ".story"
MINOR_TIER = {"priority": TIERS["minor"]}  # the `activation` that review gives a small part
MEMBERSHIP = "{} is a member of the party."


class Linked(Record):
    """Another entity that a proposal concerns."""

    shorthand: ClassVar[str] = "name"

    name: Filled
    # Set when it is new and has no proposal of its own, so that approval has to create it.
    create_as: AnyCategory | None = None
    aliases: Many[str] = Field(default_factory=new_list)  # suggested
    summary: str | None = None  # for an entity that has none
    played_by: str | None = None  # a speaker's label, for a member of the party


class Proposal(Record):
    id: str = Field(validation_alias=AliasChoices("id", "proposed_id"))
    kind: Kind = "fact"
    entity: Filled = Field(validation_alias=AliasChoices("entity", "target_entity"))
    entity_id: str | None = None  # tells apart entities that share the name
    category: AnyCategory | None = None
    aliases: Many[str] = Field(default_factory=new_list)  # suggested
    confirmed_aliases: Many[str] = Field(default_factory=new_list)
    summary: str | None = None  # for its entity, if that has none
    old_summary: str | None = None  # an engine's, which `summary` may take the place of
    is_minor: bool = False  # of its entity: this source gives it only a small part
    text: Filled
    text_source: str | None = None
    about: Many[Linked] = Field(default_factory=new_list)
    relation: Relation | None = None
    sets: Attributes = Field(default_factory=dict)  # an entity by its name
    ends: Many[str] = Field(default_factory=new_list)  # ids of facts, or of this source's proposals
    importance: Importance = ORDINARY
    scenes: list[Scene] = Field(default_factory=new_list)  # those in them by name
    recap_of: str | None = None
    facts: list[Fact] = Field(default_factory=new_list)
    basis: str | None = None  # a digest of the scenes that an account was made from
    attempt: int = 0  # how many times a person has asked for another
    date: WorldDate | None = None
    section: str = DEFAULT_SECTION
    status: AnyStatus = "authoritative"
    status_reason: str | None = None
    secret: bool = False
    source_id: str
    locator: str | None = None
    speaker: str | None = None
    raw_transcript_span: str | None = None
    also_cited: Many[Citation] = Field(default_factory=new_list)
    match: Match = "exact"
    flags: Many[str] = Field(default_factory=new_list)
    repeats: str | None = None  # a fact's id
    contradicts: str | None = None
    rank: int = 0
    adjusted: bool = False  # by a person, so a new extraction leaves it alone
    claim_group_id: str | None = None

    @property
    def fact_id(self) -> str:
        """Earlier wikis number their proposals, and two sources may have used one number."""
        if not self.claim_group_id:
            return self.id
        return fact_id(self.source_id, f"{self.id} {self.text_source or self.text}")

    @property
    def key(self) -> tuple[str, str]:
        return self.source_id, self.id

    @property
    def group(self) -> str:
        """What the proposals for one entity share. Drafts go by kind, and a story alone."""
        if self.source_id == STORY:
            return f"/{self.kind}"
        return f"/{self.id}" if self.kind == "story" else name_key(self.entity)

    @property
    def cited_source(self) -> str | None:
        """For a draft, the source of what it was made from."""
        if self.source_id != STORY:
            return self.source_id
        made_from: list[Scene | Fact] = [*self.scenes, *self.facts]
        return made_from[0].source_id if made_from else None

    @property
    def stage(self) -> int:
        """Its kind's place in review. An account lapses once a scene of its is summarised."""
        return {"story": 1, "account": 2, "scene": 3, "relation": 4}.get(self.kind, 0)

    def summary_over(self, standing: str | None) -> str | None:
        """What approving it writes for an entity whose summary is now `standing`."""
        return None if self.secret or standing not in (None, "", self.old_summary) else self.summary

    def renamed(self, rename: Callable[[str], str]) -> "Proposal":
        """A copy in which each name that it links to has been through `rename`."""
        changed = self.model_copy(deep=True)
        for linked in changed.about:
            linked.name = rename(linked.name)
        if changed.relation:
            changed.relation.to = rename(changed.relation.to)
        changed.sets = {key: rename(value) for key, value in changed.sets.items()}
        for scene in changed.scenes:
            scene.present = list(map(rename, scene.present))
            scene.mentioned = list(map(rename, scene.mentioned))
        return changed

    @property
    def citation(self) -> Citation:
        return Citation.model_validate(self.model_dump(include=set(Citation.model_fields)))


def scene_draft_id(scene: Scene) -> str:
    """A scene's own id may have been typed, and be no name for a file."""
    return f"d-{digest(scene.id)}"


def scene_draft(scene: Scene, attempt: int = 0) -> Proposal:
    return Proposal(
        id=scene_draft_id(scene),
        kind="scene",
        entity=scene.name,
        text=scene.summary or scene.name,
        scenes=[scene],
        secret=scene.secret,
        source_id=STORY,
        locator=scene.locator,
        attempt=attempt,
    )


def account_draft(event_id: str, name: str, paragraphs: list[Fact], basis: str) -> Proposal:
    return Proposal(
        id=f"d-{digest(event_id)}",
        kind="account",
        entity=name,
        entity_id=event_id,
        text="\n\n".join(fact.text for fact in paragraphs),
        facts=paragraphs,
        basis=basis,
        source_id=STORY,
    )


def relation_draft(key: str, holder: str, name: str, relation: Relation, basis: Fact) -> Proposal:
    return Proposal(
        id=key,
        kind="relation",
        entity=name,
        entity_id=holder,
        text=basis.text,
        relation=relation,
        facts=[basis],
        secret=basis.secret,
        source_id=STORY,
        locator=basis.locator,
    )


class Wait(Record):
    fact: str  # or, with `event`, a scene
    name: str
    relation: Relation | None = None
    event: str | None = None
    role: Literal["present", "mentioned"] | None = None


class Waiting(Record):
    """`waiting.yaml`: links from approved facts to entities that are not approved yet."""

    links: list[Wait] = Field(default_factory=new_list)
    kept_names: Many[str] = Field(default_factory=new_list)  # new ones that a person has accepted


class Rejection(Record):
    """Enough to know the claim again, and to propose it again on request."""

    text: str
    locator: str | None = None
    entity: str | None = None
    category: AnyCategory | None = None
    status: AnyStatus = "authoritative"
    secret: bool = False
    sets: Attributes = Field(default_factory=dict)
    ends: Many[str] = Field(default_factory=new_list)
    ended_by: Many[str] = Field(default_factory=new_list)  # the facts and proposals that ended it
    contradicts: str | None = None  # only a model finds this, and restoring calls none
    importance: Importance = ORDINARY
    proposal: Proposal | None = None  # whole, if it is of a kind that no claim could give again


class Decisions(Record):
    """`.wiki-state/decisions/<source>.yaml`: why a claim is not proposed a second time."""

    reviewed: str | None = None  # the digest of the reading whose proposals are all decided
    ignored_names: Many[str] = Field(default_factory=new_list)
    drafted: str = ""  # a short digest of each claim that an engine put in the reading
    # Each fact's `fingerprint` then, by its id; and a `mark` for all else that approvals wrote.
    approved: dict[str, str] = Field(default_factory=dict)
    rejected: dict[str, Rejection] = Field(default_factory=dict)


# Keys that later approvals add to a fact. They are no sign of a hand edit.
_GROWS = frozenset({"about", "relation", "also_cited", "status_before", "sets", "ends"})


def fingerprint(fact: dict[str, Any]) -> str:
    """Changes when a person changes a stored fact."""
    own = {key: value for key, value in fact.items() if key not in _GROWS}
    own["status"] = fact.get("status_before") or fact.get("status") or "authoritative"
    return digest(repr(sorted(own.items(), key=str)), length=8)


def mark(what: str, *parts: str) -> str:
    """Stands for something other than a fact, until a person changes any of `parts`."""
    return f"{what} {digest(*parts, length=8)}"


def scene_mark(scene: Scene) -> str:
    return mark("scene", scene.id, scene.name, scene.locator or "", scene.summary or "")


def head_fingerprint(entity: Entity) -> str:
    """Changes when a person changes an imported entity, its facts aside."""
    return digest(
        entity.model_dump_json(exclude={"facts", "origin"}, exclude_defaults=True), length=8
    )
