"""What a decision is called, on the screen and in the wiki's history."""

from collections.abc import Sequence

from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.wording import counted

_CALLED = {
    "name": "the name",
    "party": "the members of",
    "story": "the story of",
    "scene": "the summary of",
    "account": "the text of",
}


def noun_for(proposals: Sequence[Proposal]) -> str:
    """What they will be once approved."""
    kinds = {proposal.kind for proposal in proposals}
    return kinds.pop() if len(kinds) == 1 and kinds.isdisjoint({"party", "story"}) else "proposal"


def decided_label(is_approval: bool, decided: Sequence[Proposal]) -> str:
    verb, noun = ("Approve", noun_for(decided)) if is_approval else ("Reject", "proposal")
    if len(decided) == 1 and decided[0].kind in _CALLED:
        return f"{verb} {_CALLED[decided[0].kind]} {decided[0].entity}"
    names = {name_key(proposal.entity) for proposal in decided}
    about = decided[0].entity if len(names) == 1 else counted(len(names), "entity")
    return f"{verb} {counted(len(decided), noun)} about {about}"
