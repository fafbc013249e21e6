"""`sources`: what has been ingested."""

from typing import Annotated, Any

import typer

from auto_lorebook.app import sources
from auto_lorebook.cli import source_options
from auto_lorebook.cli.flag_groups import flag_groups
from auto_lorebook.cli.options import DryRun, Json, SourceName, Yes, new_app, option
from auto_lorebook.cli.terminal.output import say, show, show_json, show_lines, show_table, warn
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.source import SourceInfo, person_behind
from auto_lorebook.lore.transcript import Turn, clock

app = new_app("List, show, describe or remove sources.")


def _row(info: SourceInfo) -> dict[str, Any]:
    return {
        "source_id": info.source_id,
        "title": info.title,
        "date": info.session_date,
        "format": info.source_type,
        "url": info.source_url,
        "shared": info.shared,
    }


@app.command("list")
def list_sources(as_json: Json = False) -> None:
    """List the sources, in the order of the story.

    Example: auto-lorebook sources list
    """
    with opened() as work:
        wiki = work.wiki
        (infos, problems), cited = wiki.sources.all(), wiki.index.citation_counts()
    for problem in problems:
        warn(problem)
    rows = [_row(info) | {"fact_count": cited.get(info.source_id, 0)} for info in infos]
    if as_json:
        show_json(rows)
    elif rows:
        keys = ("source_id", "title", "date", "format", "fact_count")
        show_table(
            ("Source", "Title", "Date", "Format", "Facts"), ([r[k] for k in keys] for r in rows)
        )
    else:
        say("There are no sources yet. Add one with `auto-lorebook run FILE`.")


@app.command("show")
def show_source(source: SourceName, as_json: Json = False) -> None:
    """Show a source's details, and its turns as they were read, each with its line number.

    Example: auto-lorebook sources show session-01 | less
    """
    with opened() as work:
        wiki = work.wiki
        info = wiki.sources.find(source)
        turns = wiki.sources.turns(info)
        speakers = [*info.context.speakers, *wiki.context().recurring_speakers]
    names = [person_behind(turn.speaker, speakers) for turn in turns]
    if as_json:
        rows = [
            {"speaker": name, "label": t.speaker, "start": t.start, "text": t.text, "line": t.line}
            for t, name in zip(turns, names, strict=True)
        ]
        show_json(_row(info) | info.context.model_dump() | {"turns": rows})
        return
    show((info.title, "bold"), (f"  {info.source_id}", "dim"))
    context = info.context
    details = [info.session_date, info.source_url, context.source_nature, context.perspective]
    show(" · ".join(filter(None, [info.source_type, *details])), "\n")
    show_lines(map(_line, turns, names))


def _line(turn: Turn, name: str | None) -> str:
    time = "" if turn.start is None else f"{clock(turn.start)}  "
    return f"{turn.line:>7}  {time}{f'{name}: ' if name else ''}{turn.text}"


def _correction(text: str) -> str:
    if not all(part.strip() for part in text.partition("=")):
        raise ValueError(f'"{text}" is not a correction. Write it as WRONG=RIGHT.')
    return text


@app.command("set")
@flag_groups(given=source_options.stated)
def set_source(
    source: SourceName,
    given: SourceInfo,
    corrections: Annotated[
        list[str] | None,
        option(
            "--correct",
            metavar="WRONG=RIGHT",
            help="A name misheard in this source alone. Repeatable.",
            parse=_correction,
        ),
    ] = None,
    shared: Annotated[
        bool | None, typer.Option("--shared/--no-shared", help="Players may read its own words.")
    ] = None,
    current: Annotated[
        bool | None, typer.Option("--current/--no-current", help="Views stop here unless told.")
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Change what is known about a source. Its file is never changed.

    Example: auto-lorebook sources set session-01 --speaker SPEAKER_00=Anna:Wren
    """
    pairs = (text.partition("=") for text in corrections or ())
    given.name_corrections = {wrong.strip(): right.strip() for wrong, _, right in pairs}
    if not given.data() and shared is None and current is None:
        raise typer.BadParameter("say what to set, such as --title or --speaker.")
    with opened(yes, dry_run) as work:
        sources.describe(work, source, given, shared, current)


@app.command()
def remove(source: SourceName, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Delete a source that no fact cites, with its reading and proposals.

    Example: auto-lorebook sources remove session-01
    """
    with opened(yes, dry_run) as work:
        sources.remove(work, source)
