"""Decides which of one wiki's entities a conversation calls for, and says why."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from auto_lorebook.index.rows import EntityRow
from auto_lorebook.lore.entity import TIERS, Activation
from auto_lorebook.lore.names import name_key, without_articles, words
from auto_lorebook.lore.wording import is_common
from auto_lorebook.recall.documents import Hit, entity_hit, fact_hit
from auto_lorebook.recall.keywords import KeywordScanner
from auto_lorebook.recall.short_names import short_names, things_meant
from auto_lorebook.recall.topic import ON_TOPIC, SOME, Search, is_sure
from auto_lorebook.recall.variants import name_starts, respelled
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import SeenEntity, SeenFact

if TYPE_CHECKING:
    from auto_lorebook.recall.semantic import Semantic

MAX_RECURSION = 3
_PASSAGES = 2
_WHOLE = 3  # how many of the best that were found bring all of their entity, if they are sure
# The order in which reasons claim the budget.
_STRENGTH = ("pinned", "keyword", "director", "semantic", "search", "relation")
_GUESSES = _STRENGTH[3:]


@dataclass
class Choice:
    canon: Canon
    entity: SeenEntity
    reasons: list[str] = field(default_factory=list)
    # What search or a fact's own settings picked of it, each with its place among all such.
    found: list[tuple[float, Hit]] = field(default_factory=list)
    hops: int = 0  # how far it is from what was really said
    is_partial: bool = False  # only what was `found` is wanted

    @property
    def is_called_for(self) -> bool:
        """By name, by a pin or by the director, as against by a guess or a tie."""
        return not any(reason.startswith(_GUESSES) for reason in self.reasons[:1])

    @property
    def strength(self) -> tuple[int, int]:
        return min(_STRENGTH.index(reason.partition(":")[0]) for reason in self.reasons), self.hops


def keywords_of(listed: EntityRow) -> list[str]:
    """A name is known with or without its article. An imported entry has only its own keys."""
    own = listed.head.get("activation", {}).get("keywords", [])
    if _is_from_a_book(listed):
        return list(own)
    names = [listed.name, *listed.aliases]
    return list(
        dict.fromkeys([*own, *names, *without_articles(names), *listed.head.get("tags", ())])
    )


def _is_from_a_book(listed: EntityRow) -> bool:
    return bool(listed.head.get("activation", {}).get("keywords") and listed.head.get("origin"))


def is_usable(fact: SeenFact) -> bool:
    """What is disproven would only mislead a model."""
    return fact.status != "disproven" and fact.activation.enabled


def is_pinned(listed: EntityRow) -> bool:
    return bool(listed.head.get("activation", {}).get("pinned")) or listed.priority >= TIERS["core"]


def is_enabled(listed: EntityRow) -> bool:
    return bool(listed.head.get("activation", {}).get("enabled", True))


class Chooser:
    def __init__(self, canon: Canon, warnings: dict[str, None]) -> None:
        self.canon, self._warnings = canon, warnings
        self.chosen: dict[str, Choice] = {}
        self.blocked: dict[str, tuple[str, str]] = {}  # id: name, and why it did not fire
        self.passages: list[Hit] = []
        self.pinned_facts: dict[str, Choice] = {}  # apart, so that talk never changes their entries
        self._marked = canon.only_seen(canon.wiki.index.marked())
        self._marked_facts = [held for held in canon.keyed_or_pinned() if is_usable(held.fact)]

    def add(
        self, entity_id: str, reason: str, hops: int = 0, *, partly: bool = False
    ) -> Choice | None:
        if entity_id not in self.chosen:
            entity = self.canon.entity(entity_id)
            if entity is None or not entity.activation.enabled:
                return None
            self.chosen[entity_id] = Choice(self.canon, entity, hops=hops, is_partial=partly)
        choice = self.chosen[entity_id]
        choice.is_partial &= partly
        kinds = {known.partition(":")[0] for known in choice.reasons}
        if not kinds & {"pinned", reason.partition(":")[0]}:
            choice.reasons.append(reason)
        return choice

    def by_pins(self) -> None:
        for listed in filter(is_pinned, self._marked):
            self.add(listed.id, "pinned")
        for held in (held for held in self._marked_facts if held.fact.activation.pinned):
            entity = self.canon.entity(held.entity_id)
            if entity and entity.activation.enabled:
                alone = Choice(self.canon, entity, ["pinned"], is_partial=True)
                choice = self.chosen.get(entity.id) or self.pinned_facts.setdefault(
                    entity.id, alone
                )
                choice.found.append((-1, fact_hit(self.canon, held)))

    def by_keywords(self, messages: Sequence[str], depth: int, recursive: bool) -> list[str]:
        """Returns the entities that the text itself calls for, pinned ones among them."""
        direct, scanned = self._scan(messages, depth, 0, ""), set[str]()
        for hops in range(1, MAX_RECURSION + 1 if recursive else 0):
            whole = {e for e, choice in self.chosen.items() if not choice.is_partial}
            for entity_id in sorted(whole - scanned):
                entity = self.chosen[entity_id].entity
                lore = [entity.summary or "", *(f.text for f in entity.facts if is_usable(f))]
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
        short = {e: word for word, e in short_names(self.canon, scanner.text(depth)).items()}
        named |= set(map(self.canon.stored_id, short))
        plain = filter(None, map(index.listed, sorted(named - marked)))
        for listed in filter(is_enabled, (*self._marked, *self.canon.only_seen(list(plain)))):
            settings = Activation.model_construct(**_DEFAULTS | listed.head.get("activation", {}))
            keywords = keywords_of(listed)
            from_a_book = _is_from_a_book(listed)
            if listed.id in short and not from_a_book:
                keywords.append(short[listed.id].capitalize())
            keyword, passes = scanner.fires(keywords, settings, from_a_book)
            if keyword and passes:
                self.add(listed.id, f"keyword: {keyword}{where}", hops)
                fired.append(listed.id)
                if is_common(name_key(keyword)) or (len(keyword) < 3 and keyword.isascii()):
                    note = f'{listed.name} fires on "{keyword}", which is very short or common.'
                    self._warnings[note] = None
            elif keyword:
                why = f"keyword: {keyword}, but its secondary keys ({settings.logic}) say no"
                self.blocked.setdefault(listed.id, (listed.name, why))
        for held in self._marked_facts:
            keyword, _ = scanner.fires(held.fact.activation.keywords, _PLAIN, False)
            reason = f"keyword: {keyword}{where}"
            choice = self.add(held.entity_id, reason, hops, partly=True) if keyword else None
            if choice and "pinned" not in choice.reasons:
                choice.found.append((-1, fact_hit(self.canon, held)))
        return fired

    def by_search(self, said: Sequence[str], semantic: "Semantic | None", search: Search) -> None:
        """Adds what search ranks best for each of the last messages, if it is to the point."""
        for age, message in enumerate(reversed(said)):
            for entity in self.canon.entities(things_meant(self.canon, message).values()):
                if self._is_open_to_search(entity_hit(entity), by_meaning=False):
                    self.add(entity.id, "search")
            found = search(self.canon, message, semantic)
            self._warnings.update(dict.fromkeys(found.notes))
            for place, hit in enumerate(found.hits, age * SOME):
                self._take(hit, place)

    def _take(self, hit: Hit, place: float) -> None:
        if hit.passage:
            if len(self.passages) < _PASSAGES and hit.text not in (p.text for p in self.passages):
                self.passages.append(hit)
            return
        if not hit.entity_id or (hit.fact and not is_usable(hit.fact)):
            return
        by_meaning = hit.likeness >= ON_TOPIC
        choice = self.chosen.get(hit.entity_id)
        if not choice or choice.is_partial:
            if not self._is_open_to_search(hit, by_meaning):
                return
            # It stands under an entity that is in already, if it is about that one too.
            about = self.canon.targets(hit.fact.about) if hit.fact else []
            whole = (c for e in about if (c := self.chosen.get(e)) and c.is_called_for)
            is_whole = place < _WHOLE and is_sure(hit)
            choice = next(whole, None) or self.add(
                hit.entity_id, "semantic" if by_meaning else "search", partly=not is_whole
            )
        if choice and "pinned" not in choice.reasons:
            choice.found.append((place, hit))

    def _is_open_to_search(self, hit: Hit, by_meaning: bool) -> bool:
        """An author who set conditions on an entry's words has said which words call for it."""
        entity = self.canon.entity(hit.entity_id or "")
        if not entity or not entity.activation.enabled or entity.id in self.blocked:
            return False
        own = entity.activation
        has_rules = own.secondary or own.case_sensitive or own.scan_depth is not None
        if own.keywords and (hit.kind == "entity" or entity.origin):
            has_rules = True
        return by_meaning or not (has_rules or entity.visibility == "hidden")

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
                holds = is_usable(fact) and not fact.former
                other = canon.entity(other_id) if other_id and holds else None
                if other and other.visibility != "hidden" and other.id not in self.blocked:
                    self.add(other.id, f"relation: {entity.name}")
        for listed in self._marked if in_play else ():
            if listed.head.get("visibility") == "legendary":
                self.add(listed.id, "relation: legendary", hops=1)


_PLAIN = Activation()
_DEFAULTS = _PLAIN.model_dump()
