"""Opens the wiki through the view that `--as` and `--until` choose."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.output import say, track_batches
from auto_lorebook.config.settings import Home
from auto_lorebook.wiki.view.canon import Canon, make_view

if TYPE_CHECKING:
    from auto_lorebook.recall.semantic import Semantic


@contextmanager
def viewed(ctx: typer.Context, audience: str | None, until: str | None) -> Iterator[Canon]:
    # A warning about a broken file would name it.
    with opened(ctx, quiet=audience not in (None, "gm")) as wiki:
        view = make_view(wiki, audience, until)
        if view.until and until is None:
            say((f"As of the current chapter, {view.until}. --until all shows the rest.", "dim"))
        yield Canon(wiki, view)


def semantic_for(canon: Canon) -> "Semantic | None":
    """None while `search.embeddings` is off."""
    home = Home()
    setting = home.settings().search.embedding_model
    if setting is None:
        return None
    from auto_lorebook.cli.spending import configured_server
    from auto_lorebook.providers.embeddings import embedder
    from auto_lorebook.recall.semantic import Semantic

    return Semantic(canon, embedder(setting, lambda: configured_server(home)), track_batches)
