"""Where each source stands, what is stale or waiting, and what to run next."""

from typing import Any

from auto_lorebook.app.workspace import Workspace
from auto_lorebook.gitwork.repository import lacks_driver
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.proposal import STORY
from auto_lorebook.pipeline.stages import source_status
from auto_lorebook.wiki.wiki import Wiki


def status_report(work: Workspace) -> dict[str, Any]:
    wiki = work.wiki
    infos, unreadable = wiki.sources.all()
    problems: list[LoreError] = [*unreadable]
    sources = []
    for info in infos:
        try:
            now = source_status(wiki, info)
        except LoreError as problem:
            problems.append(problem)
            continue
        command = now.step and work.command(*now.step.split(), info.source_id)
        row = {"source_id": info.source_id, "title": info.title, "stage": now.stage}
        sources.append(row | {"proposals": now.proposals, "stale": now.stale, "next": command})
    for fault in problems:
        work.user.warn(fault)
    entities, facts = wiki.index.counts()
    stale_pages = _stale_pages(wiki)
    idle = work.command("render") if stale_pages else work.command("run", "FILE")
    if drafts := _story_drafts(wiki):
        idle = work.command("review")
    return {
        "path": str(wiki.root),
        "entities": entities,
        "facts": facts,
        "sources": sources,
        "stale_pages": stale_pages,
        "story_drafts": [work.command(*words) for words in drafts],
        "needs_git_setup": lacks_driver(wiki.root),
        "problems": [str(fault) for fault in (*wiki.index.problems(), *problems)],
        "next": next((source["next"] for source in sources if source["next"]), idle),
    }


def _stale_pages(wiki: Wiki) -> int:
    if not wiki.index.stale_pages():
        return 0
    from auto_lorebook.pages.render import count_stale

    return count_stale(wiki)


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
