"""Approves who is in the party, and who plays whom."""

from auto_lorebook.lore.entity import RELATIONSHIPS, Relation, fact_id
from auto_lorebook.lore.proposal import MEMBERSHIP, mark
from auto_lorebook.lore.relation_types import MEMBER
from auto_lorebook.lore.source import Speaker, WikiContext
from auto_lorebook.review.filing import Filing
from auto_lorebook.store.draft import items, place
from auto_lorebook.store.layout import CONTEXT


def approve_party(filing: Filing) -> None:
    canon, proposal = filing.canon, filing.proposal
    party = filing.entity("factions")
    filing.set_party(party.id)
    for linked in proposal.about:
        member = linked.model_copy(update={"create_as": linked.create_as or "characters"})
        member_id = filing.target(member)
        if not member_id or member_id == party.id:
            continue
        if not canon.is_member(member_id, party.id):
            text = MEMBERSHIP.format(linked.name)
            fact = filing.new_fact(
                id=fact_id(filing.source_id, text),
                text=text,
                about=[party.id],
                relation=Relation(to=party.id, type=MEMBER),
                section=RELATIONSHIPS,
                secret=proposal.secret or canon.is_secret_alias(linked.name),
                **proposal.citation.model_dump(),
            )
            filing.add_fact(member_id, fact)
        if linked.played_by and not proposal.secret:
            _remember_player(filing, linked.played_by, linked.name)
    filing.finish("joined")


def _remember_player(filing: Filing, label: str, character: str) -> None:
    """What a person has said of a speaker stands."""
    context = filing.canon.draft.edit(CONTEXT, WikiContext)
    stored = items(context, "recurring_speakers")
    speakers = list(map(Speaker.model_validate, stored))
    at = next((n for n, speaker in enumerate(speakers) if speaker.answers_to(label)), None)
    if at is None:
        stored.append({"label": label, "character": character})
    elif speakers[at].character or (speakers[at].role or "").lower() in ("dm", "gm"):
        return
    else:
        entry = stored[at] if isinstance(stored[at], dict) else {"name": stored[at]}
        stored[at] = entry | {"character": character}
    place(context, "recurring_speakers", stored, WikiContext.model_fields)
    filing.note(mark("plays", label.casefold(), character))
