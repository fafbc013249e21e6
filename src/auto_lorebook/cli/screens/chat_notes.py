"""The chat's slash commands that set or show what a speaker is given: /scene, /pin and /why."""

import re
from collections.abc import Sequence

from auto_lorebook.chat.addressing import leading_name
from auto_lorebook.chat.agent import Agent
from auto_lorebook.chat.conversation import Conversation
from auto_lorebook.chat.memory import SCENE_FIELDS, Memory
from auto_lorebook.chat.notes import LAYERS
from auto_lorebook.cli.terminal.output import say, show_indented
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted

_SETTING = re.compile(r"(?:^|[\s,;]+)(\w+)\s*=")


def named(conversation: Conversation, text: str) -> tuple[Agent, str]:
    """The one in the scene whose name the text starts with, and the rest of it."""
    agent, rest = leading_name(conversation.cast.agents, text)
    if agent is None:
        names = ", ".join(agent.name for agent in conversation.cast.agents)
        raise LoreError(f"Name one of those who are here: {names}.")
    return agent, rest


def _described(scene: dict[str, str]) -> str:
    return ", ".join(f"{field}={value}" for field, value in scene.items())


def scene(conversation: Conversation, text: str) -> None:
    if text.lower() == "clear":
        conversation.set_scene(dict.fromkeys(SCENE_FIELDS, ""))
    elif text:
        conversation.set_scene(_scene_fields(text))
    with conversation.memories() as memories:
        scenes = {m.agent.name: _described(m.scene()) or "not set" for m in memories}
    if len(set(scenes.values())) == 1:
        say(f"Scene: {scenes.popitem()[1]}.")
        return
    for name, described in scenes.items():
        say(f"Scene for {name}: {described}.")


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


def _pins(memories: Sequence[Memory]) -> dict[str, list[tuple[Memory, str]]]:
    """By each pin's text, who has it and under which id."""
    held: dict[str, list[tuple[Memory, str]]] = {}
    for memory in memories:
        for note in memory.notes("pin"):
            held.setdefault(note.text, []).append((memory, note.id))
    return held


def pin(conversation: Conversation, text: str) -> None:
    only, text = named(conversation, text) if text.startswith("@") else (None, text)
    with conversation.memories() as memories:
        for memory in memories if text else ():
            if only in (None, memory.agent):
                memory.jot("pin", text)
    for number, (note, holders) in enumerate((pins := _pins(memories)).items(), 1):
        names = ", ".join(memory.agent.name for memory, _ in holders)
        whose = f"  (only {names})" if len(holders) < len(memories) else ""
        say((f"Pin {number}: ", "bold"), note, (whose, "dim"))
    if not pins:
        say("Nothing is pinned.")


def unpin(conversation: Conversation, text: str) -> None:
    with conversation.memories() as memories:
        pins = {str(n): holders for n, holders in enumerate(_pins(memories).values(), 1)}
        if text not in pins:
            raise LoreError("Give the number of a pinned note. /pin lists them.")
        for memory, note_id in pins[text]:
            memory.forget([note_id])
    pin(conversation, "")


def why(conversation: Conversation, text: str) -> None:
    briefings = conversation.briefings
    agent = named(conversation, text)[0] if text else next(reversed(briefings), None)
    if agent is None or agent not in briefings:
        say(f"There is no reply{f' of {agent.name}' if agent else ''} to explain.")
        return
    given, plus = briefings[agent], ("+ ", "green")
    if conversation.cast.agents != [agent]:
        say(f"{agent.name} was given:")
    if given.company.user:
        say(plus, ("You", "bold"), f": {given.company.persona}")
    if given.company.others:
        say(plus, ("Present", "bold"), f": {', '.join(given.company.others)}")
    for note in given.pins:
        say(plus, ("Pinned note", "bold"), f": {note.text}")
    if given.scene:
        say(plus, ("Scene", "bold"), f": {_described(given.scene)}")
    if given.lore.date:
        say(plus, ("The date in the story", "bold"), f": {given.lore.date}")
    for entry in (*given.own, *given.lore.pinned, *given.lore.selected):
        size = f"  ({f'{entry.wiki}, ' if entry.wiki else ''}{entry.tokens} tokens)"
        say(plus, (entry.entity, "bold"), f": {entry.reason}", (size, "dim"))
        for line in entry.lines[1:]:
            show_indented("    ", (line, "dim"), stderr=True)
    for entry in given.lore.dropped:
        say(("- ", "red"), (entry.entity, "bold"), f": {entry.reason}")
    for note in given.recalled:
        label = f"Memory {LAYERS[note.kind]}"
        say(plus, (label, "bold"), f": {note.line}", (f"  ({note.id})", "dim"))
    say(plus, f"The last {counted(len(given.history), 'turn')}")
