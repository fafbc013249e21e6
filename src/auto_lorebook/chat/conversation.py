"""A conversation with one agent or several: who answers, and who keeps what is said.

Each reply is a call of its own, written from that speaker's view and memory. The only thing that
passes from one agent to another is a turn that was spoken in their hearing.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any, Protocol

from auto_lorebook.chat.addressing import addressed, called
from auto_lorebook.chat.agent import Agent
from auto_lorebook.chat.briefing import Briefing, brief_speaker
from auto_lorebook.chat.cast import Cast
from auto_lorebook.chat.distil import Distiller
from auto_lorebook.chat.memory import Memory
from auto_lorebook.chat.notes import Note, new_id
from auto_lorebook.chat.persona import Persona, remember_persona
from auto_lorebook.chat.shared_turns import unsay, whole_conversation
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.model import Model
from auto_lorebook.recall.context import ContextOptions
from auto_lorebook.wiki.view.canon import Canon

_PREFIX = "chat-"
_PLAIN_TO_SEE = ("place", "time", "weather")

# Opens a place to write one speaker's reply to, piece by piece. The flag is for a whisper.
Voice = Callable[[Agent, bool], AbstractContextManager[Callable[[str], None]]]


class Views(Protocol):
    """Opens what an agent knows, as it stands now."""

    def memory(self, agent: Agent) -> AbstractContextManager[Memory]: ...

    def other_wikis(self, agent: Agent) -> AbstractContextManager[Mapping[str, Canon]]: ...


@dataclass(frozen=True)
class _Place:
    """Where the next turn goes, and who hears it."""

    listeners: Sequence[Memory]
    conversation: str
    number: int
    secret: bool = False
    unasked: bool = False

    def after(self) -> "_Place":
        return replace(self, number=self.number + 1, unasked=False)


class Conversation:
    def __init__(self, model: Model, options: ContextOptions, views: Views) -> None:
        self.id = f"{_PREFIX}{new_id()}"
        self.cast = Cast()
        self.briefings: dict[Agent, Briefing] = {}  # for each one's last reply, the latest last
        self._model, self._options, self._views = model, options, views
        self._said = 0
        self._spoke_at: dict[Agent, int] = {}
        self._talking: list[Agent] = []  # those who gave the last replies aloud
        self._setting: dict[str, str] = {}
        self._warned: set[str] = set()

    @contextmanager
    def memories(self, agents: Sequence[Agent] = ()) -> Iterator[list[Memory]]:
        """Of those agents, or else of everyone who is here."""
        with ExitStack() as stack:
            yield [stack.enter_context(self._views.memory(a)) for a in agents or self.cast.agents]

    def join(self, agent: Agent) -> None:
        """They have heard nothing so far, but they see where this sitting has put the scene."""
        with self._views.memory(agent) as memory:
            self.cast.add(agent)
            memory.set_scene(self._setting)

    def play(self, persona: Persona | None) -> list[Agent]:
        """Returns those who do not know that character, and so see a stranger."""
        self.cast.play(persona)
        with self.memories() as memories:
            return [memory.agent for memory in memories if self._introduce(memory)]

    def set_scene(self, fields: dict[str, str]) -> None:
        with self.memories() as memories:
            for memory in memories:
                memory.set_scene(fields)
        self._setting |= {field: fields[field] for field in _PLAIN_TO_SEE if field in fields}

    def say(self, said: str, voice: Voice, *, only_to: Agent | None = None) -> None:
        """However it ends, all that was said is kept."""
        if tokens(said) > (most := self._model.prompt_budget // 4):
            raise LoreError(f"That is too long for one turn: the limit is about {most:,} tokens.")
        speakers = [only_to] if only_to else self._answering(self.cast.agents, said)
        with self.memories([only_to] if only_to else ()) as listeners:
            place = _Place(listeners, self.id, self._said + 1, secret=only_to is not None)
            if begun := self._begun_by_hand(listeners[0], said, len(speakers)):
                speakers, place = speakers[len(begun) - 1 :], _place_of(begun[-1], listeners)
            else:
                self._keep(place, None, said)
            self._take_turns(speakers, place.after(), voice)

    def go_on(self, voice: Voice, speaker: Agent | None = None) -> None:
        """Someone speaks unasked: by default, whoever has been silent longest."""
        speaker = speaker or min(self.cast.agents, key=lambda agent: self._spoke_at.get(agent, 0))
        with self.memories() as listeners:
            place = _Place(listeners, self.id, self._said + 1, unasked=True)
            self._take_turns([speaker], place, voice)

    def retry(self, voice: Voice) -> None:
        """Replaces the last reply, for those who heard it. If no word comes, the old one stays."""
        with self.memories() as memories:
            last = self._last_exchange(memories, "retry")[-1]
            copies = {m.agent: t for m in memories for t in m.recent_turns() if t.id == last.id}
            folder = memories[0].canon.wiki.folder
        speakers = [agent for agent, copy in copies.items() if copy.is_own]
        if last.role == "user" and copies:  # the call failed, so there is nothing to replace
            with self.memories(list(copies)) as listeners:
                place = _place_of(last, listeners).after()
                self._take_turns(self._answering(list(copies), last.text), place, voice)
            return
        if not speakers:
            raise LoreError("Whoever had the last turn has left. Let them join again first.")
        if self._model.transport.is_by_hand:
            raise LoreError("By hand, the same prompt keeps its reply. Undo it and say it anew.")
        erased = unsay(folder, [last])
        with self.memories(list(copies)) as listeners:
            before = len(listeners[0].notes("turn"))
            try:
                self._reply(speakers[0], _place_of(last, listeners), voice)
            finally:
                if len(listeners[0].notes("turn")) == before:
                    for file, turns in erased:
                        file.append(turns)

    def undo(self) -> list[Note]:
        """Takes back the last line and its replies, from all who heard them. Returns the turns."""
        with self.memories() as memories:
            turns = self._last_exchange(memories, "undo")
            unsay(memories[0].canon.wiki.folder, turns)
        self.briefings.clear()
        return turns

    def start_anew(self) -> None:
        """Earlier turns are sent no more and the scene is cleared. The rest of memory stays."""
        with self.memories() as memories:
            for memory in memories:
                memory.set_scene(dict.fromkeys(memory.scene(), ""))
                if memory.recent_turns():
                    memory.add(memory.new("break"))
        self.id, self._said = f"{_PREFIX}{new_id()}", 0
        self.briefings, self._spoke_at, self._talking, self._setting = {}, {}, [], {}

    def digest(self) -> list[str]:
        """Brings each memory up to date after a turn. Returns the warnings that are new."""
        # By hand, a person would make a second trip for every turn.
        model = None if self._model.transport.is_by_hand else self._model
        warnings = [text for given in self.briefings.values() for text in given.lore.warnings]
        with self.memories() as memories:
            for memory in memories:
                distiller = Distiller(memory, model)
                distiller.catch_up()
                warnings += distiller.warnings
                if distiller.is_stopped:
                    break
        fresh = [warning for warning in dict.fromkeys(warnings) if warning not in self._warned]
        self._warned.update(fresh)
        return fresh

    def _answering(self, present: Sequence[Agent], said: str) -> list[Agent]:
        """Whoever is addressed; or else whoever answered last; or else everyone."""
        talking = [agent for agent in self._talking if agent in present]
        return addressed(present, said) or talking or list(present)

    def _begun_by_hand(self, memory: Memory, said: str, replies: int) -> list[Note]:
        """By hand, the same line is given again each time that one of its replies is there."""
        turns = _exchange(memory.recent_turns()) if self._model.transport.is_by_hand else []
        is_same = turns and (turns[0].role, turns[0].text) == ("user", said)
        return turns if is_same and len(turns) <= replies else []

    def _last_exchange(self, memories: Sequence[Memory], verb: str) -> list[Note]:
        """Of this sitting, or else of an earlier one that everybody here was in."""
        if turns := whole_conversation(memories[0].canon.wiki.folder, self.id):
            return _exchange(turns)
        turns = _exchange(memories[0].recent_turns())
        lasts = {turn.id for memory in memories for turn in memory.recent_turns()[-1:]}
        is_shared = len(lasts) == 1 and all(memory.recent_turns() for memory in memories)
        if not (is_shared and (turns[-1].conversation or "").startswith(_PREFIX)):
            raise LoreError(f"There is nothing to {verb}.")
        return turns

    def _take_turns(self, speakers: Sequence[Agent], place: _Place, voice: Voice) -> None:
        """Whoever a reply calls by name answers too, but nobody speaks twice."""
        queue, present = list(speakers), [memory.agent for memory in place.listeners]
        self._talking = self._talking if place.secret else queue
        for speaker in queue:
            text = self._reply(speaker, place, voice)
            self._spoke_at[speaker] = place.number
            queue.extend([agent for agent in called(present, text) if agent not in queue])
            place = place.after()

    def _reply(self, speaker: Agent, place: _Place, voice: Voice) -> str:
        memory = next(memory for memory in place.listeners if memory.agent == speaker)
        present = self.cast.agents if place.secret else [m.agent for m in place.listeners]
        company = self.cast.company(memory, present)
        with self._views.other_wikis(speaker) as also:
            given = brief_speaker(memory, also, company, self._options, self._model.prompt_budget)
        self.briefings.pop(speaker, None)
        self.briefings[speaker] = given
        text, unfinished = "", True
        try:
            talk = self._model.talk(given.system, given.messages)
            with voice(speaker, place.secret) as write, closing(talk) as pieces:
                for piece in _unlabelled(pieces, speaker.name):
                    text += piece
                    write(piece)
            unfinished = False
        finally:
            if text := text.rpartition("</think>")[2].lstrip():
                self._keep(place, speaker, text, unfinished=unfinished)
        return text

    def _keep(self, place: _Place, speaker: Agent | None, text: str, **fields: Any) -> None:
        """With no speaker, it is the user's."""
        fields |= {"id": new_id(), "conversation": place.conversation, "number": place.number}
        fields |= {"role": "assistant" if speaker else "user", "secret": place.secret}
        for memory in place.listeners:
            if speaker is None:
                self._introduce(memory)
            name = self.cast.name_for(memory, speaker or self.cast.persona)
            heard = speaker not in (None, memory.agent)
            who = {"speaker": name, "heard": heard, "unasked": place.unasked}
            memory.add(memory.new("turn", text, **fields, **who))
        if place.conversation == self.id:
            self._said = max(self._said, place.number)

    def _introduce(self, memory: Memory) -> bool:
        """Notes whom the agent speaks with, for the next sitting. True if that is a stranger."""
        company, persona = self.cast.company(memory, ()), self.cast.persona
        is_stranger = bool(
            persona and persona.character and not memory.canon.entity(persona.character)
        )
        remember_persona(memory, None if is_stranger else company.user, company.description)
        return is_stranger


def _place_of(turn: Note, listeners: Sequence[Memory]) -> _Place:
    return _Place(listeners, turn.conversation or "", turn.number, turn.secret, turn.unasked)


def _exchange(turns: Sequence[Note]) -> list[Note]:
    """The last line of the user's, or the last turn that nobody asked for, and all since."""
    starts = [n for n, turn in enumerate(turns) if turn.role == "user" or turn.unasked]
    return list(turns[starts[-1] :] if starts else turns[-1:])


def _unlabelled(pieces: Iterator[str], name: str) -> Iterator[str]:
    """A model that sees others' lines under their names tends to put its own name first."""
    labels, held = (f"{name}:", f"**{name}:**", f"**{name}**:"), ""
    for piece in pieces:
        held += piece
        rest = next((held[len(label) :] for label in labels if held.startswith(label)), held)
        if rest.strip() and not any(label.startswith(held) for label in labels):
            yield rest.lstrip()
            yield from pieces
            return
    if held:
        yield held
