"""Has a client's model read a source, prompt by prompt, up to the review that is the owner's."""

from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import NoReturn

from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.stages import Stages
from auto_lorebook.app.unattended import Unattended
from auto_lorebook.app.workspace import Workspace, open_wiki
from auto_lorebook.chat.agent import Agent
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.errors import LoreError, PausedError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.pipeline.stages import source_status
from auto_lorebook.providers.by_hand.transport import ByHand, Due
from auto_lorebook.store.layout import CACHE
from auto_lorebook.wiki.wiki import Wiki

# Some clients refuse a tool's result of 25,000 tokens, by their own count.
MAX_PROMPT_TOKENS = 19_000


@dataclass
class Progress:
    source_id: str
    due: list[Due]
    proposals: int  # that wait for review


class ClientReading:
    """It keeps nothing between calls, so a client may stop anywhere and another carry on."""

    def __init__(self, agent: Agent) -> None:
        if not self.is_allowed(agent):
            raise LoreError("Only the game master's whole view can read a source.")
        self._root = agent.root

    @staticmethod
    def is_allowed(agent: Agent) -> bool:
        return agent.audience is None and agent.until in (None, "all")

    def _opened(self) -> AbstractContextManager[Workspace]:
        # A segment that is accepted only becomes proposals, so that needs nobody's word.
        return open_wiki(self._root, Unattended(yes=True), quiet=True)

    def unread(self) -> list[SourceInfo]:
        with self._opened() as work:
            infos = work.wiki.sources.all()[0]
            return [i for i in infos if source_status(work.wiki, i).stage in ("ingested", "read")]

    def advance(self, source: str) -> Progress:
        with self._opened() as work:
            return _advance(work, work.wiki.sources.find_readable(source))

    def answer(self, source: str, prompt: str, reply: str) -> Progress:
        """A reply that cannot be used leaves its prompt due, with the fault."""
        with self._opened() as work:
            info = work.wiki.sources.find_readable(source)
            if prompt not in (due.name for due in _advance(work, info).due):
                raise LoreError("No such prompt is waiting. get_prompt gives the one that is.")
            if not reply.strip():
                raise LoreError("The reply is empty. Give the JSON that the prompt asks for.")
            _transport(work.wiki, []).folder.save_reply(prompt, reply)
            return _advance(work, info)


def _transport(wiki: Wiki, due: list[Due]) -> ByHand:
    def pause(hand: ByHand) -> NoReturn:
        due.extend(hand.due)
        raise PausedError

    size = min(Home().settings().models.by_hand_tokens, MAX_PROMPT_TOKENS)
    return ByHand(wiki.folder.inside(f"{CACHE}/prompts"), size, pause)


def _advance(work: Workspace, info: SourceInfo) -> Progress:
    now, due = source_status(work.wiki, info), list[Due]()
    if now.stage != "ingested" and (now.unread or now.step in ("read", "read --again")):
        command = work.command("run", info.source_id)
        raise LoreError(f"The wiki's owner has begun to read this, and carries on with: {command}")
    with suppress(PausedError):
        Stages(work, ModelOptions(transport=_transport(work.wiki, due))).propose(info)
    return Progress(info.source_id, due, source_status(work.wiki, info).proposals)
