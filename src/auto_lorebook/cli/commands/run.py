"""`run`: the whole pipeline."""

from typing import Annotated

import typer

from auto_lorebook.app.git import one_commit
from auto_lorebook.app.intake import source_named
from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.recordings import take_in_all
from auto_lorebook.app.stages import Stages, chosen_sources
from auto_lorebook.cli import source_options
from auto_lorebook.cli.completion import source_ids
from auto_lorebook.cli.flag_groups import flag_groups
from auto_lorebook.cli.options import (
    ByHand,
    Commit,
    EngineName,
    Estimate,
    MaxCost,
    Yes,
    flag,
    new_app,
)
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.source import SourceInfo

app = new_app()


@app.command()
@flag_groups(given=source_options.stated, how=source_options.how_to_read)
def run(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE|SOURCE...",
            help="Files, recordings, folders, links or sources. Left out: every unfinished source.",
            autocompletion=source_ids,
        ),
    ] = None,
    *,
    given: SourceInfo,
    source_id: source_options.SourceId = None,
    how: source_options.ReadOptions,
    again: Annotated[bool, flag("--again", "Read afresh. Your edits and decisions stand.")] = False,
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    commit: Commit = False,
    yes: Yes = False,
) -> None:
    """Bring a game into the wiki: propose facts from it, and review them.

    It takes each source through ingest, read, plan, extract and review. If you stop, the same
    command carries on.

    With --yes, every segment is accepted and every proposal that is not flagged is approved.

    Example: auto-lorebook run session-01.srt
    """
    if again and not targets:
        raise typer.BadParameter("name the SOURCE to read again.")
    given.source_id = source_id or ""
    options = ModelOptions(engine, estimate, max_cost, by_hand)
    with opened(yes, may_start=True) as work, one_commit(work, commit):
        known = {target: source_named(work.wiki, target) for target in targets or ()}
        files = [target for target, info in known.items() if info is None]
        uploads = source_options.uploads(files, how, source_id) if files else []
        infos = [info for info in known.values() if info] if targets else chosen_sources(work, None)
        new, options = take_in_all(work, uploads, given, options, interview=not estimate)
        with Stages(work, options) as stages:
            stages.introduce_engine(due := [*infos, *new])
            for number, info in enumerate(due, 1):
                if due[1:] and not estimate:
                    work.user.say(f"\n{info.title} ({number} of {len(due)})")
                stages.run(info, again=again)
        stages.sum_up()
