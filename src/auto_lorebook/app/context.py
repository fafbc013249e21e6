"""The lore that a text calls for, with the vectors and the director that the user has set up."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from auto_lorebook.app.user import User
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.recall.context import Context, ContextOptions, gather_context
from auto_lorebook.wiki.view.canon import Canon

if TYPE_CHECKING:
    from auto_lorebook.recall.semantic import Semantic


def chosen_options(
    budget: int | None = None,
    depth: int | None = None,
    director: bool | None = None,
    *,
    recursive: bool = False,
) -> tuple[ContextOptions, bool]:
    """The options, and whether to ask the director. What is None is as saved, or the default."""
    saved, default = Home().settings().context, ContextOptions()
    options = ContextOptions(
        next(n for n in (budget, saved.budget, default.budget) if n is not None),
        next(n for n in (depth, saved.depth, default.depth) if n is not None),
        recursive,
    )
    return options, saved.director if director is None else director


def with_vectors(options: ContextOptions, user: User) -> ContextOptions:
    def semantic(canon: Canon) -> "Semantic | None":
        from auto_lorebook.app.search import semantic_for

        return semantic_for(canon, user)

    return replace(options, semantic=semantic)


def context_for(
    canons: Mapping[str, Canon],
    user: User,
    messages: Sequence[str],
    options: ContextOptions,
    *,
    director: bool = False,
    by_hand: Path | None = None,
) -> Context:
    """`canons` are by nickname, and the first keeps the director's replies."""
    with ExitStack() as stack:
        if director:
            from auto_lorebook.app.models import CostGuard, ModelOptions

            wiki = next(iter(canons.values())).wiki
            guard = CostGuard(wiki, user, ModelOptions("llm", by_hand=by_hand))
            try:
                options = replace(options, director=stack.enter_context(guard).model)
            except LoreError as error:
                user.warn(f"The director was not used. {error}")
        return gather_context(canons, messages, with_vectors(options, user))
