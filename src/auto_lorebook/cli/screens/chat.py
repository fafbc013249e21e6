"""The chat's loop: reads a line, and streams the replies or obeys a slash command."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from auto_lorebook.app.chat import ChatViews
from auto_lorebook.chat.agent import Agent
from auto_lorebook.chat.conversation import Conversation
from auto_lorebook.chat.notes import Note
from auto_lorebook.chat.persona import Persona
from auto_lorebook.cli.screens.chat_notes import named, pin, scene, unpin, why
from auto_lorebook.cli.terminal.console import results_are_lost
from auto_lorebook.cli.terminal.output import fail, say, warn
from auto_lorebook.cli.terminal.stream import TextStream
from auto_lorebook.lore.errors import LoreError, StoppedError, did_you_mean
from auto_lorebook.lore.wording import counted
from auto_lorebook.providers.faults import StopError

_HELP = {
    "/retry": "Ask for the last reply again.",
    "/undo": "Take back your last line and its replies.",
    "/new": "Start a new conversation. What was learned stays.",
    "/persona": "Say whom you play: /persona Ash: a tired courier",
    "/join": "Bring a character, or the narrator, into the scene.",
    "/leave": "Send one of them out.",
    "/who": "Show who is here, and what they know.",
    "/next": "Let someone speak without a line from you: /next Maren",
    "/whisper": "Speak so that only one hears: /whisper Maren Is he lying?",
    "/scene": "Set place, time, weather or phase: /scene place=the pier",
    "/pin": "List or add notes that outrank the lore: /pin No gore.",
    "/unpin": "Take a pinned note away, by its number.",
    "/why": "Show what the last reply was given, or /why NAME.",
    "/help": "Show this.",
    "/quit": "Leave, as Ctrl-D does. Ctrl-C stops a reply.",
}


class Chat:
    def __init__(self, conversation: Conversation, views: ChatViews, *, is_live: bool) -> None:
        self._conversation, self._cast, self._views = conversation, conversation.cast, views
        self._is_live = is_live
        self._replies = 0  # to the line in hand

    def run(self, persona: str | None) -> bool:
        """Returns False if a piped turn failed. At a terminal, a person has seen that already."""
        self._begin(persona)
        sound = True
        for line in filter(None, map(str.strip, self._typed() if self._is_live else _piped())):
            if line.lower() in ("/quit", "/exit") or results_are_lost():
                break
            try:
                self._take(line)
            except KeyboardInterrupt:
                if not self._is_live:
                    raise
                say(("Stopped.", "dim"))
            except StoppedError:
                raise
            except LoreError as error:
                fail(error)
                sound = self._is_live
                if isinstance(error, StopError) and not self._is_live:
                    break
        return sound

    def _typed(self) -> Iterator[str]:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.output import create_output

        session: PromptSession[str] = PromptSession(
            lambda: [("bold", f"{self._you}: ")],
            completer=WordCompleter(self._offers, ignore_case=True, WORD=True),
            complete_while_typing=False,
            reserve_space_for_menu=0,
            output=create_output(sys.stderr),
        )
        while True:
            try:
                say()
                line = session.prompt()
            except EOFError:
                return
            except KeyboardInterrupt:
                if not session.default_buffer.text:
                    return
            else:
                yield line

    @property
    def _you(self) -> str:
        return self._cast.persona.name if self._cast.persona else "You"

    def _offers(self) -> list[str]:
        return [*_HELP, *(f"{at}{a.name}" for a in self._cast.agents for at in ("", "@"))]

    def _begin(self, persona: str | None) -> None:
        with self._conversation.memories() as memories:
            recent = [memory.recent_turns() for memory in memories]
            if persona is None:
                with suppress(LoreError):  # the wiki has changed since, and the name will not do
                    self._cast.play(self._views.last_persona(memories))
        if self._is_live:
            self._introduce(self._cast.agents)
        if persona:
            self._play(self._views.persona(persona))
        if not self._is_live:
            return
        if self._cast.persona:
            self._persona("")
        if all(recent) and len({turns[-1].id for turns in recent}) == 1:
            turns = min(recent, key=len)
            say((f"Carrying on after {counted(len(turns), 'turn')}. {_cut(turns[-1])}", "dim"))
        hint = "Use a name to speak to one of them. " if recent[1:] else ""
        say((f"{hint}/help lists the commands.", "dim"))

    def _take(self, line: str) -> None:
        conversation, self._replies = self._conversation, 0
        commands: dict[str, Callable[[str], None]] = {
            "/persona": self._persona,
            "/join": self._join,
            "/leave": self._leave,
            "/next": self._next,
            "/whisper": self._whisper,
            "/scene": partial(scene, conversation),
            "/pin": partial(pin, conversation),
            "/unpin": partial(unpin, conversation),
            "/why": partial(why, conversation),
            "/help": lambda _: _help(),
        }
        bare: dict[str, Callable[[], None]] = {
            "/retry": lambda: conversation.retry(self._voice),
            "/undo": self._undo,
            "/new": self._new,
            "/who": self._who,
        }
        typed, *rest = line.split(maxsplit=1)
        if not re.match(r"/\w", line):
            conversation.say(line, self._voice)
        elif (name := typed.lower()) in commands:
            commands[name]("".join(rest))
        elif name not in bare:
            raise LoreError(f"There is no {typed}.{did_you_mean(name, _HELP) or ' Try /help.'}")
        elif rest:
            raise LoreError(f"Type {name} on its own.")
        else:
            bare[name]()
        for warning in conversation.digest() if self._replies else ():
            warn(warning)

    @contextmanager
    def _voice(self, agent: Agent, is_whisper: bool) -> Iterator[Callable[[str], None]]:
        """A pipe gets the text alone, unless there are several speakers to tell apart."""
        label = f"{agent.name} (whispering): " if is_whisper else f"{agent.name}: "
        unwritten = [label] if self._cast.agents[1:] and not sys.stdout.isatty() else []
        if self._replies and self._is_live:
            say()
        self._replies += 1
        with TextStream(label) as stream:
            yield lambda piece: stream.write(unwritten.pop() + piece if unwritten else piece)

    def _introduce(self, agents: list[Agent]) -> None:
        with self._conversation.memories(agents) as memories:
            for memory in memories:
                agent, canon = memory.agent, memory.canon
                viewer = canon.name_of(canon.view.character or "") or agent.audience
                knows = f"what is known to {viewer}" if viewer else "everything, secrets included"
                if agent.character and agent.character == agent.audience:
                    knows = "what the players know, and any secret that is known to them"
                say((agent.name, "bold cyan"), f" knows {knows}.")

    def _who(self) -> None:
        self._introduce(self._cast.agents)
        self._persona("")

    def _play(self, persona: Persona | None) -> None:
        for agent in self._conversation.play(persona):
            say(f"{agent.name} does not know {self._you}, and sees a stranger.")

    def _persona(self, text: str) -> None:
        if text:
            self._play(self._views.persona(text))
        if (persona := self._cast.persona) is None:
            say("You have no persona. Try /persona NAME, or /persona NAME: DESCRIPTION")
            return
        origin = "from the wiki" if persona.character else "who is not in the wiki"
        described = f": {persona.description}" if persona.description else "."
        say("You are ", (persona.name, "bold"), f", {origin}{described}")

    def _join(self, text: str) -> None:
        if not text:
            raise LoreError("Say who joins: /join NAME, or /join narrator.")
        self._conversation.join(agent := self._views.speaker(text.lstrip("@").strip('"')))
        say((agent.name, "bold cyan"), " joins, and hears what is said from now on.")
        if agent.audience is None:
            self._introduce([agent])

    def _leave(self, text: str) -> None:
        self._cast.remove(agent := named(self._conversation, text)[0])
        say((agent.name, "bold cyan"), " leaves, and hears no more.")

    def _next(self, text: str) -> None:
        self._conversation.go_on(self._voice, named(self._conversation, text)[0] if text else None)

    def _whisper(self, text: str) -> None:
        agent, said = named(self._conversation, text)
        if not said:
            raise LoreError(f"Say what you whisper: /whisper {agent.name} Is he lying?")
        self._conversation.say(said, self._voice, only_to=agent)

    def _undo(self) -> None:
        first, *replies = self._conversation.undo()
        more = f" and {counted(len(replies), 'reply')}" if replies else ""
        say(f"Took back this turn{more}. ", (_cut(first), "dim"))

    def _new(self) -> None:
        self._conversation.start_anew()
        say("This is a new conversation, with no scene set. Pins and what was learned stay.")


def _piped() -> Iterator[str]:
    return (line.decode("utf-8-sig", errors="replace") for line in sys.stdin.buffer)


def _cut(turn: Note) -> str:
    line = " ".join(turn.line.split())
    return f"{line[:150]}…" if len(line) > 150 else line


def _help() -> None:
    for name, text in _HELP.items():
        say((f"{name:<10}", "bold"), text)
