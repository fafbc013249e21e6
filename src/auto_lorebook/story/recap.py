"""What each game came to: its recap, its scenes, what was learned and what changed."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from auto_lorebook.lore.attributes import KNOWN, PROGRESS, PROGRESSES, usual_word
from auto_lorebook.lore.entity import ACCOUNT
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import locator_start
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import in_story_order, set_by
from auto_lorebook.wiki.view.seen import Attribute, FactInView, SeenEntity, SeenScene


class Recap(NamedTuple):
    source: SourceInfo
    scenes: list[tuple[SeenEntity, SeenScene]]  # each with its event
    learned: list[FactInView]  # the facts that it first gave
    events: list[SeenEntity]  # those whose `recap_of` it is

    @property
    def account(self) -> list[FactInView]:
        """The approved recap, a fact a paragraph."""
        told = (FactInView(event.id, fact) for event in self.events for fact in event.facts)
        return [h for h in told if h.fact.section == ACCOUNT and h.fact.status != "disproven"]


def all_scenes(canon: Canon) -> list[tuple[SeenEntity, SeenScene]]:
    """In the order in which they were played."""
    places = canon.places

    def played(pair: tuple[SeenEntity, SeenScene]) -> tuple[int, float]:
        _, scene = pair
        return places.get(scene.source_id or "", -1), locator_start(scene.locator)

    events = canon.with_scenes()
    return sorted(((event, scene) for event in events for scene in event.scenes), key=played)


def recap(canon: Canon, source: SourceInfo) -> Recap:
    """Its cost follows the game, not the wiki."""
    source_id = source.source_id
    learned = [
        held
        for held in canon.citing(source_id)
        if held.fact.source_id == source_id
        and held.fact.status != "disproven"
        and held.fact.section != ACCOUNT
    ]
    # What was added by hand comes after what was said, as it does for attributes.
    learned.sort(key=lambda held: (not held.fact.locator, locator_start(held.fact.locator)))
    events = canon.events_of(source_id)
    scenes = [
        (event, scene)
        for event in events
        for scene in event.scenes
        if source_id == (scene.source_id or event.recap_of)
    ]
    scenes.sort(key=lambda pair: locator_start(pair[1].locator))
    return Recap(source, scenes, learned, [e for e in events if e.recap_of == source_id])


def game_source(canon: Canon, source_id: str | None) -> SourceInfo | None:
    """None for a source that is missing, or is an imported book."""
    info = canon.source(source_id) if source_id else None
    return None if info is None or info.is_imported else info


def recaps(canon: Canon) -> list[Recap]:
    """One for each source that the view has anything from, in the order of the story."""
    sources = filter(None, (game_source(canon, source_id) for source_id in canon.places))
    found = (recap(canon, source) for source in sources)
    return [each for each in found if each.scenes or each.learned or each.events]


class GameChange(NamedTuple):
    """A thread that was opened, advanced or closed; an attribute set; or a fact ended."""

    kind: Literal["opened", "advanced", "closed", "set", "ended"]
    entity_id: str  # whose thread, attribute or fact it is
    by: FactInView  # the fact of this game that did it
    attribute: str = ""  # for "set" and "closed"
    value: Attribute | None = None  # the same; its text is empty if the attribute was unset
    ended: FactInView | None = None


def changes(canon: Canon, game: Recap) -> list[GameChange]:
    """Threads, then each attribute as the game left it, the weightiest first, then endings."""
    believed = [held for held in game.learned if held.fact.is_believed]
    endings = {
        old.fact.id: GameChange("ended", old.entity_id, held, ended=old)
        for held in believed
        for old in filter(None, map(canon.fact_with_id, held.fact.ends))
        if old.fact.status != "disproven"
    }
    values = {
        (held.entity_id, name): GameChange(
            "set", held.entity_id, held, name, set_by(canon, held.fact, name)
        )
        for held in believed
        for name in held.fact.sets
    }
    values = {key: change for key, change in values.items() if change.by.fact.id not in endings}
    attributes = [c for c in values.values() if not c.entity_id.startswith("threads/")]
    order = {name: place for place, name in enumerate(KNOWN)}
    attributes.sort(key=lambda c: (order.get(c.attribute, len(order)), -c.by.fact.importance))
    return [*_thread_changes(canon, game, values), *attributes, *endings.values()]


def _thread_changes(
    canon: Canon, game: Recap, values: dict[tuple[str, str], GameChange]
) -> Iterator[GameChange]:
    """One that was opened and closed in the same game gives both."""
    latest = {h.entity_id: h for h in game.learned if h.entity_id.startswith("threads/")}
    for thread in canon.entities(latest):
        told = (fact for fact in thread.facts if fact.status != "disproven")
        first = in_story_order(canon, told, lambda fact: fact)[0]
        is_new = first.source_id == game.source.source_id
        if is_new:
            yield GameChange("opened", thread.id, FactInView(thread.id, first))
        last = values.get((thread.id, PROGRESS))
        if last and last.value and usual_word(PROGRESS, last.value.text) in PROGRESSES[1:]:
            yield GameChange("closed", thread.id, last.by, PROGRESS, last.value)
        elif not is_new:
            yield GameChange("advanced", thread.id, latest[thread.id])
