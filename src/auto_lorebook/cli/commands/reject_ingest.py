"""`reject-ingest`: takes one source's additions back out."""

import typer

from auto_lorebook.cli.changing import apply
from auto_lorebook.cli.opening import opened, suggestion
from auto_lorebook.cli.options import DryRun, SourceName, Yes, new_app
from auto_lorebook.cli.output import say
from auto_lorebook.curation.reject_ingest import reject_ingest
from auto_lorebook.lore.wording import counted

app = new_app()


@app.command()
def reject(
    ctx: typer.Context, source: SourceName, dry_run: DryRun = False, yes: Yes = False
) -> None:
    """Remove the facts, aliases, entities and proposals that one source added.

    It asks first if that would lose something that you edited. The source and its reading stay,
    so `run` can propose its facts afresh.

    Example: auto-lorebook reject-ingest session-01
    """
    with opened(ctx) as wiki:
        source_id = source if wiki.index.is_cited(source) else wiki.sources.find(source).source_id
        draft = wiki.draft(f"Reject the ingest {source_id}")
        removal = reject_ingest(wiki, draft, source_id)
        if removal.hand_edits:
            say(("Edited by hand, and about to be removed:", "yellow"))
            for edit in removal.hand_edits:
                say(f"  {edit}")
        removed = ", ".join(counted(number, noun) for noun, number in removal.removed.items())
        say(f"This removes {removed or 'no canon'}.")
        lost = counted(len(removal.hand_edits), "hand edit")
        if apply(
            wiki, draft.change(), dry_run, yes, f"Lose {lost}?" if removal.hand_edits else None
        ):
            say(f"To start over: {suggestion(ctx, 'run', source_id)}")
