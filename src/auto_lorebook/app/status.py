"""Where each source stands, what is stale or waiting, and what to run next."""

from typing import Any

from auto_lorebook.app.workspace import Workspace
from auto_lorebook.gitwork.repository import lacks_driver, unmerged
from auto_lorebook.index.staleness import PAGES_COMPARED
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.proposal import STORY
from auto_lorebook.pipeline.stages import source_status
from auto_lorebook.wiki.wiki import Wiki


def status_report(work: Workspace, *, by_title: bool = False) -> dict[str, Any]:
    """Its commands name sources by id, for a script, unless `by_title`."""
    wiki = work.wiki
    infos, unreadable = wiki.sources.all()
    problems: list[LoreError] = [*unreadable]
    sources, due = [], None
    for info in infos:
        try:
            now = source_status(wiki, info)
        except LoreError as problem:
            problems.append(problem)
            continue
        step = "run" if now.is_begun_elsewhere else now.step
        # Finding a title reads every source, so it is done only for a command that will be shown.
        is_shown = now.stale or now.is_begun_elsewhere or (step and not due)
        name = wiki.sources.plain_name(info) if by_title and is_shown else info.source_id
        command = step and work.command(*step.split(), name)
        if not (due or now.is_begun_elsewhere):
            due = command
        sources.append(
            {
                "source_id": info.source_id,
                "title": info.title,
                "stage": now.stage,
                "proposals": now.proposals,
                "stale": now.stale,
                "begun_elsewhere": now.is_begun_elsewhere,
                "next": command,
            }
        )
    for fault in problems:
        work.user.warn(fault)
    entities, facts = wiki.index.counts()
    broken, conflicts = wiki.index.problems(), unmerged(wiki.root)
    # Pages that were rendered now would lose all that a broken file gives them.
    stale_pages = 0 if broken else _stale_pages(work)
    idle = work.command("render") if stale_pages else work.command("run", "FILE")
    if drafts := _story_drafts(wiki):
        idle = work.command("review")
    if broken or problems:
        due = work.command("check")
    elif conflicts:
        due = "git status"
    return {
        "path": str(wiki.root),
        "entities": entities,
        "facts": facts,
        "sources": sources,
        "stale_pages": stale_pages,
        "story_drafts": [work.command(*words) for words in drafts],
        "needs_git_setup": lacks_driver(wiki.root),
        "git_conflicts": conflicts,
        "problems": [str(fault) for fault in (*broken, *problems)],
        "next": due or idle,
    }


def _stale_pages(work: Workspace) -> int:
    index = work.wiki.index
    if index.note(PAGES_COMPARED) and not index.stale_pages():
        return 0
    from auto_lorebook.pages.render import count_stale

    return count_stale(work.wiki, work.track)


def _story_drafts(wiki: Wiki) -> list[list[str]]:
    """The commands that take them up."""
    if not wiki.pending.ids(STORY):
        return []
    from auto_lorebook.story.drafts import StoryDrafts

    drafts = StoryDrafts(wiki)
    commands = [["scenes", "summarise"]] if drafts.waiting("scene") else []
    for account in drafts.waiting("account"):
        commands.append(["timeline", "compile", (drafts.holder(account) or "").partition("/")[2]])
    if drafts.waiting("relation"):
        commands.append(["graph", "extend"])
    return commands
