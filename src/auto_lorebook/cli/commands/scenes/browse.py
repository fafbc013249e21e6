"""The `scenes` commands that only look."""

from typing import Annotated, Any

from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.scenes import tell_recap
from auto_lorebook.cli.completion import scene_ids
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    As,
    EngineName,
    Estimate,
    Json,
    MaxCost,
    SourceName,
    Until,
    Yes,
    argument,
    event_option,
    source_argument,
)
from auto_lorebook.cli.terminal.output import say, show, show_json, show_table
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.lore.entity import Entity, Scene
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.story import recap as recaps
from auto_lorebook.story.drafts import StoryDrafts
from auto_lorebook.story.scenes import find_scene
from auto_lorebook.wiki.view.canon import Canon, find_source

SceneName = Annotated[str, argument("SCENE", "Its name, or the start of its id.", scene_ids)]


def names_of(canon: Canon, references: list[str]) -> list[str]:
    return [canon.name_of(canon.target(ref) or "") or ref for ref in references]


def _where(canon: Canon, scene: Scene) -> str:
    source = canon.source(scene.source_id)
    return ", ".join(filter(None, [source.title if source else scene.source_id, scene.locator]))


def show_scene(canon: Canon, event: Entity, scene: Scene) -> None:
    place = ", ".join(filter(None, [event.name, _where(canon, scene)]))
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
    source: SourceName,
    audience: As = PLAYERS,
    until: Until = None,
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Give a "previously on" to read out: from a game's scenes, or else from what was learned.

    Example: auto-lorebook scenes recap session-01
    """
    options = ModelOptions(engine, estimate, max_cost)
    with viewed(audience, until) as canon, CostGuard(canon.wiki, Keyboard(yes), options) as guard:
        found, told = tell_recap(canon, guard, source)
        setting = canon.setting.name
    if told is None:
        return
    if as_json:
        show_json({"source_id": found.source.source_id, "text": "\n\n".join(told)})
        return
    show((f"Previously on {setting}…" if setting else "Previously…", "bold"))
    for paragraph in told:
        show("\n", paragraph)
    if not found.summaries:
        say(("\nIt has no summarised scenes, so this is from its facts.", "dim"))
