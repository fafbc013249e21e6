"""The `scenes` commands that only look."""

from typing import Annotated, Any

import typer

from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.scenes import tell_recap
from auto_lorebook.cli.completion import scene_ids
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    As,
    ByHand,
    Discord,
    EngineName,
    Estimate,
    Json,
    MaxCost,
    Until,
    Yes,
    argument,
    event_option,
    source_argument,
)
from auto_lorebook.cli.terminal.output import say, show, show_json, show_table
from auto_lorebook.cli.terminal.sheets import show_sheet
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.lore.entity import Entity, Scene
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.lore.wording import shortened
from auto_lorebook.story import recap as recaps
from auto_lorebook.story.drafts import StoryDrafts
from auto_lorebook.story.scenes import find_scene
from auto_lorebook.story.sheet import Line, fits_discord, for_discord, told_lines
from auto_lorebook.story.telling import Telling
from auto_lorebook.wiki.view.canon import Canon, find_source

SceneName = Annotated[str, argument("SCENE", "Its name, or the start of its id.", scene_ids)]


def names_of(canon: Canon, references: list[str]) -> list[str]:
    return [canon.name_of(canon.target(ref) or "") or ref for ref in references]


def _where(canon: Canon, scene: Scene) -> str:
    source = canon.source(scene.source_id)
    return ", ".join(filter(None, [source.title if source else scene.source_id, scene.locator]))


def show_scene(canon: Canon, event: Entity, scene: Scene) -> None:
    where = _where(canon, scene)
    # A game's own event has the title of its source.
    is_named = f"{where}, ".startswith(f"{event.name}, ")
    place = where if is_named else ", ".join(filter(None, [event.name, where]))
    secret = ("  SECRET" if scene.secret else "", "bold red")
    show((scene.name, "bold cyan"), (f"  {place}", "dim"), secret)
    show(scene.summary or ("It has no summary.", "dim"))
    for label, references in (("Present", scene.present), ("Mentioned", scene.mentioned)):
        if references:
            show((f"{label}: ", "bold"), ", ".join(names_of(canon, references)))


def _state(canon: Canon, scene: Scene) -> str:
    if canon.view.audience is None and StoryDrafts(canon.wiki).of_scene(scene):
        return "to review"
    return "done" if scene.summary else "none"


def scene_json(canon: Canon, event: Entity, scene: Scene) -> dict[str, Any]:
    return scene.model_dump(mode="json") | {
        "event": event.id,
        "awaits_review": _state(canon, scene) == "to review",
    }


def list_scenes(
    source: Annotated[str | None, source_argument("every source")] = None,
    event: Annotated[str | None, event_option("Only its scenes.")] = None,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """List scenes in the order in which they were played.

    Example: auto-lorebook scenes list session-01
    """
    with viewed(audience, until) as canon:
        source_id = source and find_source(canon.wiki, source, canon.view.audience).source_id
        event_id = None if event is None else canon.find(event).id
        found = [
            (holder, scene)
            for holder, scene in recaps.all_scenes(canon)
            if source_id in (None, scene.source_id) and event_id in (None, holder.id)
        ]
        if as_json:
            show_json([scene_json(canon, *pair) for pair in found])
        elif found:
            rows = ((s.id, s.name, e.name, _where(canon, s), _state(canon, s)) for e, s in found)
            show_table(("Id", "Scene", "Event", "Where", "Summary"), rows)
        else:
            say("There are none yet. Try `auto-lorebook scenes add SOURCE`.")


def show_one(
    name: SceneName,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Show a scene's summary, and who was there.

    Example: auto-lorebook scenes show "The night ferry"
    """
    with viewed(audience, until) as canon:
        event, scene = find_scene(canon, name)
        show_json(scene_json(canon, event, scene)) if as_json else show_scene(canon, event, scene)


def recap(
    source: Annotated[str | None, source_argument("the latest game")] = None,
    length: Annotated[
        int | None, typer.Option(min=10, max=5000, metavar="WORDS", help="At most so many words.")
    ] = None,
    discord: Discord = False,
    audience: As = PLAYERS,
    until: Until = None,
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Give a "previously on" to read out: a game's recap, its scenes, or what was learned.

    Example: auto-lorebook scenes recap --length 120 --discord
    """
    options = ModelOptions(engine, estimate, max_cost, by_hand)
    with viewed(audience, until) as canon, CostGuard(canon.wiki, Keyboard(yes), options) as guard:
        info, told = tell_recap(canon, guard, source, length)
        setting = canon.setting.name
    if told is None:
        return
    title = f"Previously on {shortened(setting, 200)}…" if setting else "Previously…"

    def lines(told: Telling) -> list[Line]:
        return [Line("paragraph", "", title), *told_lines(told)]

    if discord:
        told = told.cut_until(lambda cut: fits_discord(lines(cut)))
    if as_json:
        text = for_discord(lines(told)) if discord else told.text
        show_json({"source_id": info.source_id, "text": text})
        return
    show_sheet(lines(told), discord=discord, plain=True)
    if told.basis == "facts":
        say(("\nIt has no recap, so this is what was learned.", "dim"))
