"""`facts`: add, change and remove single facts."""

from typing import Annotated, Any

import typer

from auto_lorebook.cli.changing import apply
from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import (
    Belongs,
    ChangedIn,
    DryRun,
    EntityName,
    Json,
    Secret,
    Yes,
    argument,
    choice,
    entities_option,
    new_app,
    option,
)
from auto_lorebook.cli.output import show, show_json
from auto_lorebook.curation.facts import (
    add_fact,
    edit_fact,
    find_fact,
    move_fact,
    retract_fact,
    with_copies,
)
from auto_lorebook.lore.entity import STATUSES, parse_status
from auto_lorebook.wiki.entity_draft import EntityDrafts

app = new_app("Add, edit, move or retract a fact.")

FactId = Annotated[
    str, typer.Argument(metavar="ID", help="From `entities show`; its start will do.")
]
Status = Annotated[str | None, choice("--status", STATUSES, parse_status)]
Reason = Annotated[str | None, option("--reason", metavar="TEXT", help="Why it has that status.")]
Section = Annotated[
    str | None, option("--section", metavar="NAME", help="Its heading on the page.")
]
About = Annotated[list[str] | None, entities_option("--about", "Show it on this page too.")]
KnownTo = Annotated[list[str] | None, entities_option("--known-to", "A character who knows it.")]


def _given(**fields: Any) -> dict[str, Any]:
    if any(fields["known_to"] or ()) and fields["secret"] is None:
        fields["secret"] = True  # what all may know needs no list of who knows it
    return {key: value for key, value in fields.items() if value is not None}


@app.command()
def add(
    ctx: typer.Context,
    name: EntityName,
    text: Annotated[str, argument("TEXT", "The fact, as a sentence.")],
    status: Status = None,
    reason: Reason = None,
    section: Section = None,
    secret: Secret = None,
    about: About = None,
    known_to: KnownTo = None,
    source: Belongs = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Add a fact in your own words, and print its id.

    Example: auto-lorebook facts add "Maren Vale" "She rings the Drowned Bell." --secret
    """
    fields = _given(
        text=text,
        status=status,
        status_reason=reason,
        section=section,
        secret=secret,
        about=about,
        known_to=known_to,
    )
    with opened(ctx) as wiki:
        entity = wiki.find(name)
        fields |= {"source_id": wiki.sources.find(source).source_id} if source else {}
        draft = wiki.draft(f"Add a fact about {entity.name}")
        fact = add_fact(wiki, draft, entity, fields)
        if apply(wiki, draft.change(), dry_run, yes):
            show_json({"id": fact.id, "entity_id": entity.id}) if as_json else show(fact.id)


@app.command()
def edit(
    ctx: typer.Context,
    fact_id: FactId,
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="The new wording.")] = None,
    status: Status = None,
    reason: Reason = None,
    section: Section = None,
    secret: Secret = None,
    about: About = None,
    known_to: KnownTo = None,
    source: ChangedIn = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Change a fact. Its id, its quote and its first wording are kept.

    Example: auto-lorebook facts edit f-7c1e --status disproven --reason "She lied."
    """
    fields = _given(
        text=text,
        status=status,
        status_reason=reason,
        section=section,
        secret=secret,
        about=about,
        known_to=known_to,
    )
    if not fields:
        raise typer.BadParameter("give the new TEXT, or a flag such as --status.")
    with opened(ctx) as wiki:
        held = find_fact(wiki, fact_id)
        fields |= {"status_since": wiki.sources.find(source).source_id} if source and status else {}
        draft = wiki.draft(f"Edit a fact about {wiki.index.name_of(held.entity_id)}")
        edit_fact(wiki, draft, held, fields)
        shared = {key: value for key, value in fields.items() if key not in ("section", "about")}
        for copy in with_copies(wiki, held)[1:]:
            edit_fact(wiki, draft, copy, shared)
        apply(wiki, draft.change(), dry_run, yes)


@app.command()
def move(
    ctx: typer.Context, fact_id: FactId, name: EntityName, dry_run: DryRun = False, yes: Yes = False
) -> None:
    """Give a fact to another entity.

    Example: auto-lorebook facts move f-7c1e Tidewardens
    """
    with opened(ctx) as wiki:
        held, target = find_fact(wiki, fact_id), wiki.find(name)
        draft = wiki.draft(
            f"Move a fact from {wiki.index.name_of(held.entity_id)} to {target.name}"
        )
        move_fact(wiki, draft, held, target)
        apply(wiki, draft.change(), dry_run, yes)


@app.command()
def retract(ctx: typer.Context, fact_id: FactId, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Remove a fact that should never have been canon. It will not be proposed again.

    For one that the story overturned, use `facts edit ID --status disproven`.

    Example: auto-lorebook facts retract f-7c1e
    """
    with opened(ctx) as wiki:
        held = find_fact(wiki, fact_id)
        draft = wiki.draft(f"Retract a fact about {wiki.index.name_of(held.entity_id)}")
        entities = EntityDrafts(draft)
        for copy in with_copies(wiki, held):
            retract_fact(wiki, draft, entities, copy)
        apply(wiki, draft.change(), dry_run, yes)
