"""`status`: where everything stands."""

from collections import Counter
from typing import Any

from auto_lorebook.app.status import status_report
from auto_lorebook.cli.options import Json, new_app
from auto_lorebook.cli.terminal.output import show, show_json, show_table
from auto_lorebook.cli.workspace import opened, suggestion
from auto_lorebook.lore.wording import counted

app = new_app()


@app.command()
def status(as_json: Json = False) -> None:
    """Show each source's stage, anything stale, and the next command to run.

    Example: auto-lorebook status
    """
    with opened() as work:
        report = status_report(work, by_title=not as_json)
    if as_json:
        show_json(report)
        return
    counts = [counted(report["entities"], "entity"), counted(report["facts"], "fact")]
    show((report["path"], "bold"), f": {', '.join(counts)}")
    if report["sources"]:
        show()
        titles = Counter(source["title"] for source in report["sources"])
        rows = [(_name(s, titles[s["title"]] > 1), _stage(s)) for s in report["sources"]]
        show_table(("Source", "Stage"), rows)
    for source in report["sources"]:
        if source["stale"]:
            show(
                ("Stale: ", "yellow"),
                f"{source['title']}: {source['stale']}. Run: {source['next']}",
            )
        elif source["begun_elsewhere"]:
            show(
                ("Waiting: ", "yellow"),
                f"the review of {source['title']} was begun in another clone. Finish it there and "
                f"merge again, or take it over with: {source['next']}",
            )
    if conflicts := report["git_conflicts"]:
        more = f" and {counted(len(conflicts) - 1, 'other file')}" if conflicts[1:] else ""
        show(
            ("Git: ", "yellow"),
            f"a merge has stopped at a conflict in {conflicts[0]}{more}. "
            "Keep the lines you want, then `git add` and `git commit`.",
        )
    if report["stale_pages"]:
        pages = counted(report["stale_pages"], "page")
        show(("Stale: ", "yellow"), f"{pages} behind the YAML. Run: {suggestion('render')}")
    for command in report["story_drafts"]:
        show(("Waiting: ", "yellow"), f"a draft to review. Run: {command}")
    if report["needs_git_setup"]:
        remedy = suggestion("git", "setup")
        show(("Git: ", "yellow"), f"this clone cannot merge all of the wiki by fact. Run: {remedy}")
    show("\nNext: ", (report["next"], "bold"))


def _name(source: dict[str, Any], has_namesake: bool) -> str:
    return f"{source['title']} ({source['source_id']})" if has_namesake else str(source["title"])


def _stage(source: dict[str, Any]) -> str:
    if source["begun_elsewhere"]:
        return "partly reviewed"
    waiting = f" ({counted(source['proposals'], 'proposal')})" if source["proposals"] else ""
    return f"{source['stage']}{waiting}"
