"""Who is talking, and through which view of which wiki."""

from dataclasses import dataclass
from pathlib import Path

from auto_lorebook.lore.errors import LoreError, NotFoundError
from auto_lorebook.lore.names import name_key, slugify
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import SeenEntity

NARRATOR = "Narrator"
USER = "User"  # when they have no persona
STRANGER = "Stranger"  # one whom the listener's view does not have


@dataclass(frozen=True)
class Agent:
    root: Path
    name: str
    character: str | None  # the id of the entity that it plays
    audience: str | None
    until: str | None  # as it was typed, so that the wiki's current chapter is followed
    aliases: tuple[str, ...] = ()  # whatever else they answer to, such as "Captain"

    @property
    def slug(self) -> str:
        return slugify(self.character.partition("/")[2] if self.character else self.name)


def find_agent(canon: Canon, name: str | None, audience: str | None, until: str | None) -> Agent:
    """The narrator, the character of that name, or else an agent with no part in the story."""
    if name and name.casefold() != NARRATOR.casefold():
        try:
            return find_character(canon, name, audience, until)
        except NotFoundError:
            name = printable(one_line(name))
    return Agent(canon.wiki.root, name or NARRATOR, None, canon.view.audience, until)


def find_character(canon: Canon, name: str, audience: str | None, until: str | None) -> Agent:
    """`canon` is the view that `audience` and `until` chose. It may narrow a character's own."""
    entity = canon.find_exactly(name)
    if entity.category != "characters":
        raise NotFoundError(f"{entity.name} is among the {entity.category}, not the characters.")
    own = canon.stored_id(entity.id)
    if audience is not None and canon.view.audience not in (PLAYERS, own):
        raise LoreError(
            f"{entity.name} knows only their own view. Leave out --as, or give --as players to "
            "keep their secrets out too."
        )
    callings = (entity.now[key].text for key in ("title", "occupation") if key in entity.now)
    aliases = (*entity.names[1:], *callings)
    return Agent(canon.wiki.root, entity.name, own, canon.view.audience or own, until, aliases)


def character_called(canon: Canon, name: str) -> SeenEntity | None:
    """Only whole words count, as a new name may well be the start of a known one."""
    try:
        entity = canon.find(name)
    except NotFoundError:
        return None
    known = (f" {name_key(own)} " for own in (*entity.names, entity.id))
    is_meant = any(f" {name_key(name)} " in own for own in known)
    return entity if is_meant and entity.category == "characters" else None


def find_speaker(canon: Canon, name: str | None, audience: str | None, until: str | None) -> Agent:
    """The narrator or a character, for whom a part of their name will do."""
    if not name or name.casefold() == NARRATOR.casefold():
        return find_agent(canon, None, audience, until)
    return find_character(canon, canon.find(name).id, audience, until)
