"""Whom the user plays: a character of the wiki, or a name of their own."""

from dataclasses import dataclass

from auto_lorebook.chat.agent import NARRATOR, STRANGER, USER, character_called
from auto_lorebook.chat.memory import MAX_NOTE, Memory
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.wiki.view.canon import Canon

_MAX_NAME = 60
_FIELD = "persona"


@dataclass(frozen=True)
class Persona:
    name: str
    description: str = ""  # what anyone in the scene can tell of them
    character: str | None = None  # the id of its entity


def find_persona(canon: Canon, text: str) -> Persona | None:
    """From `NAME` or `NAME: DESCRIPTION`. "none" is nobody."""
    name, _, description = (part.strip() for part in printable(one_line(text)).partition(":"))
    if name.casefold() in ("none", "clear") and not description:
        return None
    if not 0 < len(name) <= _MAX_NAME or len(description) > MAX_NOTE:
        raise LoreError(
            f"A persona is a name of up to {_MAX_NAME} characters. After a colon it may have a "
            f'description of up to {MAX_NOTE:,}: "Ash: a tired courier".'
        )
    if name.casefold() in (NARRATOR.casefold(), STRANGER.casefold(), USER.casefold()):
        raise LoreError(f'"{name}" has its own meaning in a chat. Choose another name.')
    if entity := character_called(canon, name):
        return Persona(entity.name, description, canon.stored_id(entity.id))
    return Persona(name, description)


def remembered_persona(memory: Memory) -> str:
    """Whom the agent last spoke with, as `find_persona` takes it."""
    return next((n.text for n in reversed(memory.notes("scene")) if n.field == _FIELD), "")


def remember_persona(memory: Memory, name: str | None, description: str) -> None:
    text = ": ".join(filter(None, [name, description])) if name else ""
    if text != remembered_persona(memory):
        memory.add(memory.new("scene", text, field=_FIELD))
