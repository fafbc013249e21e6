"""Drafts what approving one proposal does to the wiki, whatever its kind."""

from auto_lorebook.lore.errors import FileError
from auto_lorebook.lore.proposal import STORY, Proposal
from auto_lorebook.review.decisions import Approve
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.review.facts import approve_fact
from auto_lorebook.review.filing import Filing
from auto_lorebook.review.party import approve_party
from auto_lorebook.review.story import approve_story
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.wiki import Wiki


def absent_source(wiki: Wiki, proposal: Proposal) -> FileError | None:
    """Pending work is not in git, so it stays behind when its source goes with a branch."""
    if proposal.source_id == STORY or wiki.sources.has(proposal.source_id):
        return None
    return FileError(
        SourcePaths(proposal.source_id).folder,
        "this source is not here, so its proposals cannot be approved. Check out the branch that "
        "has it, or reject them.",
    )


def approve(canon: DraftedCanon, proposal: Proposal, how: Approve) -> None:
    if fault := absent_source(canon.wiki, proposal):
        raise fault
    filing = Filing(canon, proposal, automatic=how.automatic, aliases=how.aliases)
    match proposal.kind:
        case "fact":
            approve_fact(filing, how.resolution)
        case "name":
            _approve_name(filing)
        case "party":
            approve_party(filing)
        case "story":
            approve_story(filing)
        case _:
            canon.story.approve(canon.draft, canon.entities, proposal)


def _approve_name(filing: Filing) -> None:
    is_new = not filing.canon.entity_of(filing.proposal)
    entity = filing.entity()
    if is_new and filing.proposal.secret:  # it has no secret fact to hide it
        entity.set("secret", True)
        filing.note(f"secret {entity.id}")
    filing.finish("named")
