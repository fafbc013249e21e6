"""What a reading says of its game as a whole: the scenes, the recap, and who is in the party."""

import re
from collections.abc import Sequence

from pydantic import Field

from auto_lorebook.lore.entity import Fact, Scene, scene_id
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import Turn, turns_at
from auto_lorebook.lore.wording import sentences
from auto_lorebook.pipeline.reading_file import Part, Reading
from auto_lorebook.pipeline.routing import Router
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.retelling import Secrets
from auto_lorebook.wiki.wiki import Wiki


class GameStory(Record):
    scenes: list[Scene] = Field(default_factory=list)  # those in them by name
    recap: str = ""


def scenes_of(wiki: Wiki, info: SourceInfo, reading: Reading) -> list[Scene]:
    """None while part of the source is unread, or once the wiki has scenes of it."""
    filed = (scene for event in wiki.index.with_scenes() for scene in event.scenes)
    if any(scene.source_id == info.source_id for scene in filed):
        return []
    if any(part.state == "failed" for part in reading.parts):
        return []
    turns, mend = wiki.sources.turns(info), wiki.sources.corrections(info).apply
    parts = [part for part in reading.parts if part.locator and part.state != "skipped"]
    if not any(part.scene_notes for part in parts):
        return []
    scenes = []
    for part in (part for part in parts if part.scene_notes or part.is_recap):
        scene = _scene(part, turns)
        scene.source_id, scene.name = info.source_id, mend(scene.name)
        scene.summary = scene.summary and mend(scene.summary)
        scene.id = scene_id(scene)
        scenes.append(scene)
    return scenes


def _scene(part: Part, turns: Sequence[Turn]) -> Scene:
    notes, said = part.scene_notes, [turns[n] for n in turns_at(turns, part.locator)]
    is_secret = bool(said) and all(turn.secret for turn in said)
    whispers = (Fact(text=s) for t in said if t.secret for s in sentences(t.text) if s.strip())
    whispered = Secrets([] if is_secret else whispers, lambda _: [])
    told = (s for s in sentences(notes.get("Summary", "")) if not whispered.are_retold_by(s, []))

    def listed(label: str) -> list[str]:
        return [name.strip() for name in notes.get(label, "").split(";") if name.strip()]

    return Scene(
        # The offline engine ends a title with topic words, which help a reader and spoil a name.
        name=re.sub(r" \([a-z, ]+\)$", "", part.front.title) or Scene().name,
        locator=part.locator,
        summary="".join(told).strip() or None,
        present=listed("Present"),
        mentioned=listed("Mentioned"),
        secret=is_secret,
    )


def with_known_names(router: Router, scenes: list[Scene]) -> list[Scene]:
    """Each person in them by their entity's name."""
    for scene in scenes:
        scene.present = list(dict.fromkeys(router.route(name).name for name in scene.present))
        others = dict.fromkeys(router.route(name).name for name in scene.mentioned)
        scene.mentioned = [name for name in others if name not in scene.present]
    return scenes


def newcomers(router: Router) -> list[str]:
    """The player characters who have never been in the party."""
    canon = Canon(router.wiki)
    ties = canon.about(canon.party.id) if canon.party else []
    have_been = {held.entity_id for held in ties if held.fact.relation}
    routes = (route for route in router.distinct() if route.played_by)
    return [r.name for r in routes if r.category == "characters" and r.entity_id not in have_been]
