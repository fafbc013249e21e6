"""Captures, changes and removes scenes, and tells a game's recap."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from auto_lorebook.app.changes import apply
from auto_lorebook.app.command_lines import command_line
from auto_lorebook.app.models import CostGuard
from auto_lorebook.app.user import User
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.lore.entity import Entity, Scene
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.view import PLAYERS, View, is_secret_entity
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.read_stage import current_reading
from auto_lorebook.store.draft import Draft
from auto_lorebook.story import recap as recaps
from auto_lorebook.story import scenes
from auto_lorebook.story.events import event_called, find_event, near_miss, new_event
from auto_lorebook.story.scenes import Stretch
from auto_lorebook.story.telling import USUAL_WORDS, Telling, latest_games, telling
from auto_lorebook.story.timeline import timeline
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon, find_source
from auto_lorebook.wiki.wiki import Wiki

Fields = Mapping[str, Any]  # None stands for one that was not given

_FACTS_WOVEN = 30


def _fields(wiki: Wiki, fields: Fields) -> dict[str, Any]:
    given = {key: value for key, value in fields.items() if value is not None}
    for key in (key for key in ("present", "mentioned") if key in given):
        given[key] = [wiki.find(name).id for name in given[key] if name]
    if "present" in given and "mentioned" in given:
        given["mentioned"] = [who for who in given["mentioned"] if who not in given["present"]]
    return given | {key: given[key].strip() for key in ("name", "summary") if key in given}


def _reopen(user: User, draft: Draft, event: Entity) -> None:
    if scenes.reopen(draft, event):
        user.warn(
            f"The text of {event.name} stays as it was compiled. Bring it up to date with "
            f"`auto-lorebook timeline compile {event.slug}`."
        )


def _event(
    work: Workspace, draft: Draft, name: str | None, date: str | None
) -> tuple[EntityDraft, str | None]:
    """The event to file a scene under, and the question to ask if it has to be made."""
    wiki = work.wiki
    event = event_called(wiki, name) if name else timeline(Canon(wiki, View(PLAYERS))).current
    if event and date:
        remedy = command_line("timeline", "set", event.slug, "--date", date)
        raise LoreError(f"{event.name} exists already. To date it, run `{remedy}`.")
    if event:
        if is_secret_entity(event):
            work.user.warn(f"{event.name} is secret, so players will not see its scenes.")
        return EntityDraft(draft, event.id), None
    if not name:
        raise LoreError("No event is current. Name one, new or old, with --event.")
    made = new_event(wiki, draft, name, wiki.context().calendar.parse(date) if date else None)
    hint = near_miss(wiki, name)
    return made, f'No event is called "{name}".{hint} Make it?' if hint and not date else None


def segments_of(wiki: Wiki, source: SourceInfo) -> list[Stretch]:
    parts = current_reading(wiki, source.source_id).parts
    segments = [Stretch(part.front.title, part.locator) for part in parts if part.locator]
    if not segments:
        raise LoreError(
            f"{source.title} has no segments to offer. Run `auto-lorebook read "
            f"{source.source_id}`, or give --lines or --at."
        )
    return segments


def add_scenes(
    work: Workspace,
    source: SourceInfo,
    pick: Callable[[], list[Stretch]],
    event: str | None,
    date: str | None,
    fields: Fields,
    *,
    preview: bool = True,
) -> list[tuple[Entity, Scene]]:
    """Returns those that were written. `pick` may ask, so it waits until the event is settled."""
    wiki, draft = work.wiki, work.wiki.draft("")
    holder, question = _event(work, draft, event, date)
    stretches, given, added = pick(), _fields(wiki, fields), []
    for title, locator in {stretch.locator: stretch for stretch in stretches}.values():
        stated = {"source_id": source.source_id, "locator": locator} | given
        scene = Scene.model_validate(stated | {"name": given.get("name") or title or None})
        added.append(scenes.capture(wiki, holder, scene))
    draft.label = f"Add {counted(len(added), 'scene')} to {holder.entity.name}"
    _reopen(work.user, draft, holder.entity)
    if question and work.user.yes:
        work.user.warn(question.replace("Make it?", "It is made anew."))
    if not apply(work, draft.change(), question, preview=preview):
        return []
    filed = wiki.find(holder.id)
    return [(filed, scene) for scene in added]


def edit_scene(
    work: Workspace, scene_name: str, given: Fields, where: str | None, event: str | None
) -> None:
    """`where` is a new range of its source, and `event` a new event to file it under."""
    wiki = work.wiki
    holder, scene = scenes.find_scene(Canon(wiki), scene_name)
    fields = _fields(wiki, given)
    if where:
        info = wiki.sources.find_readable(scene.source_id or "")
        fields["locator"] = scenes.stretch_at(wiki.sources.turns(info), where, info).locator
    draft = wiki.draft(f"Edit the scene {scene.id}")
    scenes.edit_scene(draft, holder, scene, fields)
    if event or "summary" in fields:
        _reopen(work.user, draft, holder)
    if event:
        scenes.move_scene(draft, holder, scene, EntityDraft(draft, find_event(wiki, event).id))
    apply(work, draft.change())


def delete_scene(work: Workspace, name: str) -> None:
    wiki = work.wiki
    event, scene = scenes.find_scene(Canon(wiki), name)
    draft = wiki.draft(f"Delete the scene {scene.id}")
    scenes.delete_scene(draft, event, scene)
    _reopen(work.user, draft, event)
    apply(work, draft.change(), f"{draft.label}?")


def tell_recap(
    canon: Canon, guard: CostGuard, source: str | None, length: int | None = None
) -> tuple[SourceInfo, Telling | None]:
    """A game, by default the latest, in at most `length` words. An estimate gives no telling."""
    if source is None:
        game = next(latest_games(canon), None)
    else:
        info = canon.source(find_source(canon.wiki, source, canon.view.audience).source_id)
        game = recaps.recap(canon, info) if info else None
    told = telling(canon, game, for_a_model=guard.model is not None) if game else None
    if not game or not told:
        raise LoreError(
            f"This view has nothing from {source or 'any game'} to recall. Capture its scenes with "
            "`auto-lorebook scenes add SOURCE`, or review its proposals."
        )
    return game.source, guard.spend("Recalling", partial(_at_length, guard, told, length))


def _at_length(guard: CostGuard, told: Telling, length: int | None) -> Telling:
    """What a person approved is told in their words, unless it has to be shorter."""
    is_ready = told.basis == "recap" and not (length and told.within(length) != told)
    if guard.model and not is_ready:
        notes = told.paragraphs[:_FACTS_WOVEN] if told.is_list else told.paragraphs
        woven = guard.story_engine.join([notes], "recap", words=length or USUAL_WORDS)
        told = Telling(woven, told.basis)
    elif told.basis == "facts":
        length = length or USUAL_WORDS
    return told.within(length) if length else told
