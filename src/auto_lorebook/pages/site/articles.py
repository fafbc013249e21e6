"""An entity's page on the site: its outline, and what only the site adds."""

from dataclasses import dataclass

from auto_lorebook.pages.outline.entity import entity_outline
from auto_lorebook.pages.outline.model import Outline
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.pages.site.catalogue import Catalogue, Tile
from auto_lorebook.pages.site.web import Star, Web
from auto_lorebook.wiki.view.seen import SeenEntity


@dataclass(frozen=True)
class Listing:
    """An entity, as a list or the timeline shows it."""

    entity: SeenEntity
    card: Tile
    date: str


@dataclass(frozen=True)
class Article(Listing):
    outline: Outline
    orbit: list[Star]


def listing_of(catalogue: Catalogue, entity: SeenEntity) -> Listing:
    return Listing(entity, catalogue.cards[entity.id], catalogue.spell(entity.date))


def articles_of(catalogue: Catalogue, teller: Teller, web: Web) -> dict[str, Article]:
    return {
        entity.id: Article(
            **vars(listing_of(catalogue, entity)),
            outline=entity_outline(teller, entity),
            orbit=web.orbit(entity.id),
        )
        for entity in catalogue.entities.values()
    }
