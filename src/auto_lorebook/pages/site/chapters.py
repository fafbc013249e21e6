"""A game's page on the site: its outline, and a few words that stand for it in lists."""

from dataclasses import dataclass

from auto_lorebook.lore.entity import MAJOR
from auto_lorebook.lore.wording import shortened
from auto_lorebook.pages.outline.game import game_outline
from auto_lorebook.pages.outline.model import Outline
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.pages.site.catalogue import Catalogue, Tile
from auto_lorebook.story.recap import Recap

_TEASER = 320
_NAMED = 5


@dataclass(frozen=True)
class Chapter:
    game: Recap
    card: Tile
    teaser: str
    outline: Outline


def chapters(catalogue: Catalogue, teller: Teller) -> list[Chapter]:
    return [
        Chapter(
            game,
            catalogue.game_cards[game.source.source_id],
            shortened(_teaser(catalogue, game), _TEASER),
            game_outline(teller, game),
        )
        for game in catalogue.games
    ]


def _teaser(catalogue: Catalogue, game: Recap) -> str:
    """It carries no labels, so it holds no secret and no rumour."""
    scenes = (s for event, s in game.scenes if not catalogue.is_secret_scene(event.id, s))
    learned = [held for held in game.learned if not catalogue.is_secret(held)]
    major = (h for h in learned if h.fact.importance == MAJOR and h.fact.is_believed)
    subjects = catalogue.cards_of([held.entity_id for held in learned])
    return (
        " ".join(held.fact.text for held in game.account if not catalogue.is_secret(held))
        or " ".join(scene.summary for scene in scenes if scene.summary)
        or " ".join(held.fact.text for held in major if not held.fact.former)
        or _news_of([card.name for card in subjects if not card.secret])
    )


def _news_of(names: list[str]) -> str:
    if len(names) > _NAMED + 1:
        names = [*names[:_NAMED], f"{len(names) - _NAMED} others"]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return f"We learned more of {listed}." if names else ""
