"""Keeps a proposal's links to other entities in step with what a person does to it."""

from collections.abc import Collection, Sequence

from auto_lorebook.lore.names import NameFinder, name_key
from auto_lorebook.lore.proposal import Linked, Proposal
from auto_lorebook.lore.wording import key_words
from auto_lorebook.review.drafted import DraftedCanon


def linked_names(proposal: Proposal) -> list[str]:
    names = [linked.name for linked in proposal.about]
    if proposal.relation and name_key(proposal.relation.to) not in map(name_key, names):
        names.append(proposal.relation.to)
    return names


def unlinked(proposal: Proposal, keys: Collection[str]) -> Proposal:
    """A copy with no link or relation to these names. An attribute keeps its value, as text."""
    changed = proposal.model_copy(deep=True)
    changed.about = [linked for linked in changed.about if name_key(linked.name) not in keys]
    if changed.relation and name_key(changed.relation.to) in keys:
        changed.relation = None
    if changed.kind == "party" and changed.about != proposal.about:
        changed.text = f"In the party: {', '.join(linked.name for linked in changed.about)}."
    return changed


def following(
    canon: DraftedCanon, proposal: Proposal, text: str, pending: Sequence[Proposal]
) -> Proposal:
    """A copy with the links that suit a new wording. None that it gains creates an entity.

    A link that neither wording names was inferred, so it stays unless most of the words go.
    """
    finder = NameFinder()
    for other in (other for other in (proposal, *pending) if not other.stage):
        own = Linked(name=other.entity, aliases=[*other.aliases, *other.confirmed_aliases])
        for linked in (own, *other.about):
            for spelling in (linked.name, *linked.aliases):
                finder.add(spelling, linked.name)

    def identity(name: str) -> str:
        return canon.wiki.index.spellings().target(name) or name_key(name)

    def named_in(wording: str) -> dict[str, str]:
        known = canon.wiki.index.spellings().mentions(wording)
        found = [(m.start, m.end, wording[m.start : m.end]) for m in known]
        found += finder.find(wording)
        names, free = dict[str, str](), 0
        for start, end, name in sorted(found, key=lambda place: (place[0], -place[1])):
            if start >= free:
                names.setdefault(identity(name), name)
                free = end
        return names

    before, after, said = named_in(proposal.text), named_in(text), key_words(proposal.text)
    is_rewritten = 2 * len(said & key_words(text)) < len(said)
    links = {identity(name): name for name in linked_names(proposal)}
    gone = (key for key in links if key not in after and (key in before or is_rewritten))
    changed = unlinked(proposal, {name_key(links[key]) for key in gone})
    had = {*before, *links, canon.entity_of(proposal), proposal.group}
    changed.about += (Linked(name=name) for key, name in after.items() if key not in had)
    return changed
