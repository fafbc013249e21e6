"""The `graph` commands that write what a person says."""

from typing import Annotated, Any

import typer

from auto_lorebook.cli.changing import apply
from auto_lorebook.cli.commands.graph.browse import From, To
from auto_lorebook.cli.completion import words
from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import Belongs, ChangedIn, DryRun, Yes, choice, event_option, option
from auto_lorebook.lore.entity import RELATION_STATUSES, RELATION_VISIBILITIES, Relation
from auto_lorebook.lore.record import one_line, one_of
from auto_lorebook.story import relations
from auto_lorebook.story.events import find_event
from auto_lorebook.wiki.wiki import Wiki

parse_status = one_of("status", RELATION_STATUSES)
parse_visibility = one_of("visibility", RELATION_VISIBILITIES)

Which = Annotated[str | None, option("--type", metavar="TYPE", help="Which, if they have several.")]
Status = Annotated[str | None, choice("--status", RELATION_STATUSES, parse_status)]
Visibility = Annotated[
    str | None,
    option(
        "--visibility",
        metavar="VISIBILITY",
        help="acknowledged, public, or secret, which hides it from players.",
        parse=parse_visibility,
        offer=words(RELATION_VISIBILITIES),
    ),
]
Reason = Annotated[str | None, option("--reason", metavar="TEXT", help="Why it stands so.")]
Event = Annotated[str | None, event_option("When it came to stand so.")]


def _given(wiki: Wiki, event: str | None, **fields: str | None) -> dict[str, Any]:
    """An empty value unsets its field."""
    fields["event"] = event and find_event(wiki, event).id
    return {key: one_line(value) or None for key, value in fields.items() if value is not None}


def add(
    ctx: typer.Context,
    start: From,
    end: To,
    kind: Annotated[
        str, option("--type", metavar="TYPE", help="What FROM is to TO: ally, daughter, serves.")
    ] = "related",
    status: Status = None,
    visibility: Visibility = None,
    reason: Reason = None,
    event: Event = None,
    text: Annotated[str | None, option("--text", metavar="TEXT", help="It, as a sentence.")] = None,
    source: Belongs = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Add a relation from one entity to another.

    Example: auto-lorebook graph add Wren "Maren Vale" --type apprentice
    """
    with opened(ctx) as wiki:
        one, other = wiki.find(start), wiki.find(end)
        given = _given(wiki, event, type=kind, status=status, visibility=visibility, reason=reason)
        relation = Relation.model_validate({"to": other.id} | given)
        draft = wiki.draft(f"Relate {one.name} to {other.name}")
        source_id = source and wiki.sources.find(source).source_id
        fields = {"text": (text or "").strip(), "source_id": source_id}
        relations.add_relation(wiki, draft, one, other, relation, **fields)
        apply(wiki, draft.change(), dry_run, yes)


def edit(
    ctx: typer.Context,
    start: From,
    end: To,
    kind: Which = None,
    new_kind: Annotated[
        str | None, option("--new-type", metavar="TYPE", help="Call it this instead.")
    ] = None,
    status: Status = None,
    visibility: Visibility = None,
    reason: Reason = None,
    event: Event = None,
    source: ChangedIn = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Change a relation. A new status, or any change with --source, adds to its history.

    Example: auto-lorebook graph edit Wren Tidewardens --status broken --reason "Cast out"
    """
    with opened(ctx) as wiki:
        one, other = wiki.find(start), wiki.find(end)
        edge = relations.find_edge(wiki, one, other, kind)
        changes = _given(
            wiki, event, type=new_kind, status=status, visibility=visibility, reason=reason
        )
        if not changes:
            raise typer.BadParameter("say what to change, such as --status.")
        draft = wiki.draft(f"Change how {one.name} stands to {other.name}")
        source_id = source and wiki.sources.find(source).source_id
        relations.edit_relation(wiki, draft, edge, changes, source_id)
        apply(wiki, draft.change(), dry_run, yes)


def remove(
    ctx: typer.Context,
    start: From,
    end: To,
    kind: Which = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Remove a relation that never held, with its history. The facts that stated it stay.

    Example: auto-lorebook graph remove Wren Gullwick --type ruler
    """
    with opened(ctx) as wiki:
        one, other = wiki.find(start), wiki.find(end)
        draft = wiki.draft(f"Remove a relation from {one.name} to {other.name}")
        relations.remove_relation(draft, relations.find_edge(wiki, one, other, kind))
        apply(wiki, draft.change(), dry_run, yes)
