"""The graph as a site draws it: placed nodes, relations, and the weak ties worth a line."""

import cmath
import math
from dataclasses import dataclass
from typing import Any

from auto_lorebook.lore.relation_types import usual_type
from auto_lorebook.pages.site.catalogue import Catalogue, Tile
from auto_lorebook.pages.site.layout import layout
from auto_lorebook.story.graph import Edge, graph_of
from auto_lorebook.wiki.view.seen import FactInView

_RELATION = 3.0  # what a relation weighs; one shared mention weighs 1
_STRONGEST = 3  # how many of its weak ties a node shows until it is chosen
_SKY = 70
_ORBIT = 8


@dataclass(frozen=True)
class Star:
    card: Tile
    x: float
    y: float
    size: float


@dataclass(frozen=True)
class Sketch:
    stars: list[Star]
    lines: list[tuple[Star, Star]]


class Web:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._cards = {entity_id: catalogue.cards[entity_id] for entity_id in catalogue.entities}
        graph = graph_of(catalogue.canon)
        self._edges = [edge for edge in graph.edges if self._joins(edge.source, edge.target)]
        self._links = {pair: n for pair, n in sorted(graph.links.items()) if self._joins(*pair)}
        self._near: dict[str, dict[str, float]] = {entity_id: {} for entity_id in self._cards}
        for (one, other), count in self._links.items():
            self._tie(one, other, 1 + math.log(max(count, 1)))
        for edge in self._edges:
            self._tie(edge.source, edge.target, _RELATION)
        self._weights = {
            e.id: sum(self._near[e.id].values()) + len(e.facts) / 2
            for e in catalogue.entities.values()
        }
        self.ranked = sorted(self._cards, key=lambda entity_id: -self._weights[entity_id])
        self._numbers = {entity_id: at for at, entity_id in enumerate(self.ranked)}
        ties = {
            (self._numbers[one], self._numbers[other]): weight
            for one, near in self._near.items()
            for other, weight in near.items()
            if one < other
        }
        self._places = dict(zip(self.ranked, layout(len(self.ranked), ties), strict=True))

    def _joins(self, one: str, other: str) -> bool:
        return one != other and one in self._cards and other in self._cards

    def _tie(self, one: str, other: str, weight: float) -> None:
        self._near[one][other] = self._near[other][one] = self._near[one].get(other, 0) + weight

    def _closest(self, entity_id: str, limit: int) -> list[str]:
        near = self._near[entity_id]
        return sorted(near, key=lambda other: (-near[other], self._numbers[other]))[:limit]

    def _size(self, entity_id: str) -> float:
        """From 0 to 1."""
        return round(math.sqrt(self._weights[entity_id] / (self._weights[self.ranked[0]] or 1)), 2)

    def _is_secret(self, edge: Edge) -> bool:
        if edge.is_secret or self._cards[edge.target].secret:
            return True
        return any(self._catalogue.is_secret(FactInView(edge.source, f)) for f in edge.steps[-1:])

    def _said(self, edge: Edge) -> tuple[str, str, int]:
        """Its type, how it stands, and whether it is secret."""
        return usual_type(edge.type), ", ".join(edge.marks) or "active", int(self._is_secret(edge))

    def data(self) -> dict[str, Any]:
        """What `graph.js` reads. Nodes come in order of importance, and ties give their numbers."""
        number = self._numbers
        strongest = {entity_id: self._closest(entity_id, _STRONGEST) for entity_id in self.ranked}
        return {
            "nodes": [self._node(entity_id) for entity_id in self.ranked],
            "relations": [
                [number[e.source], number[e.target], *self._said(e)] for e in self._edges
            ],
            "links": [
                [number[a], number[b], count, int(a in strongest[b] or b in strongest[a])]
                for (a, b), count in self._links.items()
            ],
        }

    def _node(self, entity_id: str) -> dict[str, Any]:
        card, place = self._cards[entity_id], self._places[entity_id]
        shown = {"name": card.name, "category": card.category, "url": card.url, "blurb": card.blurb}
        at = {"x": round(place.real, 2), "y": round(place.imag, 2), "size": self._size(entity_id)}
        aliases = self._catalogue.entities[entity_id].names[1:]
        return shown | at | {"aliases": aliases} | ({"secret": 1} if card.secret else {})

    def sky(self) -> Sketch:
        """The best-connected entities, within 100 of the origin, for the home page."""
        chosen = self.ranked[:_SKY]
        numbers = {entity_id: at for at, entity_id in enumerate(chosen)}
        ties = {
            (numbers[one], numbers[other]): self._near[one][other]
            for one in chosen
            for other in [other for other in self._closest(one, _SKY) if other in numbers][:2]
        }
        places = layout(len(chosen), ties)
        reach = max([4, *map(abs, places)]) / 100
        stars = [
            Star(self._cards[e], round(p.real / reach, 1), round(p.imag / reach, 1), self._size(e))
            for e, p in zip(chosen, places, strict=True)
        ]
        pairs = sorted({(min(pair), max(pair)) for pair in ties})
        return Sketch(stars, [(stars[one], stars[other]) for one, other in pairs])

    def orbit(self, entity_id: str) -> list[Star]:
        """An entity's closest neighbours, round the origin."""
        near = self._closest(entity_id, _ORBIT)
        turns = (cmath.rect(1, math.tau * (at / len(near) - 0.25)) for at in range(len(near)))
        return [
            Star(self._cards[e], round(105 * p.real, 1), round(78 * p.imag, 1), self._size(e))
            for e, p in zip(near, turns, strict=True)
        ]
