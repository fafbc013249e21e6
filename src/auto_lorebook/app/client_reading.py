"""Has a client's model read a source, prompt by prompt, up to the review that is the owner's."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NoReturn

from auto_lorebook.app.user import User
from auto_lorebook.app.workspace import open_wiki
from auto_lorebook.chat.agent import Agent
from auto_lorebook.config.settings import Home
from auto_lorebook.engines.llm.engine import LlmEngine
from auto_lorebook.lore.errors import LoreError, PausedError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.pipeline.extract import extract
from auto_lorebook.pipeline.gate import Gate
from auto_lorebook.pipeline.plan import save_plan, work_out_plan
from auto_lorebook.pipeline.read_stage import Read, Request
from auto_lorebook.pipeline.stages import source_status
from auto_lorebook.providers.by_hand.transport import ByHand, Due
from auto_lorebook.providers.cache import ReplyCache
from auto_lorebook.providers.model import Model
from auto_lorebook.store.layout import CACHE
from auto_lorebook.wiki.wiki import Wiki

# Some clients refuse a tool's result of 25,000 tokens, by their own count.
MAX_PROMPT_TOKENS = 19_000


@dataclass
class Progress:
    source_id: str
    due: list[Due] = field(default_factory=list)
    proposals: int = 0  # that wait for review


class ClientReading:
    """It keeps nothing between calls, so a client may stop anywhere and another carry on."""

    def __init__(self, agent: Agent, user: User) -> None:
        if not self.is_allowed(agent):
            raise LoreError("Only the game master's whole view can read a source.")
        self._root, self._user = agent.root, user

    @staticmethod
    def is_allowed(agent: Agent) -> bool:
        return agent.audience is None and agent.until in (None, "all")

    @contextmanager
    def _opened(self) -> Iterator[Wiki]:
        with open_wiki(self._root, self._user, quiet=True) as work:
            yield work.wiki

    def unread(self) -> list[SourceInfo]:
        with self._opened() as wiki:
            infos = wiki.sources.all()[0]
            return [i for i in infos if source_status(wiki, i).stage in ("ingested", "read")]

    def advance(self, source: str) -> Progress:
        with self._opened() as wiki:
            return _advance(wiki, wiki.sources.find_readable(source))

    def answer(self, source: str, prompt: str, reply: str) -> Progress:
        """A reply that cannot be used leaves its prompt due, with the fault."""
        with self._opened() as wiki:
            info = wiki.sources.find_readable(source)
            if prompt not in (due.name for due in _advance(wiki, info).due):
                raise LoreError("No such prompt is waiting. get_prompt gives the one that is.")
            if not reply.strip():
                raise LoreError("The reply is empty. Give the JSON that the prompt asks for.")
            _transport(wiki, []).save_reply(prompt, reply)
            return _advance(wiki, info)


def _transport(wiki: Wiki, due: list[Due]) -> ByHand:
    def pause(hand: ByHand) -> NoReturn:
        due.extend(hand.due)
        raise PausedError

    size = min(Home().settings().models.by_hand_tokens, MAX_PROMPT_TOKENS)
    return ByHand(wiki.folder.inside(f"{CACHE}/prompts"), size, pause)


def _advance(wiki: Wiki, info: SourceInfo) -> Progress:
    progress = Progress(info.source_id)
    cache = ReplyCache(wiki.folder.inside(f"{CACHE}/replies"))
    engine = LlmEngine(Model(_transport(wiki, progress.due), cache))
    try:
        if source_status(wiki, info).stage == "ingested":
            job = Read(wiki, info, Request())
            assert job.assignment
            job.save(engine.read(job.assignment), engine.name)
            Gate(wiki, info).accept_all()
        if source_status(wiki, info).step == "plan":
            save_plan(wiki, info, work_out_plan(wiki, info, engine, False))
    except PausedError:
        return progress
    if source_status(wiki, info).step == "extract":
        extract(wiki, info)
    now = source_status(wiki, info)
    if now.step in ("read", "read --again") and not now.proposals:
        raise LoreError(
            f"The wiki's owner has to carry on with {info.title}: "
            f"auto-lorebook {now.step} {info.source_id}"
        )
    progress.proposals = now.proposals
    return progress
