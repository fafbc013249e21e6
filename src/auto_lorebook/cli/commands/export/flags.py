"""What several formats of `export` share."""

from collections.abc import Iterable
from typing import Annotated

from auto_lorebook.cli.options import flag
from auto_lorebook.cli.terminal.output import say, warn
from auto_lorebook.lore.entity import Entity
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import holds_a_secret

NoBindings = Annotated[bool, flag("--no-bindings", "Leave out the characters' binding numbers.")]
NoGraph = Annotated[bool, flag("--no-graph", "Leave out the relations between entities.")]


def say_if_secrets(canon: Canon, entities: Iterable[Entity]) -> None:
    """Says that the game master's view hides nothing: as a warning, if these have secrets."""
    if canon.view.audience:
        return
    remedy = "For a copy to hand the players, add `--as players`."
    if any(holds_a_secret(canon, entity) for entity in entities):
        warn(f"This is the game master's view: secrets are included. {remedy}")
    else:  # an unmarked fact may still name something hidden
        say((f"This is the game master's view: any secrets are included. {remedy}", "dim"))
