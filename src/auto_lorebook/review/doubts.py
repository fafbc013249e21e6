"""The flags that depend on how the wiki stands now, and so cannot be stored with a proposal."""

from collections.abc import Iterator

from auto_lorebook.lore.entity import BELIEVED, Fact
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.wording import sentences
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.view.retelling import Secrets


def flags_of(canon: DraftedCanon, proposal: Proposal) -> list[str]:
    """Its own, and those."""
    if proposal.kind == "story":
        return [*proposal.flags, *_of_story(canon, proposal)]
    if rival := _undecided_rival(canon, proposal):
        return [*proposal.flags, f'This contradicts "{rival.text}" Decide on that first.']
    players = canon.players if proposal.kind == "fact" and not proposal.repeats else None
    if players and players.would_give_away(proposal, canon.entity_of(proposal)):
        return [*proposal.flags, "This repeats a secret. Approving it tells the players."]
    return proposal.flags


def needs_a_person(canon: DraftedCanon, proposal: Proposal) -> bool:
    return bool(flags_of(canon, proposal)) or canon.is_disputed(proposal)


def outdated_by(canon: DraftedCanon, proposal: Proposal) -> Fact | None:
    """A fact that the wiki takes to hold now, and that approving this would end or overrule."""
    if proposal.kind != "fact" or proposal.status not in BELIEVED:
        return None
    ended = (held.fact for held in map(canon.fact, canon.endings.of(proposal)) if held)
    standing = (fact for fact in ended if not canon.endings.enders(fact.id))
    return next(standing, None) or canon.overruled_by(proposal)


def _undecided_rival(canon: DraftedCanon, proposal: Proposal) -> Proposal | None:
    key, source_id = proposal.contradicts, proposal.source_id
    if key and key not in proposal.ends and canon.endings.is_pending(source_id, key):
        return canon.wiki.pending.proposal(source_id, key)
    return None


def _of_story(canon: DraftedCanon, story: Proposal) -> Iterator[str]:
    """A view cuts the canon's secrets out of a story. It cannot cut those still undecided."""
    paths = SourcePaths(story.source_id)
    waiting = [
        Fact(text=other.text, raw_transcript_span=other.raw_transcript_span)
        for other in canon.wiki.pending.secret(story.source_id)
        if other.kind != "story" and canon.draft.exists(paths.proposal(other.id))
    ]
    secrets = Secrets(waiting, canon.wiki.index.spellings().mentions)
    texts = (story.text, *(scene.summary or "" for scene in story.scenes))
    said = (sentence for text in texts for sentence in sentences(text))
    if not story.secret and any(map(secrets.are_retold_by, said)):
        yield "This retells a secret that is still undecided. Decide on that first."
    event_id = canon.entity_of(story)
    account = canon.entities[event_id].entity.account if event_id else []
    if any(fact.text_source and fact.drawn_from for fact in account):
        yield "This replaces a recap that you have edited."
