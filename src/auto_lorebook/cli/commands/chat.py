"""`chat`: a conversation with the narrator or a character."""

from dataclasses import replace
from typing import Annotated

import typer

from auto_lorebook.app.context import chosen_options, with_vectors
from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.chat.agent import NARRATOR, find_agent, find_character
from auto_lorebook.cli.completion import character_slugs
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    As,
    Budget,
    ByHand,
    Depth,
    Director,
    MaxCost,
    Recursive,
    Until,
    new_app,
)
from auto_lorebook.cli.workspace import viewed

app = new_app()


@app.command()
def chat(
    character: Annotated[
        str | None,
        typer.Argument(
            metavar="CHARACTER",
            help="Whom to talk with. Left out: the narrator.",
            autocompletion=character_slugs,
        ),
    ] = None,
    budget: Budget = None,
    depth: Depth = None,
    recursive: Recursive = False,
    director: Director = None,
    audience: As = None,
    until: Until = None,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
) -> None:
    """Talk with the narrator, or with a character who knows only their own view.

    Each turn is given the lore and memory that it calls for. Type /help for /scene, /pin and /why.
    From a pipe, each line is a turn.

    Example: auto-lorebook chat "Maren Vale"
    """
    user = Keyboard()
    options, director = chosen_options(budget, depth, director, recursive=recursive)
    with viewed(audience, until) as canon:
        if character and character.casefold() != NARRATOR.casefold():
            agent = find_character(canon, character, audience, until)
        else:
            agent = find_agent(canon, None, audience, until)
        guard = CostGuard(
            canon.wiki,
            user,
            ModelOptions("llm", max_cost=max_cost, by_hand=by_hand),
            keeps_replies=False,
        )
        model = guard.model
    from auto_lorebook.chat.conversation import Conversation
    from auto_lorebook.cli.screens.chat import Chat

    with guard:
        assert model
        options = replace(options, director=model if director else None)
        if not Chat(agent, user, Conversation(model, with_vectors(options, user))).run():
            raise typer.Exit(1)
