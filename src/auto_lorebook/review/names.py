"""The entities that a source's proposals would create, and which of them a person has kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from auto_lorebook.lore.claim import GUESSED_CATEGORY, ONLY_A_NAME
from auto_lorebook.lore.entity import Category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Linked, Proposal, Waiting
from auto_lorebook.lore.record import one_line
from auto_lorebook.review import adjustments
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.store.draft import items
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.pending_edits import rename_waiting, save_proposal


@dataclass
class NewName:
    name: str
    category: Category
    summary: str | None = None
    aliases: list[str] = field(default_factory=list)
    own: list[Proposal] = field(default_factory=list)  # those that it is the subject of
    linking: list[Proposal] = field(default_factory=list)  # the others that would create it

    @property
    def key(self) -> str:
        return name_key(self.name)

    @property
    def proposals(self) -> list[Proposal]:
        return [*self.own, *self.linking]

    @property
    def doubts(self) -> list[str]:
        """The flags that are about the name, and not about something said of it."""
        flags = (
            flag
            for proposal in self.proposals
            for flag in proposal.flags
            if proposal.kind == "name" or f'"{self.name}"' in flag
        )
        return list(dict.fromkeys(flags))

    @property
    def is_doubtful(self) -> bool:
        """Whether to drop it unless a person says otherwise. To edit it is to want it."""
        names = (p for p in self.own if p.kind == "name" and not p.adjusted)
        return any(set(p.flags) - {ONLY_A_NAME, GUESSED_CATEGORY} for p in names)


def _creating_links(canon: DraftedCanon, proposal: Proposal) -> Iterator[Linked]:
    for linked in proposal.about:
        creates = linked.create_as or proposal.kind == "party"
        is_new = creates and not canon.named(linked.name)
        if is_new and name_key(linked.name) not in canon.ignored_names:
            yield linked


def new_names(canon: DraftedCanon, proposals: Sequence[Proposal]) -> list[NewName]:
    """All that approving these would create, but for a game's own event, which is its story's."""
    found: dict[str, NewName] = {}
    proposals = [proposal for proposal in proposals if not proposal.stage]
    for proposal in (p for p in proposals if not canon.entity_of(p)):
        usual: Category = "factions" if proposal.kind == "party" else "concepts"
        new = found.setdefault(proposal.group, NewName(proposal.entity, proposal.category or usual))
        new.own.append(proposal)
        new.summary = new.summary or proposal.summary
        new.aliases += (*proposal.confirmed_aliases, *proposal.aliases)
    for proposal in proposals:
        for linked in _creating_links(canon, proposal):
            first = NewName(linked.name, linked.create_as or "characters")
            new = found.setdefault(first.key, first)
            new.summary = new.summary or linked.summary
            if proposal not in new.proposals:
                new.linking.append(proposal)
    for linked in (linked for proposal in proposals for linked in proposal.about):
        if name_key(linked.name) in found:
            found[name_key(linked.name)].aliases += linked.aliases
    for new in found.values():
        new.aliases = [alias for alias in dict.fromkeys(new.aliases) if not canon.named(alias)]
    return list(found.values())


def kept_names(canon: DraftedCanon, source_id: str) -> set[str]:
    waiting = canon.wiki.folder.record(Waiting, SourcePaths(source_id).waiting)
    return set(map(name_key, waiting.kept_names))


def unasked(canon: DraftedCanon, proposals: Sequence[Proposal]) -> list[NewName]:
    """The new names among one source's proposals that nobody has kept yet."""
    found = new_names(canon, proposals)
    kept = kept_names(canon, proposals[0].source_id) if found else set()
    return [new for new in found if new.key not in kept]


def keep(canon: DraftedCanon, new: NewName) -> None:
    """The entity waits for its first fact, since that says whether the players may see it."""
    waiting = canon.draft.edit(SourcePaths(new.proposals[0].source_id).waiting, Waiting)
    waiting["kept_names"] = [*items(waiting, "kept_names"), new.name]


def in_category(proposal: Proposal, key: str, category: Category) -> Proposal:
    """A copy that would create the name in this category, if it would create it at all."""
    changed = proposal.model_copy(deep=True)
    if proposal.group == key:
        if proposal.kind == "party" and category != "factions":
            raise LoreError("The party is always a faction.")
        changed.category = category
    for linked in (linked for linked in changed.about if name_key(linked.name) == key):
        if linked.create_as or (proposal.kind == "party" and category != "characters"):
            linked.create_as = category
    return changed


def save_changed(canon: DraftedCanon, old: Proposal, changed: Proposal) -> None:
    if changed != old:
        save_proposal(canon.draft, changed.model_copy(update={"adjusted": True}))


def same_as(canon: DraftedCanon, new: NewName, name: str, pending: Sequence[Proposal]) -> None:
    """Gives all that is said of it to `name`, of which it becomes an alias."""
    if not (name := one_line(name)):
        raise LoreError("The name cannot be empty.")
    if new.own:
        own = [proposal for proposal in pending if proposal.group == new.key]
        others = [proposal for proposal in pending if proposal.group != new.key]
        adjustments.reroute(canon.wiki, canon.draft, own, others, name)
        return
    if canon.wiki.candidates(name):
        name = canon.wiki.find(name).name

    def rename(linked: str) -> str:
        return name if name_key(linked) == new.key else linked

    rename_waiting(canon.draft, new.linking[0].source_id, rename)
    for proposal in pending:
        changed = proposal.model_copy(deep=True)
        for linked in changed.about:
            if name_key(linked.name) == new.key != name_key(name):
                linked.aliases.append(linked.name)
        save_changed(canon, proposal, changed.renamed(rename))
