"""`ask`: a question, answered with citations."""

from typing import Annotated

import typer

from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.app.search import semantic_for
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    As,
    ByHand,
    EngineName,
    Json,
    MaxCost,
    Until,
    argument,
    new_app,
)
from auto_lorebook.cli.terminal.output import Piece, fail, say, show, show_indented, show_json, warn
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.recall.ask import Reply, ask, marks
from auto_lorebook.recall.documents import Hit

app = new_app()


@app.command()
def answer(
    question: Annotated[list[str], argument("QUESTION...", "In your own words.")],
    audience: As = None,
    until: Until = None,
    engine: EngineName = None,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    as_json: Json = False,
) -> None:
    """Answer from the wiki, with checked citations. With no model, show the best evidence.

    Example: auto-lorebook ask "Who keeps the lighthouse?" --as players
    """
    if not (asked := " ".join(question).strip()):
        raise typer.BadParameter("the question is empty.")
    with (
        viewed(audience, until) as canon,
        CostGuard(
            canon.wiki, Keyboard(), ModelOptions(engine, max_cost=max_cost, by_hand=by_hand)
        ) as guard,
    ):
        reply = ask(canon, asked, guard.model, semantic_for(canon, Keyboard()))
        for warning in reply.warnings:
            warn(warning)
        if reply.error:
            fail(LoreError(f"There is no checked answer. {reply.error}"))
        if as_json:
            show_json(reply.as_json())
        else:
            _show(reply)
    if reply.error:
        raise typer.Exit(1)


def _show(reply: Reply) -> None:
    if reply.known is False:
        show("The wiki does not know.")
    elif reply.known is None:
        say(("No model wrote an answer. These are the closest facts and passages.", "dim"))
    else:
        pieces: list[Piece] = []
        for sentence in reply.sentences:
            cites = "".join(f"[{number}]" for number in sentence.cites)
            pieces += [" " if pieces else "", sentence.text, (f" {cites}", "cyan")]
        show_indented("", *pieces)
        show()
    for number, hit in enumerate(reply.evidence, 1):
        _show_evidence(number, hit)
    if reply.known is None and reply.unmatched:
        show(f"The wiki may not know: nothing found has {', '.join(map(repr, reply.unmatched))}.")


def _show_evidence(number: int, hit: Hit) -> None:
    start, end = hit.snippet() if hit.passage else (0, len(hit.text))
    text = hit.findable if hit.fact else hit.text[start:end]
    where = " · ".join(filter(None, [hit.citation, hit.link])) or hit.entity_id
    show_indented(
        f"[{number}] ",
        ("".join(f"({mark}) " for mark in marks(hit)), "magenta"),
        f"{'…' if start > 0 else ''}{text}{'…' if end < len(hit.text) else ''}",
        (f" ({where})", "dim"),
    )
