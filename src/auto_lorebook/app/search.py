"""Searches a view, by meaning too if the user's options say so."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from auto_lorebook.app.user import User
from auto_lorebook.config.settings import Home
from auto_lorebook.index.fulltext import Kind as Kind
from auto_lorebook.recall.query import KINDS
from auto_lorebook.recall.search import Results, search
from auto_lorebook.wiki.view.canon import Canon

if TYPE_CHECKING:
    from auto_lorebook.recall.semantic import Semantic


def search_view(canon: Canon, user: User, query: str, kind: Kind | None, limit: int) -> Results:
    semantic = semantic_for(canon, user, waits=kind == "passage")
    return search(canon, query, (kind,) if kind else KINDS, limit, semantic)


def semantic_for(canon: Canon, user: User, *, waits: bool = False) -> "Semantic | None":
    """None while `search.embeddings` is off."""
    home = Home()
    setting = home.settings().search.embedding_model
    if setting is None:
        return None
    from auto_lorebook.app.models import configured_server
    from auto_lorebook.providers.embeddings import embedder
    from auto_lorebook.recall.semantic import Semantic

    def track(kind: Kind, batches: list[list[str]]) -> Iterator[list[str]]:
        total, done = sum(map(len, batches)), 0
        with user.progress(f"Making vectors for each {kind}") as advance:
            for batch in batches:
                advance(done, total)
                yield batch
                done += len(batch)

    return Semantic(canon, embedder(setting, lambda: configured_server(home)), track, waits=waits)
