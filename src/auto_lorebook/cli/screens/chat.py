"""The chat's loop: reads a line, and streams the reply or obeys a slash command."""

import re
import sys
from collections.abc import Callable, Iterator

from auto_lorebook.app.memory import open_memory
from auto_lorebook.app.user import User
from auto_lorebook.chat.agent import Agent
from auto_lorebook.chat.conversation import Conversation
from auto_lorebook.chat.memory import SCENE_FIELDS, Memory
from auto_lorebook.chat.notes import LAYERS
from auto_lorebook.cli.terminal.console import results_are_lost
from auto_lorebook.cli.terminal.output import fail, say, warn
from auto_lorebook.cli.terminal.stream import TextStream
from auto_lorebook.lore.errors import LoreError, StoppedError, did_you_mean
from auto_lorebook.lore.wording import counted
from auto_lorebook.providers.faults import StopError

_HELP = {
    "/scene": "Set place, time, weather or phase: /scene place=the pier time=dusk",
    "/pin": "List or add notes that outrank the lore: /pin The bell is cracked.",
    "/unpin": "Take a pinned note away, by its number.",
    "/why": "Show what the last reply was given.",
    "/help": "Show this.",
    "/quit": "Leave, as Ctrl-D does. Ctrl-C stops a reply.",
}
_SETTING = re.compile(r"(?:^|[\s,;]+)(\w+)\s*=")


class Chat:
    def __init__(self, agent: Agent, user: User, conversation: Conversation) -> None:
        self._agent, self._user, self._conversation = agent, user, conversation
        self._is_live = user.is_present

    def run(self) -> bool:
        """Returns False if a piped turn failed. At a terminal, a person has seen that already."""
        sound = True
        for line in filter(None, map(str.strip, self._typed() if self._is_live else _piped())):
            if line.lower() in ("/quit", "/exit") or results_are_lost():
                break
            try:
                with open_memory(self._agent, self._user) as memory:
                    self._take(memory, line)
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

        self._greet()
        session: PromptSession[str] = PromptSession(
            [("bold", "You: ")],
            completer=WordCompleter(list(_HELP), sentence=True),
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

    def _greet(self) -> None:
        agent = self._agent
        with open_memory(agent, self._user) as memory:
            canon = memory.canon
            viewer = canon.name_of(canon.view.character or "") or agent.audience
        knows = f"what is known to {viewer}" if viewer else "everything, secrets included"
        if agent.character and agent.character == agent.audience:
            knows = "only their own view"
        say((agent.name, "bold cyan"), f" knows {knows}.", (" /help lists the commands.", "dim"))
        if turns := memory.notes("turn"):
            last = " ".join(turns[-1].line.split())
            shown = f"{last[:150]}{'…' if len(last) > 150 else ''}"
            say((f"Carrying on after {counted(len(turns), 'turn')}. {shown}", "dim"))

    def _take(self, memory: Memory, line: str) -> None:
        if not re.match(r"/\w", line):
            self._talk(memory, line)
            return
        commands: dict[str, Callable[[Memory, str], None]] = {
            "/scene": _scene,
            "/pin": _pin,
            "/unpin": _unpin,
            "/why": lambda *_: self._why(),
            "/help": lambda *_: _help(),
        }
        name, *rest = line.split(maxsplit=1)
        if name.lower() not in commands:
            raise LoreError(f"There is no {name}.{did_you_mean(name, _HELP) or ' Try /help.'}")
        commands[name.lower()](memory, "".join(rest))

    def _talk(self, memory: Memory, line: str) -> None:
        with TextStream(f"{self._agent.name}: ") as stream:
            self._conversation.reply(memory, line, stream.write)
        for warning in self._conversation.digest(memory):
            warn(warning)

    def _why(self) -> None:
        if (given := self._conversation.injected) is None:
            say("Nothing has been sent yet.")
            return
        plus = ("+ ", "green")
        for pin in given.pins:
            say(plus, ("Pinned note", "bold"), f": {pin.text}")
        if given.scene:
            say(plus, ("Scene", "bold"), f": {_described(given.scene)}")
        for entry in (*given.persona, *given.lore.pinned, *given.lore.selected):
            size = f"  ({entry.tokens} tokens)"
            say(plus, (entry.entity, "bold"), f": {entry.reason}", (size, "dim"))
            for text in entry.lines[1:]:
                say((f"    {text}", "dim"))
        for entry in given.lore.dropped:
            say(("- ", "red"), (entry.entity, "bold"), f": {entry.reason}")
        for note in given.recalled:
            label = f"Memory {LAYERS[note.kind]}"
            say(plus, (label, "bold"), f": {note.line}", (f"  ({note.id})", "dim"))
        say(plus, f"The last {counted(len(given.history), 'turn')}")


def _piped() -> Iterator[str]:
    return (line.decode("utf-8-sig", errors="replace") for line in sys.stdin.buffer)


def _help() -> None:
    for name, text in _HELP.items():
        say((f"{name:<8}", "bold"), text)


def _described(scene: dict[str, str]) -> str:
    return ", ".join(f"{field}={value}" for field, value in scene.items())


def _scene(memory: Memory, text: str) -> None:
    if text.lower() == "clear":
        memory.set_scene(dict.fromkeys(memory.scene(), ""))
    elif text:
        memory.set_scene(_scene_fields(text))
    say(f"Scene: {_described(memory.scene()) or 'not set'}.")


def _scene_fields(text: str) -> dict[str, str]:
    """`place=the pier time=dusk`, or one field as `place the pier`."""
    if "=" not in text:
        text = re.sub(r":?\s+", "=", text, count=1)
    before, *parts = _SETTING.split(text)
    values = (value.strip().strip('"') for value in parts[1::2])
    fields = dict(zip(map(str.lower, parts[::2]), values, strict=True))
    if before or not fields.keys() <= set(SCENE_FIELDS):
        raise LoreError(
            f"A scene has {', '.join(SCENE_FIELDS)}. Try /scene place=the pier time=dusk"
        )
    return fields


def _pin(memory: Memory, text: str) -> None:
    if text:
        memory.jot("pin", text)
    for number, pin in enumerate(pins := memory.notes("pin"), 1):
        say((f"Pin {number}: ", "bold"), pin.text)
    if not pins:
        say("Nothing is pinned.")


def _unpin(memory: Memory, text: str) -> None:
    pins = {str(number): pin for number, pin in enumerate(memory.notes("pin"), 1)}
    if text not in pins:
        raise LoreError("Give the number of a pinned note. /pin lists them.")
    memory.forget([pins[text].id])
    _pin(memory, "")
