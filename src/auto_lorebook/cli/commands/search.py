"""`search`: entities, facts, notes and passages."""

from typing import Annotated

import typer

from auto_lorebook.app.search import Kind, search_view
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import As, Json, Limit, Until, argument, new_app
from auto_lorebook.cli.terminal.marks import fact_marks
from auto_lorebook.cli.terminal.output import Piece, say, show, show_indented, show_json, warn
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.recall.documents import PART_LABELS, Hit

app = new_app()


@app.command()
def find(
    query: Annotated[list[str], argument("QUERY...", "Words, or a question.")],
    kind: Annotated[Kind | None, typer.Option("--kind", help="Only this kind.")] = None,
    limit: Limit = 10,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Find entities, facts, notes, scenes and passages. A misspelt name is forgiven.

    Example: auto-lorebook search who keeps the lighthouse --as players
    """
    with viewed(audience, until) as canon:
        results = search_view(canon, Keyboard(), " ".join(query), kind, limit)
    for note in results.notes:
        warn(note)
    if as_json:
        show_json([hit.as_json() for hit in results.hits])
    for hit in () if as_json else results.hits:
        _show(hit)
    spelt = "".join(f' Read "{wrong}" as "{right}" too.' for wrong, right in results.mended.items())
    nothing = "" if results.hits else "Nothing was found. "
    ways = ", ".join(results.signals).replace(", graph", " and the graph of relations")
    say((f"{nothing}Searched by {ways}.{spelt}", "dim"))


def _show(hit: Hit) -> None:
    marks = fact_marks(hit.fact) if hit.fact else []
    if label := PART_LABELS.get(hit.kind):
        marks = [label, "secret"] if hit.is_secret else [label]
    where = (
        hit.entity_id
        if hit.kind in ("entity", *PART_LABELS)
        else " · ".join(filter(None, [hit.citation, hit.link]))
    )
    head = (hit.entity, "bold cyan") if hit.entity else ("Passage", "bold")
    show(head, (f" ({', '.join(marks)})" if marks else "", "magenta"), (f"  {where}", "dim"))
    if hit.now:
        show_indented("  ", ("Now ", "bold"), "; ".join(f"{k}: {v}" for k, v in hit.now.items()))
    if hit.text != hit.entity:
        show_indented("  ", *_highlighted(hit))


def _highlighted(hit: Hit) -> list[Piece]:
    at, end = hit.snippet()
    pieces: list[Piece] = ["…" if at > 0 else ""]
    for low, high in hit.highlights:
        if at <= low and high <= end:
            pieces += [hit.text[at:low], (hit.text[low:high], "bold yellow")]
            at = high
    return [*pieces, hit.text[at:end], "…" if end < len(hit.text) else ""]
