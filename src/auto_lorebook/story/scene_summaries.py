"""What an engine needs to summarise scenes, and the proposals that its summaries become."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.engines.story_protocol import SceneSummary
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.entity import ACCOUNT, Entity, Fact, Scene
from auto_lorebook.lore.proposal import Proposal, scene_draft
from auto_lorebook.lore.view import PLAYERS, View, is_secret_entity
from auto_lorebook.store.draft import items
from auto_lorebook.story.scenes import turns_of
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki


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


def drafted(wiki: Wiki, scene: Scene, telling: SceneSummary, attempt: int = 0) -> Proposal:
    """A name that the scene has is kept. People who are not in the wiki are left out."""
    told = Scene(
        **scene.model_dump(exclude={"name", "summary", "present", "mentioned"}),
        name=(telling.name or scene.name) if scene.name == Scene().name else scene.name,
        summary=telling.summary,
        present=telling.present,
        mentioned=telling.mentioned,
    )
    return scene_draft(_with_ids(wiki, told), attempt)


def _with_ids(wiki: Wiki, scene: Scene) -> Scene:
    target = wiki.index.spellings().target

    def ids(references: Sequence[str]) -> list[str]:
        found = dict.fromkeys(filter(None, map(target, references)))
        return list(filter(wiki.index.name_of, found))

    present = ids(scene.present)
    mentioned = [entity_id for entity_id in ids(scene.mentioned) if entity_id not in present]
    return scene.model_copy(update={"present": present, "mentioned": mentioned})


def approve(wiki: Wiki, event: EntityDraft, proposal: Proposal) -> None:
    scene = _with_ids(wiki, proposal.scenes[0])
    fields = {key: scene.data().get(key) for key in ("name", "summary", "present", "mentioned")}
    event.set_on_scene(scene.id, **fields)
    if event.data.get("completed") and _is_compiled(event):
        event.set("completed", None)


def _is_compiled(event: EntityDraft) -> bool:
    """By now: its account may have been approved in this same change."""
    facts = map(Fact.model_validate, items(event.data, "facts"))
    return any(fact.drawn_from and fact.section == ACCOUNT for fact in facts)
