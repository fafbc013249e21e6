"""What `chat`, `memory` and `mcp` share: choosing the agent, and a model that keeps no copies."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from auto_lorebook.chat.agent import find_agent
from auto_lorebook.chat.memory import Memory
from auto_lorebook.cli.completion import character_slugs
from auto_lorebook.cli.options import filled, option
from auto_lorebook.cli.spending import CostGuard, ModelOptions
from auto_lorebook.cli.viewing import viewed
from auto_lorebook.wiki.wiki import Wiki

AgentName = Annotated[
    str | None,
    option(
        "--agent",
        metavar="NAME",
        help="A character, or any name. Left out: the narrator.",
        parse=filled,
        offer=character_slugs,
    ),
]


@contextmanager
def remembering(
    ctx: typer.Context, name: str | None, audience: str | None, until: str | None
) -> Iterator[Memory]:
    with viewed(ctx, audience, until) as canon:
        agent = find_agent(canon, name, audience, until)
    with agent.looking() as canon:
        yield Memory(agent, canon)


def forgetful_guard(wiki: Wiki, terms: ModelOptions) -> CostGuard:
    """Its replies stay out of the cache, where `memory forget` could not find them."""
    guard = CostGuard(wiki, terms)
    if guard.model:
        from auto_lorebook.providers.cache import ReplyCache
        from auto_lorebook.providers.model import Model

        guard.model = Model(guard.model.transport, ReplyCache(None), terms.max_cost)
    return guard
