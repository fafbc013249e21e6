"""`chat`: a conversation with the narrator or a character."""

from dataclasses import replace
from typing import Annotated

import typer

from auto_lorebook.app.context import chosen_options, with_vectors
from auto_lorebook.app.models import CostGuard, ModelOptions
from auto_lorebook.chat.agent import NARRATOR, find_speaker
from auto_lorebook.cli.completion import character_slugs
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    Also,
    As,
    Budget,
    ByHand,
    Depth,
    Director,
    MaxCost,
    Recursive,
    Until,
    filled,
    new_app,
    option,
)
from auto_lorebook.cli.workspace import viewed

app = new_app()


@app.command()
def chat(
    character: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CHARACTER...",
            help="Whom to talk with, one or several. Left out: the narrator.",
            autocompletion=character_slugs,
        ),
    ] = None,
    persona: Annotated[
        str | None,
        option(
            "--persona",
            metavar="WHO",
            help='Whom you play: a character, "NAME: DESCRIPTION" or none. Left out: as before.',
            parse=filled,
            offer=character_slugs,
        ),
    ] = None,
    also: Also = None,
    budget: Budget = None,
    depth: Depth = None,
    recursive: Recursive = False,
    director: Director = None,
    audience: As = None,
    until: Until = None,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
) -> None:
    """Talk with the narrator, or with characters who each know only their own view.

    Each reply is given the lore and memory that it calls for. Type /help for /retry, /undo, /join
    and the rest. From a pipe, each line is a turn.

    Example: auto-lorebook chat "Maren Vale" "Corvin Rusk" --persona Wren
    """
    user = Keyboard()
    options, director = chosen_options(budget, depth, director, recursive=recursive)
    with viewed(audience, until) as canon:
        agents = [find_speaker(canon, name, audience, until) for name in character or [NARRATOR]]
        guard = CostGuard(
            canon.wiki,
            user,
            ModelOptions("llm", max_cost=max_cost, by_hand=by_hand),
            keeps_replies=False,
        )
        model = guard.model
    from auto_lorebook.app.chat import ChatViews
    from auto_lorebook.chat.conversation import Conversation
    from auto_lorebook.cli.screens.chat import Chat

    views = ChatViews(agents[0].root, user, audience, until, also or ())
    with guard:
        assert model
        options = with_vectors(replace(options, director=model if director else None), user)
        conversation = Conversation(model, options, views)
        for agent in dict.fromkeys(agents):
            conversation.join(agent)
        if not Chat(conversation, views, is_live=user.is_present).run(persona):
            raise typer.Exit(1)
