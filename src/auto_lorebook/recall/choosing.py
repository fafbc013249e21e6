"""Decides which of one wiki's entities a conversation calls for, and says why."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from auto_lorebook.index.fulltext import Kind
from auto_lorebook.index.rows import EntityRow
from auto_lorebook.lore.entity import TIERS, Activation
from auto_lorebook.lore.names import name_key, without_articles, words
from auto_lorebook.lore.wording import is_common
from auto_lorebook.recall.documents import document
from auto_lorebook.recall.keywords import KeywordScanner
from auto_lorebook.recall.variants import name_starts, respelled
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import SeenEntity

if TYPE_CHECKING:
    from auto_lorebook.recall.semantic import Semantic

MAX_RECURSION = 3
MAX_SEMANTIC = 4
# The cosine from which a fact counts as being talked about.
_ON_TOPIC = 0.4
# The order in which reasons claim the budget.
_STRENGTH = ("pinned", "keyword", "director", "semantic", "relation")


@dataclass
class Choice:
    canon: Canon
    entity: SeenEntity
    reasons: list[str] = field(default_factory=list)
    near: dict[str, float] = field(default_factory=dict)  # fact id: cosine
    hops: int = 0  # how far it is from what was really said

    @property
    def strength(self) -> tuple[int, int]:
        return min(_STRENGTH.index(reason.partition(":")[0]) for reason in self.reasons), self.hops


def keywords_of(listed: EntityRow) -> list[str]:
    """A name is known with or without its article."""
    own = listed.head.get("activation", {}).get("keywords")
    names = [listed.name, *listed.aliases]
    return list(own or [*names, *without_articles(names), *listed.head.get("tags", ())])


def is_pinned(listed: EntityRow) -> bool:
    return bool(listed.head.get("activation", {}).get("pinned")) or listed.priority >= TIERS["core"]


def is_enabled(listed: EntityRow) -> bool:
    return bool(listed.head.get("activation", {}).get("enabled", True))


class Chooser:
    def __init__(self, canon: Canon, warnings: dict[str, None]) -> None:
        self.canon, self._warnings = canon, warnings
        self.chosen: dict[str, Choice] = {}
        self.blocked: dict[str, tuple[str, str]] = {}  # id: name, and why it did not fire
        self._marked = canon.only_seen(canon.wiki.index.marked())

    def add(self, entity_id: str, reason: str, hops: int = 0) -> Choice | None:
        if entity_id not in self.chosen:
            entity = self.canon.entity(entity_id)
            if entity is None or not entity.activation.enabled:
                return None
            self.chosen[entity_id] = Choice(self.canon, entity, hops=hops)
        choice = self.chosen[entity_id]
        kinds = {known.partition(":")[0] for known in choice.reasons}
        if not kinds & {"pinned", reason.partition(":")[0]}:
            choice.reasons.append(reason)
        return choice

    def by_pins(self) -> None:
        for listed in filter(is_pinned, self._marked):
            self.add(listed.id, "pinned")

    def by_keywords(self, messages: Sequence[str], depth: int, recursive: bool) -> list[str]:
        """Returns the entities that the text itself calls for, pinned ones among them."""
        direct, scanned = self._scan(messages, depth, 0, ""), set[str]()
        for hops in range(1, MAX_RECURSION + 1 if recursive else 0):
            for entity_id in self.chosen.keys() - scanned:
                entity = self.chosen[entity_id].entity
                lore = [
                    entity.summary or "",
                    *(f.text for f in entity.facts if f.status != "disproven"),
                ]
                notes = self.canon.notes(entity_id)
                lore += [paragraph.text for paragraph in notes.paragraphs] if notes else []
                self._scan(["\n".join(lore)], 1, hops, f", in the lore of {entity.name}")
                scanned.add(entity_id)
        return direct

    def _scan(self, messages: Sequence[str], depth: int, hops: int, where: str) -> list[str]:
        scanner = KeywordScanner(messages, depth, self._warnings)
        index, fired = self.canon.wiki.index, []
        text = "\n".join({scanner.text(depth), respelled(scanner.text(depth))})
        marked = {listed.id for listed in self._marked}
        named = {spelling.target for spelling in index.spellings().all_named(text)}
        named |= set(index.names_starting(name_starts(set(words(text)))))
        plain = filter(None, map(index.listed, sorted(named - marked)))
        for listed in filter(is_enabled, (*self._marked, *self.canon.only_seen(list(plain)))):
            settings = Activation.model_construct(**_DEFAULTS | listed.head.get("activation", {}))
            from_a_book = bool(settings.keywords and listed.head.get("origin"))
            keyword, passes = scanner.fires(keywords_of(listed), settings, from_a_book)
            if keyword and passes:
                self.add(listed.id, f"keyword: {keyword}{where}", hops)
                fired.append(listed.id)
                if is_common(name_key(keyword)) or (len(keyword) < 3 and keyword.isascii()):
                    note = f'{listed.name} fires on "{keyword}", which is very short or common.'
                    self._warnings[note] = None
            elif keyword:
                why = f"keyword: {keyword}, but its secondary keys ({settings.logic}) say no"
                self.blocked.setdefault(listed.id, (listed.name, why))
        return fired

    def by_meaning(self, text: str, semantic: "Semantic") -> None:
        cosines = [
            (c, kind, n) for kind in _MEANINGFUL for n, c in semantic.likeness(kind, text).items()
        ]
        added: set[str] = set()
        for cosine, kind, n in sorted(cosines, reverse=True)[:100]:
            hit = document(self.canon, kind, n)
            if cosine < _ON_TOPIC or not hit or not hit.entity_id or hit.entity_id in self.blocked:
                continue
            if hit.entity_id in self.chosen or len(added) < MAX_SEMANTIC:
                added |= {hit.entity_id} - self.chosen.keys()
                if (choice := self.add(hit.entity_id, "semantic")) and hit.fact:
                    choice.near[hit.fact.id] = cosine

    def by_relations(self, in_play: Sequence[str]) -> None:
        """A hidden entity is never brought in this way, and a legendary one always is."""
        canon = self.canon
        for entity in (self.chosen[e].entity for e in in_play if e in self.chosen):
            ties = [(canon.target(f.relation.to), f) for f in entity.facts if f.relation]
            ties += [
                (holder, fact)
                for holder, fact in canon.about(entity.id)
                if fact.relation and canon.target(fact.relation.to) == entity.id
            ]
            for other_id, fact in ties:
                holds = fact.status != "disproven" and not fact.former
                other = canon.entity(other_id) if other_id and holds else None
                if other and other.visibility != "hidden" and other.id not in self.blocked:
                    self.add(other.id, f"relation: {entity.name}")
        for listed in self._marked if in_play else ():
            if listed.head.get("visibility") == "legendary":
                self.add(listed.id, "relation: legendary", hops=1)


_DEFAULTS = Activation().model_dump()
_MEANINGFUL: tuple[Kind, ...] = ("fact", "entity", "note")
