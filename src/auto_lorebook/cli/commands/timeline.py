"""`timeline`: events by in-world date."""

from typing import Annotated, Any

import typer

from auto_lorebook.app import events
from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.story_drafts import Drafter
from auto_lorebook.cli.completion import event_slugs
from auto_lorebook.cli.options import (
    As,
    Belongs,
    ByHand,
    DryRun,
    EngineName,
    Estimate,
    Json,
    MaxCost,
    Search,
    Until,
    WorldDay,
    Yes,
    argument,
    flag,
    new_app,
    option,
)
from auto_lorebook.cli.terminal.output import say, show, show_indented, show_json, warn
from auto_lorebook.cli.terminal.prompts import has_terminal
from auto_lorebook.cli.terminal.word_diff import word_diff
from auto_lorebook.cli.workspace import opened, viewed
from auto_lorebook.curation.selection import Filter, select
from auto_lorebook.lore.entity import Entity
from auto_lorebook.lore.view import is_secret_entity
from auto_lorebook.lore.wording import counted, shortened
from auto_lorebook.story import accounts
from auto_lorebook.story.events import find_event
from auto_lorebook.story.timeline import Timeline, gist, timeline

app = new_app("List and date events, and compile their scenes.", default="list")

Event = Annotated[str, argument("EVENT", "An event's name, alias, slug or id.", event_slugs)]
Text = Annotated[str | None, option("--text", metavar="TEXT", help="What happened.")]


@app.command("list")
def list_events(
    search: Search = None,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """List events by date, marking the current one; then the undated.

    Example: auto-lorebook timeline list --as players
    """
    with viewed(audience, until) as canon:
        line = timeline(canon)
        wanted = {e.id for e in select(canon, Filter("events", search=search))} if search else None
    shown = [e for e in (*line.dated, *line.undated) if wanted is None or e.id in wanted]
    if as_json:
        show_json([_as_json(line, event) for event in shown])
        return
    heading = None
    for event in shown:
        if (when := line.calendar.spell(event.date) if event.date else "Undated") != heading:
            show("\n" if heading else "", (heading := when, "bold cyan"))
        marks = [counted(len(event.scenes), "scene")] if event.scenes else []
        if event.completed:
            marks.append("completed")
        if is_secret_entity(event):
            marks.append("secret")
        now = " (current)" if event is line.current else ""
        notes = f"  {', '.join(marks)}" if marks else ""
        name = "Unnamed" if event.name == when else event.name
        show_indented("  ", (name, "bold"), (now, "green"), (notes, "dim"))
        if said := gist(event):
            show_indented("    ", shortened(said, 220))
        if fault := event.date and line.calendar.fault(event.date):
            warn(f"{event.name}: {fault}")
    if not shown:
        none_yet = "There are no events yet. Try `auto-lorebook timeline add NAME --date 1492-3-4`."
        say("No event has that in it." if search else none_yet)


def _as_json(line: Timeline, event: Entity) -> dict[str, Any]:
    return {
        "id": event.id,
        "entity": event.name,
        "date": event.date.model_dump() if event.date else None,
        "when": line.calendar.spell(event.date) if event.date else None,
        "current": event is line.current,
        "completed": event.completed,
        "text": "\n\n".join(fact.text for fact in event.account),
        "scenes": [scene.id for scene in event.scenes],
    }


def _check_source(source: str | None, text: str | None) -> None:
    if source and not text:
        raise typer.BadParameter("--source says where the --text belongs, so give that too.")


@app.command()
def add(
    name: Annotated[str, argument("NAME", "What the event is called.")],
    date: WorldDay = None,
    text: Text = None,
    source: Belongs = None,
    secret: Annotated[bool, flag("--secret", "Hide it from players.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Add an event.

    Example: auto-lorebook timeline add "The flood" --date 1460-11-2 --text "It rose."
    """
    _check_source(source, text)
    with opened(yes, dry_run, may_start=True) as work:
        events.add(work, name, date, text, source, secret=secret)


@app.command("next")
def next_day(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Left out: it is named by its date.")
    ] = None,
    text: Text = None,
    source: Belongs = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Open an event on the day after the current one.

    After a date with no day, it opens the next month; with no month, the next year.

    Example: auto-lorebook timeline next "The crossing"
    """
    _check_source(source, text)
    with opened(yes, dry_run) as work:
        events.open_next(work, name, text, source)


@app.command("set")
def set_event(
    name: Event,
    date: WorldDay = None,
    text: Text = None,
    source: Belongs = None,
    completed: Annotated[
        bool | None, typer.Option("--completed/--no-completed", help="Whether its text is final.")
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Change an event's date or text. It asks before a date moves one event past another.

    Example: auto-lorebook timeline set "The flood" --date "3 November 1460"
    """
    if (date, text, completed) == (None, None, None):
        raise typer.BadParameter("give --date, --text or --completed.")
    _check_source(source, text)
    with opened(yes, dry_run) as work:
        events.edit(work, name, date, text, source, completed)


@app.command("compile")
def compile_event(
    name: Event,
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Join an event's scenes into its text, show what changes, and mark it completed.

    Example: auto-lorebook timeline compile "The crossing"
    """
    with (
        opened(yes) as work,
        CostGuard(work.wiki, work.user, ModelOptions(engine, estimate, max_cost, by_hand)) as guard,
    ):
        event, drafter = find_event(work.wiki, name), Drafter(work, guard)
        if not (account := drafter.compile(event)):
            return
        if yes or dry_run or not has_terminal():
            old = [fact.text for fact in accounts.replaceable(event)]
            show(*word_diff(old, [fact.text for fact in account.facts]))
        if dry_run:
            say("This was a dry run: nothing was written.")
        else:
            drafter.review([account])
