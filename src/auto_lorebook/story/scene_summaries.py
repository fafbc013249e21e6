"""Has an engine summarise scenes, and keeps each summary aside until a person approves it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.engines.story_protocol import SceneSummary
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.entity import Entity, Scene
from auto_lorebook.lore.view import PLAYERS, View, is_secret_entity
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.layout import scene_draft_path
from auto_lorebook.story.scenes import reopen, turns_of
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


class DraftedScene(Scene):
    attempt: int = 0  # how many times a person has asked for another


def assignments(
    wiki: Wiki, scenes: Sequence[tuple[Entity, Scene]], attempt: int = 0, hint: str | None = None
) -> list[Assignment]:
    """Unless a scene is secret, its engine never sees what the players may not."""
    whole, players = Canon(wiki), Canon(wiki, View(PLAYERS))
    read, jobs = cache(_whole_source), []
    for event, scene in scenes:
        canon = whole if scene.secret or is_secret_entity(event) else players
        base = read(canon, scene.source_id or "")
        span = turns_of(base.turns, scene.locator, base.source)
        jobs.append(replace(base, passages=[span], attempt=attempt, hint=hint))
    return jobs


def _whole_source(canon: Canon, source_id: str) -> Assignment:
    wiki = canon.wiki
    info, context = wiki.sources.info(source_id), wiki.context()
    mend = wiki.sources.corrections(info).apply
    turns = [replace(turn, text=mend(turn.text)) for turn in canon.turns_to_summarise(info)]
    speakers = [*info.context.speakers, *context.recurring_speakers]
    people = [*{turn.speaker or "" for turn in turns}, *(s.character or "" for s in speakers)]
    said = " ".join([*(turn.text for turn in turns), *people])
    ids = sorted({spelling.target for spelling in wiki.index.spellings().all_named(said)})
    known = list(map(Name.of, canon.entities(ids)))
    return Assignment(turns, info, context, speakers, known)


def drafted(wiki: Wiki, scene: Scene, telling: SceneSummary, attempt: int = 0) -> DraftedScene:
    """A name that the scene has is kept. People who are not in the wiki are left out."""

    def ids(names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(i for name in names for i in wiki.index.named(name)[:1]))

    present = ids(telling.present)
    return DraftedScene(
        **scene.model_dump(exclude={"name", "summary", "present", "mentioned", "attempt"}),
        name=(telling.name or scene.name) if scene.name == Scene().name else scene.name,
        summary=telling.summary or None,
        present=present,
        mentioned=[entity_id for entity_id in ids(telling.mentioned) if entity_id not in present],
        attempt=attempt,
    )


def awaiting(wiki: Wiki, scene: Scene) -> DraftedScene | None:
    """A summary made while the scene was secret, or of other lines, is no longer offered."""
    if not wiki.folder.exists(scene_draft_path(scene)):
        return None
    found = wiki.folder.record(DraftedScene, scene_draft_path(scene))
    return found if (found.locator, found.secret) == (scene.locator, scene.secret) else None


def keep_for_review(wiki: Wiki, drafts: Sequence[DraftedScene]) -> None:
    with wiki.changing("Draft scene summaries") as draft:
        for scene in drafts:
            draft.put(scene_draft_path(scene), scene)


def approve(draft: Draft, event: Entity, scene: DraftedScene) -> None:
    stored = scene.data()
    fields = {key: stored.get(key) for key in ("name", "summary", "present", "mentioned")}
    EntityDraft(draft, event.id).set_on_scene(scene.id, **fields)
    reopen(draft, event)
    draft.delete(scene_draft_path(scene))
