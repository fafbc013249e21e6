"""`export markdown` and `export json`."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from auto_lorebook.cli.commands.export.flags import NoBindings, NoGraph, say_if_secrets
from auto_lorebook.cli.options import As, CategoryName, Output, Search, Tags, Tier, Until
from auto_lorebook.cli.terminal.delivery import deliver
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.curation.selection import Filter
from auto_lorebook.lore.wording import counted
from auto_lorebook.wiki.view.canon import Canon

if TYPE_CHECKING:
    from auto_lorebook.pages.document import Chosen


def _write(
    canon: Canon,
    render: Callable[["Chosen"], str],
    wanted: Filter,
    output: Path | None,
    no_bindings: bool,
    no_graph: bool,
) -> None:
    from auto_lorebook.pages.document import choose

    chosen = choose(canon, wanted, bindings=not no_bindings, graph=not no_graph)
    deliver(canon.wiki, render(chosen), output, counted(len(chosen.by_id), "entity"))
    say_if_secrets(canon, chosen.by_id.values())


def export_markdown(
    output: Output = None,
    audience: As = None,
    until: Until = None,
    category: CategoryName = None,
    tags: Tags = None,
    tier: Tier = None,
    search: Search = None,
    no_bindings: NoBindings = False,
    no_graph: NoGraph = False,
) -> None:
    """Write the wiki as one document, with contents, citations, a timeline and relations.

    Example: auto-lorebook export markdown --as players --output handout.md
    """
    from auto_lorebook.pages.document_markdown import markdown_document

    wanted = Filter(category, tags or (), tier, search)
    with viewed(audience, until) as canon:
        render = partial(markdown_document, output=output)
        _write(canon, render, wanted, output, no_bindings, no_graph)


def export_json(
    output: Output = None,
    audience: As = None,
    until: Until = None,
    category: CategoryName = None,
    tags: Tags = None,
    tier: Tier = None,
    search: Search = None,
    no_bindings: NoBindings = False,
    no_graph: NoGraph = False,
) -> None:
    """Write the wiki for other programs: entities, facts, scenes, sources, graph and bindings.

    Example: auto-lorebook export json --category characters --output cast.json
    """
    from auto_lorebook.pages.document_json import json_document

    wanted = Filter(category, tags or (), tier, search)
    with viewed(audience, until) as canon:
        _write(
            canon,
            lambda chosen: json.dumps(json_document(chosen), indent=2) + "\n",
            wanted,
            output,
            no_bindings,
            no_graph,
        )
