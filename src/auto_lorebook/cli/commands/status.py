"""`status`: where everything stands."""

from typing import Any

import typer

from auto_lorebook.cli.opening import opened, suggestion
from auto_lorebook.cli.options import Json, new_app
from auto_lorebook.cli.output import show, show_json, show_table, warn
from auto_lorebook.gitwork.repository import lacks_driver
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.pipeline.stages import source_status
from auto_lorebook.store.layout import ACCOUNT_DRAFTS, RELATION_DRAFTS, SCENE_DRAFTS
from auto_lorebook.wiki.wiki import Wiki

app = new_app()


@app.command()
def status(ctx: typer.Context, as_json: Json = False) -> None:
    """Show each source's stage, anything stale, and the next command to run.

    Example: auto-lorebook status
    """
    with opened(ctx) as wiki:
        report = _report(ctx, wiki)
    if as_json:
        show_json(report)
        return
    counts = [counted(report["entities"], "entity"), counted(report["facts"], "fact")]
    show((report["path"], "bold"), f": {', '.join(counts)}")
    if report["sources"]:
        show()
        rows = [(s["source_id"], s["title"], _stage(s)) for s in report["sources"]]
        show_table(("Source", "Title", "Stage"), rows)
    for source in report["sources"]:
        if source["stale"]:
            show(
                ("Stale: ", "yellow"),
                f"{source['title']}: {source['stale']}. Run: {source['next']}",
            )
    if report["stale_pages"]:
        pages = counted(report["stale_pages"], "page")
        show(("Stale: ", "yellow"), f"{pages} behind the YAML. Run: {suggestion(ctx, 'render')}")
    for command in report["story_drafts"]:
        show(("Waiting: ", "yellow"), f"a draft to review. Run: {command}")
    if report["needs_git_setup"]:
        remedy = suggestion(ctx, "git", "setup")
        show(("Git: ", "yellow"), f"this clone has no merge driver for the wiki. Run: {remedy}")
    show("\nNext: ", (report["next"], "bold"))


def _stale_pages(wiki: Wiki) -> int:
    if not wiki.index.stale_pages():
        return 0
    from auto_lorebook.pages.render import count_stale

    return count_stale(wiki)


def _story_drafts(ctx: typer.Context, wiki: Wiki) -> list[str]:
    """The commands that take them up."""
    names = wiki.folder.names
    events = (name.removesuffix(".yaml") for name in names(ACCOUNT_DRAFTS))
    commands = [["scenes", "summarise"]] * bool(names(SCENE_DRAFTS))
    commands += [["timeline", "compile", e] for e in events if wiki.index.name_of(f"events/{e}")]
    commands += [["graph", "extend"]] * wiki.folder.exists(RELATION_DRAFTS)
    return [suggestion(ctx, *command) for command in commands]


def _stage(source: dict[str, Any]) -> str:
    waiting = f" ({counted(source['proposals'], 'proposal')})" if source["proposals"] else ""
    return f"{source['stage']}{waiting}"


def _report(ctx: typer.Context, wiki: Wiki) -> dict[str, Any]:
    infos, unreadable = wiki.sources.all()
    problems: list[LoreError] = [*unreadable]
    sources = []
    for info in infos:
        try:
            now = source_status(wiki, info)
        except LoreError as problem:
            problems.append(problem)
            continue
        command = now.step and suggestion(ctx, *now.step.split(), info.source_id)
        row = {"source_id": info.source_id, "title": info.title, "stage": now.stage}
        sources.append(row | {"proposals": now.proposals, "stale": now.stale, "next": command})
    for fault in problems:
        warn(fault)
    entities, facts = wiki.index.counts()
    stale_pages = _stale_pages(wiki)
    idle = suggestion(ctx, "render") if stale_pages else suggestion(ctx, "run", "FILE")
    return {
        "path": str(wiki.root),
        "entities": entities,
        "facts": facts,
        "sources": sources,
        "stale_pages": stale_pages,
        "story_drafts": _story_drafts(ctx, wiki),
        "needs_git_setup": lacks_driver(wiki.root),
        "problems": [str(fault) for fault in (*wiki.index.problems(), *problems)],
        "next": next((source["next"] for source in sources if source["next"]), idle),
    }
