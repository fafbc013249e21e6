"""`export markdown` and `export json`."""

import json

import typer

from auto_lorebook.cli.commands.export.flags import NoBindings, NoGraph, say_if_secrets
from auto_lorebook.cli.options import As, CategoryName, Output, Search, Tags, Tier, Until
from auto_lorebook.cli.viewing import viewed
from auto_lorebook.cli.writing import deliver
from auto_lorebook.lore.wording import counted


def export_markdown(
    ctx: typer.Context,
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
    from auto_lorebook.curation.selection import Filter
    from auto_lorebook.pages.document import choose
    from auto_lorebook.pages.document_markdown import markdown_document

    with viewed(ctx, audience, until) as canon:
        wanted = Filter(category, tags or (), tier, search)
        chosen = choose(canon, wanted, bindings=not no_bindings, graph=not no_graph)
        deliver(canon.wiki, markdown_document(chosen), output, counted(len(chosen.by_id), "entity"))
        say_if_secrets(canon, chosen.by_id.values())


def export_json(
    ctx: typer.Context,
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
    from auto_lorebook.curation.selection import Filter
    from auto_lorebook.pages.document import choose
    from auto_lorebook.pages.document_json import json_document

    with viewed(ctx, audience, until) as canon:
        wanted = Filter(category, tags or (), tier, search)
        chosen = choose(canon, wanted, bindings=not no_bindings, graph=not no_graph)
        text = json.dumps(json_document(chosen), indent=2) + "\n"
        deliver(canon.wiki, text, output, counted(len(chosen.by_id), "entity"))
        say_if_secrets(canon, chosen.by_id.values())
