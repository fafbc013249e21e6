"""`reject-ingest`: takes one source's additions back out."""

from auto_lorebook.app import sources
from auto_lorebook.cli.options import DryRun, SourceName, Yes, new_app
from auto_lorebook.cli.workspace import opened

app = new_app()


@app.command()
def reject(source: SourceName, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Remove the facts, aliases, entities and proposals that one source added.

    It asks first if that would lose something that you edited. The source and its reading stay,
    so `run` can propose its facts afresh.

    Example: auto-lorebook reject-ingest session-01
    """
    with opened(yes, dry_run) as work:
        sources.reject(work, source)
