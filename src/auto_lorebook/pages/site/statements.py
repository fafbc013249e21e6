"""Facts and scenes as a page shows them: plain pieces, which the templates escape."""

import re
from dataclasses import dataclass

from auto_lorebook.lore.entity import Citation
from auto_lorebook.lore.names import digest
from auto_lorebook.pages.parts import first_mentions, quotation, status_reason, unnamed, web_link
from auto_lorebook.pages.site.catalogue import Catalogue, Tile
from auto_lorebook.wiki.view.seen import FactInView, SeenScene

Paragraph = list[tuple[str, Tile | None]]  # runs of text, each with the page that it links to

_DOUBTED = ("hearsay", "speculation", "disproven")


@dataclass(frozen=True)
class Cite:
    title: str
    locator: str
    url: str | None
    speaker: str = ""
    quote: str = ""

    @property
    def start(self) -> str:
        """The few characters that stand for it in a margin."""
        return re.sub(r"^([a-z]+)s ", r"\1 ", re.split("[-–]", self.locator)[0].strip())


@dataclass(frozen=True)
class Statement:
    anchor: str
    is_own: bool  # kept by the entity whose page this is
    text: str
    paragraphs: list[Paragraph]
    doubt: str
    reason: str
    secret: bool
    known_to: list[Tile]
    see: list[Tile]  # the entities that it concerns and does not name
    cites: list[Cite]


@dataclass(frozen=True)
class ShownScene:
    """A scene."""

    name: str
    event: Tile
    paragraphs: list[Paragraph]
    present: list[Tile]
    mentioned: list[Tile]
    cite: Cite
    secret: bool


class Statements:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._canon = catalogue, catalogue.canon

    def paragraphs(self, text: str | None, seen: set[str]) -> list[Paragraph]:
        """Links the first mention of each entity that is not in `seen`, and adds it there."""
        blocks = re.split(r"\n\s*\n", (text or "").replace("\r\n", "\n").strip())
        return [self._linked(block, seen) for block in blocks if block]

    def _linked(self, text: str, seen: set[str]) -> Paragraph:
        runs = first_mentions(self._canon, text, seen)
        return [(run, self._catalogue.cards.get(target or "")) for run, target in runs]

    def fact(self, held: FactInView, here: str = "") -> Statement:
        fact, seen = held.fact, {here}
        paragraphs = self.paragraphs(fact.text, seen)
        return Statement(
            anchor=f"f-{digest(fact.text, length=8)}",
            is_own=held.entity_id == here,
            text=fact.text,
            paragraphs=paragraphs,
            doubt=fact.status if fact.status in _DOUBTED else "",
            reason=status_reason(fact) if fact.status in _DOUBTED else "",
            secret=self._catalogue.is_secret(held),
            known_to=self._catalogue.cards_of(self._canon.targets(fact.known_to)),
            see=self._catalogue.cards_of(unnamed(self._canon, held, seen)),
            cites=[c for c in map(self._cite, fact.citations) if c.title or c.locator or c.quote],
        )

    def scene(self, event_id: str, scene: SeenScene) -> ShownScene:
        event = self._catalogue.cards[event_id]
        return ShownScene(
            name=scene.name,
            event=event,
            paragraphs=self.paragraphs(scene.summary, {event_id}),
            present=self._catalogue.cards_of(self._canon.targets(scene.present)),
            mentioned=self._catalogue.cards_of(self._canon.targets(scene.mentioned)),
            cite=self._cite(scene.citation),
            secret=self._catalogue.is_secret_scene(event_id, scene),
        )

    def _cite(self, citation: Citation) -> Cite:
        info = self._canon.source(citation.source_id)
        return Cite(
            title=self.title_of(info.title if info else "", citation.source_id),
            locator=citation.locator or "",
            url=web_link(info, citation.locator),
            speaker=citation.speaker or "",
            quote=quotation(citation),
        )

    def title_of(self, title: str, source_id: str | None) -> str:
        return title or ("" if self._canon.gives_away(source_id) else source_id or "")
