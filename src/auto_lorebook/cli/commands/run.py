"""`run`: the whole pipeline."""

import os
from pathlib import Path
from typing import Annotated

import typer

from auto_lorebook.cli import intake
from auto_lorebook.cli.changing import opened_to_commit
from auto_lorebook.cli.completion import source_ids
from auto_lorebook.cli.driver import Driver, chosen_sources
from auto_lorebook.cli.options import Commit, EngineName, Estimate, MaxCost, Yes, flag, new_app
from auto_lorebook.cli.output import say
from auto_lorebook.cli.spending import ModelOptions
from auto_lorebook.lore.errors import NotFoundError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.lore.wording import counted
from auto_lorebook.wiki.wiki import Wiki

app = new_app()


@app.command()
def run(
    ctx: typer.Context,
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE|SOURCE...",
            help="Files, folders, links or sources. Left out: every unfinished source.",
            autocompletion=source_ids,
        ),
    ] = None,
    title: intake.Title = None,
    date: intake.Date = None,
    url: intake.Url = None,
    perspective: intake.Perspective = None,
    nature: intake.Nature = None,
    speakers: intake.Speakers = None,
    source_id: intake.SourceId = None,
    format: intake.Format = None,
    encoding: intake.Encoding = None,
    tracks: intake.Tracks = False,
    offsets: intake.Offsets = None,
    chapters: intake.Chapters = False,
    language: intake.Language = None,
    allow_private: intake.AllowPrivate = False,
    again: Annotated[bool, flag("--again", "Read afresh. Your edits and decisions stand.")] = False,
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    commit: Commit = False,
    yes: Yes = False,
) -> None:
    """Ingest, read, plan, extract and review, resuming wherever it stopped.

    With --yes, every segment is accepted and every proposal that is not flagged is approved.

    Example: auto-lorebook run session-01.srt
    """
    if again and not targets:
        raise typer.BadParameter("name the SOURCE to read again.")
    given = intake.stated(title, date, url, perspective, nature, speakers, source_id)
    terms = ModelOptions(engine, estimate, max_cost, yes)
    with opened_to_commit(ctx, yes, commit) as wiki, Driver(ctx, wiki, terms) as driver:
        known = {target: _source(wiki, target) for target in targets or ()}
        files = [target for target, info in known.items() if info is None]
        how = intake.ReadOptions(
            format, encoding, tracks, offsets, chapters, language, allow_private
        )
        uploads = intake.uploads(files, how) if files else []
        intake.check_one_id(uploads, given)
        infos = [info for info in known.values() if info] if targets else chosen_sources(wiki, None)
        infos += [intake.take_in(wiki, upload, given, yes or estimate) for upload in uploads]
        for info in infos:
            driver.run(info, again=again)
        if wiki.last_change and not estimate:
            entities, facts = wiki.index.counts()
            say(f"{wiki.root} holds {counted(entities, 'entity')} and {counted(facts, 'fact')}.")


def _source(wiki: Wiki, target: str) -> SourceInfo | None:
    """The source that `target` names, or None if it is to be read as a file."""
    if not target.strip() or "/" in target or os.sep in target or Path(target).is_file():
        return None
    try:
        return wiki.sources.find(target)
    except NotFoundError:
        if Path(target).suffix or Path(target).exists() or target == "-":
            return None
        raise
