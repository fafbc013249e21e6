"""Queues a client's claim for review. Its words become a source for the proposal to quote."""

from auto_lorebook.chat.agent import Agent
from auto_lorebook.lore.entity import Category, Status, fact_id
from auto_lorebook.lore.errors import LoreError, NotFoundError
from auto_lorebook.lore.names import digest, words
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.source import FROM_A_CLIENT, SourceInfo
from auto_lorebook.readers.detect import read_document
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.store.skeleton import keep_pending_ignored
from auto_lorebook.wiki.pending_edits import save_proposal
from auto_lorebook.wiki.view.canon import Canon

MAX_WAITING = 100
MAX_NAME = 100
MAX_TEXT = 1000

# With a reading that holds no claim, no later stage can propose the same thing without its flag.
_READING = "# Reading\n\nAn MCP client proposed this source's one claim directly.\n"


def propose(
    canon: Canon, agent: Agent, name: str, text: str, category: Category, status: Status
) -> str:
    """Returns the proposal's id. A claim that was made before is not queued again."""
    wiki, name, text = canon.wiki, _tidied(name, MAX_NAME), _tidied(text, MAX_TEXT)
    source_id = FROM_A_CLIENT + digest(canon.view.audience or "", name.casefold(), text)
    paths, proposal = SourcePaths(source_id), _proposal(canon, source_id, name, text)
    proposal.category = proposal.category or category
    proposal.status, proposal.speaker = status, f"{agent.name} (MCP)"
    with wiki.changing(f"Queue a proposal about {proposal.entity}") as draft:
        if wiki.sources.has(source_id):
            return proposal.id
        if sum(s.startswith(FROM_A_CLIENT) for s in wiki.pending.source_ids()) >= MAX_WAITING:
            raise LoreError("The queue is full until the wiki's owner has reviewed it.")
        info = SourceInfo(
            source_id=source_id,
            title=f"Proposed over MCP: {proposal.entity}",
            fetched_at=wiki.now(),
            transcript_filename="transcript.txt",
            encoding="utf-8",
        )
        draft.put(paths.info, info)
        draft.write(wiki.sources.path(info), f"{text}\n")
        draft.write(paths.reading, _READING)
        save_proposal(draft, proposal)
        keep_pending_ignored(draft)
    return proposal.id


def _tidied(text: str, most: int) -> str:
    text = printable(one_line(text))
    if not words(text) or len(text) > most:
        raise LoreError(
            f"Give a name of up to {MAX_NAME} characters and a text of up to {MAX_TEXT}."
        )
    return text


def _proposal(canon: Canon, source_id: str, name: str, text: str) -> Proposal:
    """A hidden entity is treated as a new one. Review, which sees everything, joins them."""
    try:
        entity = canon.find_exactly(name)
    except NotFoundError:
        entity = None
    turns = read_document(text.encode(), "the text", format="text", encoding="utf-8").turns
    return Proposal(
        id=fact_id(source_id, text),
        entity=entity.name if entity else name,
        entity_id=entity.id if entity else None,
        category=entity.category if entity else None,
        text=text,
        source_id=source_id,
        locator="line 1",
        raw_transcript_span=turns[0].text,
        flags=[f"An MCP client proposed this, seeing the wiki as {canon.view.audience or 'gm'}."],
        adjusted=True,
    )
