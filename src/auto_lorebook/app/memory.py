"""An agent's memory: opening it, feeding it, and recalling it beside the lore."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from auto_lorebook.app.context import context_for
from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.user import User
from auto_lorebook.app.views import reopen_view
from auto_lorebook.chat.agent import Agent, character_called, find_agent
from auto_lorebook.chat.distil import Distiller
from auto_lorebook.chat.memory import Memory
from auto_lorebook.chat.notes import Note
from auto_lorebook.chat.recollect import MEMORY_BUDGET, memory_text, recollect
from auto_lorebook.lore.errors import LoreError, NotFoundError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.lore.wording import counted, tokens
from auto_lorebook.recall.context import Context, ContextOptions
from auto_lorebook.wiki.view.canon import Canon

if TYPE_CHECKING:
    from auto_lorebook.pipeline.inputs.upload import Upload


def choose_agent(
    canon: Canon, user: User, name: str | None, audience: str | None, until: str | None
) -> Agent:
    """Any name may have a memory, so a part of a character's is not taken for the whole."""
    agent = find_agent(canon, name, audience, until)
    with suppress(LoreError):  # several characters have that word in their names
        if name and not agent.character and (meant := character_called(canon, name)):
            user.warn(
                f'"{agent.name}" is taken as an agent of its own. For the character, give '
                f'--agent "{meant.name}".'
            )
    return agent


@contextmanager
def open_memory(agent: Agent, user: User) -> Iterator[Memory]:
    """With the agent's view of the wiki as it stands now."""
    with reopen_view(agent.root, user, agent.audience, agent.until) as canon:
        yield Memory(agent, canon)


def context_and_memory(
    memory: Memory, user: User, messages: Sequence[str], budget: int, depth: int
) -> tuple[Context, str]:
    """The lore that the messages call for, and what the agent has noted, within one budget."""
    recalled = recollect(memory, "\n".join(messages[-2:]), min(MEMORY_BUDGET, budget // 4))
    noted = memory_text(recalled, memory.scene(), memory.notes("pin"))
    options = ContextOptions(max(budget - tokens(noted), 0), depth)
    return context_for({"": memory.canon}, user, messages, options), noted


def remember(memory: Memory, kind: Literal["fact", "preference"], text: str) -> Note:
    note = memory.jot(kind, text)
    Distiller(memory, None).summarise()
    return note


def import_logs(
    memory: Memory, user: User, uploads: "Sequence[Upload]", options: ModelOptions
) -> Distiller:
    """Adds the turns that memory lacks. Nothing is stored until the cost is accepted."""
    from auto_lorebook.chat.logs import new_turns

    turns = [*{turn.id: turn for upload in uploads for turn in new_turns(memory, upload)}.values()]
    for warning in (warning for upload in uploads for warning in upload.document.warnings):
        user.warn(warning)
    with CostGuard(memory.canon.wiki, user, options, keeps_replies=False) as guard:
        model = guard.model
        distiller = Distiller(memory, model)
        batches = distiller.batches(turns)
        found = guard.spend(
            "Finding facts (summaries are extra)",
            lambda: model.each(distiller.sift, batches) if model else [None] * len(batches),
        )
        if found is not None:
            memory.add(*turns)
            for batch, atoms in zip(batches, found, strict=True):
                distiller.keep(batch, atoms)
            distiller.summarise()
    return distiller


def send_conversation(
    memory: Memory, user: User, conversation: str | None, title: str | None, *, public: bool
) -> SourceInfo:
    """Stores it as a source, whose facts reach the canon through review."""
    from auto_lorebook.chat import logs

    if memory.agent.audience is None and not memory.notes("turn"):
        with open_memory(replace(memory.agent, audience=PLAYERS), user) as theirs:
            if theirs.notes("turn"):  # as `serve` keeps them, unless told otherwise
                raise NotFoundError(
                    f"{memory.agent.name} remembers no conversation in this view, but does in the "
                    "players'. Add --as players."
                )
    secret = not public and memory.agent.audience != PLAYERS
    turns = logs.unsent(memory, whole := memory.conversation(conversation))
    info = logs.send(memory, turns, title, secret=secret)
    if earlier := len(whole) - len(turns):
        user.say(f"It leaves out {counted(earlier, 'turn')} that another source holds.", "aside")
    if secret:
        user.say("It may repeat secrets, so its facts will be proposed as secret.", "aside")
    return info
