"""One turn of a conversation: what goes before the model, and what is kept of its reply."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from auto_lorebook.chat.distil import Distiller
from auto_lorebook.chat.memory import Memory
from auto_lorebook.chat.notes import Note, new_id
from auto_lorebook.chat.recollect import MEMORY_BUDGET, memory_text, recollect
from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.model import Model
from auto_lorebook.providers.transport import Message
from auto_lorebook.recall.choosing import Choice
from auto_lorebook.recall.context import Context, ContextOptions, gather_context
from auto_lorebook.recall.packing import ContextEntry, Packer

USER = "User"
MAX_HISTORY = 20  # turns; memory stands in for those before


@dataclass(frozen=True)
class Injection:
    """All that one reply was written from."""

    persona: list[ContextEntry]
    lore: Context
    recalled: list[Note]
    scene: dict[str, str]
    pins: list[Note]
    history: list[Note]


class Conversation:
    def __init__(self, model: Model, options: ContextOptions) -> None:
        self.id = f"chat-{new_id()}"
        self.injected: Injection | None = None  # for the latest turn
        self._model = model
        self._warned: set[str] = set()
        self._options = replace(options, budget=min(options.budget, model.prompt_budget // 3))

    def reply(self, memory: Memory, said: str, write: Callable[[str], None]) -> None:
        """Hands the reply to `write` as it comes. However it ends, all that was said is kept."""
        if tokens(said) > (most := self._model.prompt_budget // 4):
            raise LoreError(f"That is too long for one turn: the limit is about {most:,} tokens.")
        # By hand, the same line is given again once its reply is there.
        last = [(turn.role, turn.text) for turn in memory.notes("turn")[-1:]]
        if not (self._model.transport.is_by_hand and last == [("user", said)]):
            memory.add(memory.new("turn", said, conversation=self.id, role="user", speaker=USER))
        system, messages = self._prompt(memory)
        text, unfinished = "", True
        try:
            with closing(self._model.talk(system, messages)) as pieces:
                for piece in pieces:
                    text += piece
                    write(piece)
            unfinished = False
        finally:
            if text := text.rpartition("</think>")[2].lstrip():
                who = {"conversation": self.id, "role": "assistant", "speaker": memory.agent.name}
                memory.add(memory.new("turn", text, unfinished=unfinished, **who))

    def digest(self, memory: Memory) -> list[str]:
        """Brings memory up to date after a turn. Returns the warnings that are new."""
        # By hand, a person would make a second trip for every turn.
        distiller = Distiller(memory, None if self._model.transport.is_by_hand else self._model)
        distiller.catch_up()
        warnings = (*(self.injected.lore.warnings if self.injected else ()), *distiller.warnings)
        fresh = [warning for warning in dict.fromkeys(warnings) if warning not in self._warned]
        self._warned.update(fresh)
        return fresh

    def _prompt(self, memory: Memory) -> tuple[str, list[Message]]:
        injected = self._injection(memory)
        system = _system(memory, injected)
        history = _fitting(injected.history, self._model.prompt_budget - tokens(system))
        self.injected = replace(injected, history=history)
        return system, _alternating(history)

    def _injection(self, memory: Memory) -> Injection:
        turns, scene, pins = memory.notes("turn"), memory.scene(), memory.notes("pin")
        talk = [turn.text for turn in turns]
        # The scene and the pins call for lore as if they had just been said.
        cue = "\n".join([*scene.values(), *(pin.text for pin in pins), talk[-1]])
        persona = self._persona(memory, cue)
        left = self._options.budget - sum(entry.tokens for entry in persona)
        lore = gather_context(
            {"": memory.canon}, [*talk[:-1], cue], replace(self._options, budget=left)
        )
        pinned, selected, dropped = (
            [entry for entry in entries if entry.id not in (own.id for own in persona)]
            for entries in (lore.pinned, lore.selected, lore.dropped)
        )
        budget = min(MEMORY_BUDGET, self._model.prompt_budget // 8)
        return Injection(
            persona,
            Context(pinned, selected, dropped, lore.warnings),
            recollect(memory, "\n".join(talk[-2:]), budget),
            scene,
            pins,
            turns[-MAX_HISTORY:],
        )

    def _persona(self, memory: Memory, talk: str) -> list[ContextEntry]:
        """A character knows themselves, whether or not anyone says their name."""
        canon, character = memory.canon, memory.agent.character
        if character is None:
            return []
        if (entity := canon.entity(character)) is None:
            raise LoreError(f"{memory.agent.name} is no longer in this view of the wiki.")
        packer = Packer(self._options.budget // 2)
        return packer.pack([("", Choice(canon, entity, ["speaking"]))], talk)


def _system(memory: Memory, injected: Injection) -> str:
    """What changes least comes first, so that a server can cache it."""
    agent = memory.agent
    persona = [line for entry in injected.persona for line in entry.lines] or [agent.name]
    return (
        prompt("chat-character" if agent.character else "chat-narrator")
        + prompt("chat-rules")
        + fenced("core_lore", injected.lore.pinned_text.splitlines())
        + fenced("character", persona if agent.character else [])
        + fenced("lore", injected.lore.selected_text.splitlines())
        + memory_text(injected.recalled, injected.scene, injected.pins)
    )


def _fitting(turns: list[Note], room: int) -> list[Note]:
    """The latest turns, from one of the user's. The last is kept whatever it takes."""
    while turns[1:] and (turns[0].role == "assistant" or sum(tokens(t.line) for t in turns) > room):
        turns = turns[1:]
    return turns


def _alternating(turns: Sequence[Note]) -> list[Message]:
    """Some servers refuse two messages in a row from one side, as a failed turn leaves."""
    messages: list[Message] = []
    for turn in turns:
        role = turn.role or "user"
        text = turn.text if role == "assistant" or turn.speaker == USER else turn.line
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += f"\n\n{text}"
        else:
            messages.append({"role": role, "content": text})
    return messages
