"""One entity's page, of whichever kind."""

from auto_lorebook.pages.outline.entity import entity_outline
from auto_lorebook.pages.outline.game import game_outline
from auto_lorebook.pages.outline.model import Outline
from auto_lorebook.pages.outline.secrets import SecretMarks
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.story.recap import game_source, recap
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import SeenEntity


def outline_of(canon: Canon, entity: SeenEntity) -> Outline:
    """An event that is one whole game has that game's page."""
    teller = Teller(SecretMarks(canon))
    if source := game_source(canon, entity.recap_of):
        return game_outline(teller, recap(canon, source))
    return entity_outline(teller, entity)
