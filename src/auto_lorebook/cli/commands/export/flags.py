"""What several formats of `export` share."""

from collections.abc import Iterable
from typing import Annotated

from auto_lorebook.cli.options import flag
from auto_lorebook.cli.output import warn
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.wiki.canon import Canon

NoBindings = Annotated[bool, flag("--no-bindings", "Leave out the characters' binding numbers.")]
NoGraph = Annotated[bool, flag("--no-graph", "Leave out the relations between entities.")]


def say_if_secrets(canon: Canon, entities: Iterable[Entity]) -> None:
    """Warns when the game master's view puts a secret of these entities in an export."""
    if canon.view.audience is None and any(map(_holds_secret, entities)):
        warn("Secrets are included. For a copy to hand the players, add `--as players`.")


def _holds_secret(entity: Entity) -> bool:
    return (
        entity.secret
        or entity.visibility == "hidden"
        or any(map(is_secret_fact, entity.facts))
        or any(alias.secret for alias in entity.aliases)
        or any(scene.secret for scene in entity.scenes)
    )
