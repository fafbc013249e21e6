"""Which entities a site has, where their pages are, and how other pages refer to them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import quote

from auto_lorebook.lore.entity import ACCOUNT, DEFAULT_SECTION, SECRET_LABEL, WorldDate
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key, slugify
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.view import PLAYERS, is_secret_entity, is_secret_fact
from auto_lorebook.lore.wording import shortened
from auto_lorebook.pages.outline.secrets import SecretMarks
from auto_lorebook.pages.picture_copies import PictureCopies
from auto_lorebook.story.recap import Recap, recaps
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.dossier import is_overtaken
from auto_lorebook.wiki.view.labels import labelled
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity, SeenScene

if TYPE_CHECKING:
    from auto_lorebook.wiki.view.notes import SeenNotes

_BLURB = 200
_CAPTION = 15  # characters, up to which a paragraph is more likely a tag or a label


@dataclass(frozen=True)
class Tile:
    name: str
    category: str
    path: str
    blurb: str
    secret: bool

    @property
    def url(self) -> str:
        return quote(self.path)


class Paths:
    """Names pages after what they show. An id will not do: it may hold a name now hidden."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats: dict[str, int] = {}

    def new(self, folder: str, name: str) -> str:
        path = stem = f"{folder}/{slugify(name)}"
        while path in self._taken:
            self._repeats[stem] = self._repeats.get(stem, 1) + 1
            path = f"{stem}-{self._repeats[stem]}"
        self._taken.add(path)
        return f"{path}.html"


class Catalogue(SecretMarks):
    def __init__(self, canon: Canon) -> None:
        super().__init__(canon)
        self.paths, self.pictures = Paths(), PictureCopies(canon)
        self._players = _players_of(canon)
        self._calendar = canon.calendar
        self._secrets: dict[tuple[str, str, str], bool] = {}
        self.everything = sorted(canon.all_entities(), key=lambda e: (name_key(e.name), e.id))
        self.games = recaps(canon)
        self.game_cards = {game.source.source_id: self._game_card(game) for game in self.games}
        # Those with a page of their own. An event that is one whole game has that game's.
        self.entities = {e.id: e for e in self.everything if e.recap_of not in self.game_cards}
        self.cards = {entity.id: self._card(entity) for entity in self.everything}
        self.title = canon.setting.name or "Lorebook"

    def spell(self, date: WorldDate | None) -> str:
        spelt = (self.canon.safe(self._calendar.spell(date)) or str(date)) if date else ""
        return f"Year {spelt}" if spelt.lstrip("-").isdigit() else spelt

    def is_secret(self, held: FactInView) -> bool:
        """Also true of a fact that players lose for naming something hidden."""
        if self._players is None or is_secret_fact(held.fact):
            return is_secret_fact(held.fact)
        key = held.entity_id, held.fact.id, held.fact.text
        if key not in self._secrets:
            self._secrets[key] = not self._players.fact(held)
        return self._secrets[key]

    def notes(self, entity_id: str) -> "SeenNotes | None":
        """Marked wherever players lose a part of them, for whatever reason."""
        players = None if self.is_secret_entity(entity_id) else self._players
        return self.canon.notes(entity_id, beside=players)

    def is_secret_entity(self, entity_id: str) -> bool:
        return entity_id in self.cards and self.cards[entity_id].secret

    def is_secret_scene(self, event_id: str, scene: SeenScene) -> bool:
        if scene.secret or self.cards[event_id].secret:
            return True
        known = self._players.entity(event_id) if self._players else None
        return known is not None and (scene.name, scene.summary) not in [
            (seen.name, seen.summary) for seen in known.scenes
        ]

    def cards_of(self, ids: list[str]) -> list[Tile]:
        return [self.cards[found] for found in dict.fromkeys(ids) if found in self.cards]

    def _game_card(self, game: Recap) -> Tile:
        title = one_line(game.source.title) or "Untitled"
        return Tile(title, "recaps", self.paths.new("recaps", title), "", False)

    def _card(self, entity: SeenEntity) -> Tile:
        secret = is_secret_entity(entity) or bool(
            self._players and not self._players.shows(entity.id)
        )
        blurb = shortened(entity.summary or self._blurb(entity, secret), _BLURB)
        if game := self.game_cards.get(entity.recap_of or ""):
            return replace(game, name=one_line(entity.name), blurb=blurb, secret=secret)
        path = self.paths.new(entity.category, entity.name)
        return Tile(one_line(entity.name), entity.category, path, blurb, secret)

    def _blurb(self, entity: SeenEntity, even_secrets: bool) -> str:
        """Never a public card's secret. A rumour or the past comes last, and has its label."""
        doubtful = ""
        for held in self._telling_of(entity):
            fact = held.fact
            if fact.status == "disproven" or (not even_secrets and self.is_secret(held)):
                continue
            if fact.is_believed and not fact.former:
                return (fact.is_a_label and self._opening(entity.id, even_secrets)) or fact.text
            doubtful = doubtful or labelled(fact).removeprefix(SECRET_LABEL)
        return self._opening(entity.id, even_secrets) or doubtful

    def _opening(self, entity_id: str, even_secrets: bool) -> str:
        """The first paragraph of its notes that is plain prose."""
        notes = (self.canon if even_secrets else self._players or self.canon).notes(entity_id)
        for block in notes.tree.children if notes else ():
            is_plain = not any(n.secret or n.kind in ("secret", "picture") for n in block.walk())
            if block.kind == "paragraph" and is_plain and len(block.plain) > _CAPTION:
                return block.plain
        return ""

    def _telling_of(self, entity: SeenEntity) -> Iterator[FactInView]:
        facts = (fact for fact in entity.facts if not is_overtaken(self.canon, entity, fact))
        first = sorted(facts, key=lambda f: (f.section != ACCOUNT, f.section != DEFAULT_SECTION))
        yield from (FactInView(entity.id, fact) for fact in first)
        yield from (held for held in self.canon.about(entity.id) if not held.fact.sets)


def _players_of(canon: Canon) -> Canon | None:
    """What the game master's own site is compared with, to mark its secrets."""
    try:
        view = replace(canon.view, audience=PLAYERS)
        return None if canon.view.audience else Canon(canon.wiki, view)
    except LoreError:  # a file is broken, so only the marks themselves can be trusted
        return None
