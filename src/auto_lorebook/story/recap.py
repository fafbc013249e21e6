"""What each game came to: its scenes, and what was learned."""

from collections import Counter
from dataclasses import dataclass, field

from auto_lorebook.lore.entity import ACCOUNT
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import locator_start
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import FactInView, SeenEntity, SeenScene


@dataclass(frozen=True)
class Recap:
    source: SourceInfo
    scenes: list[tuple[SeenEntity, SeenScene]] = field(default_factory=list)  # each with its event
    learned: list[FactInView] = field(
        default_factory=list
    )  # the facts that it was the first to give

    @property
    def summaries(self) -> list[str]:
        """A game that opens with its own recap is not about the game before."""
        told = [scene for _, scene in self.scenes if scene.summary]
        told = [scene for scene in told if scene.name.partition(":")[0] != "Recap"] or told
        return [scene.summary or "" for scene in told]

    def highlights(self, most: int) -> list[FactInView]:
        """What was learned: a first fact about each entity, those with the most facts first."""
        counts = Counter(held.entity_id for held in self.learned)
        firsts = {held.entity_id: held for held in reversed(self.learned)}
        ranked = [*(firsts[entity_id] for entity_id, _ in counts.most_common()), *self.learned]
        chosen = list(dict.fromkeys(held.fact.id for held in ranked))[:most]
        return [held for held in self.learned if held.fact.id in chosen]


def all_scenes(canon: Canon) -> list[tuple[SeenEntity, SeenScene]]:
    """In the order in which they were played."""
    places = canon.places

    def played(pair: tuple[SeenEntity, SeenScene]) -> tuple[int, float]:
        _, scene = pair
        return places.get(scene.source_id or "", -1), locator_start(scene.locator)

    events = canon.with_scenes()
    return sorted(((event, scene) for event in events for scene in event.scenes), key=played)


def recap(canon: Canon, source: SourceInfo, scenes: list[tuple[SeenEntity, SeenScene]]) -> Recap:
    learned = [
        held
        for held in canon.citing(source.source_id)
        if held.fact.source_id == source.source_id
        and held.fact.status != "disproven"
        and held.fact.section != ACCOUNT
    ]
    learned.sort(key=lambda held: locator_start(held.fact.locator))
    own = [(event, scene) for event, scene in scenes if scene.source_id == source.source_id]
    return Recap(source, own, learned)


def recaps(canon: Canon) -> list[Recap]:
    """One for each source that the view has anything from, in the order of the story."""
    scenes = all_scenes(canon)
    sources = map(canon.source, canon.places)
    found = (
        recap(canon, source, scenes) for source in sources if source and not source.is_imported
    )
    return [each for each in found if each.scenes or each.learned]
