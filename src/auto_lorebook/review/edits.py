"""Turns a decision that edits a proposal into the adjustments that it takes."""

from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.wording import counted
from auto_lorebook.review import adjustments, links
from auto_lorebook.review import decisions as d
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.store.draft import Draft
from auto_lorebook.wiki.wiki import Wiki


def draft_edit(wiki: Wiki, draft: Draft, first: Proposal, decision: d.Decision) -> str:
    """Returns the change's label."""
    if isinstance(decision, d.Amend):
        if decision.text and first.kind == "fact":
            peers = wiki.pending.proposals(first.source_id)[0]
            first = links.following(DraftedCanon(wiki), first, decision.text, peers)
        adjustments.amend(draft, first, decision)
        changed = next((k for k, value in vars(decision).items() if value is not None), "text")
        what = {"text": "wording", "secret": "secrecy"}.get(changed, changed)
        return f"Set the {what} of a proposal about {first.entity}"
    if isinstance(decision, d.Revise):
        adjustments.revise(wiki, draft, first, decision)
        return f"Edit a proposal about {first.entity}"
    if isinstance(decision, d.Unlink):
        name = links.linked_names(first)[decision.position]
        adjustments.amend(draft, links.unlinked(first, {name_key(name)}), d.Amend())
        return f"Unlink {name} from a proposal about {first.entity}"
    if isinstance(decision, d.SwapEnds):
        adjustments.swap_ends(wiki, draft, first)
        return "Swap the ends of a relation"
    pending = wiki.pending.proposals(first.source_id)[0]
    group = [first, *(p for p in pending if p.group == first.group and p != first)]
    match decision:
        case d.Reroute(name, rest):
            moved = group if rest else [first]
            adjustments.reroute(wiki, draft, moved, [p for p in pending if p not in moved], name)
            return f"Move {counted(len(moved), 'proposal')} from {first.entity} to {name}"
        case d.Recategorise(category):
            adjustments.recategorise(wiki, draft, group, category)
            return f"Move {first.entity} to {category}"
        case d.DeclineAliases(names):
            adjustments.decline_aliases(draft, pending, names)
            return f"Decline {', '.join(names)}"
        case d.ConfirmAlias(names):
            adjustments.confirm_aliases(wiki, draft, group, names)
            return f"{first.entity} is also called {', '.join(names)}"
    raise AssertionError(decision)
