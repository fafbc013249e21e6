"""What stands on an entity's page."""

from collections import defaultdict
from dataclasses import dataclass

from auto_lorebook.lore.entity import ACCOUNT
from auto_lorebook.pages.site.catalogue import Catalogue, Tile
from auto_lorebook.pages.site.statements import Paragraph, ShownScene, Statement, Statements
from auto_lorebook.pages.site.web import Star, Web
from auto_lorebook.story.graph import Edge
from auto_lorebook.wiki.view.dossier import dossier, section_title
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity


@dataclass(frozen=True)
class ShownRelation:
    other: Tile
    outgoing: bool
    edge: Edge
    event: Tile | None
    secret: bool
    history: list[tuple[str, bool]]  # each step's words, and whether it is secret


@dataclass(frozen=True)
class Article:
    entity: SeenEntity
    card: Tile
    date: str
    summary: list[Paragraph]
    account: list[Statement]
    sections: list[tuple[str, list[Statement]]]
    scenes: list[ShownScene]
    appearances: list[ShownScene]
    ties: list[ShownRelation]
    orbit: list[Star]
    backlinks: list[Tile]


class Articles:
    def __init__(self, catalogue: Catalogue, statements: Statements, web: Web) -> None:
        self._catalogue, self._statements, self._web = catalogue, statements, web

    def all(self, events: list[SeenEntity]) -> list[Article]:
        """`events` gives the order in which an entity's scenes are listed."""
        appearances: dict[Tile, list[ShownScene]] = defaultdict(list)
        for event in events:
            for told in self._scenes(event):
                for card in told.present:
                    appearances[card].append(told)
        cards = self._catalogue.cards
        return [
            self._article(e, appearances[cards[e.id]]) for e in self._catalogue.entities.values()
        ]

    def _scenes(self, event: SeenEntity) -> list[ShownScene]:
        return [self._statements.scene(event.id, scene) for scene in event.scenes]

    def _article(self, entity: SeenEntity, appearances: list[ShownScene]) -> Article:
        shown = dossier(self._catalogue.canon, entity)
        account: list[Statement] = []
        sections: dict[str, list[Statement]] = defaultdict(list)
        for section, facts in shown.sections.items():
            for held in facts:
                is_account = section == ACCOUNT and held.entity_id == entity.id
                place = account if is_account else sections[section_title(section)]
                place.append(self._statements.fact(held, entity.id))
        return Article(
            entity=entity,
            card=self._catalogue.cards[entity.id],
            date=self._catalogue.spell(entity.date),
            summary=self._statements.paragraphs(entity.summary, {entity.id}),
            account=account,
            sections=list(sections.items()),
            scenes=self._scenes(entity),
            appearances=appearances,
            ties=[self._tie(edge, entity.id) for edge in self._web.relations[entity.id]],
            orbit=self._web.orbit(entity.id),
            backlinks=self._catalogue.cards_of([e for e, _ in shown.backlinks if e != entity.id]),
        )

    def _tie(self, edge: Edge, here: str) -> ShownRelation:
        cards, outgoing = self._catalogue.cards, edge.source == here
        other = cards[edge.other(here)]
        history = [
            (f.text, self._catalogue.is_secret(FactInView(edge.source, f))) for f in edge.steps
        ]
        event = cards.get(edge.event or "")
        return ShownRelation(other, outgoing, edge, event, self._web.is_secret(edge), history)
