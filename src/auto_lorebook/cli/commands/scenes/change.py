"""The `scenes` commands that write what a person says."""

from collections.abc import Sequence
from typing import Annotated

import typer

from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.scenes import add_scenes, delete_scene, edit_scene, segments_of
from auto_lorebook.app.story_drafts import Drafter
from auto_lorebook.cli.commands.scenes.browse import SceneName
from auto_lorebook.cli.commands.scenes.summarise import show_unless_reviewed
from auto_lorebook.cli.options import (
    ByHand,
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
from auto_lorebook.cli.terminal.output import say, show_table
from auto_lorebook.cli.terminal.prompts import ask, has_terminal
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.transcript import is_locator
from auto_lorebook.story import scenes
from auto_lorebook.story.scenes import Stretch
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


def _offered(wiki: Wiki, source: SourceInfo, numbers: str | None, each: bool) -> list[Stretch]:
    segments, turns = segments_of(wiki, source), wiki.sources.turns(source)

    def stretches(numbers: str | None) -> list[Stretch]:
        chosen = parse_numbers(numbers) if numbers else range(1, len(segments) + 1)
        groups: Sequence[Sequence[int]] = [[n] for n in chosen] if each else [chosen]
        return [scenes.joined_segments(turns, segments, group, source) for group in groups]

    if not numbers and not each:
        show_table(("", "Where", "Segment"), ((n, s[1], s[0]) for n, s in enumerate(segments, 1)))
        if not has_terminal() or not (numbers := ask("Segments, such as 2-4", check=stretches)):
            raise LoreError("Say which segments make the scene, such as --segments 2-4, or --each.")
    return stretches(numbers)


def add(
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
    by_hand: ByHand = None,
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
    fields = {
        "name": name,
        "summary": summary,
        "present": present,
        "mentioned": mentioned,
        "secret": secret,
    }
    with (
        opened(yes, dry_run) as work,
        CostGuard(work.wiki, work.user, ModelOptions(engine, False, max_cost, by_hand)) as guard,
    ):
        info, where = work.wiki.sources.find_readable(source), _where(lines, at)

        def pick() -> list[Stretch]:
            if where:
                return [scenes.stretch_at(work.wiki.sources.turns(info), where, info)]
            return _offered(work.wiki, info, segments, each)

        drafts_next = not (later or summary or dry_run)
        added = add_scenes(work, info, pick, event, date, fields, preview=not drafts_next)
        drafter = Drafter(work, guard)
        drafts = drafter.summarise(added) if added and drafts_next else []
        show_unless_reviewed(work, drafts)
        if yes or has_terminal():
            drafter.review(drafts)
        elif drafts:
            drafter.keep(drafts)
            say("To approve the draft, run `auto-lorebook scenes summarise`, or add --yes.")


def edit(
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
    fields = {
        "name": name,
        "summary": summary,
        "present": present,
        "mentioned": mentioned,
        "secret": secret,
    }
    where = _where(lines, at)
    if not (where or event) and all(value is None for value in fields.values()):
        raise typer.BadParameter("say what to change, such as --summary.")
    with opened(yes, dry_run) as work:
        edit_scene(work, scene_name, fields, where, event)


def delete(name: SceneName, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Delete a scene. Its source stays, and so does any text that was compiled from it.

    Example: auto-lorebook scenes delete s-3f2a
    """
    with opened(yes, dry_run) as work:
        delete_scene(work, name)
