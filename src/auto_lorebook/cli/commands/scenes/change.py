"""The `scenes` commands that write what a person says."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from auto_lorebook.cli.asking import ask, has_terminal
from auto_lorebook.cli.changing import apply
from auto_lorebook.cli.commands.scenes.browse import SceneName
from auto_lorebook.cli.commands.scenes.summarise import Summariser
from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import (
    DryRun,
    EngineName,
    Lines,
    MaxCost,
    Secret,
    SourceName,
    WorldDay,
    Yes,
    entities_option,
    event_option,
    flag,
    option,
    parse_numbers,
    parse_span,
)
from auto_lorebook.cli.output import command_line, say, show_table, warn
from auto_lorebook.cli.spending import CostGuard, ModelOptions
from auto_lorebook.lore.entity import Entity, Scene
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import is_locator
from auto_lorebook.lore.view import PLAYERS, View, is_secret_entity
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.read_stage import current_reading
from auto_lorebook.store.draft import Draft
from auto_lorebook.story import scenes
from auto_lorebook.story.events import event_called, find_event, near_miss, new_event
from auto_lorebook.story.scenes import Stretch
from auto_lorebook.story.timeline import timeline
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

Name = Annotated[str | None, option("--name", metavar="TEXT", help="The scene's name.")]
Summary = Annotated[str | None, option("--summary", metavar="TEXT", help="What happened in it.")]
At = Annotated[
    str | None, option("--at", metavar="RANGE", help='Such as 0:10:00-0:25:00, or "pages 3-5".')
]
Present = Annotated[list[str] | None, entities_option("--present", "Someone who was there.")]
Mentioned = Annotated[list[str] | None, entities_option("--mentioned", "Someone spoken of.")]


def _where(lines: str | None, at: str | None) -> str | None:
    if at and not is_locator(at):
        raise typer.BadParameter(f'"{at}" is not a range. Write it like 0:10:00-0:25:00.')
    return "lines {}-{}".format(*parse_span(lines)) if lines else at


def _fields(wiki: Wiki, **given: Any) -> dict[str, Any]:
    for key in ("present", "mentioned"):
        given[key] = given[key] and [wiki.find(name).id for name in given[key] if name]
    if given["present"] and given["mentioned"]:
        given["mentioned"] = [who for who in given["mentioned"] if who not in given["present"]]
    given |= {key: given[key].strip() for key in ("name", "summary") if given[key]}
    return {key: value for key, value in given.items() if value is not None}


def _offered(wiki: Wiki, source: SourceInfo, numbers: str | None, each: bool) -> list[Stretch]:
    parts = current_reading(wiki, source.source_id).parts
    segments = [Stretch(part.front.title, part.locator) for part in parts if part.locator]
    if not segments:
        raise LoreError(
            f"{source.title} has no segments to offer. Run `auto-lorebook read "
            f"{source.source_id}`, or give --lines or --at."
        )
    turns = wiki.sources.turns(source)

    def stretches(numbers: str | None) -> list[Stretch]:
        chosen = parse_numbers(numbers) if numbers else range(1, len(segments) + 1)
        groups: Sequence[Sequence[int]] = [[n] for n in chosen] if each else [chosen]
        return [scenes.joined_segments(turns, segments, group, source) for group in groups]

    if not numbers and not each:
        show_table(("", "Where", "Segment"), ((n, s[1], s[0]) for n, s in enumerate(segments, 1)))
        if not has_terminal() or not (numbers := ask("Segments, such as 2-4", check=stretches)):
            raise LoreError("Say which segments make the scene, such as --segments 2-4, or --each.")
    return stretches(numbers)


def _reopen(draft: Draft, event: Entity) -> None:
    if scenes.reopen(draft, event):
        warn(
            f"The text of {event.name} stays as it was compiled. Bring it up to date with "
            f"`auto-lorebook timeline compile {event.slug}`."
        )


def _event(
    wiki: Wiki, draft: Draft, name: str | None, date: str | None
) -> tuple[EntityDraft, str | None]:
    """The event to file a scene under, and the question to ask if it has to be made."""
    event = event_called(wiki, name) if name else timeline(Canon(wiki, View(PLAYERS))).current
    if event and date:
        remedy = command_line("timeline", "set", event.slug, "--date", date)
        raise LoreError(f"{event.name} exists already. To date it, run `{remedy}`.")
    if event:
        if is_secret_entity(event):
            warn(f"{event.name} is secret, so players will not see its scenes.")
        return EntityDraft(draft, event.id), None
    if not name:
        raise LoreError("No event is current. Name one, new or old, with --event.")
    made = new_event(wiki, draft, name, wiki.context().calendar.parse(date) if date else None)
    hint = near_miss(wiki, name)
    return made, f'No event is called "{name}".{hint} Make it?' if hint and not date else None


def add(
    ctx: typer.Context,
    source: SourceName,
    event: Annotated[
        str | None,
        event_option("New or old. Left out: the current event."),
    ] = None,
    date: WorldDay = None,
    segments: Annotated[
        str | None, option("--segments", metavar="2-4", help="These segments of its reading.")
    ] = None,
    each: Annotated[bool, flag("--each", "Make a scene of each segment.")] = False,
    lines: Lines = None,
    at: At = None,
    name: Name = None,
    summary: Summary = None,
    present: Present = None,
    mentioned: Mentioned = None,
    secret: Secret = None,
    later: Annotated[bool, flag("--later", "Do not summarise it now.")] = False,
    engine: EngineName = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Capture an unbroken run of a source under an event, and summarise it.

    With no range, it offers the segments of the source's reading.

    Example: auto-lorebook scenes add session-01 --segments 2-4 --event "The crossing"
    """
    if sum(map(bool, (segments or each, lines, at))) > 1:
        raise typer.BadParameter("give only one of --segments, --lines and --at.")
    if each and (name or summary):
        raise typer.BadParameter("--name and --summary are for one scene, not --each.")
    with opened(ctx) as wiki, CostGuard(wiki, ModelOptions(engine, False, max_cost, yes)) as guard:
        info, where, draft = wiki.sources.find_readable(source), _where(lines, at), wiki.draft("")
        holder, question = _event(wiki, draft, event, date)
        if where:
            stretches = [scenes.stretch_at(wiki.sources.turns(info), where, info)]
        else:
            stretches = _offered(wiki, info, segments, each)
        given = _fields(
            wiki, name=name, summary=summary, present=present, mentioned=mentioned, secret=secret
        )
        added = []
        for title, locator in {stretch.locator: stretch for stretch in stretches}.values():
            fields = {"source_id": info.source_id, "locator": locator} | given
            scene = Scene.model_validate(fields | {"name": given.get("name") or title or None})
            added.append(scenes.capture(wiki, holder, scene))
        draft.label = f"Add {counted(len(added), 'scene')} to {holder.entity.name}"
        _reopen(draft, holder.entity)
        if question and yes:
            warn(question.replace("Make it?", "It is made anew."))
        drafts_next = not (later or summary or dry_run)
        if (
            apply(wiki, draft.change(), dry_run, yes, question, preview=not drafts_next)
            and drafts_next
        ):
            filed = wiki.find(holder.id)
            if Summariser(wiki, guard).run([(filed, scene) for scene in added]):
                say("To approve the draft, run `auto-lorebook scenes summarise`, or add --yes.")


def edit(
    ctx: typer.Context,
    scene_name: SceneName,
    name: Name = None,
    summary: Summary = None,
    present: Present = None,
    mentioned: Mentioned = None,
    secret: Secret = None,
    lines: Lines = None,
    at: At = None,
    event: Annotated[str | None, event_option("Move it to this event.")] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Change a scene's name, summary, people, range or event.

    Example: auto-lorebook scenes edit s-3f2a --summary "They paid him." --present Wren
    """
    with opened(ctx) as wiki:
        holder, scene = scenes.find_scene(Canon(wiki), scene_name)
        fields = _fields(
            wiki, name=name, summary=summary, present=present, mentioned=mentioned, secret=secret
        )
        if where := _where(lines, at):
            info = wiki.sources.find_readable(scene.source_id or "")
            fields["locator"] = scenes.stretch_at(wiki.sources.turns(info), where, info).locator
        if not fields and not event:
            raise typer.BadParameter("say what to change, such as --summary.")
        draft = wiki.draft(f"Edit the scene {scene.id}")
        scenes.edit_scene(draft, holder, scene, fields)
        if event or "summary" in fields:
            _reopen(draft, holder)
        if event:
            scenes.move_scene(draft, holder, scene, EntityDraft(draft, find_event(wiki, event).id))
        apply(wiki, draft.change(), dry_run, yes)


def delete(ctx: typer.Context, name: SceneName, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Delete a scene. Its source stays, and so does any text that was compiled from it.

    Example: auto-lorebook scenes delete s-3f2a
    """
    with opened(ctx) as wiki:
        event, scene = scenes.find_scene(Canon(wiki), name)
        draft = wiki.draft(f"Delete the scene {scene.id}")
        scenes.delete_scene(draft, event, scene)
        _reopen(draft, event)
        apply(wiki, draft.change(), dry_run, yes, f"{draft.label}?")
