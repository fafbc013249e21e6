"""What several formats of `export` share."""

from collections.abc import Iterable
from typing import Annotated

from auto_lorebook.cli.options import flag
from auto_lorebook.cli.terminal.output import say, warn
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.view import is_secret_entity, is_secret_fact
from auto_lorebook.wiki.view.canon import Canon

NoBindings = Annotated[bool, flag("--no-bindings", "Leave out the characters' binding numbers.")]
NoGraph = Annotated[bool, flag("--no-graph", "Leave out the relations between entities.")]


def say_if_secrets(canon: Canon, entities: Iterable[Entity]) -> None:
    """Says that the game master's view hides nothing: as a warning, if these have secrets."""
    if canon.view.audience:
        return
    remedy = "For a copy to hand the players, add `--as players`."
    if any(_holds_secret(entity) or _has_secret_notes(canon, entity) for entity in entities):
        warn(f"This is the game master's view: secrets are included. {remedy}")
    else:  # an unmarked fact may still name something hidden
        say((f"This is the game master's view: any secrets are included. {remedy}", "dim"))


def _has_secret_notes(canon: Canon, entity: Entity) -> bool:
    notes = canon.notes(entity.id)
    return notes is not None and notes.has_secrets


def _holds_secret(entity: Entity) -> bool:
    return (
        is_secret_entity(entity)
        or any(map(is_secret_fact, entity.facts))
        or any(alias.secret for alias in entity.aliases)
        or any(scene.secret for scene in entity.scenes)
    )
