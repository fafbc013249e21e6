"""What the shell offers on Tab. A wiki that cannot be opened offers nothing."""

from collections.abc import Callable, Iterable

import typer

from auto_lorebook.app.workspace import folder_of
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.wiki.wiki import Wiki

Offer = Callable[..., list[str]]


def nicknames() -> list[str]:
    try:
        return [entry.nickname for entry in Home().settings().wikis]
    except (LoreError, OSError):
        return []


def words(choices: Iterable[str]) -> Offer:
    return lambda: list(choices)


def _from_wiki(find: Callable[[Wiki], Iterable[str]], *fixed: str) -> Offer:
    def offer(ctx: typer.Context) -> list[str]:
        try:
            with Wiki(folder_of(ctx.find_root().params.get("wiki"))) as wiki:
                return [*fixed, *find(wiki)]
        except (LoreError, OSError):
            return []

    return offer


def _slugs(wiki: Wiki, category: str | None = None) -> list[str]:
    """Slugs, since names would need quoting."""
    listing = wiki.index.listing()
    return [e.id.partition("/")[2] for e in listing if category in (None, e.category)]


def _scenes(wiki: Wiki) -> list[str]:
    return [scene.id for head in wiki.index.with_scenes() for scene in wiki.find(head.id).scenes]


def _proposals(wiki: Wiki) -> list[str]:
    return [name for _, name in wiki.pending.all_ids()]


source_ids = _from_wiki(lambda wiki: wiki.sources.ids())
entity_slugs = _from_wiki(_slugs)
character_slugs = _from_wiki(lambda wiki: _slugs(wiki, "characters"))
event_slugs = _from_wiki(lambda wiki: _slugs(wiki, "events"))
thread_slugs = _from_wiki(lambda wiki: _slugs(wiki, "threads"))
audiences = _from_wiki(lambda wiki: _slugs(wiki, "characters"), "players", "gm")
scene_ids = _from_wiki(_scenes)
proposal_ids = _from_wiki(_proposals)
