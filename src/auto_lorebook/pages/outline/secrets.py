"""What a page marks as secret. What a view hides never reaches a page at all."""

from functools import cache, partial
from typing import TYPE_CHECKING

from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import is_marked_secret
from auto_lorebook.wiki.view.seen import FactInView, SeenScene

if TYPE_CHECKING:
    from auto_lorebook.wiki.view.notes import SeenNotes


class SecretMarks:
    """It goes by the marks in the files. The site also works out what players lose unmarked."""

    def __init__(self, canon: Canon) -> None:
        self.canon = canon
        self._is_veiled = cache(partial(is_marked_secret, canon))

    def notes(self, entity_id: str) -> "SeenNotes | None":
        return self.canon.notes(entity_id)

    def is_secret_entity(self, entity_id: str) -> bool:
        return self._is_veiled(entity_id)

    def is_secret(self, held: FactInView) -> bool:
        return is_secret_fact(held.fact) or self._is_veiled(held.entity_id)

    def is_secret_scene(self, event_id: str, scene: SeenScene) -> bool:
        return scene.secret or self._is_veiled(event_id)
