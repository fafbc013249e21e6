"""What the shell offers on Tab. A wiki that cannot be opened offers nothing."""

from collections.abc import Callable, Iterable
from typing import Any

import typer

from auto_lorebook.config.registry import Registry
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.wiki.wiki import Wiki


def _starting(incomplete: str, options: Callable[[], Iterable[str]]) -> list[str]:
    try:
        return [option for option in options() if option.startswith(incomplete)]
    except (LoreError, OSError):
        return []


def _from_wiki(ctx: Any, options: Callable[[Wiki], list[str]]) -> list[str]:
    registry = Registry(Home())
    with Wiki(registry.folder(registry.resolve(ctx.find_root().params.get("wiki")))) as wiki:
        return options(wiki)


def nicknames(incomplete: str) -> list[str]:
    return _starting(incomplete, lambda: (entry.nickname for entry in Home().settings().wikis))


def source_ids(ctx: typer.Context, incomplete: str) -> list[str]:
    return _starting(incomplete, lambda: _from_wiki(ctx, lambda wiki: wiki.sources.ids()))


def entity_slugs(ctx: typer.Context, incomplete: str) -> list[str]:
    def slugs(wiki: Wiki) -> list[str]:
        return [listed.id.partition("/")[2] for listed in wiki.index.listing()]

    return _starting(incomplete, lambda: _from_wiki(ctx, slugs))
