"""Captures, finds, edits and deletes scenes."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from auto_lorebook.lore.change import Asked
from auto_lorebook.lore.entity import Entity, Scene, scene_id
from auto_lorebook.lore.errors import LoreError, NotFoundError, did_you_mean
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import STORY, scene_draft_id
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import Turn, locator, locator_seconds, turns_at
from auto_lorebook.store.draft import Draft
from auto_lorebook.story.recap import all_scenes
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.pending_edits import drop_proposal
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


class Stretch(NamedTuple):
    """A run of a source that could be a scene."""

    title: str
    locator: str


def turns_of(turns: Sequence[Turn], where: str | None, source: SourceInfo) -> range:
    if found := turns_at(turns, where):
        end = turns[-1].end or (turns[-1].start or 0) + 60
        if (locator_seconds(where) or 0) <= end:  # any later time would find the last turn
            return found
    raise LoreError(
        f'Nothing is said at "{where or ""}" in {source.title}, which runs over {locator(turns)}.'
    )


def joined_segments(
    turns: Sequence[Turn], segments: Sequence[Stretch], numbers: Sequence[int], source: SourceInfo
) -> Stretch:
    """`numbers` count from 1."""
    if not all(1 <= number <= len(segments) for number in numbers):
        raise LoreError(f"{source.title} has segments 1 to {len(segments)}.")
    low, high = min(numbers), max(numbers)
    if gap := sorted(set(range(low, high + 1)) - set(numbers)):
        raise LoreError(
            f"A scene has no gaps, but segment {gap[0]} is left out. Give {low}-{high}, or add "
            "--each for a scene a segment."
        )
    spans = [turns_of(turns, segment.locator, source) for segment in segments[low - 1 : high]]
    whole = turns[min(span.start for span in spans) : max(span.stop for span in spans)]
    # The offline engine ends a title with topic words, which help a reader and spoil a name.
    return Stretch(re.sub(r" \([a-z, ]+\)$", "", segments[low - 1].title), locator(whole))


def stretch_at(turns: Sequence[Turn], where: str, source: SourceInfo) -> Stretch:
    span = turns_of(turns, where, source)
    return Stretch("", locator(turns[span.start : span.stop]))


def capture(wiki: Wiki, event: EntityDraft, scene: Scene) -> Scene:
    scene.id = scene_id(scene)
    for holder in wiki.index.with_scenes():
        if same := next((other for other in holder.scenes if other.id == scene.id), None):
            raise LoreError(
                f'{scene.locator} is the scene "{same.name}" of {holder.name} already. Change it '
                f"with `auto-lorebook scenes edit {same.id} --summary TEXT`."
            )
    event.add_scene(scene.data())
    return scene


def find_scene(canon: Canon, wanted: str) -> tuple[Entity, Scene]:
    """By its id, its name, or the start of its id."""
    scenes = all_scenes(canon)
    found = (
        [(event, scene) for event, scene in scenes if scene.id == wanted]
        or [(event, scene) for event, scene in scenes if name_key(scene.name) == name_key(wanted)]
        or [(event, scene) for event, scene in scenes if wanted and scene.id.startswith(wanted)]
    )
    if len(found) > 1:
        ids = " or ".join(scene.id for _, scene in found[:3])
        raise LoreError(f'"{wanted}" could be {ids}. Give one of those ids.')
    if not found:
        hint = did_you_mean(wanted, (scene.name for _, scene in scenes))
        raise NotFoundError(f'No scene is called "{wanted}".{hint} See `auto-lorebook scenes`.')
    return found[0]


def reopen(draft: Draft, event: Entity) -> bool:
    """An event whose scenes change is no longer completed. Returns whether its text is behind."""
    if is_compiled := any(fact.drawn_from for fact in event.account):
        EntityDraft(draft, event.id).set("completed", None)
    return is_compiled


def edit_scene(draft: Draft, event: Entity, scene: Scene, fields: dict[str, Any]) -> None:
    """Words that a person gives outdate any summary that awaits review."""
    draft.asked |= Asked.to_mark(fields.get("secret"))
    written = Scene.model_validate({key: value for key, value in fields.items() if value}).data()
    EntityDraft(draft, event.id).set_on_scene(scene.id, **{key: written.get(key) for key in fields})
    if "summary" in fields or "locator" in fields:
        drop_proposal(draft, STORY, scene_draft_id(scene))


def move_scene(draft: Draft, event: Entity, scene: Scene, to: EntityDraft) -> None:
    if to.id != event.id:
        stored = EntityDraft(draft, event.id).remove_scene(scene.id)
        to.add_scene({"id": scene.id} | stored)


def delete_scene(draft: Draft, event: Entity, scene: Scene) -> None:
    EntityDraft(draft, event.id).remove_scene(scene.id)
    drop_proposal(draft, STORY, scene_draft_id(scene))
