"""Gives a fact or a proposal the passage that a person has picked for it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from auto_lorebook.app.workspace import Workspace
from auto_lorebook.curation.facts import add_fact
from auto_lorebook.lore.entity import Category, Citation, Entity, Fact
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.wording import key_words
from auto_lorebook.pipeline.reading_claims import ReadClaim
from auto_lorebook.pipeline.reading_file import load_approved
from auto_lorebook.pipeline.support import NO_QUOTE, UNSUPPORTED, Support
from auto_lorebook.store.draft import Draft
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.passages import Passage, Passages
from auto_lorebook.wiki.pending_edits import save_proposal
from auto_lorebook.wiki.wiki import Wiki

_NEW_WORDS = 3  # an edit that brings in this many says something new


class Where(NamedTuple):
    """A passage as a command gives it."""

    lines: tuple[int, int]
    words: str | None = None


def passage_at(work: Workspace, source: str, where: Where, fields: dict[str, Any]) -> Passage:
    passage = Passages(work.wiki, work.wiki.sources.find(source)).at_lines(*where)
    if passage.secret and "secret" not in fields:
        work.user.warn("That passage is secret, so the fact is too.")
    return passage


def named_in(wiki: Wiki, text: str) -> list[str]:
    """The ids of the entities that it names beyond doubt. A secret name must not be unmasked."""
    index = wiki.index
    names = (text[start:end] for start, end, _ in index.spellings().mentions(text))
    owners = (index.named(name) for name in names if not index.is_secret_alias(name))
    return list(dict.fromkeys(ids[0] for ids in owners if len(ids) == 1))


def names_read(wiki: Wiki, source_id: str) -> dict[str, Category]:
    """The names in a source's reading, many of which have no proposal."""
    reading = load_approved(wiki.folder, source_id)
    return {name.name: name.category for name in reading.names} if reading else {}


def cited_fields(passage: Passage, fields: dict[str, Any]) -> dict[str, Any]:
    """A fact's `fields` with the citation. It is as secret as the passage, unless they say."""
    secrecy = {"secret": True} if passage.secret else {}
    return secrecy | fields | passage.citation.model_dump()


def add_cited(
    wiki: Wiki, draft: Draft, entity: Entity, fields: dict[str, Any], passage: Passage
) -> Fact:
    given = [wiki.find(name).id for name in fields.get("about", ()) if name]
    linked = dict.fromkeys([*given, *named_in(wiki, fields["text"])])
    about = [entity_id for entity_id in linked if entity_id != entity.id]
    return add_fact(wiki, draft, entity, cited_fields(passage, fields) | {"about": about})


def add_missed(
    wiki: Wiki, draft: Draft, name: str, category: Category | None, text: str, passage: Passage
) -> None:
    """With a `category`, the entity is new."""
    if category:
        wiki.refuse_if_broken(name)
        entity = EntityDraft.create(draft, name, category).entity
    else:
        entity = wiki.find(name)
    secrecy = {"secret": True} if wiki.index.is_secret_alias(name) else {}
    add_cited(wiki, draft, entity, {"text": text} | secrecy, passage)


def move_quote(wiki: Wiki, draft: Draft, proposal: Proposal, passage: Passage) -> None:
    if wiki.pending.proposal(proposal.source_id, proposal.id) != proposal:
        raise LoreError("That proposal was changed or decided just now. Look at it again.")
    save_proposal(draft, with_quote(proposal, passage))


def with_quote(proposal: Proposal, passage: Passage) -> Proposal:
    """The doubts about its old quote go with that quote."""
    flags = [flag for flag in proposal.flags if not flag.startswith((NO_QUOTE, UNSUPPORTED))]
    others = [cited for cited in proposal.also_cited if cited != passage.citation]
    fields = {"match": "exact", "flags": flags, "also_cited": others, "adjusted": True}
    if passage.secret:  # its quote must not be added to a fact that is not secret
        fields |= {"secret": True, "repeats": None}
    return proposal.model_copy(update=fields | passage.citation.model_dump())


def warn_if_outgrown(
    work: Workspace, citation: Citation, old: str, new: str, command: Sequence[str]
) -> None:
    if outgrows_quote(work.wiki, citation, old, new):
        remedy = work.command(*command, "--lines", "A-B")
        work.user.warn(f"Its quote does not seem to say this. To move the quote: {remedy}")


def outgrows_quote(wiki: Wiki, citation: Citation, old: str, new: str) -> bool:
    """Whether rewriting `old` as `new` makes it say what its quote does not."""
    if not citation.raw_transcript_span:
        return False
    try:
        passages = Passages(wiki, wiki.sources.info(citation.source_id or ""))
    except LoreError:  # with no source to look in, the edit stands all the same
        return False
    if not (quote := passages.quote_of(citation)):
        return False
    added = key_words(new) - key_words(old)
    if len(added) >= _NEW_WORDS and not added & key_words(passages.quotes.within(quote, 0, 0)):
        return True
    claims = [ReadClaim(text=text) for text in (old, new)]
    support = Support(wiki, passages.quotes, [], claims[:1], passages.speakers)
    before, after = (set(support.doubts(claim, [quote])) for claim in claims)
    return bool(after - before)
