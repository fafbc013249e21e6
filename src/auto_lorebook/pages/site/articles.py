"""An entity's page on the site: its outline, and what only the site adds."""

from collections import defaultdict
from dataclasses import dataclass

from auto_lorebook.pages.outline.entity import entity_outline
from auto_lorebook.pages.outline.model import Outline
from auto_lorebook.pages.outline.teller import Teller
from auto_lorebook.pages.site.catalogue import Catalogue, Tile
from auto_lorebook.pages.site.web import Star, Web
from auto_lorebook.story.mentions import named_in
from auto_lorebook.story.recap import all_scenes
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
    mentioned_by: list[Tile]


def listing_of(catalogue: Catalogue, entity: SeenEntity) -> Listing:
    return Listing(entity, catalogue.cards[entity.id], catalogue.spell(entity.date))


def articles_of(catalogue: Catalogue, teller: Teller, web: Web) -> dict[str, Article]:
    articles, in_scenes = {}, _events_naming(catalogue)
    for entity in catalogue.entities.values():
        outline = entity_outline(teller, entity)
        naming = [span.entity or "" for span in outline.mentioned_by] + in_scenes[entity.id]
        articles[entity.id] = Article(
            **vars(listing_of(catalogue, entity)),
            outline=outline,
            orbit=web.orbit(entity.id),
            mentioned_by=catalogue.cards_of(naming),
        )
    return articles


def _events_naming(catalogue: Catalogue) -> defaultdict[str, list[str]]:
    """By entity, those with a scene that names it. A scene that it was in is in its history."""
    canon, found = catalogue.canon, defaultdict(list)
    for event, scene in all_scenes(canon):
        for named in set(named_in(canon, scene)) - {event.id, *canon.targets(scene.present)}:
            found[named].append(event.id)
    return found
